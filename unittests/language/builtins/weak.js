// flags: --expose-gc
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const keys = Array.from({ length: 100 }, () => ({}));
const map = new WeakMap(keys.map((key, index) => [key, index]));
const set = new WeakSet([keys[0], Symbol.iterator]);
gc();
print(map.get(keys[99]), map.delete(keys[1]), map.has(keys[1]), set.has(Symbol.iterator), set.has(1), thrown(() => set.add(1)));
// expect: 99 true false true false TypeError

// The stack is scanned conservatively, so any one object may outlive a collection. Most cannot.
let cleaned = 0;
const registry = new FinalizationRegistry(() => cleaned++);
const references = keys.map(() => new WeakRef({}));
for (const reference of references) registry.register(reference.deref(), 'held');
registry.register({}, 'held', keys[0]);
print(registry.unregister(keys[0]), registry.unregister(keys[0])); // expect: true false
setTimeout(() => {
  gc();
  setTimeout(() => {
    print(references.filter((reference) => !reference.deref()).length > 90, cleaned > 90, typeof registry);
    // expect: true true object
  }, 1);
}, 1);
