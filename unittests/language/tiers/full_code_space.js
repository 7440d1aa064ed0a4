// flags: --allow-natives-syntax --predictable --code-space-size=256 --max-tier=quick
// modes: default
// All of these stay alive, and their code is several times what fits.
const functions = [];
let optimized = 0;
for (let i = 0; i < 1000; i++) {
  const f = new Function("o", `o.tier = %CurrentTier(); return o.x * ${i} + o.y;`);
  functions.push(f);
  const point = { x: 2, y: 1, tier: "" };
  for (let j = 0; j < 1000; j++) f(point);
  if (point.tier === "quick") optimized++;
}
print(optimized); // expect: 1000
const point = { x: 2, y: 1, tier: "" };
print(functions[0](point), point.tier); // expect: 1 interpreter
print(functions.every((f, i) => f(point) === 2 * i + 1)); // expect: true
