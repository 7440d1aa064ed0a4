// flags: --allow-natives-syntax --verify
// modes: default
load("fixtures/compare.js");
const each = (...lists) => lists.map((values) => () => values);

const log = [];
function* range(n, fault) {
  try {
    for (let i = 0; i < n; i++) {
      if (i === fault) throw new Error(`at ${i}`);
      const sent = yield i === 30 ? 0.5 : i;
      if (sent) log.push(sent);
    }
    return "end";
  } finally {
    log.push("closed");
  }
}
compare((n, stop, fault) => {
  let sum = 0;
  const numbers = range(n, fault);
  try {
    for (const x of numbers) {
      if (x === stop) break;
      sum += x;
    }
  } catch (error) {
    sum = error.message;
  }
  return [sum, numbers.next(), log.splice(0)];
}, ...each([20, -1, -1], [20, 5, -1], [20, -1, 7], [40, -1, -1], [0, -1, -1]));
compare((n) => {
  const numbers = range(n, -1);
  return [numbers.next("lost"), numbers.next("a"), numbers.next("b"), numbers.next(), log.splice(0)];
}, ...each([9], [1]));
function* reentrant(box) { yield box.self ? box.self.next() : 1; }
compare((reenters) => {
  const box = { self: null }, generator = reentrant(box);
  if (reenters) box.self = generator;
  try { return generator.next(); } catch (error) { return [error.message, generator.next()]; }
}, ...each([false], [true]));

// Many classes that share one method, until another overrides it.
class Base { constructor(w) { this.w = w; } weight() { return this.w; } }
const kinds = Array.from({ length: 9 }, () => class extends Base {});
const family = () => kinds.map((Kind, i) => new Kind(i));
compare((items) => items.map((item) => item.weight()), () => [family()],
  () => [[...family(), new (class extends Base { weight() { return "new class"; } })(1)]],
  () => [[...family(), { weight: () => "stranger" }]],
  () => (kinds[3].prototype.weight = () => "override", [family()]));

// The kind of a cell that is never allocated.
compare((x) => { const box = { inner: [x] }; return Array.isArray(box.inner); }, () => [1]);

print(comparisons); // expect: 14
