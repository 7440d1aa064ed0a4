// flags: --allow-natives-syntax --predictable --compile-threshold=quick:20 --compile-threshold=llvm:40 --osr-percentage=1000000
// modes: default
// A function with more loops than LLVM can compile in good time stays in the tier below.
for (const loops of [20, 401]) {
  const f = new Function('x', `${'for (let i = 0; i < 1; i++) x++;'.repeat(loops)} return [x, %CurrentTier()];`);
  for (let i = 0; i < 300; i++) f(0);
  print(f(0));
}
// expect: 20,llvm
// expect: 401,quick
