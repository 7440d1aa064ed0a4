// $ build/shoal --explore=run.html examples/explore.js

const norm = (p) => p.x * p.x + p.y * p.y;
function farthest(points) {
  let best = 0;
  for (let i = 0; i < points.length; i++)
    best = Math.max(best, norm(points[i]));
  return best;
}
const points = Array.from({ length: 99 }, (_, i) => ({ x: i, y: 3 })), found = [];
for (let n = 0; n < 1e6; n++) {
  if (n === 5e5) points.push({ y: 99.5, x: 4 });
  found.push(farthest(points));
}
