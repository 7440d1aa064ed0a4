// Optimized code reads and writes a DataView itself.
// flags: --allow-natives-syntax
load('fixtures/optimized.js');
const viewOf = (...bytes) => new DataView(Uint8Array.of(0, ...bytes).buffer, 1);
const attempt = (action) => { try { return action(); } catch (error) { return error.name; } };

const read = optimized((view, at) => [view.getInt8(at), view.getUint8(at), view.getInt16(at), view.getUint16(at, true),
  view.getInt32(at, true), view.getUint32(at)].join(), viewOf(1, 2, 3, 4), 0);
print(read(viewOf(1, 0xfe, 2, 3, 0x84), 1)); // expect: -2,254,-510,766,-2080177410,4261544836
print(attempt(() => read(viewOf(1, 2, 3, 4), 1)), attempt(() => read(viewOf(1), 0)), attempt(() => read(viewOf(1, 2, 3, 4), -1)));
// expect: RangeError RangeError RangeError

const double = optimized((view) => [view.getFloat64(0), view.getFloat64(0, true)], viewOf(1, 2, 3, 4, 5, 6, 7, 8));
print(double(viewOf(0x3f, 0xf8, 0, 0, 0, 0, 0, 0))[0], double(viewOf(...Array(8).fill(0xff)))); // expect: 1.5 NaN,NaN

// A write shows in other views of the buffer at once.
const write = optimized((view, bytes, value) => {
  const before = bytes[0];
  view.setInt32(0, value);
  view.setUint16(4, value, true);
  view.setFloat64(6, value);
  return `${before} ${bytes[0]} ${bytes.join('')}`;
}, new DataView(new ArrayBuffer(14)), new Uint8Array(1), 1);
const bytes = new Uint8Array(14);
print(write(new DataView(bytes.buffer), bytes, 0x01020304)); // expect: 0 1 12344365112324864000
print(write(new DataView(bytes.buffer), bytes, -1.5)); // expect: 1 255 255255255255255255191248000000

const first = optimized((view) => view.getUint8(0), viewOf(1));
const shrinking = new ArrayBuffer(4, { maxByteLength: 8 });
const ofShrinking = new DataView(shrinking, 0, 4);
shrinking.resize(2);
const ofDetached = viewOf(1);
print(attempt(() => first(ofShrinking)), attempt(() => (ofDetached.buffer.transfer(), first(ofDetached))));
// expect: TypeError TypeError
