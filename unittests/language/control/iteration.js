function tracked(log, count) {
  let next = 0;
  return {
    [Symbol.iterator]() { return this; },
    next() { return { value: next, done: next++ >= count }; },
    return() { log.push("closed"); return {}; },
  };
}
function check(action) {
  let log;
  for (let i = 0; i < 100; i++) {
    try { log = []; log.push(action((count) => tracked(log, count))); } catch (error) { log.push(error); }
  }
  print(log.join(" "));
}

// An iterator is closed when it is left early, and only then.
check((upTo) => { let sum = 0; for (const x of upTo(4)) { if (x == 1) continue; sum += x; } return sum; });
// expect: 5
check((upTo) => { for (const x of upTo(4)) for (const y of upTo(4)) if (y == 2) return y; });
// expect: closed closed 2
check((upTo) => { for (const x of upTo(4)) throw "thrown"; });
// expect: closed thrown
check((upTo) => { const [a, , b] = upTo(5); return a + b; });
// expect: closed 2
check((upTo) => { const [a, b = "default", ...rest] = upTo(1); return [a, b, rest.length]; });
// expect: 0,default,0

// Walking an array by index sees what its iterator would.
check(() => { const list = [1, , 3]; const seen = []; for (const x of list) if (seen.push(x) == 1) list.push(4); return seen; });
// expect: 1,,3,4
check(() => { let a = 1, b = 2; [a, b] = [b, a]; return [a, b, ...new Uint8Array([7]), ..."hé"]; });
// expect: 2,1,7,h,é

check(() => { const { a, ["b"]: [b], c = 3, ...rest } = { a: 1, b: [2], d: 4 }; return [a, b, c, Object.keys(rest)]; });
// expect: 1,2,3,d
check(() => {
  const object = { __proto__: { inherited: 1 }, b: 1, gone: 1, 2: 1 };
  const keys = [];
  for (const key in object) { keys.push(key); delete object.gone; }
  return keys;
});
// expect: 2,b,inherited
check(() => {
  let object = { a: 1, get b() { return 2; }, c: 3, d: 4 };
  const values = [];
  for (let key in object) {
    values.push(object[key]);
    if (key == "a") object.c = 30;
    if (key == "b") { key = "a"; values.push(object[key]); }
    if (key == "c") object = { d: 40 };
  }
  return values;
});
// expect: 1,2,1,30,40
check(() => { for (const x of 5); });
// expect: TypeError: 5 is not iterable

function total(list) { let sum = 0; for (const x of list) sum += x; return sum; }
for (let i = 0; i < 300; i++) total([1, 2]);
const original = Array.prototype[Symbol.iterator];
Array.prototype[Symbol.iterator] = function* () { yield 100; };
const patched = total([1, 2]);
Array.prototype[Symbol.iterator] = original;
print(patched);
// expect: 100
