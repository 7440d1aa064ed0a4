// flags: --allow-natives-syntax --predictable
// modes: default
// A loop gets to the top tier even if nearly all of its iterations are those of a loop that it has inlined.
function inner(count) {
  let total = 0;
  for (let i = 0; i < count; i++) total ^= i;
  return total;
}
function outer() {
  let tier;
  // Short calls first, so that the outer loop is compiled by quick before the inner one dominates.
  for (let i = 0; i < 10000; i++) {
    inner(1 + (i >> 13) * 4998);
    tier = %CurrentTier();
  }
  return tier;
}
print(outer()); // expect: llvm
