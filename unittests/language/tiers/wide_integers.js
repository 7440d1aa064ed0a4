// flags: --allow-natives-syntax --verify
// modes: default
load("fixtures/compare.js");
const MAX = 2 ** 31 - 1;
const each = (...lists) => lists.map((values) => () => values);
const edges = [0, 1, -1, 6, 7, -7, -8, 13, -14, MAX, MAX - 1, -MAX, -MAX - 1];

compare((list) => list.map((a) => [Math.floor(a / 7), a / 7 | 0, Math.trunc(a / 7), Math.floor(a / 8), a / 8 | 0, Math.floor(a / 2147483647)]),
  () => [edges]);
compare((a) => [a / 2, a / 6], ...each([12], [-12], [0], [3], [-MAX - 1], [MAX]));
compare((a, b, m) => a * b % m,
  ...each([1e6, 1e6, 1009], [MAX, MAX, 1009], [-1e6, 1009, 1009], [0, -5, 7], [-1e6, 1e6, 1009], [1e6, 1e6, -7], [1e6, 1e6, 0]));
compare((a, b) => [(a * b + a) | 0, (a * 16807 - b) % 2147483647], ...each([1e6, 1e6], [MAX, MAX], [-MAX, 3], [0, 0], [-MAX, 0]));
compare((x) => [x % 2, x % 4294967296, x % 1000000007],
  ...each([2 ** 40 + 1], [-4], [-0], [-3.5], [2 ** 63], [2 ** 63 - 1024], [1e300], [Infinity], [NaN], [5e-324], [-1000000007]));
compare((s) => { let h = 5381; for (let i = 0; i < s.length; i++) h = (h * 33 + s.charCodeAt(i)) >>> 0; return h; },
  ...each(["a rather long string to hash"], [""]));

print(comparisons); // expect: 32
