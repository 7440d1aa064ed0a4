// flags: --allow-natives-syntax --expose-gc --predictable
// modes: default
function cold() { return %CurrentTier(); }
function busy() { return %CurrentTier(); }
function call(f, times) {
  let tier;
  while (times-- > 0) tier = f();
  return tier;
}
%NeverOptimizeFunction(call);

print(call(cold, 20000), call(busy, 20000)); // expect: llvm llvm
for (let i = 0; i < 30; i++) {
  gc();
  call(busy, 1);
}
print(call(cold, 1), call(busy, 1)); // expect: interpreter llvm
print(call(cold, 20000)); // expect: llvm

// Code that is on the stack stays, however long it waits.
function waits(collections) {
  collect(collections);
  return %CurrentTier();
}
function collect(times) { while (times-- > 0) gc(); }
%NeverOptimizeFunction(collect);
for (let i = 0; i < 20000; i++) waits(0);
print(waits(30)); // expect: llvm

// No page is writable and executable at once.
const mappings = require("fs").readFileSync("/proc/self/maps", "utf8");
print(/ r-xs /.test(mappings), / rwx. /.test(mappings)); // expect: true false
