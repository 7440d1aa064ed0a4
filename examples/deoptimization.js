// `add` has only seen small integers, so its optimized code adds them with one instruction, and a guard against
// overflow. When that fails, the call goes on in the interpreter.
//
// $ build/shoal --allow-natives-syntax --trace-deopt examples/deoptimization.js
// 7, ending in llvm
// [deopt] left llvm code: overflow at add (…)
// 4000000000, ending in interpreter

function add(a, b) { return `${a + b}, ending in ${%CurrentTier()}`; }

add(1, 2);
%OptimizeFunctionOnNextCall(add);
print(add(3, 4));
print(add(2e9, 2e9));
