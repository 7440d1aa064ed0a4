// An inline cache holds up to four shapes. With the fifth it gives up, and uses a table that all such sites share.
//
// $ build/shoal --trace-ic examples/megamorphic.js
// [ic] x at readX (…): uninitialized -> monomorphic, shape …
// [ic] x at readX (…): monomorphic -> polymorphic, shape …
// …
// [ic] x at readX (…): polymorphic -> megamorphic, shape …

const readX = (object) => object.x;

readX({ x: 1 });
readX({ a: 0, x: 1 });
readX({ b: 0, x: 1 });
readX({ c: 0, x: 1 });
readX({ d: 0, x: 1 });
