// Array buffers, their views, and Atomics.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

print(new Uint8Array([1, 256.5, -1]), new Uint8ClampedArray(new Float32Array([1.5, 300])), Int16Array.from('12'), new Float16Array([0.1]));
// expect: 1,0,255 2,255 1,2 0.0999755859375
print(new Float64Array([NaN, 1, -0, 0, -Infinity]).sort().map((n) => 1 / n), new BigInt64Array([2n, -1n]).toSorted());
// expect: 0,-Infinity,Infinity,1,NaN -1,2
const many = Int32Array.from({ length: 500 }, (_, i) => Math.imul(i, 0x9e3779b1)).sort();
print(many.every((n, i) => i === 0 || many[i - 1] <= n), many.indexOf(many[321]), many.includes(0.5));
// expect: true 321 false
const bytes = new Uint8Array(8).fill(7, 6);
bytes.set([1, 2, 3]);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 3));
print(bytes, bytes.slice(2, 5).reverse(), bytes.filter((n) => n > 2), bytes.with(0, 9).copyWithin(1, 0, 1));
// expect: 1,0,2,0,3,0,7,7 3,0,2 3,7,7 9,9,2,0,3,0,7,7
const view = new DataView(bytes.buffer, 2);
view.setFloat32(0, 1.5);
print(view.getUint16(0), view.getUint16(0, true), view.byteLength, thrown(() => view.getFloat64(0)));
// expect: 16320 49215 6 RangeError
const resizable = new ArrayBuffer(4, { maxByteLength: 8 });
const tracking = new Uint8Array(resizable);
resizable.resize(6);
print(tracking.length, resizable.transfer().byteLength, resizable.detached, tracking.length, thrown(() => tracking.fill(0)));
// expect: 6 6 true 0 TypeError
print(Uint8Array.fromBase64('aGk/Pw==').toHex(), Uint8Array.fromHex('fffe').toBase64(), thrown(() => Uint8Array.fromHex('f')));
// expect: 68693f3f //4= SyntaxError
const shared = new Int32Array(new SharedArrayBuffer(8));
print(Atomics.add(shared, 0, 5), Atomics.compareExchange(shared, 0, 5, 6), Atomics.load(shared, 0), Atomics.wait(shared, 0, 6, 1));
// expect: 0 5 6 timed-out
Atomics.waitAsync(shared, 1, 0).value.then((outcome) => {
  print(outcome); // expect: ok
});
Atomics.notify(shared, 1);
setTimeout(() => {}, 5);
