// Values that a rewrite could get wrong, each after the function has warmed up on harmless ones.
const show = (x) => (Object.is(x, -0) ? '-0' : String(x));
function after_warming(f, good, ...bad) {
  for (let i = 0; i < 10; i++) f(...good);
  print(bad.map((args) => show(f(...args))).join(' '));
}
after_warming((a, b) => a % b, [7, 3], [-6, 3], [5, 0], [-2147483648, -1]); // expect: -0 NaN -0
after_warming((a) => -a, [1], [0], [-2147483648]); // expect: -0 2147483648
after_warming((a, b) => (a * b) | 0, [65536, 65536], [2147483647, 2147483647]); // expect: 0
after_warming((a, b) => (a + b) | 0, [2147483647, 1], [2147483647, 2147483647]); // expect: -2
after_warming((a) => a >>> 0, [1], [-1]); // expect: 4294967295
after_warming((a) => a | 0, [0.5], [1e21], [NaN], [-4294967297.5]); // expect: -559939584 0 -1
after_warming((a) => Math.abs(a), [-1], [-2147483648]); // expect: 2147483648
after_warming((a) => Math.round(a), [1.5], [-0.5], [0.49999999999999994], [2.5]); // expect: -0 0 3
after_warming((a, b) => Math.min(a, b), [1.5, 2], [0, -0], [NaN, 1], [1, NaN]); // expect: -0 NaN NaN
after_warming((a, b) => a <= b, [1.5, 2], [NaN, 1], [1, NaN]); // expect: false false
after_warming((a) => Math.clz32(a), [1], [0], [-1]); // expect: 32 0

// A NaN with every bit set must not be taken for a hole or a pointer.
const bytes = new Uint32Array([0, 0x3ff00000, 0xffffffff, 0xffffffff]), doubles = new Float64Array(bytes.buffer);
after_warming((i) => [doubles[i] + 1, 0.5][0], [0], [1]); // expect: NaN
after_warming((i) => ({ x: doubles[i] }).x, [0], [1]); // expect: NaN

// A check that was moved in front of a loop fails although the loop stops in time.
function find(a, n) { for (let i = 0; i < n; i++) if (a[i] === 3) return i; return -1; }
after_warming(find, [[1, 2, 4, 3], 4], [[1, 3], 1000], [[1], 3]); // expect: 1 -1
