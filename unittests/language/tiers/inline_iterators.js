// Optimized code makes and steps the built-in iterators itself, and must see every change to what they walk.
// flags: --allow-natives-syntax
function optimized(action, makeWarmUp) {
  %PrepareFunctionForOptimization(action);
  for (let i = 0; i < 3; i++) action(...makeWarmUp());
  %OptimizeFunctionOnNextCall(action);
  action(...makeWarmUp());
  return action;
}
const numbered = (count) => new Map(Array.from({ length: count }, (_, i) => [i, i * 10]));
const show = JSON.stringify;

// Changes made inline, as leaves, and by a call.
const drain = optimized((map) => {
  let seen = '';
  for (const [key, value] of map) {
    seen += `${key}:${value} `;
    map.delete(key + 1);
    if (key < 6) map.set(key + 100, key);
  }
  return seen;
}, () => [numbered(4)]);
print(drain(numbered(8))); // expect: 0:0 2:20 4:40 6:60 100:0 102:2 104:4 

const walk = optimized((set, change) => {
  let seen = '';
  for (const member of set) seen += member + change(set, member);
  return seen;
}, () => [new Set([1, 2]), () => ',']);
print(walk(new Set([1, 2, 3]), (set, member) => (member === 2 && (set.clear(), set.add(9)), ';'))); // expect: 1;2;9;
const large = new Set(numbered(200).keys());
print(walk(large, (set, member) => {
  for (let i = 1; i < 198 && member === 0; i++) set.delete(i);
  return ' ';
})); // expect: 0 198 199 
print(walk(new Set([NaN, -0, undefined]), () => ' ')); // expect: NaN 0 undefined 

// The last result has no value, and an exhausted iterator stays so.
const pastTheEnd = optimized((collection, grow) => {
  const iterator = collection.entries();
  const results = [iterator.next(), iterator.next()];
  grow(collection);
  return show([...results, iterator.next()]);
}, () => [new Map([[1, 2], [3, 4], [5, 6]]), () => {}]);
print(pastTheEnd(new Map([[1, 2]]), (map) => map.set(3, 4)));
// expect: [{"value":[1,2],"done":false},{"done":true},{"done":true}]
const arrayPastTheEnd = optimized((array) => {
  const iterator = array.entries();
  const results = [iterator.next(), iterator.next()];
  array.push(7);
  return show([...results, iterator.next()]);
}, () => [[1]]);
print(arrayPastTheEnd([5])); // expect: [{"value":[0,5],"done":false},{"done":true},{"done":true}]
const keepsLast = optimized((set) => {
  const iterator = set.values();
  for (;;) {
    const result = iterator.next();
    if (result.done) return show(result);
  }
}, () => [new Set([1])]);
const lastOfArray = optimized((array) => {
  const iterator = array.keys();
  for (;;) {
    const result = iterator.next();
    if (result.done) return result.value;
  }
}, () => [[1]]);
print(keepsLast(new Set([1, 2])), lastOfArray([1, 2])); // expect: {"done":true} undefined

const pairs = optimized((array, change) => {
  const seen = [];
  for (const pair of array.entries()) seen.push(pair, change(array, pair[0]));
  return show(seen);
}, () => [[1, , 3], () => 0]);
print(pairs([1, , 3], (array, i) => (i === 0 ? array.push(0.5) : i === 2 ? (array[3] = 'x') : 0)));
// expect: [[0,1],4,[1,null],0,[2,3],"x",[3,"x"],0]
print(pairs([1, , 3], (array) => (array.length = 1))); // expect: [[0,1],1]

// An iterator that optimized code leaves half used.
const firstTwo = optimized((iterator) => iterator.next().value + iterator.next().value, () => [new Set([1, 2]).values()]);
const halfUsed = new Set([1, 2, 3]).values();
print(firstTwo(halfUsed), [...halfUsed], firstTwo(halfUsed)); // expect: 3 3 NaN

const characters = optimized((text) => {
  let seen = '';
  for (const character of text) seen += character.length + (character === ' ' ? '_' : '');
  return seen;
}, () => ['a b']);
print(characters(''), characters('a'.repeat(24) + ' b').slice(-4), characters('π 🐟\ud83d')); // expect:  11_1 11_21
const codePoint = optimized((text, index) => text.codePointAt(index), () => ['πa', 1]);
print(codePoint('🐟', 1), codePoint('🐟', 0), codePoint('a', 1)); // expect: 56351 128031 undefined

const last = optimized((array, index) => array.at(index), () => [[1, , 3], -1]);
print(last([1, , 3], -2), last([1, , 3], 0), last([1, , 3], -4), last([1, , 3], 3), last([1, , 3], 2.5));
// expect: undefined 1 undefined undefined 3
const pushThree = optimized((array, x) => array.push(1, x, 3), () => [[0], 2]);
const pushed = [0];
print(pushThree(pushed, 2), pushThree(pushed, 2), pushThree(pushed, 'x'), pushed); // expect: 4 7 10 0,1,2,3,1,2,3,1,x,3

const ownKeys = optimized((object, other, change) => {
  let seen = '';
  for (const key in object) {
    change(object, key);
    seen += +object.hasOwnProperty(key) + '' + +Object.hasOwn(other, key) + ' ';
  }
  return seen;
}, () => [{ a: 1, b: 2 }, { a: 1 }, () => {}]);
print(ownKeys({ a: 1, b: 2 }, { b: 1 }, (object, key) => key === 'b' && delete object.b)); // expect: 10 01 
print(ownKeys({ __proto__: { b: 1 }, a: 1 }, {}, () => {})); // expect: 10 00 

// A site at which some objects have elements, and others none yet.
const remember = (cache, n) => (n in cache ? cache[n] : (cache[n] = n * 2));
const twice = optimized((cache) => remember(cache, 1) + remember(cache, 2) + remember(cache, 1), () => [{}]);
print(twice({}), twice(new Proxy({}, { has: () => true, get: () => 1 })), twice({ 2: 'x' })); // expect: 8 3 2x2
