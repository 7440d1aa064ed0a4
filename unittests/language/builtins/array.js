// Array methods on each kind of elements, on holes, and on objects that are not arrays.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

const show = (value) => JSON.stringify(value);
print(show([1, 2, 3].map((n) => n / 2).concat('a', [[4]], [, 5]))); // expect: [0.5,1,1.5,"a",[4],null,5]
print(Object.keys([1, , 3].map((n) => n)), [1, , 3].includes(undefined), [1, , 3].indexOf(undefined));
// expect: 0,2 true -1
print([0.5, NaN].includes(NaN), [0.5, NaN].indexOf(NaN), [0, 1].indexOf(-0), ['a', 1.0].indexOf(1), ['ab'].indexOf('a' + 'b'));
// expect: true -1 0 1 0
const edited = [1, 2, 3, 4, 5];
print(edited.splice(1, 2, 0.5, 'x', 'y'), edited.shift(), edited.unshift(7, 8), edited.pop(), edited);
// expect: 2,3 1 7 5 7,8,0.5,x,y,4
print([1, 2, 3, 4, 5].copyWithin(1, 0, 3), new Array(3).fill(0.5, 1), [1, 2, 3].reverse(), [1, 2, 3].with(-1, 'z'));
// expect: 1,1,2,3,5 ,0.5,0.5 3,2,1 1,2,z
print([3, 10, , undefined, 2].sort(), [3, 1, 2].toSorted((a, b) => b - a), [1, 2, 3].toSpliced(1, 1), [1, 2].toReversed());
// expect: 10,2,3,, 3,2,1 1,3 2,1
const pairs = Array.from({ length: 200 }, (_, i) => [(i * 37) % 10, i]).sort((a, b) => a[0] - b[0]);
print(pairs.every((p, i) => i === 0 || pairs[i - 1][0] < p[0] || (pairs[i - 1][0] === p[0] && pairs[i - 1][1] < p[1])));
// expect: true
print(show([1, [2, [3, [4]]]].flat(2)), [1, 2].flatMap((n) => [n, n]), [1, 2, 3].reduceRight((a, b) => a + '-' + b));
// expect: [1,2,3,[4]] 1,1,2,2 3-2-1
print([1, 2, 3].findLast((n) => n < 3), [1, 2, 3].at(-1), [1, 2, 1].lastIndexOf(1), show([...['a'].entries()]));
// expect: 2 3 2 [[0,"a"]]
const shrinking = [1, 2, 3, 4];
print(show(shrinking.map((n) => (shrinking.pop(), n)))); // expect: [1,2,null,null]
const arrayLike = { 0: 'a', 1: 'b', length: 2 };
print(Array.prototype.push.call(arrayLike, 'c'), Array.prototype.shift.call(arrayLike), show(arrayLike));
// expect: 3 a {"0":"b","1":"c","length":2}
class Stack extends Array {}
print(Stack.of(1, 2).filter((n) => n > 1) instanceof Stack); // expect: true
const cyclic = [1];
cyclic.push(cyclic);
print(cyclic.join('+')); // expect: 1+
print(thrown(() => new Array(-1)), thrown(() => Object.freeze([1]).push(2)), thrown(() => [].reduce(Math.max)));
// expect: RangeError TypeError TypeError
Array.fromAsync([Promise.resolve(1), 2], async (n) => n * 2).then((values) => {
  print(values); // expect: 2,4
});

// A long queue drops elements from the front of its store while new ones arrive.
for (const make of [(n) => n, (n) => n + 0.5, (n) => ({ valueOf: () => n })]) {
  const queue = Array.from({ length: 2500 }, (_, n) => make(n));
  let next = 0;
  for (; queue.length > 0; next++) {
    if (Math.floor(queue.shift()) !== next) break;
    if (next < 9000) queue.push(make(next + 2500));
  }
  if (next !== 11500) print('lost element', next);
}
