// Six classes are too many for an inline cache. But all inherit the one `legs`, so it is inlined with no test of the
// method. When a class overrides it, that code is invalidated.
//
// $ build/shoal --allow-natives-syntax --remarks --trace-deopt examples/class_hierarchy.js
// … legs has one implementation for 6 shapes (llvm code for countLegs)
// … inlined legs (llvm code for countLegs)
// 24
// [deopt] invalidated countLegs (…): a prototype changed
// 22

class Animal {
  legs() { return 4; }
}
const kinds = Array.from({ length: 6 }, () => class extends Animal {});
const animals = kinds.map((Kind) => new Kind());

function countLegs() {
  let legs = 0;
  for (let i = 0; i < animals.length; i++) legs += animals[i].legs();
  return legs;
}

countLegs();
countLegs();
%OptimizeFunctionOnNextCall(countLegs);
print(countLegs());

// A new subclass with a method of its own comes between one class and Animal.
class Bird extends Animal {
  legs() { return 2; }
}
Object.setPrototypeOf(kinds[0].prototype, Bird.prototype);
print(countLegs());
