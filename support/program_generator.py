"""Writes seeded JavaScript programs that always end, for comparing tiers and engines.

Each function first warms up on steady arguments. Then the program changes the types and shapes of the arguments, and
the globals and prototypes behind the function's back, so that the guesses of an optimizer fail one by one.

Run it with a seed, and perhaps a number of functions, to print that program.
"""

import random
import sys
from collections.abc import Callable

PRELUDE = """\
const out = typeof print === 'function' ? print : console.log;
function show(v, depth = 2) {
  if (typeof v === 'number') return Object.is(v, -0) ? '-0' : String(v);
  if (typeof v === 'function') return 'fn';
  if (typeof v !== 'object' || v === null) return typeof v === 'string' ? JSON.stringify(v) : String(v);
  if (depth === 0) return '..';
  return '{' + Object.keys(v).slice(0, 12).map((k) => k + ':' + show(v[k], depth - 1)).join() + '}';
}
class Base {
  constructor(x, y) { this.x = x; this.y = y; }
  size(k) { return this.x - k; }
  get both() { return this.y; }
  set both(v) { this.x = this.y = v; }
}
class Derived extends Base {
  constructor(x, y) { super(y, x); this.z = 1; }
  size(k) { return super.size(k) * 2; }
}
function Old(x) { this.y = x; this.x = 2; }
Old.prototype.size = function (k) { return k; };
Old.prototype.z = 5;
var scale = 3, state = 0, fuse = -1;
let offset = 1;
const table = new Map([[0, 1], ['a', 0.5]]);
function tick(v) {
  if (--fuse === 0) CHANGES[state++ % CHANGES.length]();
  return v;
}
function fail(v) { if (v) throw v; return 1; }
const CHANGES = [
  () => { scale = 0.5; }, () => { offset = 2 ** 31 - 2; }, () => { Old.prototype.z = 'z'; },
  () => { Base.prototype.size = function (k) { return k + 0.25; }; }, () => { Object.prototype.w = 9; },
  () => { Array.prototype[6] = 66; }, () => { Old.prototype = { size: () => -1, x: 0 }; },
  () => { Object.defineProperty(Base.prototype, 'z', { get() { return 7; }, set(v) {}, configurable: true }); },
];
"""

FUNCTIONS = 3

SMALL = ["0", "1", "2", "3", "5", "7", "-1", "-4"]
EDGES = ["2147483647", "-2147483648", "1073741824", "65536", "4294967295", "255", "256", "-0", "0.5", "-1.5", "1e21",
         "NaN", "Infinity", "9007199254740991"]
