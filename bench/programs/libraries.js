// Published npm libraries doing their usual work. Same shape as kernels.js.
'use strict';

const text = (file) => require('fs').readFileSync(require.resolve(file), 'utf8');

function digest(output) {
  let h = 0;
  for (let i = 0; i < output.length; i++) h = (Math.imul(h, 31) + output.charCodeAt(i)) | 0;
  return `${output.length}:${h}`;
}

module.exports = {
  acorn() {
    const acorn = require('acorn/dist/acorn.js');
    const source = text('lodash/lodash.js');
    return () => digest(JSON.stringify(acorn.parse(source, { ecmaVersion: 2020 })));
  },

  marked() {
    const marked = require('marked/lib/marked.umd.js');
    const page = (text('acorn/README.md') + text('acorn/CHANGELOG.md')).repeat(4);
    return () => digest(marked.parse(page.replace(/[^\0-\x7f]+/g, '?')));
  },

  lodash() {
    const _ = require('lodash/lodash.js');
    const orders = _.times(20000, (i) => ({ id: i, customer: `c${(i * 7919) % 503}`, total: (i % 89) * 1.5, tags: [`t${i % 7}`] }));
    return () => digest(JSON.stringify(
      _(_.cloneDeep(orders)).groupBy('customer')
        .map((rows, customer) => ({ customer, sum: _.sumBy(rows, 'total'), tags: _.uniq(_.flatMap(rows, 'tags')) }))
        .orderBy(['sum', 'customer'], ['desc', 'asc']).value()));
  },

  typescript() {
    const ts = require('typescript/lib/typescript.js');
    const source = text('marked/lib/marked.esm.js').replace(/[^\0-\x7f]+/g, '?');
    return () => digest(ts.transpileModule(source, { compilerOptions: { target: 'ES5' } }).outputText);
  },
};
