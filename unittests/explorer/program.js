// The page's tests look for what each part of this leads to.
const norm = (p) => p.x * p.x + p.y * p.y;
function farthest(points) {
  let best = 0;
  for (let i = 0; i < points.length; i++) best = Math.max(best, norm(points[i]));
  return best;
}
function scaled(a, b) {
  const pair = { a, b };
  const first = pair.a;
  return (first + 1) * pair.b + pair.a;
}
function optimize(fn, ...args) {
  %PrepareFunctionForOptimization(fn);
  for (let i = 0; i < 50; i++) fn(...args);
  %OptimizeFunctionOnNextCall(fn);
  fn(...args);
}

const points = [{ x: 1, y: 2 }, { x: 3, y: 4 }];
optimize(farthest, points);
points.push({ y: 5, x: 6 });
print(farthest(points));
optimize(farthest, points);

optimize(scaled, 2, 3);
print(scaled(69999, 50000));

const numbers = [1, 2];
numbers.push(2.5);
gc({ type: 'minor' });
gc();
