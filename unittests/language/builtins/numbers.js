// Number, BigInt, Boolean and Math.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

print((255).toString(16), (1.005).toFixed(2), (12345).toExponential(1), (0.00001).toPrecision(2), thrown(() => (1).toString(1)));
// expect: ff 1.00 1.2e+4 0.000010 RangeError
print(Number('0x1f'), Number(' '), parseInt('12px'), parseInt(1e21), parseFloat('.5e1x'), Number.isSafeInteger(2 ** 53), isNaN('a'));
// expect: 31 0 12 1 5 false true
print(BigInt('0xff').toString(2), BigInt.asIntN(8, 255n), Number(2n ** 64n), thrown(() => BigInt(0.5)), new Boolean(0).valueOf());
// expect: 11111111 -1 18446744073709552000 RangeError false
print(Math.round(-2.5), 1 / Math.max(-0, -1), Math.min(1, NaN), Math.hypot(3, 4), Math.cbrt(27), Math.clz32(1), Math.imul(-1, 5));
// expect: -2 -Infinity NaN 5 3 31 -5
const random = Math.random();
print(random >= 0 && random < 1, random !== Math.random()); // expect: true true
print(Math.sumPrecise([1e20, 0.1, -1e20]), 1 / Math.sumPrecise([])); // expect: 0.1 -Infinity
