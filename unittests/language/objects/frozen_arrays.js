// A frozen array keeps its elements in a row, and nothing changes them.
'use strict';
const attempt = (action) => { try { return action(); } catch (error) { return error.name; } };
const store = (array, index) => { array[index] = 9; return array[index]; };
const total = (array) => { let sum = 0; for (const item of array) sum += item; return sum + array[1] + (array[3] ?? 100); };

for (const make of [() => [1, 2, 3], () => [1, 2.5, 2], () => Array(3).fill(2)]) {
  const frozen = Object.freeze(make());
  for (let i = 0; i < 30; i++) total(frozen), total(make()), store(make(), 1);
  const changes = [(a) => store(a, 1), (a) => store(a, 3), (a) => a.push(1), (a) => a.pop(), (a) => a.shift(), (a) => a.sort(),
    (a) => a.reverse(), (a) => a.fill(0), (a) => a.splice(0, 1), (a) => a.copyWithin(0, 1), (a) => a.unshift(1), (a) => delete a[0],
    (a) => (a.length = 0), (a) => Object.defineProperty(a, 0, { value: 7 }), (a) => Object.assign(a, [0])];
  print(new Set(changes.map((change) => attempt(() => change(frozen)))).values().toArray(), `${frozen}` === `${make()}`, total(frozen),
        frozen.indexOf(2), Object.isFrozen(Object.seal(Object.freeze(frozen))));
}
// expect: TypeError true 108 1 true
// expect: TypeError true 108 2 true
// expect: TypeError true 108 0 true

const frozen = Object.freeze(['a', NaN]);
print(JSON.stringify(Object.getOwnPropertyDescriptor(frozen, 0))); // expect: {"value":"a","writable":false,"enumerable":true,"configurable":false}
print(frozen.includes(NaN), frozen.includes('a'), 1 in frozen, 2 in frozen, Object.keys(frozen)); // expect: true true true false 0,1
print(Reflect.defineProperty(frozen, 'length', { value: 2 }), Reflect.defineProperty(frozen, 0, { value: 'a' })); // expect: true true
print(attempt(() => store(Object.create(frozen), 0)), store([...frozen], 0), store(frozen.slice(), 0)); // expect: TypeError 9 9
print(Object.keys(Object.freeze([1, , 3])), Object.isFrozen(Object.freeze([]))); // expect: 0,2 true
