// Optimized code has one machine frame for all the calls that it has inlined. A stack trace still shows each of them.
//
// $ build/shoal --allow-natives-syntax --trace-opt examples/call_stack.js
// [opt] inlined square into describe (…)
// [opt] inlined multiply into square (…)
// Error: where am I?
//     at multiply (…)
//     at square (…)
//     at describe (…)

function multiply(a, b) { return b < 0 ? new Error('where am I?').stack : a * b; }
function square(n) { return multiply(Math.abs(n), n); }
function describe(n) { return `${square(n)}`; }

describe(2);
describe(-2);
%OptimizeFunctionOnNextCall(describe);
print(describe(-3));
