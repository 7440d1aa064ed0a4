function evaluate(missing, object) {
  let calls = 0, empty = null, zero = 0;
  empty ??= "filled";
  zero ||= 5;
  zero &&= zero * 2;
  const key = { toString() { calls++; return "count"; } };
  object[key]++;
  object[key] += 2;
  return [missing?.a.b(calls++), object.self?.() === object, (object?.self)() === object, delete missing?.a, empty, zero,
          calls, object.count, -(2 ** 2), 2 ** 3 ** 2, -7 % 7 === 0 && 1 / (-7 % 7), -1 >>> 0, 5n * -2n].join();
}
let last;
for (let i = 0; i < 300; i++) last = evaluate(undefined, { count: 0, self() { return this; } });
print(last);
// expect: ,true,true,true,filled,10,2,3,-4,512,-Infinity,4294967295,-10

const tag = (strings) => strings;
const site = () => tag`a${1}\n\unicode`;
print(site() === site(), Object.isFrozen(site().raw), site().raw[1], site()[1]);
// expect: true true \n\unicode undefined

const symbol = Symbol("s");
const named = { plain: () => {}, [symbol]() {}, get 1() {}, ["a" + "b"]: class {} };
let assigned; assigned = function () {};
print(named.plain.name, named[symbol].name, Object.getOwnPropertyDescriptor(named, 1).get.name, named.ab.name, assigned.name);
// expect: plain [s] get 1 ab assigned

print(String(async /* kept */ (a) => a), String(class { m() {} }.prototype.m));
// expect: async /* kept */ (a) => a m() {}
