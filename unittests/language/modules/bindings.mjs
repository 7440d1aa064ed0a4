import Anonymous, { count, advance } from "./fixtures/counter.mjs";
import * as cycle from "./fixtures/cycle.mjs";

export function hoisted() { return "hoisted"; }
export const later = 1;

// An import follows its exporter's variable.
let sum = 0;
for (let i = 0; i < 500; i++) { advance(); sum += count; }
print(sum, cycle.count, cycle.counter.count, Anonymous.name);
// expect: 250500 1000 1000 default

print(cycle.seen.join(), Object.keys(cycle).join(), this);
// expect: hoisted,ReferenceError advance,count,counter,seen,step undefined

try { count = 0; } catch (error) { print(error.name); }
// expect: TypeError
