import re
from collections.abc import Iterator
from pathlib import Path

from grading import LABS, Check, run

# What the simulation prints with the particles as they were handed out.
SUM = "-1257600"


def checks(answer: Path) -> Iterator[Check]:
    result = run("shoal", "--max-tier=interpreter", "--trace-ic", "--include", answer, "simulation.js",
                 files={"simulation.js": (LABS / "2-shapes" / "simulation.js").read_text()})
    printed = result.stdout.strip()
    yield "the simulation prints the same", "" if printed == SUM else f"it prints {printed}, not {SUM}"
    states = dict(re.findall(r"\[ic\] (\w+ at step .*?): \w+ -> (\w+)", result.stderr))
    yield "each cache in step stays monomorphic", "\n".join(
        f"{site} becomes {state}" for site, state in states.items() if state != "monomorphic")
