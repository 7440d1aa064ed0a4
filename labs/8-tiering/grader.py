import re
import secrets
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from grading import LABS, Check, run


def checks(answer: Path) -> Iterator[Check]:
    names = {name: f"f{secrets.token_hex(4)}x" for name in ("hot", "busy", "endless", "fickle", "mild")}
    program = re.sub("|".join(names), lambda name: names[name[0]], (LABS / "8-tiering" / "program.js").read_text())
    trace = run("shoal", "--predictable", "--trace-opt", "--compile-threshold=llvm:400", f"--load-pass={answer}",
                "program.js", files={"program.js": program}).stderr
    compiled = Counter(name for line in trace.splitlines() if re.match(r"\[opt\] compiled .*llvm", line)
                       for name, alias in names.items() if alias in line)
    for name in ("hot", "busy", "endless"):
        yield f"{name} reaches llvm", "" if compiled[name] else "it never does"
    for title, name, most in (("no mild function does", "mild", 0), ("fickle does at most twice", "fickle", 2)):
        yield title, "" if compiled[name] <= most else f"LLVM compiles {compiled[name]} times"
