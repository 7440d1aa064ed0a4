// A warm call site of an array method switches to a JavaScript copy of it, which must behave just like the method.
// Calls through Function.prototype.call always reach the method itself.
'use strict';
const sites = {
  every: (array, f) => array.every(f),
  filter: (array, f) => array.filter(f),
  find: (array, f) => array.find(f),
  findIndex: (array, f) => array.findIndex(f),
  forEach: (array, f) => array.forEach(f),
  map: (array, f) => array.map(f),
  reduce: (array, f) => array.reduce(f, 0),
  some: (array, f) => array.some(f),
};

class Subclass extends Array {}
const arrays = [
  () => [1, 2, 3, 4], () => [0.5, , 2, NaN], () => ['a', undefined, , {}], () => [], () => Subclass.of(1, 2),
  () => Object.freeze([1, 2]), () => Uint8Array.of(1, 2),
];
const changes = [
  () => {}, (array) => array.pop(), (array) => array.length < 8 && array.push('x'), (array) => delete array[2],
  (array) => (array[3] = 0.25), (array) => Object.setPrototypeOf(array, { 1: 'inherited', 2: 'inherited' }),
  () => { throw new RangeError(); },
];

function observe(run, array, change, answer) {
  const log = [];
  const callback = function (...rest) {
    log.push(this, rest.pop() === array, ...rest);
    change(array);
    return answer && log.length;
  };
  try {
    const result = run(array, callback);
    log.push(result, result?.length, result instanceof Subclass, Object.keys(result ?? {}));
  } catch (error) {
    log.push(error.name);
  }
  return JSON.stringify(log);
}

function compare(name, array, change) {
  const method = array()[name];
  const native = (receiver, f) => (name === 'reduce' ? method.call(receiver, f, 0) : method.call(receiver, f));
  return [false, true].every((answer) =>
    observe(sites[name], array(), change, answer) === observe(native, array(), change, answer));
}

const names = Object.keys(sites);
for (const name of names) for (let i = 0; i < 300; i++) sites[name]([1, 2, 3], (n) => n);

let trace;
sites.map([1], () => (trace = new Error().stack));
print(trace.split('\n')[2].trim()); // expect: at map (<anonymous>)
try { sites.map([1], 1); } catch (error) { print(error.message); } // expect: 1 is not a function

print(names.filter((name) => arrays.every((array) => changes.every((change) => compare(name, array, change)))).length);
// expect: 8

// The result's elements are defined, so a setter that appears meanwhile is not called.
const addSetter = () => Object.defineProperty(Array.prototype, 1, { set() { print('set'); }, configurable: true });
for (const name of ['map', 'filter']) {
  const result = sites[name]([1, 2], (n) => (addSetter(), n));
  delete Array.prototype[1];
  print(result);
}
// expect: 1,2
// expect: 1,2

Object.defineProperty(Array, Symbol.species, { value: Subclass });
print(sites.map([1], (n) => n) instanceof Subclass); // expect: true
