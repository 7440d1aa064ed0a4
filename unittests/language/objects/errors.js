const fault = (action) => { try { action(); } catch (error) { print(`${error.name}: ${error.message}`); } };
const config = { server: {} };
fault(() => config.client.port); // expect: TypeError: Cannot read properties of undefined (reading 'port')
fault(() => { config.client[3] = 1; }); // expect: TypeError: Cannot set properties of undefined (setting '3')
fault(() => config.server.listen(80)); // expect: TypeError: config.server.listen is not a function
fault(() => new config.server()); // expect: TypeError: config.server is not a constructor
fault(() => { 'use strict'; Object.freeze(config).server = 1; }); // expect: TypeError: Cannot assign to read only property 'server' of #<Object>
fault(() => 1n + 1); // expect: TypeError: Cannot mix BigInt and other types, use explicit conversions
fault(() => 2n ** 2000000000n); // expect: RangeError: Maximum BigInt size exceeded
fault(() => { for (let s = 'x'; ;) s += s; }); // expect: RangeError: Invalid string length
fault(() => new Proxy(Object.freeze({ a: 1 }), { get: () => 2 }).a); // expect: TypeError: 'get' on proxy: property 'a' is read-only and non-configurable in the proxy target, with another value

// A stack starts where the error was made, not in its constructors.
class ParseError extends Error {}
function parse() { return new ParseError('bad'); }
class Reader { constructor() { this.error = parse(); } }
print(new Reader().error.stack);
// expect: Error: bad
// expect:     at parse (errors.js:15:27)
// expect:     at new Reader (errors.js:16:45)
// expect:     at errors.js:17:7

const holder = { name: 'Note', message: 'here' };
function inner() { Error.captureStackTrace(holder, inner); }
(function outer() { inner(); })();
print(holder.stack.split('\n', 2).join('|')); // expect: Note: here|    at outer (errors.js:25:21)
