// Something for each kind of site, with types that change halfway.
class Point {
  constructor(x) { this.x = x; }
}
var offset = 1;
const add = (a, b) => a + b;
function step(items, index, change) {
  let total = 0;
  for (let i = 0; i <= index % 3; i++) total += items[i] ?? -0;
  try {
    if (index % 7 === 0) throw index;
  } catch (thrown) {
    total -= thrown;
  }
  return change(new Point(total * offset).x, { total }.total);
}
var answer = '';
for (let i = 0; i < 16; i++) answer += step(i < 8 ? [1, 2, 3] : [0.5, , '3'], i, i < 12 ? add : Math.max) + ' ';
answer;
