import { basename } from 'node:path';
import first, { packages } from './fixtures/first.js';
import data from './fixtures/data.json' with { type: 'json' };
console.log(basename(import.meta.filename), import.meta.url.startsWith('file:///'), first.packages === packages, data);
console.log(await import('./fixtures/packages.js'));
await import('missing').catch((error) => console.log(error.code));

// expect: import.mjs true true { answer: 42 }
// expect: [Module: null prototype] { dual: 'imported', name: 'plain' }
// expect: ERR_MODULE_NOT_FOUND
