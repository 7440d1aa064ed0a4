// flags: --allow-natives-syntax --max-tier=baseline --compile-threshold=baseline:10
// modes: default stress-gc
function tier() { return %CurrentTier(); }
const first = tier();
for (let i = 0; i < 20; i++) tier();
print(first, tier());
// expect: interpreter baseline

// A running loop moves over with its frame, its context and its handler.
function once() {
  const before = %CurrentTier();
  let sum = 0;
  const read = () => sum;
  try {
    for (let i = 0; ; i++) if ((sum += i) > 1e6) throw %CurrentTier();
  } catch (during) {
    return `${before} ${during} ${read()}`;
  }
}
print(once());
// expect: interpreter baseline 1000405

function fails(depth) {
  if (depth == 0) null.property;
  return fails(depth - 1);
}
let stack;
for (let i = 0; i < 20; i++) try { fails(1); } catch (error) { stack = error.stack; }
print(stack.match(/:\d+:\d+/g).slice(0, 2).join(" "));
// expect: :24:24 :25:10

function runaway() { return runaway() + 1; }
try { runaway(); } catch (error) { print(error.name); }
// expect: RangeError
