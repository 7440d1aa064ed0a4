// In a sloppy function with plain parameters, `arguments` aliases them.
function aliased(a, b) { arguments[0] = 10; b = 20; return [a, arguments[1], arguments.length].join(); }
function strict(a) { "use strict"; arguments[0] = 10; return a; }
function withDefault(a = 0) { a = 10; return arguments[0]; }
function escapes(a) { change(arguments); return a; }
function change(list) { list[0] = "changed"; }
function throughArrow() { return (() => arguments[1])(0, 0); }
function rest(a, ...others) { return others.length; }

let results;
for (let i = 0; i < 300; i++) {
  results = [aliased(1, 2), aliased(1), strict(1), withDefault(1), escapes(1), throughArrow(1, 2), rest(), rest(1, 2, 3)];
}
print(results.join(" "));
// expect: 10,20,2 10,,1 1 1 changed 2 0 2

// Annex B copies a function out of its block when the declaration runs.
print((function () { const before = typeof inner; { function inner() {} } return `${before} ${typeof inner}`; })());
// expect: undefined function
