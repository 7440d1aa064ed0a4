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

// A site with a few targets inlines each, and survives one more.
function applyAll(f, n) { let total = 0; for (let i = 0; i < n; i++) total += f(i); return total; }
const adder = (k) => (x) => x + k;
const targets = [adder(1), (x) => x * 2, adder(3), (x) => -x];
for (let i = 0; i < 200; i++) applyAll(targets[i % 4], 3);
%OptimizeFunctionOnNextCall(applyAll);
print(targets.map((f) => applyAll(f, 4)), applyAll(Math.sqrt, 2), applyAll((x) => x + 0.5, 2)); // expect: 10,12,18,-6 1 2

// A for-in loop whose object changes under it.
function visit(object, change) {
  let seen = "";
  for (const key in object) { seen += key + object[key] + object.hasOwnProperty(key); change(object); }
  return seen;
}
const keep = () => {};
for (let i = 0; i < 5; i++) visit({ a: 1, b: 2 }, keep);
%OptimizeFunctionOnNextCall(visit);
print(visit({ a: 1, b: 2 }, keep), visit({ a: 1, b: 2, c: 3 }, (o) => { o.c++; delete o.b; })); // expect: a1trueb2true a1truec4true
print(visit({ get a() { return 5; }, __proto__: { z: 0 } }, keep), visit([7], keep)); // expect: a5truez0false 07true

// Strings in order, against one character and against more.
const classify = (s, t) => `${s < "b"} ${"b" <= s} ${s > t} ${t[0] >= "b"}`;
for (let i = 0; i < 5; i++) classify("a", "c");
%OptimizeFunctionOnNextCall(classify);
print(classify("b", "b"), classify("", "a"), classify("ba", "b")); // expect: false true false true true false false false false true true true

// instanceof with a built-in constructor, which then gets a rule of its own.
const isMap = (value) => value instanceof Map;
for (let i = 0; i < 5; i++) isMap(new Map());
%OptimizeFunctionOnNextCall(isMap);
print(isMap(new (class extends Map {})()), isMap([]), isMap(1)); // expect: true false false
Object.defineProperty(Map, Symbol.hasInstance, { value: (value) => value === 1 });
print(isMap(new Map()), isMap(1)); // expect: false true

// `new Array()` learns its kind of elements, as a literal does.
const listOf = (item) => { const list = new Array(); list.push(item); return list; };
const firstList = listOf("a");
print(%HaveSameMap(listOf(1), firstList), listOf(1), listOf(0.5)); // expect: true 1 0.5
