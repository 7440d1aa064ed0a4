// Optimized code calls some methods as leaves. A leaf declines odd arguments, and must never run twice.
// flags: --allow-natives-syntax
load('../tiers/fixtures/optimized.js');

const total = optimized((items) => {
  let sum = 0;
  for (const [key, value] of items.entries()) sum += key + value;
  return sum;
}, new Map([[1, 2], [3, 4]]));
print(total(new Map([[1, 2], [0.5, 4], [5, 'x'], [6, 7]]))); // expect: 7.55x13

const steps = optimized((iterator) => [iterator.next(), iterator.next().value + 1], [1, 2, 3, 4, 5, 6, 7, 8].values());
print(JSON.stringify(steps([1, , 3].values())), JSON.stringify(steps([].keys())));
// expect: [{"value":1,"done":false},null] [{"done":true},null]

const toggle = optimized((set, member, n) => (set.delete(member) ? 0 : set.add(member).size) + n, new Set(), 'a', 1);
const members = new Set(['a']);
print(toggle(members, 'a', 'x'), members.size); // expect: 0x 0
try { toggle(Object.create(Set.prototype), 1, 1); } catch (error) { print(error.name); } // expect: TypeError

const cut = optimized((text, from) => text.slice(from) + text.indexOf('b', from), 'abc', 1);
print(cut('abc', { valueOf: () => 2 }), cut('abπ', -2.5)); // expect: c-1 bπ1

const part = optimized((text, from, to) => `${text.slice(from, to)}|${text.substring(from, to)}`, 'abc', 0, 1);
print(part('aπc', 1, 2), part('abc', -2, -1), part('abc', 3, 4), part('abc', 2, 0), part('abc', 0.5, 2));
// expect: π|π b| | |ab ab|ab

const view = new DataView(new ArrayBuffer(4));
const bytes = new Uint8Array(view.buffer);
const writeThenRead = optimized((n, offset) => ((bytes[1] = n), view.getUint16(offset)), 1, 0);
print(writeThenRead(7, 0)); // expect: 7
try { writeThenRead(7, 3); } catch (error) { print(error.name); } // expect: RangeError
