const warm = (action) => { for (let i = 0; i < 20; i++) action(); return action(); };

// Changes anywhere on the prototype chain reach a warm site.
class A { name() { return 'A'; } }
class B extends A {}
class C extends B {}
const c = new C();
const name = () => c.name();
print(warm(name)); // expect: A
A.prototype.name = () => 'patched';
print(warm(name)); // expect: patched
B.prototype.name = () => 'B';
print(warm(name)); // expect: B
Object.setPrototypeOf(C.prototype, { name: () => 'other' });
print(warm(name)); // expect: other

// So do a setter and a read-only property that appear above a site that adds.
function Node() { this.tag = 1; }
const tagOfNew = () => Object.hasOwn(new Node(), 'tag');
print(warm(tagOfNew)); // expect: true
Object.defineProperty(Node.prototype, 'tag', { set() {}, configurable: true });
print(warm(tagOfNew)); // expect: false
Object.defineProperty(Node.prototype, 'tag', { value: 0 });
print(warm(tagOfNew)); // expect: false

// A hole sees an element that a prototype gains.
const holey = [1, , 3];
const second = () => holey[1];
print(warm(second)); // expect: undefined
Object.prototype[1] = 'above';
print(warm(second)); // expect: above
delete Object.prototype[1];

// Megamorphic sites share a table, which must notice the same things.
const base = { shared: 1 };
const many = Array.from({ length: 12 }, (_, i) => Object.assign(Object.create(base), { ['own' + i]: i }));
const total = () => many.reduce((sum, object) => sum + object.shared, 0);
print(warm(total)); // expect: 12
base.shared = 2;
print(warm(total)); // expect: 24
const store = (value) => { for (const object of many) object.shared = value; };
warm(() => store(1));
store(0.5);
print(total(), base.shared); // expect: 6 2

// Global variables.
globalThis.level = 1;
const readLevel = () => level;
warm(readLevel);
Object.defineProperty(globalThis, 'level', { get: () => 'accessor' });
print(warm(readLevel)); // expect: accessor
delete globalThis.level;
try { readLevel(); } catch (error) { print(error.message); } // expect: level is not defined

// instanceof asks for @@hasInstance as soon as there could be one.
const isA = () => c instanceof C;
print(warm(isA)); // expect: true
Object.defineProperty(A, Symbol.hasInstance, { value: () => false });
print(warm(isA)); // expect: false

// apply reads an arguments object as it is now.
const list = (...items) => items.join('|');
function forward(change) { change(arguments); return list.apply(null, arguments).slice(-3); }
print(forward(() => {}, 1, 2), forward((a) => { a.length = 2; a[0] = 0; }, 1, 2), forward((a) => { delete a[2]; }, 1, 2)); // expect: 1|2 0|1 |1|
