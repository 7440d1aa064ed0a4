import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from grading import LABS, Check, run


def sections(listing: str) -> list[list[str]]:
    """The instructions, and then their feedback, without the numbers of shapes."""
    return [[" ".join(re.sub(r"#\d+ ", "", line).split()) for line in re.findall(r"^ +\d+  .*", part, re.MULTILINE)]
            for part in listing.partition("feedback of")[::2]]


def first_difference(wanted: list[str], got: list[str]) -> str:
    # The offsets of jumps differ for as long as anything does, so they are compared last.
    for ignored in (r"@\d+", "^$"):
        for a, b in zip_longest(wanted, got, fillvalue="(nothing)"):
            if re.sub(ignored, "", a) != re.sub(ignored, "", b):
                return f"the target has  {a}\nand yours has   {b}"
    return ""


def checks(answer: Path) -> Iterator[Check]:
    wanted = sections((LABS / "1-bytecode" / "target.txt").read_text())
    got = sections(run("shoal", "--max-tier=interpreter", "--print-bytecode", "--print-feedback", "--filter=mystery",
                       answer).stdout)
    fault = first_difference(wanted[0], got[0]) if got[0] else "mystery is never called, so it has no bytecode"
    yield "the bytecode is the same", fault
    if not fault:
        yield "the feedback is the same", first_difference(wanted[1], got[1])
