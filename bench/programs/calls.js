// Recursive functions of numbers, whose time goes into calls that cannot all be inlined.
'use strict';

const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
const ackermann = (m, n) => (m === 0 ? n + 1 : ackermann(m - 1, n === 0 ? 1 : ackermann(m, n - 1)));
const takeuchi = (x, y, z) => (y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y)));
function integrate(from, to, first, depth) {
  const middle = (from + to) / 2;
  if (depth === 0) return ((to - from) * (first + middle * middle)) / 2;
  return integrate(from, middle, first, depth - 1) + integrate(middle, to, middle * middle, depth - 1);
}

module.exports = {
  fibonacci: () => fibonacci(32),
  ackermann: () => ackermann(3, 9),
  takeuchi: () => takeuchi(27, 18, 9),
  integrate: () => integrate(0.1, 1.3, 0.01, 21),
};
