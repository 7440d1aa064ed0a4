// modes: default interpreter
// Long programs run, and those nested past the stack's limit are refused with an error that can be caught.
const count = 100000;
print(eval("1" + " + 1".repeat(count - 1)), eval("0" + " || 0".repeat(count) + " || 7"), eval(`[${"1,".repeat(count)}]`).length);
// expect: 100000 7 100000
print(eval(`Math.max(${"1,".repeat(60000)} 2)`));
// expect: 2

const names = Array.from({ length: 70000 }, (_, i) => `v${i}`);
print(new Function(`let ${names.map((name, i) => `${name} = ${i}`)}; return () => ${names.join(" + ")}`)()());
// expect: 2449965000

for (const source of ["(".repeat(count * 10), "[".repeat(count * 10), "a" + ".b".repeat(count * 10)]) {
  try { eval(source); } catch (error) { print(error.name); }
}
// expect: RangeError
// expect: RangeError
// expect: RangeError
