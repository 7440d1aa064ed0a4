// One function from source to machine code and back. docs/architecture.md follows it.
//
// $ build/shoal --allow-natives-syntax --print-bytecode --filter=incrementX examples/increment_x.js
//      0  LdaSmi 1
//      5  Star r0
//      8  LdaNamedProperty a0, "x", [0]
//     19  Add r0, [8]
//     26  Return

function incrementX(obj) { return 1 + obj.x; }

incrementX({ x: 1 });
incrementX({ x: 2 });
%OptimizeFunctionOnNextCall(incrementX);
print(incrementX({ x: 41 }));
print(incrementX({ y: 0, x: 1.5 }));
