// Structures that would overflow a recursive marker, or take one that rescans quadratic time.
// flags: --expose-gc
// modes: default

let list = null;
for (let i = 0; i < 1e6; i++) list = { next: list };
const array = [];
for (let i = 0; i < 2e6; i++) array.push({ i });
const chain = new WeakMap();
let first = {};
for (let i = 0, key = first; i < 2e5; i++) chain.set(key, key = {});
gc();

let links = 0;
for (let key = first; chain.has(key); key = chain.get(key)) links++;
let nodes = 0;
for (; list; list = list.next) nodes++;
print(nodes, array.every((item, i) => item.i === i), links); // expect: 1000000 true 200000
