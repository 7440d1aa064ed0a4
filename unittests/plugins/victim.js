// A comment names the planted bug that must be blamed on its line. Each has harmless rewrites before it.
function add(a, b) {
  const small = (a & 255) + (b & 255) + a;
  return [small % 7,
    a + b]; // remove-overflow-guards
}

function accumulate(counter, copy, n) {
  for (let i = 0; i < n; i++) {
    const step = counter.step;
    const total = counter.total; // hoist-loads
    copy.total = total + step;
  }
  return counter.total;
}

function overwrite(first, second) {
  first.x = 1;
  second.x = 2;
  return first.x; // forward-stores
}

function lengthOf(point) {
  return point.length; // trust-types
}

function count(k) {
  for (let i = 0; i < 7; i++) k ^= i; // loop-forever
  return k;
}

const shared = { x: 0 }, both = { step: 2, total: 0 };
for (let i = 0; i < 6; i++) {
  print(add(i, 1), accumulate(both, both, 5), overwrite({ x: 0 }, { x: 0 }), lengthOf({ length: i }), count(i));
}
print(add(1, 2147483647), overwrite(shared, shared), lengthOf(0.5));
