// Iterator helpers and disposable stacks.
function thrown(action) {
  try { action(); } catch (error) { return error.name; }
}

function* naturals() {
  try { for (let n = 0; ; n++) yield n; } finally { naturals.closed++; }
}
naturals.closed = 0;
print(naturals().drop(1).filter((n) => n % 2).flatMap((n) => [n, -n]).map((n, i) => n * i).take(4).toArray(), naturals.closed);
// expect: 0,-1,6,-9 1
print(naturals().find((n) => n > 2), naturals().every((n) => n < 2), [1, 2].values().reduce((a, b) => a + b), naturals.closed);
// expect: 3 false 3 3
print(Iterator.from({ next: () => ({ value: 1 }) }).take(2).toArray(), Iterator.concat([1], new Set([2])).toArray());
// expect: 1,1 1,2
const order = [];
const stack = new DisposableStack();
stack.defer(() => order.push('first'));
stack.use({ [Symbol.dispose]() { throw new Error(); } });
stack.adopt('last', (value) => order.push(value));
print(thrown(() => stack.dispose()), order, stack.disposed); // expect: Error last,first true
print([1, 2, 3].values().chunks(2).toArray().join(';'), [1, 2, 3].values().windows(2).toArray().join(';'));
// expect: 1,2;3 1,2;2,3
print(Iterator.zip([[1, 2], ['a']], { mode: 'longest', padding: [0, 'z'] }).toArray().join(';')); // expect: 1,a;2,z
print(Iterator.zipKeyed({ a: [1] }).next().value.a, naturals().includes(3, 2)); // expect: 1 true
