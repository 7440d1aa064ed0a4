"""What docs/limits.md states: each limit is above what real programs need, and past it the error is quick and clear."""

import os
import resource
import subprocess
import sys

SHELL = os.path.join(sys.argv[1], "shoal")
# Far more than any case needs. They are there to stop one that runs away.
MOST_SECONDS = 30
MOST_MEGABYTES = 1500
PRELUDE = """const nest = (n, open, middle, close) => open.repeat(n) + middle + close.repeat(n);
const list = (n, item) => Array.from({ length: n }, (_, i) => item(i));
const deep = (n, wrap) => list(n, () => 0).reduce(wrap, [1]);
"""
STACK = "RangeError: Maximum call stack size exceeded"
# Each expression, and how its value or its error starts.
CASES = {
    "eval(nest(1000, '(', '1', ')'))": "1",
    "eval(nest(1000, '[', '1', ']')).length": "1",
    "eval(nest(1000, 'if (1) {', '1', '}'))": "1",
    "typeof eval(nest(1000, '() => ', '1', ''))": "function",
    "eval('1' + '+1'.repeat(1e6))": "1000001",
    "eval('var o = {}; o.a = o; o' + '.a'.repeat(2000) + ' === o')": "true",
    "eval(list(2000, (i) => `if (1999 === ${i}) ${i};`).join('else '))": "1999",
    **{f"eval(nest(1e6, {parts}))": "RangeError" for parts in (
        "'(', '1', ')'", "'[', '1', ']'", "'{', '1', '}'", "'!', '1', ''", "'() => ', '1', ''", "'`${', '1', '}`'",
        "'(function () {', '1', '})'", "'a = ', '1', ''", "'new ', 'a', ''", "'1 ? 1 : ', '1', ''", "'', 'a', '.a'",
        "'', 'a', '()'", "'(a = ', '1', ') => 1'", "'class A extends (', 'null', ') {}'")},
    "JSON.stringify(JSON.parse(nest(5000, '[', '', ']'))).length": "10000",
    "JSON.parse(nest(1e6, '[', '', ']')).length": STACK,
    "JSON.stringify(deep(1e6, (inner) => ({ inner })))": STACK,
    "deep(1e6, (inner) => [inner]).flat(Infinity)": STACK,
    "String(deep(1e6, (inner) => [inner]))": STACK,
    "new RegExp(nest(250, '(', 'a', ')')).exec('a').length": "251",
    "new RegExp(nest(1e6, '(?:', 'a', ')')).test('a')": "SyntaxError",
    "new RegExp(nest(1e6, '[', 'a', ']'), 'v').test('a')": "SyntaxError",
    "/^(?:a|b)*$/.test('ab'.repeat(1e6))": "true",
    "(function f(n) { return n && 1 + f(n - 1); })(10000)": "10000",
    "(function f() { f(); })()": STACK,
    "({ get a() { return this.a; } }).a": STACK,
    "deep(1e6, (inner) => new Proxy(inner, {})).a": STACK,
    "[...(function* g() { yield* g(); })()]": STACK,
    "Math.max(...list(120000, (i) => i))": "119999",
    "((...all) => all.length)(...list(120000, (i) => i))": "120000",
    "Math.max.apply(null, { length: 2 ** 31 })": "RangeError",
    "((...all) => all.length)(...new Array(3e6))": "RangeError",
    "eval(`(function (${list(40000, (i) => 'a' + i)}) {})()`)": "SyntaxError",
    "eval(`(function () { let ${list(60000, (i) => `a${i} = ${i}`)}; return a59999; })()`)": "59999",
    "'x'.repeat(2 ** 28).length": "268435456",
    "'x'.repeat(2 ** 30)": "RangeError: Invalid string length",
    "'x'.padEnd(2 ** 40)": "RangeError: Invalid string length",
    "list(40, () => 0).reduce((text) => text + text, 'x')": "RangeError: Invalid string length",
    "new Array(2 ** 32 - 1).join('ab')": "RangeError: Invalid string length",
    "new Array(2 ** 32 - 1).length": "4294967295",
    "new Array(2 ** 32)": "RangeError: Invalid array length",
    "new Array(2 ** 32 - 1).push(1)": "RangeError: Invalid array length",
    "Array.from({ length: 2 ** 32 })": "RangeError",
    "new Uint8Array(2 ** 31 - 1).length": "2147483647",
    "new ArrayBuffer(2 ** 50)": "RangeError",
    "(1n << 100000000n) >> 100000000n": "1",
    "1n << 2n ** 30n": "RangeError: Maximum BigInt size exceeded",
    "3n ** 10000000000n": "RangeError: Maximum BigInt size exceeded",
}


def check(expression: str, wanted: str) -> str:
    code = f"{PRELUDE}try {{ print({expression}); }} catch (error) {{ print(error); }}"
    with subprocess.Popen([SHELL, "-e", code], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS,) * 2)) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 or not output.startswith(wanted):
        return f"wait status {status}, and {output[:200]!r} instead of {wanted!r}"
    return f"it took {usage.ru_maxrss >> 10} MB" if usage.ru_maxrss >> 10 > MOST_MEGABYTES else ""


# Meson sets this, and with it the C library fills memory that would otherwise stay untouched.
os.environ.pop("MALLOC_PERTURB_", None)
print(f"1..{len(CASES)}")
for number, (expression, wanted) in enumerate(CASES.items(), 1):
    fault = check(expression, wanted)
    print(f"{'not ok' if fault else 'ok'} {number} {expression}" + (f"\n# {fault}" if fault else ""), flush=True)
