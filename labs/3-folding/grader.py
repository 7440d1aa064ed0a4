from collections.abc import Iterator
from pathlib import Path

from grading import Check, Pass

INPUTS = [[x] for x in ("0.0", "-0.0", "5.0", "nan", "inf", "1e-320", "9007199254740992.0", "1.7e308")]
# Each with its nodes, and the operation that must go, if the rewrite is right.
CASES = {
    "x * 1": ("y = FloatMul x, 1.0", "FloatMul"),
    "x + 0": ("y = FloatAdd x, 0.0", ""),
    "x - 0": ("y = FloatSub x, 0.0", "FloatSub"),
    "x + -0": ("y = FloatAdd x, -0.0", "FloatAdd"),
    "x - -0": ("y = FloatSub x, -0.0", ""),
    "x * 0": ("y = FloatMul x, 0.0", ""),
    "x * 2": ("y = FloatMul x, 2.0", "FloatMul"),
    "x - x": ("y = FloatSub x, x", ""),
    "0 - x": ("y = FloatSub 0.0, x", ""),
    "-(-x)": ("minus = FloatNegate x\n  y = FloatNegate minus", "FloatNegate"),
    "x / 8": ("y = FloatDiv x, 8.0", "FloatDiv"),
    "x / 0.25": ("y = FloatDiv x, 0.25", "FloatDiv"),
    "x / 3": ("y = FloatDiv x, 3.0", ""),
    "x / 2 ** -1074": ("y = FloatDiv x, 5e-324", ""),
    "(x + 1) + 2": ("more = FloatAdd x, 1.0\n  y = FloatAdd more, 2.0", ""),
}


def checks(answer: Path) -> Iterator[Check]:
    fold = Pass(answer, "fold-doubles")
    for title, (nodes, needless) in CASES.items():
        body = f"  x = Parameter[0] : raw float64\n  {nodes}\n  box = BoxDouble y\n  Return box"
        yield fold.check(title, body, INPUTS, needless)
