const bytes = new TextEncoder().encode('añ€😀');
console.log(bytes.length, new TextDecoder().decode(bytes), new TextDecoder().decode(Uint8Array.of(0xef, 0xbb, 0xbf, 65, 0xff)));
const stream = new TextDecoder();
console.log(Array.from(bytes, (byte) => stream.decode(Uint8Array.of(byte), { stream: true })).join('|'));
console.log(new TextEncoder().encodeInto('a€b', new Uint8Array(3)));
try { new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xc3)); } catch (error) { console.log(error.name); }

// expect: 10 añ€😀 A�
// expect: a||ñ|||€||||😀
// expect: { read: 1, written: 1 }
// expect: TypeError