ODD = ["undefined", "null", "true", "false", "''", "'a'", "'12'", "'\\u03c0i'"]
TYPED = ["Int8", "Uint8", "Uint8Clamped", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"]
FIELDS = ["x", "x", "y", "y", "z", "w", "both"]
OPERATORS = ["+", "+", "-", "-", "*", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="]
VISITORS = ["every", "filter", "find", "findIndex", "forEach", "map", "some"]
MATH = ["abs", "floor", "ceil", "round", "trunc", "sqrt", "fround", "clz32"]

# The letter that starts a variable's name says what it holds: a number, any value, an object, an array or a string.
Kind = str
Choices = list[tuple[float, Callable[[], str]]]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names: list[str] = []
        self.counters: list[str] = []
        self.fresh = 0
        self.functions = 0
        self.calls_left = 0

    def pick(self, items: list[str]) -> str:
        return self.random.choice(items)

    def choose(self, choices: Choices) -> str:
        return self.random.choices([make for _, make in choices], [weight for weight, _ in choices])[0]()

    def variable(self, kind: Kind) -> str:
        return self.pick([name for name in self.names if name[0] == kind])

    def declare(self, kind: Kind) -> str:
        self.fresh += 1
        self.names.append(f"{kind}{self.fresh}")
        return self.names[-1]

    def index(self) -> str:
        counter = self.pick(self.counters) if self.counters else "1"
        return self.choose([(5, lambda: counter), (2, lambda: f"{counter} + {self.pick(SMALL)}"),
                            (2, lambda: self.pick(SMALL)), (2, lambda: f"{self.number(1)} & 7")])

    def number(self, depth: int) -> str:
        if depth <= 0:
            return self.choose([(8, lambda: self.variable("n")), (3, lambda: f"({self.pick(SMALL)})"),
                                (0.5, lambda: f"({self.pick(EDGES)})"), (1, lambda: self.pick(["scale", "offset"])),
                                (3 if self.counters else 0, lambda: self.pick(self.counters))])
        inner = depth - 1
        return self.choose([
            (3, lambda: self.number(0)),
            (8, lambda: f"({self.number(inner)} {self.pick(OPERATORS)} {self.number(inner)})"),
            (3, lambda: f"({self.value(inner)} {self.pick(OPERATORS[2:])} {self.number(inner)})"),
            (1, lambda: f"({self.pick(['-', '~', '+'])} {self.value(inner)})"),
            (1, lambda: f"({self.variable('n')}{self.pick(['++', '--'])})"),
            (1.5, lambda: f"Math.{self.pick(MATH)}({self.number(inner)})"),
            (1, lambda: f"Math.{self.pick(['min', 'max', 'imul'])}({self.number(inner)}, {self.number(inner)})"),
            (1, lambda: f"{self.variable(self.pick(['a', 's']))}.length"),
            (0.7, lambda: f"{self.variable('s')}.charCodeAt({self.index()})"),
            (1, lambda: f"({self.condition(inner)} ? {self.number(inner)} : {self.number(inner)})"),
        ])

    def value(self, depth: int) -> str:
        inner = depth - 1
        simple: Choices = [(3, lambda: self.variable("v")), (4, lambda: self.number(depth)),
                           (4, lambda: f"{self.variable('o')}.{self.pick(FIELDS)}"),
                           (4, lambda: f"{self.variable('a')}[{self.index()}]"), (0.5, lambda: self.pick(ODD))]
        return self.choose(simple if depth <= 0 else [
            *simple,
            (0.7, lambda: self.string(inner)), (0.5, lambda: self.object(inner)), (0.7, lambda: self.condition(inner)),
            (1, lambda: f"{self.variable('o')}.size({self.number(inner)})"),
            (1, lambda: f"tick({self.value(inner)})"),
            (1, lambda: f"({self.value(inner)} {self.pick(['&&', '||', '??'])} {self.value(inner)})"),
            (0.7, lambda: f"((k) => {self.variable('n')} += k)({self.number(inner)})"),
            (0.3, lambda: f"(function () {{ return arguments[1]; }})(0, {self.value(inner)})"),
            (0.3, lambda: f"(function () {{ return tick.apply(null, arguments); }})({self.value(inner)})"),
            (0.3, lambda: f"((...r) => (r[{self.index()}] = 1, tick.apply(0, r)))({self.value(inner)}, 2)"),
            (0.3, lambda: f"{self.variable('o')}['{self.pick(FIELDS)}']"),
            (2 if self.functions and self.calls_left and not self.counters else 0, lambda: self.call(inner)),
        ])

    def call(self, depth: int) -> str:
        self.calls_left -= 1
        arguments = [self.number(depth), self.value(depth), self.object(depth), self.variable("a"), self.variable("s")]
        return f"f{self.random.randrange(self.functions)}({', '.join(arguments)})"

    def condition(self, depth: int) -> str:
        return self.choose([
            (5, lambda: f"({self.number(depth)} {self.pick(COMPARISONS)} {self.number(depth)})"),
            (3, lambda: f"({self.value(depth)} {self.pick(COMPARISONS)} {self.value(depth)})"),
            (1, lambda: f"({self.string(depth)} {self.pick(COMPARISONS)} {self.string(depth)})"),
            (1.5, lambda: f"(!{self.value(depth)})"),
            (0.5, lambda: f"(typeof {self.value(depth)} === '{self.pick(['number', 'string', 'object'])}')"),
            (0.5, lambda: f"({self.object(depth)} instanceof {self.pick(['Base', 'Derived', 'Old'])})"),
            (0.5, lambda: f"({self.object(depth)} === {self.variable('o')})"),
            (0.5, lambda: f"(({self.index()}) in {self.variable('a')})"),
        ])

    def string(self, depth: int) -> str:
        return self.choose([(3, lambda: self.variable("s")), (1, lambda: self.pick(ODD[4:])),
                            (1, lambda: f"{self.variable('s')}.charAt({self.index()})"),
                            (1, lambda: f"({self.variable('s')} + {self.variable('s')}).slice(-20)"),
                            (0.5, lambda: f"String.fromCharCode({self.number(depth)})"),
                            (0.5, lambda: f"`${{{self.number(depth)}}}`")])

    def object(self, depth: int) -> str:
        return self.choose([
            (4, lambda: self.variable("o")),
            (2, lambda: f"new {self.pick(['Base', 'Derived', 'Old'])}({self.value(depth)}, {self.number(depth)})"),
            (1, lambda: f"({{ x: {self.number(depth)}, y: {self.value(depth)}, size(k) {{ return k - this.x; }} }})"),
        ])

    def array(self, depth: int) -> str:
        return self.choose([
            (2, lambda: self.variable("a")), (1, lambda: f"new Array({self.pick(['4', '9'])})"), (0.5, lambda: "[]"),
            (0.5, lambda: f"new Array({self.number(0)} & 15)"),
            (2, lambda: f"[{self.number(depth)}, {self.number(depth)}, {self.value(depth)}, 4, 5, 6]"),
        ])

    def expression(self, kind: Kind, depth: int) -> str:
        return {"n": self.number, "v": self.value, "o": self.object, "a": self.array, "s": self.string}[kind](depth)

    def block(self, depth: int, kinds: str = "") -> str:
        """Also gives the block variables of these kinds, which the caller declares."""
        outer = len(self.names)
        text = " ".join(self.statement(depth) for _ in range(self.random.randint(1, 4)))
        del self.names[outer - len(kinds):]
        return f"{{\n{text}\n}}"

    def declaration(self) -> str:
        kind = self.pick(list("nnnvvooas"))
        value = self.expression(kind, 2)
        return f"let {self.declare(kind)} = {value};"

    def assignment(self) -> str:
        kind = self.pick(list("nnnnvvoas"))
        return f"{self.variable(kind)} = {self.expression(kind, 2)};"

    def counted_loop(self, depth: int) -> str:
        self.fresh += 1
        i = f"i{self.fresh}"
        limit = self.pick(["4", "7", f"({self.number(0)} & 7)", f"{self.variable('a')}.length && {i} < 9"])
        head = self.pick([f"let {i} = 0; {i} < {limit}; {i}++", f"var {i} = 1; {i} <= {limit}; {i} += 2",
                          f"let {i} = 5; {i} >= 0; {i}--"])
        self.counters.append(i)
        body = self.block(depth)
        self.counters.pop()
        return f"for ({head}) {body}"

    def for_of(self, depth: int) -> str:
        items = self.choose([(3, lambda: f"{self.variable('a')}.slice(0, 5)"),
                             (1, lambda: f"{self.variable('a')}.slice(0, 3).{self.pick(['keys', 'entries'])}()"),
                             (1, lambda: f"new Set({self.variable('a')}.slice(0, 5))"),
                             (1, lambda: f"(function* (k) {{ while (k--) yield k * {self.number(0)}; }})(3)")])
        return f"for (let {self.declare('v')} of {items}) {self.block(depth, 'v')}"

    def array_method(self) -> str:
        target, array = self.variable("v"), self.variable("a")
        name = self.pick([*VISITORS, "reduce"])
        initial = f", {self.number(0)}" if name == "reduce" else ""
        parameters = f"{self.declare('v')}, {self.declare('v')}"
        body = f"{self.assignment()} return {self.value(1)};"
        del self.names[-2:]
        return f"{target} = {array}.{name}(({parameters}) => {{ {body} }}{initial});"

    def table_method(self) -> str:
        name = self.pick(["get", "has", "set", "delete"])
        return f"{self.variable('v')} = table.{name}({self.value(0)}, {self.value(1)});"

    def try_statement(self, depth: int) -> str:
        body = f"{{ {self.block(depth)} fail({self.condition(0)}); {self.block(depth)} }}"
        return f"try {body} {self.pick(['catch', 'catch', 'finally'])} {self.block(depth)}"

    def statement(self, depth: int) -> str:
        inner = depth - 1
        nested = 1 if depth > 0 else 0
        return self.choose([
            (3, self.declaration), (4, self.assignment),
            (2, lambda: f"{self.variable('n')} {self.pick(OPERATORS)}= {self.number(2)};"),
            (2, lambda: f"{self.variable('o')}.{self.pick(FIELDS)} = {self.value(1)};"),
            (2, lambda: f"{self.variable('a')}[{self.index()}] = {self.value(1)};"),
            (0.7, lambda: f"if (Array.isArray(a0) && a0.length < 20) a0.push({self.value(1)});"),
            (0.3, lambda: f"if (Array.isArray(a0)) {self.variable('v')} = a0.pop();"),
            (0.3, lambda: f"[{self.variable('v')}, {self.variable('v')}] = {self.array(1)};"),
            (0.7, self.array_method), (0.5, self.table_method),
            (0.1, lambda: f"delete {self.variable('o')}.{self.pick(FIELDS)};"),
            (0.3, lambda: f"if ({self.condition(1)}) return {self.value(1)};"),
            (0.7 if self.counters else 0, lambda: f"if ({self.condition(1)}) {self.pick(['break', 'continue'])};"),
            (2 * nested, lambda: f"if ({self.condition(1)}) {self.block(inner)} else {self.block(inner)}"),
            (2.5 * nested, lambda: self.counted_loop(inner)), (0.7 * nested, lambda: self.for_of(inner)),
            (0.8 * nested, lambda: self.try_statement(inner)),
            (0.4 * nested, lambda: f"switch ({self.value(1)}) {{ case 0: case 1: {self.block(inner)} case 2: break;"
                                   f" case 3: case 4: {self.block(inner)} default: {self.block(inner)} }}"),
        ])

    def function(self) -> str:
        self.names = ["n0", "v0", "o0", "a0", "s0"]
        self.calls_left = 2
        body = " ".join(self.statement(self.random.randint(0, 3)) for _ in range(self.random.randint(1, 5)))
        result = self.choose([(1, lambda: self.value(2)), (1, lambda: f"[{', '.join(self.names)}]")])
        self.functions += 1
        return f"function f{self.functions - 1}(n0, v0, o0, a0, s0) {{\n{body}\nreturn {result};\n}}"

    def argument(self, kind: Kind, is_steady: bool) -> str:
        def number() -> str:
            return self.pick(SMALL if is_steady or self.random.random() < 0.5 else EDGES)

        if kind == "n":
            return self.pick(["k", "k + 1", "k * 0.5"]) if is_steady else number()
        if kind == "v":
            return "k" if is_steady else self.pick([*ODD, *EDGES, "{ valueOf: () => tick(4) }", "[2]"])
        if kind == "s":
            return self.pick(["'steady text'"] if is_steady else [*ODD[4:], "'a long enough rope ' + k + ' of text'"])
        if kind == "o":
            return self.pick([f"new {name}({number()}, k)" for name in ("Base", "Derived", "Old")])
        items = f"[{', '.join(number() for _ in range(10 if is_steady else self.random.randint(0, 10)))}]"
        return self.pick([items, items, f"new {self.pick(TYPED)}Array({items})", "[1, , 3.5, , 5]", "[k, 'b', null]"])

    def driver(self, function: int) -> str:
        arguments = [self.argument(kind, True) for kind in "nvoas"]
        lines = []
        for phase in range(5):
            if phase:
                changed = self.random.randrange(5)
                arguments[changed] = self.argument("nvoas"[changed], False)
            fuse = f"fuse = {self.random.randint(1, 9)}; " if phase and self.random.random() < 0.15 else ""
            lines.append(f"{fuse}run(f{function}, (k) => [{', '.join(arguments)}]);")
        return "\n".join(lines)

    def program(self, count: int) -> str:
        runner = """\
function run(f, make) {
  for (let k = 0; k < 4; k++) {
    const inputs = make(k);
    let result;
    try { result = show(f(...inputs)); } catch (e) { result = 'threw ' + (e instanceof Error ? e.name : show(e)); }
    out(f.name, result, show(inputs, 3));
  }
}
"""
        functions = [self.function() for _ in range(count)]
        drivers = [self.driver(index) for index in range(len(functions))]
        return PRELUDE + runner + "\n".join([*functions, f"state = {self.random.randrange(8)};", *drivers]) + "\n"


def generate(seed: int, functions: int = FUNCTIONS) -> str:
    return Generator(seed).program(functions)


if __name__ == "__main__":
    sys.stdout.write(generate(*map(int, sys.argv[1:3])))
