// Runaway recursion is a RangeError that can be caught, also once the function is compiled.
function down(n) { return n === 0 ? 0 : 1 + down(n - 1); }
const mutual = { a(n) { return n && this.b(n - 1) + 1; }, b(...n) { return this.a(n[0]); } };
for (const f of [down, (n) => mutual.a(n)]) {
  const seen = new Set();
  for (let round = 0; round < 3; round++) {
    for (let i = 0; i < 300; i++) f(20);
    try { f(1e9); } catch (e) { seen.add(e.constructor.name); }
  }
  print([...seen].join(), f(100));
}
// expect: RangeError 100
// expect: RangeError 100
// modes: default interpreter eager stress-deopt
