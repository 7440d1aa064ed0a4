// flags: --allow-natives-syntax --verify
// modes: default
load("fixtures/compare.js");
const list = (n, f) => Array.from({ length: n }, (_, i) => f(i));
const holey = (n, f) => list(n, f).reduce((a, x, i) => (a[i] = x, a), new Array(n));
const changed = (a, i, x) => (x === undefined ? delete a[i] : a[i] = x, a);
const ints = (n = 100) => list(n, (i) => (i * 37) % 101 - 50);
const doubles = (n = 100) => list(n, (i) => Math.sin(i) * 1e3 + 0.5);
const MAX = 2 ** 31 - 1;

compare((a) => { let s = 7, q = 0; for (let i = 0; i < a.length; i++) { s += a[i]; q -= a[i] * a[i]; } return [s, q]; },
  () => [ints()], () => [ints(3)], () => [changed(ints(), 70, MAX)], () => [list(100, () => 30000000)],
  () => [list(100, (i) => i % 2 ? MAX : -MAX)]);
compare((a, s) => { for (let i = 0; i < a.length; i++) s += a[i]; return s; },
  () => [ints(), 0], () => [list(100, () => 1), MAX - 50], () => [list(100, () => -1), -MAX + 50]);
compare((a, s) => { for (let i = 0; i < a.length; i++) s += a[i]; return s; },
  () => [list(100, () => MAX), 2 ** 32], () => [ints(), 0.1], () => [list(100, () => 1), 2 ** 53 - 20], () => [[], -0]);

// Doubles are added in order.
compare((a) => { let s = 0; for (let i = 0; i < a.length; i++) if (i & 1) s -= 1 / a[i]; else s += Math.sqrt(i); return s; },
  () => [doubles()], () => [changed(doubles(), 41, 0)], () => [changed(doubles(), 41, NaN)]);
compare((a, m) => { let n = m; for (const x of a) { if (x < m) m = x; if (x > n) n = x; } return [m, n]; },
  () => [doubles(), 0.5], () => [changed(doubles(), 9, NaN), 0.5], () => [doubles(), NaN],
  () => [list(100, (i) => i === 3 ? 0 : i === 8 ? -0 : 1.5), 0.5], () => [list(100, (i) => i === 3 ? -0 : i === 8 ? 0 : 1.5), 0.5]);
compare((a) => { let x = 1, m = 0, n = 0; for (const v of a) { x ^= v; m = Math.max(m, v); if (v > 0) n++; } return [x, m, n]; },
  () => [ints()]);

// Holes, and stores that later iterations read.
compare((a, b) => { for (let i = 0; i < a.length; i++) a[i] = b[i] * 2 + 0.5; },
  () => [holey(100, () => 0.5), holey(100, Math.sqrt)], () => [holey(100, () => 0.5), changed(holey(100, Math.sqrt), 50)],
  () => [holey(100, () => 0.5), holey(60, Math.sqrt)]);
compare((a, d) => { for (let i = d; i < a.length; i++) a[i] = a[i] + a[i - d]; },
  () => [ints(), 20], ...[0, 1, 7, 8, 15, 16].map((d) => () => [ints(), d]), () => [changed(ints(), 30, MAX), 20]);
compare((a, d) => { for (let i = a.length - 1; i >= d; i--) a[i - d] = Math.max(a[i - d], a[i] + 3); },
  () => [ints(), 20], ...[0, 1, 7, 8].map((d) => () => [ints(), d]));
compare((a, b) => { for (let i = 0; i < 90; i++) { a[i] = b[i] + 1; a[i + 1] = b[i] + b[5]; } },
  () => [ints(), ints()], () => list(2, ((a) => () => a)(ints())));
compare((a, b) => { for (let i = 0; i < a.length; i++) if (b[i] > 0) a[i] = b[i] + b[i] % (i + 1); },
  () => [new Uint8Array(100), Int32Array.from(ints())],
  () => ((b) => [new Uint8Array(b.buffer, 8, 100), b])(Int32Array.from(ints())));

// Leaving early.
compare((a, x) => { for (let i = 0; i < a.length; i++) { if (a[i] === x) return i; a[i] = 0; } return -1; },
  () => [ints(), ints()[90]], () => [ints(), ints()[0]], () => [ints(), ints()[17]], () => [ints(), 1000]);
compare((s) => { let n = 0; for (let i = 0; i < s.length; i++) if (s[i] === "a") n++; return n; },
  () => ["banana".repeat(20)], () => ["ban\u0101na".repeat(20)], () => ["banana".repeat(30).slice(1) + "a".repeat(20)]);

print(comparisons); // expect: 48
