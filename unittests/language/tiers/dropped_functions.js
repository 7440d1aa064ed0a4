// flags: --allow-natives-syntax --predictable --max-tier=quick --max-old-space-size=8
// modes: default
// A program that keeps making hot functions and dropping them levels off in memory.
let made = 0;
let optimized = 0;
function peakOver(functions) {
  let peak = 0;
  for (const end = made + functions; made < end; made++) {
    const f = new Function("o", `o.tier = %CurrentTier(); return [o.x * ${made}, "${made}" + o.x].length;`);
    const point = { x: 2, tier: "" };
    for (let i = 0; i < 500; i++) f(point);
    if (point.tier === "quick") optimized++;
    if (made % 100 === 0) peak = Math.max(peak, process.memoryUsage().rss);
  }
  return peak;
}
const early = peakOver(3000);
const late = peakOver(9000);
print(optimized, late < 1.25 * early); // expect: 12000 true
