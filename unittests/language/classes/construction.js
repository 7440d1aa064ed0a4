class Point {
  static count = 0;
  static { this.origin = new this(0, 0); }
  scale = 2;
  ["com" + "puted"] = () => this.scale;
  constructor(x, y) { this.x = x; this.y = y; Point.count++; }
  get sum() { return this.x + this.y; }
  describe() { return `${this.x},${this.y}`; }
  static kind() { return "point"; }
}
class Forwarding extends Point { label = `at ${this.x}`; }
class Named extends Forwarding {
  constructor(name, ...position) { const build = () => super(...position); build(); this.name = name + new.target.name; }
  get sum() { return super.sum * this.scale; }
  describe() { return `${this.name} ${super["describe"]()}`; }
  static kind() { return `named ${super.kind()}`; }
}

let point;
for (let i = 0; i < 300; i++) point = new Named("a", i, 1);
print(point.describe(), point.sum, point.label, point.computed(), point.computed.name, Named.kind(), Point.count);
// expect: aNamed 299,1 600 at 299 2 computed named point 301

class Counting { constructor() { this.count = arguments.length; } }
class Default extends Counting {}
print([0, 1, 4, 5, 40].map((count) => new Default(...Array(count)).count).join());
// expect: 0,1,4,5,40

function failure(action) {
  let message;
  for (let i = 0; i < 100; i++) try { action(); } catch (error) { message = `${error.name}: ${error.message}`; }
  print(message);
}
class NoSuper extends Point { constructor() {} }
class Twice extends Point { constructor() { super(); super(); } }
class Primitive extends Point { constructor() { try { return 1; } catch { return {}; } } }
failure(() => Point());
// expect: TypeError: Class constructor Point cannot be invoked without 'new'
failure(() => new NoSuper());
// expect: ReferenceError: Must call super constructor in derived class before accessing 'this' or returning from derived constructor
failure(() => new Twice());
// expect: ReferenceError: Super constructor may only be called once
failure(() => new Primitive());
// expect: TypeError: Derived constructors may only return object or undefined

// All of a class is strict, also in a sloppy function.
failure(() => class extends (undeclared = Object) {});
// expect: ReferenceError: undeclared is not defined
try { (class { [Object.freeze({}).a = 1]() {} }); } catch (error) { print(error.name); }
// expect: TypeError
