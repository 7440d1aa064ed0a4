// One function from source to machine code and back. docs/architecture.md follows it.
//   build/shoal --allow-natives-syntax --trace-opt --trace-deopt examples/increment_x.js
function incrementX(obj) { return 1 + obj.x; }

incrementX({ x: 1 });
incrementX({ x: 2 });
%OptimizeFunctionOnNextCall(incrementX);
print(incrementX({ x: 41 }));
print(incrementX({ y: 0, x: 1.5 }));
