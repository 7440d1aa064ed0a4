// Closures share a variable, and each iteration of a loop has its own.
function counters() {
  const reads = [];
  for (let i = 0, first = () => i; i < 300; i++) reads.push(i == 0 ? first : () => i++);
  return [reads[0](), reads[7](), reads[7](), reads[299]()].join();
}
print(counters());
// expect: 0,7,8,299

// A var that is initialized once reads as undefined until then, also in code that is already warm.
function late() {
  const read = () => value;
  let undefineds = 0;
  for (let i = 0; i < 500; i++) if (read() === undefined) undefineds++;
  var value = 42;
  let sum = 0;
  for (let i = 0; i < 500; i++) sum += read();
  return `${undefineds} ${sum}`;
}
print(late());
// expect: 500 21000

// An operand keeps the value that it had when it was evaluated.
function order(a) {
  const list = [0, 0, 0];
  let i = 0;
  list[i] = i = 2;
  return [a + (a = 10) + a, a += a++, list.join("")].join();
}
let last;
for (let i = 0; i < 200; i++) last = order(1);
print(last);
// expect: 21,20,200

// Parameters with defaults have a scope apart from the body's.
function apart(a, read = () => a) { var a = 2; return `${read()} ${a}`; }
print(apart(1));
// expect: 1 2

print((function self() { self = 1; return typeof self; })());
// expect: function
