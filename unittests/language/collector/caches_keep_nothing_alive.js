// Inline caches, field types, transitions and compiled code forget what has died, and work on afterwards.
// flags: --expose-gc

const call = (f) => f();
const read = (o) => o.value;
const invoke = (o) => o.method();
const make = (C) => new C();
const extend = (o) => { o.extra = 1; return o; };
const holder = { field: null };
const hold = (value) => { holder.field = value; };
var global = null;

const repeat = (body) => { for (let i = 0; i < 300; i++) body(i); };
const cases = {
  'one closure'() {
    const closure = () => 1;
    repeat(() => call(closure));
    return closure;
  },
  'first of many closures'() {
    const closures = Array.from({ length: 300 }, (_, i) => () => i);
    repeat((i) => call(closures[i]));
    return closures[0];
  },
  'variable of a scope that ran once'() {
    const captured = {};
    repeat(() => call(() => captured));
    return captured;
  },
  'class'() {
    class Point {
      value = 1;
      method() { return this.value; }
    }
    repeat(() => read(extend(make(Point))) + invoke(make(Point)));
    return Point;
  },
  'class of a field'() {
    class Held {}
    repeat(() => hold(global = new Held()));
    hold(global = null);
    return Held.prototype;
  },
  'key of a transition'() {
    const key = Symbol();
    Reflect.set({}, key, 1);
    return key;
  },
};

const references = Object.entries(cases).map(([name, run]) => [name, new WeakRef(run())]);
setTimeout(() => {
  gc();
  for (const [name, reference] of references) print(name, reference.deref() === undefined ? 'died' : 'lives');
  class Other { value = 2; method() { return 3; } }
  let sum = 0;
  repeat((i) => { sum += call(() => i) + read(extend(make(Other))) + invoke(make(Other)); hold(new Other()); });
  print(sum, holder.field.value);
}, 1);
// expect: one closure died
// expect: first of many closures died
// expect: variable of a scope that ran once died
// expect: class died
// expect: class of a field died
// expect: key of a transition died
// expect: 46350 2
