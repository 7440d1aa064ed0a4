import { value } from "./fixtures/slow.mjs";
import "./fixtures/quick.mjs";

const again = await import("./fixtures/slow.mjs");
print(value, again.value, await import("./fixtures/absent.mjs").catch(() => "rejected"));
// expect: slow starts
// expect: quick runs
// expect: slow ends
// expect: 42 42 rejected
