// A let, const or class cannot be used before its declaration has run, wherever the use is.
function attempt(action) {
  let last;
  for (let i = 0; i < 200; i++) {
    try { last = action(i); } catch (error) { last = `${error.name}: ${error.message}`; }
  }
  print(last);
}

attempt(() => { const early = x; let x = 1; });
// expect: ReferenceError: Cannot access 'x' before initialization
attempt(() => { hoisted(); const x = 1; function hoisted() { return x; } });
// expect: ReferenceError: Cannot access 'x' before initialization
attempt(() => { typeof C; class C {} });
// expect: ReferenceError: Cannot access 'C' before initialization
attempt((i) => { switch (i) { case 0: let x = 1; default: return x; } });
// expect: ReferenceError: Cannot access 'x' before initialization
attempt(() => { for (const x of [x]); });
// expect: ReferenceError: Cannot access 'x' before initialization
attempt(() => ((a = b, b = 1) => a)());
// expect: ReferenceError: Cannot access 'b' before initialization
attempt(() => { const x = 1; x = 2; });
// expect: TypeError: Assignment to constant variable 'x'

// Each pass through a block starts a new dead zone.
attempt(() => { for (let i = 0; ; i++) { if (i == 1) x; let x = 1; } });
// expect: ReferenceError: Cannot access 'x' before initialization
