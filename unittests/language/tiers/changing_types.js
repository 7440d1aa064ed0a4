// modes: default eager
// Code that has warmed up on one kind of operand must still be right for every other. The reference is a function that
// is made anew for each answer, and so has never been compiled.
const object = { valueOf: () => 3 };
const values = [0, -0, 1, -1, 7, 31, 2 ** 31 - 1, -(2 ** 31), 2 ** 32, 0.5, -2.5, 1e300, NaN, "", "7", "a" + "b".repeat(20),
                true, null, undefined, object, print, 2n];
const warmUps = [[6, 3], [1.5, 2.5], [7, 0.5], ["7", "7"], [object, object], [null, true]];
const sources = [
  ..."+ - * / % & | ^ << >> >>> == === < <= > >=".split(" ").flatMap((op) => [`a ${op} b`, `a ${op} 0`, `a ${op} -3`]),
  "a < b ? 1 : 2", "a === b || a", "!(a >= b) ? a : b", "-a", "~a", "+a", "!a", "++a", "a--", "a && b", "a ?? b", "`${a}`",
  "{ switch (a) { case 0: return 1; case 1: return 2; case 7: return 3; case 31: return 4; } }",
];

function answer(run, ...operands) {
  try { return run(...operands); } catch (error) { return error.name; }
}

let checked = 0;
function compare(source, warmUps, cases) {
  const make = () => (0, eval)(`(a, b, c) => ${source}`);
  const expected = cases.map((operands) => answer(make(), ...operands()));
  for (const warmUp of warmUps) {
    const warm = make();
    for (let i = 0; i < 30; i++) answer(warm, ...warmUp());
    cases.forEach((operands, i) => {
      const actual = answer(warm, ...operands());
      if (!Object.is(actual, expected[i])) print(source, "of", ...operands(), "after", ...warmUp(), "gave", actual);
      checked++;
    });
  }
}

const constant = (operands) => () => operands;
const pairs = values.flatMap((a) => values.map((b) => constant([a, b])));
for (const source of sources) {
  compare(source, warmUps.map(constant), /\bb\b/.test(source) ? pairs : values.map((a) => constant([a])));
}

const receivers = [
  () => [1, 2], () => [0.5, 2], () => ["a", 2], () => [, 2], () => [, 0.5], () => Object.freeze([1, 2]), () => "ab", () => null,
  () => ({ 0: 1, x: 1 }), () => ({ x: 0.5 }), () => ({ x: object }), () => ({ y: 1 }), () => Object.create({ x: 5 }),
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array]
    .map((Type) => () => new Type([-1, 2])),
];
const accesses = receivers.flatMap((receiver) => [0, 2, -1, "x"].flatMap(
  (key) => [300, -0.5, "s", object].map((value) => () => [receiver(), key, value])));
for (const source of ["a[b]", "a.length", "(a[b] = c, a[b])", "(a.x = c, a.x)"]) {
  compare(source, receivers.map((receiver) => () => [receiver(), 0, 1]), accesses);
}
print(checked);
// expect: 100408
