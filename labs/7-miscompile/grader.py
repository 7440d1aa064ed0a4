from collections.abc import Iterator
from pathlib import Path

from grading import LABS, Check, Pass, run

PASSES = "multiply-by-shifting,merge-masks,drop-shift-pairs,drop-masks,drop-clamps"
OPERATIONS = {"Mul": "y = Mul x, 8", "And": "low = And x, 254\n  y = And low, 1023", "Max": "y = Max x, 0",
              "Shift": "high = ShiftLeft x, 24\n  y = ShiftRight high, 24"}


def checks(answer: Path) -> Iterator[Check]:
    program = LABS / "7-miscompile" / "program.js"
    wanted = run("shoal", "--max-tier=interpreter", program).stdout.strip()
    got = run("shoal", "--eager", f"--load-pass={answer}", program).stdout.strip()
    yield "the program prints what the interpreter does", "" if got == wanted else f"it prints {got}, not {wanted}"
    if got != wanted:
        return
    passes = Pass(answer, PASSES)
    for operation, nodes in OPERATIONS.items():
        body = "  x = Parameter[0] : raw int32 {} to {}\n  " + nodes + "\n  box = BoxInt32 y\n  Return box"
        for low, high in ((-200, 100), (0, 200)):
            yield passes.check(f"{operation} keeps its meaning from {low} to {high}", body.format(low, high),
                               [[str(low)], ["7"], [str(high)]])
        yield passes.check(f"{operation} is still improved where that is right", body.format(0, 100),
                           [["7"], ["100"]], operation, most=1 if operation == "And" else 0)
