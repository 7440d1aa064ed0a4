const assert = require('assert');
const passes = (method, ...values) => {
  try { method(...values); return true; } catch (error) { return error instanceof assert.AssertionError ? false : error.name; }
};
const loop = () => { const object = {}; object.self = object; return object; };
const pairs = [
  [1, '1'], [NaN, NaN], [[1, [2]], [1, ['2']]], [{ a: 1 }, { a: 1, b: undefined }], [[, 1], [undefined, 1]], [loop(), loop()],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])], [new Map([[1, 2]]), new Map([[1, 3]])], [new Date(1), new Date(2)],
  [Object.create(null), {}], [new Error('a'), new Error('b')], [Uint8Array.of(1), Int8Array.of(1)],
];
for (const method of [assert.equal, assert.deepEqual, assert.strict.deepEqual]) console.log(pairs.map((pair) => +passes(method, ...pair)).join(''));
const fail = () => { throw new RangeError('too far'); };
console.log([RangeError, TypeError, /far/, { message: /near/ }, () => true].map((expected) => passes(assert.throws, fail, expected)));
console.log(passes(assert.throws, () => {}), passes(assert, 0), passes(assert.match, 'abc', /b/), passes(assert.ok, 0, new TypeError()));
try { assert.strictEqual(1, 2); } catch (error) { console.log(error.code, error.actual, error.operator, JSON.stringify(error.message)); }

// expect: 110000000000
// expect: 111001100100
// expect: 010001100000
// expect: [ true, false, true, false, true ]
// expect: false false true TypeError
// expect: ERR_ASSERTION 1 strictEqual "Expected values to be strictly equal:\n\n1 !== 2\n"
