// flags: --allow-natives-syntax
// modes: default
// No construct keeps a function out of the top tier.
function check(name, f, finish = (result) => result) {
  for (let i = 0; i < 3; i++) finish(f(1, 2));
  %OptimizeFunctionOnNextCall(f);
  print(name, finish(f(1, 2)));
}

check('generator', function* (a) { for (let i = 0; i < 2; i++) yield a; yield %CurrentTier(); }, (g) => [...g]);
// expect: generator 1,1,llvm
check('finally', (a) => { const log = []; try { log.push(a); return log; } finally { log.push(%CurrentTier()); } });
// expect: finally 1,llvm
check('for-of', (a, b) => { for (const x of [a, b]) a += x; for (const x of new Set([b])) a += x; return [a, %CurrentTier()]; });
// expect: for-of 6,llvm
check('for-in', (a, b) => { let keys = ''; for (const key in { a, b }) keys += key; return [keys, %CurrentTier()]; });
// expect: for-in ab,llvm
check('spread', (...rest) => [Math.max(...rest), ...rest, { ...rest }[1], %CurrentTier()]);
// expect: spread 2,1,2,2,llvm
check('arguments', function (a) { a = 5; return [arguments[0], arguments.length, %CurrentTier()]; });
// expect: arguments 5,2,llvm
const box = { set v(x) { this.w = x; }, get v() { return this.w + 1; } };
check('accessors', (a) => { box.v = a; return [box.v, %CurrentTier()]; });
// expect: accessors 2,llvm
check('with and eval', function (a) { with ({ b: 3 }) return [eval('a + b'), %CurrentTier()]; });
// expect: with and eval 4,llvm
class Hidden { #x = 1; static peek(o) { return #x in o && o.#x; } }
check('private names', () => [Hidden.peek(new Hidden()), %CurrentTier()]);
// expect: private names 1,llvm

async function later(a) { const b = await a; return [b, %CurrentTier()]; }
(async () => {
  for (let i = 0; i < 3; i++) await later(1);
  %OptimizeFunctionOnNextCall(later);
  print('async', await later(1));
})();
// expect: async 1,llvm
