function hot(x) {
  return (x * 31 + 7) & 1023;
}

function busy(x) {
  for (let i = 0; i < 500; i++) x = (x * 3 + i) & 1023;
  return x;
}

function endless(x) {
  for (let i = 0; i < 3e6; i++) x = (x + i) & 1023;
  return x;
}

// Each phase runs a line that has never run.
function fickle(x, phase) {
  if (phase === 1) return x + 1;
  if (phase === 2) return x ^ 2;
  if (phase === 3) return x | 3;
  if (phase === 4) return x >> 4;
  if (phase === 5) return x & 5;
  return x;
}

const mild = Array.from({ length: 12 }, (_, n) => new Function(`return function mild${n}(x) { return x ^ ${n}; }`)());

// A built-in function makes the calls, so that none is inlined.
const repeat = (times, run, ...rest) => new Uint8Array(times).reduce((x) => Reflect.apply(run, null, [x, ...rest]), 1);

let sum = repeat(200000, hot) + repeat(1000, busy) + endless(1);
for (const run of mild) sum += repeat(1500, run);
for (let phase = 0; phase < 6; phase++) sum += repeat(60000, fickle, phase);
print(sum);
