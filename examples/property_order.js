// The same properties, added in another order, make another shape. A load that meets both is polymorphic.
//
// $ build/shoal --allow-natives-syntax --trace-ic examples/property_order.js
// same shape: false
// [ic] a at readA (…): uninitialized -> monomorphic, shape …
// [ic] a at readA (…): monomorphic -> polymorphic, shape …

const first = {};
first.a = 1;
first.b = 2;
const second = {};
second.b = 2;
second.a = 1;
print('same shape:', %HaveSameMap(first, second));

const readA = (object) => object.a;
readA(first);
readA(second);
