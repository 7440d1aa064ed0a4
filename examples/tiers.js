// A function that gets faster as it climbs the tiers.
//
// $ build/shoal --predictable --trace-opt examples/tiers.js
//         1 calls: … ns each
// [opt] compiled brighten (…) with baseline: …
// [opt] compiled brighten (…) with quick: …
// [opt] compiled brighten (…) with llvm: …
//    262144 calls: … ns each

function brighten(pixels) {
  for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] * 3 + 7) >> 2;
}

const pixels = new Uint8Array(256);
for (let calls = 1; calls < 2e6; calls *= 4) {
  const start = performance.now();
  for (let i = 0; i < calls; i++) brighten(pixels);
  const nanoseconds = ((performance.now() - start) * 1e6) / calls;
  print(`${String(calls).padStart(9)} calls: ${nanoseconds.toFixed(0).padStart(6)} ns each`);
}
