// What is promoted while the old space is being marked counts as alive at once: it is born black. That keeps it for one
// more cycle even if it dies, but spares the marker from chasing the program. Compare the numbers of steps.
//
// $ build/shoal --predictable --trace-gc examples/black_allocation.js 2>&1 | grep major
// [gc] major: … in 4… steps; …
//
// $ build/shoal --predictable --trace-gc --no-black-allocation examples/black_allocation.js 2>&1 | grep major
// [gc] major: … in 6… steps; …

const window = new Array(1000000).fill(null);
for (let i = 0; i < 6000000; i++) window[i % window.length] = { id: i };
