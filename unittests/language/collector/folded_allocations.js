// Cells that were allocated together each stay in place while optimized code holds them. There are more of them than
// registers, so that no stale register pins them all by chance.
// flags: --expose-gc --allow-natives-syntax
let shared;
function collect() { gc({ type: "minor" }); gc({ type: "minor" }); }
%NeverOptimizeFunction(collect);

function make() {
  const a = { m: 0 }, b = { a, m: 0 }, c = { b, m: 0 }, d = { c, m: 0 }, e = { d, m: 0 }, f = { e, m: 0 };
  const g = { f, m: 0 }, h = { g, m: 0 };
  shared = { h };
  collect();
  a.m = b.m = c.m = d.m = e.m = f.m = g.m = h.m = 1;
}

for (let i = 0; i < 3; i++) make();
%OptimizeFunctionOnNextCall(make);
make();
print(JSON.stringify(shared).match(/\d/g).join("")); // expect: 11111111
