// modes: default interpreter eager stress-gc
const array = [1, 2, 3];
array[1] = 2.5;
array[5] = -0;
print(array, 4 in array, 1 / array[5]); // expect: 1,2.5,3,,,0 false -Infinity
array[1e9] = { far: true };
print(array.length, Object.keys(array)); // expect: 1000000001 0,1,2,5,1000000000

// Sparse elements keep their values alive, and become dense again when they fill up.
const backward = [];
for (let i = 2999; i >= 0; i--) backward[i] = { i };
print(backward.every((item, i) => item.i === i)); // expect: true
const ids = {};
for (let i = 0; i < 300; i++) Object.defineProperty(ids, i * 100003, { get: () => i, enumerable: true });
print(Object.values(ids).reduce((a, b) => a + b)); // expect: 44850

// Shortening stops at an element that cannot be deleted.
Object.defineProperty(array, 2, { configurable: false });
array.length = 0;
print(array); // expect: 1,2.5,3

function aliased(a, b) {
  arguments[0] = 'x';
  b = 'y';
  delete arguments[0];
  a += '!';
  return [a, arguments[0], arguments[1], arguments.length];
}
print(aliased(1, 2, 3)); // expect: x!,,y,3

const bytes = new Uint8Array(2);
bytes[5] = bytes['1.5'] = bytes[-1] = bytes.extra = 300;
print(Object.keys(bytes), bytes[-1]); // expect: 0,1,extra undefined
