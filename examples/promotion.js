// An object that survives one scavenge is copied within the young space. On its second it is promoted to the old one.
//
// $ build/shoal --expose-gc --predictable --trace-gc examples/promotion.js
// [gc] scavenge: …; young 0.2, old 0.0, …
// [gc] scavenge: …; young 0.0, old 0.3, …

gc();
const kept = [];
for (let i = 0; i < 10000; i++) kept.push({ id: i });
gc({ type: 'minor' });
gc({ type: 'minor' });
