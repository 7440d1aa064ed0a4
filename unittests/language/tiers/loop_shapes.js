// flags: --allow-natives-syntax --verify
// modes: default
load("fixtures/compare.js");
const each = (...lists) => lists.map((values) => () => structuredCopy(values));
const structuredCopy = (value) => JSON.parse(JSON.stringify(value));

// Unrolled, with every way out of an iteration.
compare((a, stop) => {
  let s = 0;
  outer: for (let y = -1; y <= 1; y++) {
    for (let x = 0; x < 3; x++) {
      if (x === stop) break;
      if (y === stop) continue outer;
      if (s > 1000) return "large";
      try { s += a[(y + 1) * 3 + x].n; } catch { s -= 1; }
    }
  }
  return s;
}, ...[9, 1, -1].map((stop) => () => [Array.from({ length: 9 }, (_, n) => ({ n })), stop]),
() => [[{ n: 2000 }, { n: 1 }], 9], () => [[{ n: 0.5 }], 9]);

// Objects that phis pass on, and whose identity still shows.
compare((n, last) => {
  let p = { x: 1, y: 0.5 }, q = { x: 2, y: 1.5 }, before = null;
  for (let i = 0; i < n; i++) {
    p = i % 3 ? { x: p.x + 1, y: p.y * q.y } : p;
    [p, q] = [q, p];
    p.x += i === 50 ? 0.5 : 1;
    if (i === last) before = p;
  }
  return [p, q, before, before === p, before === q];
}, ...each([20, -1], [20, 19], [20, 18], [20, 3], [60, -1], [0, 0]));
compare((flags) => flags.map((flag) => {
  const a = { x: 1 }, b = flag ? a : { x: 2 };
  b.x++;
  return [a.x, b.x];
}), ...each([[true, false, true]]));

// A field that is carried round a loop, and written under another name.
compare((a, b, n) => { for (let i = 0; i < n; i++) { a.sum += i; if (i & 1) b.sum += 100; } return a.sum; },
  ...each([{ sum: 0 }, { sum: 0 }, 20], [{ sum: 2 ** 31 - 50 }, { sum: 0 }, 20]), () => ((a) => [a, a, 20])({ sum: 0 }));

// A branch that is hoisted, and one that must stay below its test.
compare((list) => {
  let s = 0;
  for (const o of list) for (let i = 0; i < 20; i++) s += o === null ? 1 : o.x;
  return s;
}, ...each([[{ x: 1 }, null, { y: 2, x: 3 }]], [[null, { z: 1, y: 2, x: 3 }]]));

// An array of int32s that becomes one of any values while both kinds are read.
compare((a, b) => { a[0] = 5; b[1] = "x"; b[0] = "y"; return [a[0], a[1]]; },
  ...each([[1, 2], [3, 4]]), () => ((a) => [a, a])([1, 2]));

print(comparisons); // expect: 19
