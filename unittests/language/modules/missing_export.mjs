import { absent } from "./fixtures/counter.mjs";
// expect error: SyntaxError: The requested module './fixtures/counter.mjs' does not provide an export named 'absent'
