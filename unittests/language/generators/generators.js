// Resuming lands inside nested loops, with temporaries and contexts as they were.
function* grid(size) {
  let total = 0;
  for (let row = 0; row < size; row++) {
    const read = () => row;
    for (const column of [0, 1, 2]) total += 1 + (yield read() * 3 + column);
  }
  return total;
}
const walker = grid(100);
let step = walker.next();
let sum = 0;
while (!step.done) { sum += step.value; step = walker.next(2); }
print(sum, step.value, walker.next().done);
// expect: 44850 900 true

function* guarded(log) {
  try { yield 1; } catch (error) { yield `caught ${error}`; } finally { log.push("finally"); yield "cleanup"; }
}
function* delegating(log) { return yield* guarded(log); }
let log;
for (let i = 0; i < 200; i++) {
  const generator = delegating(log = []);
  for (const [method, value] of [["next"], ["throw", "it"], ["return", "early"], ["next"], ["next"]]) {
    const { value: result, done } = generator[method](value);
    log.push(done ? `done ${result}` : result);
  }
}
print(log.join());
// expect: 1,caught it,finally,cleanup,done early,done undefined

const reentrant = (function* () { reentrant.next(); })();
try { reentrant.next(); } catch (error) { print(error.message); }
// expect: Generator is already running

// Parameters are bound by the call, not by the first step.
try { (function* ({ a }) {})(); } catch (error) { print(error.name); }
// expect: TypeError
