// A function that has not run for 12 major collections loses its machine code. It can warm up again.
//
// $ build/shoal --allow-natives-syntax --expose-gc --predictable --trace-opt examples/eviction.js
// in season: baseline
// [opt] evicted baseline code of seasonal (…): … bytes
// later: interpreter

function seasonal() { return %CurrentTier(); }

for (let i = 0; i < 30; i++) seasonal();
print('in season:', seasonal());
for (let i = 0; i < 30; i++) gc();
print('later:', seasonal());
