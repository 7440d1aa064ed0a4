// Map and Set.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const map = new Map([[1, 'int'], [NaN, 'nan'], ['ab', 'string'], [2n ** 70n, 'bigint'], [-0, 'zero']]);
print(map.get(1.0), map.get(0 / 0), map.get('a' + 'b'), map.get(2n ** 70n), map.get(0), map.get('1'), map.size);
// expect: int nan string bigint zero undefined 5
print(map.getOrInsert(1, 'other'), map.getOrInsertComputed(2, (key) => key * 2), Map.groupBy([1, 2, 3], (n) => n % 2).get(1));
// expect: int 4 1,3

// An iterator keeps its place while the table grows, shrinks and is cleared.
const set = new Set([0, 1, 2]);
const iterator = set.values();
iterator.next();
for (let i = 3; i < 200; i++) set.add(i);
print(iterator.next().value); // expect: 1
for (let i = 0; i < 195; i++) set.delete(i);
print(iterator.next().value); // expect: 195
set.clear();
set.add('after');
print([...iterator]); // expect: after

const [odd, low] = [new Set([1, 3, 5]), new Set([1, 2])];
print([...odd.union(low)], [...odd.intersection(low)], [...odd.difference(low)], [...odd.symmetricDifference(low)]);
// expect: 1,3,5,2 1 3,5 3,5,2
print(odd.isSubsetOf(low), odd.isSupersetOf(new Set([3])), odd.isDisjointFrom(low), thrown(() => odd.union([1])));
// expect: false true false TypeError
