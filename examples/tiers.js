// A function that gets faster as it climbs the tiers.
//   build/shoal --trace-opt examples/tiers.js
function brighten(pixels) {
  for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] * 3 + 7) >> 2;
}

const pixels = new Uint8Array(256);
const deadline = performance.now() + 300;
for (let calls = 1; performance.now() < deadline; calls *= 4) {
  const start = performance.now();
  for (let i = 0; i < calls; i++) brighten(pixels);
  const nanoseconds = ((performance.now() - start) * 1e6) / calls;
  print(`${String(calls).padStart(9)} calls: ${nanoseconds.toFixed(0).padStart(6)} ns each`);
}
