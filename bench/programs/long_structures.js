// The time that one full collection takes for each item of a structure, at two sizes. Needs --expose-gc.
'use strict';

const structures = {
  list: [1e7, (count) => {
    let list = null;
    for (let i = 0; i < count; i++) list = { next: list };
    return list;
  }],
  array: [5e7, (count) => {
    const array = [];
    for (let i = 0; i < count; i++) array.push({ i });
    return array;
  }],
  // Each key is reached only through the entry that was added after its own.
  'WeakMap chain': [1e6, (count) => {
    const chain = new WeakMap();
    let key = {};
    for (let i = 0; i < count; i++) {
      const earlier = key;
      chain.set((key = {}), earlier);
    }
    return [chain, key];
  }],
};

for (const [name, [most, make]] of Object.entries(structures)) {
  for (const count of [most / 10, most]) {
    globalThis.kept = make(count);
    gc();
    const start = performance.now();
    gc();
    console.log(`${name} of ${count}: ${(((performance.now() - start) * 1e6) / count).toFixed(1)} ns each`);
    globalThis.kept = null;
  }
}
