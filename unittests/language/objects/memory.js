// flags: --expose-gc --max-old-space-size=64
// modes: default
// Shapes, interned strings and buffers that die must be freed, or this runs out of memory.
let count = 0;
for (let i = 0; i < 400000; i++) count += Object.keys({ ['a rather long and unique property name ' + i]: i }).length;
for (let i = 0; i < 100000; i++) count += Object.create({ i }).i === i ? 1 : 0;
for (let i = 0; i < 400; i++) count += new Uint8Array(1 << 20).fill(1)[i];
gc();
const { heapUsed, external } = process.memoryUsage();
print(count, heapUsed < 8 << 20, external < 8 << 20); // expect: 500400 true true
