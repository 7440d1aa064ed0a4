from collections.abc import Iterator
from pathlib import Path

from grading import LABS, Check, Pass, run

INPUTS = [["3", "5", "{7, +16=9}"], ["5", "3", "{7, +16=9}"], ["2147483647", "1", "{7}"], ["1", "2147483647", "{7}"]]
START = """
  a = Parameter[0] : raw int32
  b = Parameter[1] : raw int32
  p = Parameter[2] : object
  s = FrameState["case" at 0]
  later = FrameState["case" at 8]
  less = Less a, b
"""
END = """
  Store["out" +0 int32] &"out", x
  Store["out" +8 int32] &"out", y
  Return #0
"""
DIAMOND = """
  Branch less -> b1, b2
b1:
  left = CheckedAdd a, b, s else overflow
  Goto -> b3
b2:
  right = {}
  Goto -> b3
b3: Merge b1, b2
  x = Phi left, right
  y = {}"""
# Each with its nodes, an operation, and how many of that are needed.
CASES = {
    "a * b twice": ("x = Mul a, b; y = Mul a, b", "Mul", 1),
    "a * b and b * a": ("x = Mul a, b; y = Mul b, a", "Mul", 1),
    **{f"{op} both ways round": (f"x = {op} a, b{rest}; y = {op} b, a{rest}", "", 0) for op, rest in (
        ("Sub", ""), ("ShiftLeft", ""), ("CheckedSub", ", s else overflow"), ("GuardBounds", ", s else bounds"))},
    "Less both ways round": ("more = Less b, a; x = Select a, b, less; y = Select a, b, more", "", 0),
    "twins of twins": ("m = Xor a, b; n = Xor b, a; x = Sub m, a; y = Sub n, a", "Sub", 1),
    "a guard twice, with other frame states":
        ("x = CheckedAdd a, b, s else overflow; y = CheckedAdd b, a, later else overflow", "CheckedAdd", 1),
    "a guard before two paths, and again after them":
        ("first = CheckedMul a, b, s else overflow"
         + DIAMOND.format("Sub a, b", "CheckedMul a, b, later else overflow"), "CheckedMul", 1),
    "a guard on one path, and again after it":
        (DIAMOND.format("Sub a, b", "CheckedAdd a, b, later else overflow"), "", 0),
    "a guard on each of two paths": (DIAMOND.format("CheckedAdd a, b, later else overflow", "Sub a, b"), "", 0),
    "a load, a store, and the load again":
        ('x = Load[".x" +16 int32] p; Store[".x" +16 int32] p, a; y = Load[".x" +16 int32] p', "", 0),
}


def checks(answer: Path) -> Iterator[Check]:
    number = Pass(answer, "number-values")
    for title, (nodes, operation, most) in CASES.items():
        yield number.check(title, START + "  " + nodes.strip().replace("; ", "\n  ") + END, INPUTS, operation, most)
    program = LABS / "7-miscompile" / "program.js"
    wanted = run("shoal", "--max-tier=interpreter", program).stdout
    got = run("shoal", "--eager", f"--load-pass={answer}", program).stdout
    yield "a whole program", "" if got == wanted else f"{program} prints {got.strip()}, not {wanted.strip()}"
