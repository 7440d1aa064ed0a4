// Object, Function.prototype, Reflect and Proxy.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const show = (value) => JSON.stringify(value);
const source = { b: 1, get a() { delete this.c; return 2; }, c: 3, 1: 4 };
print(Object.keys(source), show(Object.assign({ z: 0 }, source, null, 'x')), show(Object.entries(source)));
// expect: 1,b,a,c {"0":"x","1":4,"z":0,"b":1,"a":2} [["1",4],["b",1],["a",2]]
print(show(Object.fromEntries(new Map([['k', 1]]))), show(Object.groupBy([1, 2, 3], (n) => n % 2)));
// expect: {"k":1} {"0":[2],"1":[1,3]}
const made = Object.create(null, { fixed: { value: 1 } });
print(show(Object.getOwnPropertyDescriptors(made)), Object.getPrototypeOf(made), Object.hasOwn(made, 'fixed'));
// expect: {"fixed":{"value":1,"writable":false,"enumerable":false,"configurable":false}} null true
print(Object.isFrozen(Object.freeze({ a: 1 })), Object.isSealed({}), Object.is(0, -0), ({}).hasOwnProperty('toString'));
// expect: true false false false
print([null, [], new Date(0), Symbol(), new Map(), () => {}].map((value) => Object.prototype.toString.call(value)));
// expect: [object Null],[object Array],[object Date],[object Symbol],[object Map],[object Function]
function add(a, b) { return this.base + a + b; }
const bound = add.bind({ base: 1 }, 2);
print(bound(3), bound.name, bound.length, add.apply({ base: 0 }, [1, 2]), add.call({ base: 5 }, 1, 1));
// expect: 6 bound add 1 3 7
print(add.toString(), Math.max.toString());
// expect: function add(a, b) { return this.base + a + b; } function max() { [native code] }
print(Reflect.ownKeys({ a: 1, 0: 2 }), Reflect.set(made, 'fixed', 2), Reflect.construct(Date, [5]).getTime());
// expect: 0,a false 5
const { proxy, revoke } = Proxy.revocable({}, { get: (_, key) => key + '!' });
print(proxy.hello, revoke(), thrown(() => proxy.hello)); // expect: hello! undefined TypeError

// A bound function keeps the name and length that its target had.
function threeParameters(a, b, c) {}
const boundEarly = threeParameters.bind(null, 1);
Object.defineProperties(threeParameters, { name: { value: 'renamed' }, length: { value: 9 } });
for (const bound of [boundEarly, boundEarly.bind(null, 1, 2, 3), threeParameters.bind(), Math.max.bind(null, 1)])
  print(bound.name, bound.length);
// expect: bound threeParameters 2
// expect: bound bound threeParameters 0
// expect: bound renamed 9
// expect: bound max 1

// Functions that are made from the same text are separate, and so are their templates.
const [firstMade, secondMade] = [1, 2].map(() => new Function('x', 'return x'));
const templateOf = () => new Function('tag', 'return tag`a`')((strings) => strings);
print(firstMade === secondMade, firstMade.prototype === secondMade.prototype, templateOf() === templateOf());
// expect: false false false

// Object.assign assigns as strict code does, however often it has seen the same shapes.
const assignAll = () => [1, 2, 3].map((n) => Object.assign({ kept: 0 }, { late: n }).late).join('');
print(assignAll()); // expect: 123
Object.defineProperty(Object.prototype, 'late', { get: () => 'x', set() {}, configurable: true });
print(assignAll()); // expect: xxx
Object.defineProperty(Object.prototype, 'late', { value: 0, writable: false });
try { assignAll(); } catch (error) { print(error.name); } // expect: TypeError
delete Object.prototype.late;

// Copies between shapes that have met before still follow types, setters, getters and the order of keys.
const copies = (source) => [1, 2, 3].map(() => JSON.stringify([{ z: 0, ...source }, Object.assign({ a: 0 }, source)])).pop();
const wide = (value) => ({ p: 1, q: 2, r: 3, s: 4, t: 5, u: value });
print(copies(wide(6)) === copies(wide(6)), copies(wide(0.5)).split('"u":0.5').length, copies(wide('x')).split('"u":"x"').length); // expect: true 3 3
print(copies({ b: 1, a: 2 })); // expect: [{"z":0,"b":1,"a":2},{"a":2,"b":1}]
print(copies({ b: 1 })); // expect: [{"z":0,"b":1},{"a":0,"b":1}]
Object.defineProperty(Object.prototype, 'b', { set(value) { this.c = value; }, configurable: true });
print(copies({ b: 1 })); // expect: [{"z":0,"b":1},{"a":0,"c":1}]
let reads = 0;
print(copies({ get d() { return ++reads; } })); // expect: [{"z":0,"d":5},{"a":0,"d":6}]
delete Object.prototype.b;
