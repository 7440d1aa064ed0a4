var name = "global";

function declares(code) {
  const read = () => name;
  eval(code);
  return read();
}
let results;
for (let i = 0; i < 100; i++) {
  results = [declares("var name = 'local'"), declares("let name = 1"), declares("'use strict'; var name = 1"),
             declares("var name = 1; delete name")];
}
print(results.join());
// expect: local,global,global,global

function assigns() { let x = 1; const read = () => x; for (let i = 0; i < 200; i++) eval("x += read()  ? 1 : 0"); return read(); }
print(assigns());
// expect: 201

print((function () { return eval("() => [this.a, arguments[0], new.target]")(); }).call({ a: 1 }, 2).join());
// expect: 1,2,
print((function () { const name = "local"; return (0, eval)("name"); })());
// expect: global
print(eval("1; if (false) 2"), eval("1; var unused = 3"), eval("do { 4; break } while (0)"), eval("try { 5 } finally { 6 }"));
// expect: undefined 1 4 5

try { (function () { let x; { eval("var x"); } })(); } catch (error) { print(error.message); }
// expect: Identifier 'x' has already been declared

function within(object) {
  let x = "outer";
  with (object) { x += "!"; return `${x} ${typeof method == "function" && method() === object}`; }
}
for (let i = 0; i < 200; i++) {
  results = [within({ x: "own", method() { return this; } }), within({}), within({ x: 1, [Symbol.unscopables]: { x: true } })];
}
print(results.join());
// expect: own! true,outer! false,outer! false

print(new Function("a", "b = 2", "return a + b")(1));
// expect: 3
try { new Function("/*", "*/) {"); } catch (error) { print(error.name); }
// expect: SyntaxError
