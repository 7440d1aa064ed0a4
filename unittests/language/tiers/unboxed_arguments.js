// Optimized functions pass each other raw numbers, and still accept anything else.
// flags: --allow-natives-syntax --disable-pass=inline
load('fixtures/optimized.js');

function mix(count, label, scale, offset) { return `${label}${count + 1} ${scale * 2} ${offset - 0.5}`; }
const direct = optimized((a, b) => mix(a, 'n', b, b + 0.25), 1, 0.5);
optimized(mix, 1, 'n', 0.5, 0.75);
print(direct(-7, 1.5), direct(2, 3)); // expect: n-6 3 1.25 n3 6 2.75
print(mix(4, 'g', 2, 1), mix.apply(null, [4, 'g', 0.25, 1, 'extra'])); // expect: g5 4 0.5 g5 0.5 0.5
// A caller that was compiled for raw numbers goes on working once the function has met others.
print(mix('s', 'g', 2), direct(1, 0.5)); // expect: gs1 4 NaN n2 1 0.25
optimized(mix, 1, 'n', 0.5, 0.75);
print(direct(1, 0.5), direct(0.5, '3')); // expect: n2 1 0.25 n1.5 6 29.75

// The top half of a register is no part of an int32.
function before(items, index) { return index > 0 ? items[index] : index; }
optimized(() => before([5, 6, 7], 1));
optimized(before, [5, 6, 7], 1);
print([2, 1, -1].map((index) => Reflect.apply(before, null, [[5, 6, 7], index]))); // expect: 7,6,-1

function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
optimized(() => fibonacci(5));
print(optimized(fibonacci, 5)(20), fibonacci(2.5), fibonacci('3')); // expect: 6765 2 2

// Zero keeps its sign, and a NaN with any bits is still a number when it is boxed again.
function keep(into, x) { into[0] = x; return x * 1; }
const kept = [{}];
const floats = new Float64Array([0.5]);
const passElement = optimized(() => keep(kept, floats[0]));
optimized(keep, kept, 0.5);
floats[0] = -0;
print(1 / passElement(), 1 / kept[0]); // expect: -Infinity -Infinity
new Uint32Array(floats.buffer).set([0x12345678, 0xfffe0000]);
print(passElement(), kept[0]); // expect: NaN NaN

// The function gives up its raw numbers while it is waiting for a call of its own.
function nested(depth, inner) { return depth > 0 ? nested(depth - 1, inner) + depth : inner(); }
optimized(() => nested(2, () => 0));
print(optimized(nested, 2, () => 0)(3, () => nested(undefined, () => 10))); // expect: 16
