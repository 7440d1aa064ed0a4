"""usage: references.py BUILD [--check]

Writes docs/options.md from the commands' --help, and docs/nodes.md from ir/ops.def."""

import os
import re
import subprocess
import sys
from pathlib import Path

from project import ROOT

COMMANDS = ["shoal", "shoal-opt", "shoal-blame", "shoal-bench"]


def options(build: Path) -> str:
    text = "# Options\n\nWhat each command's `--help` prints. `support/references.py` writes this page.\n"
    for name in COMMANDS:
        usage = subprocess.check_output([build / name, "--help"], text=True, env=os.environ | {"COLUMNS": "120"})
        text += f"\n## {name}\n\n```text\n{re.sub(r'(?m) +$', '', usage).strip()}\n```\n"
    return text


def nodes() -> str:
    text = """# Nodes

Every operation of the graph, from [`ir/ops.def`](../ir/ops.def). `support/references.py` writes this page, and
[ir.md](ir.md) explains placement. In the inputs, `int` is int32 or int64, `same` is the representation of the first
input, and `...` repeats the last. An operation marked † is gone after `lower`.
"""
    table = (ROOT / "ir" / "ops.def").read_text().partition("#endif")[2]
    for group in table.split("\n\n"):
        rows = re.findall(r'^(OP|HIGH)\((\w+), (\w+), (\w+), (\w+), "(.*?)", (\w+), "(.*)"\)$', group, re.MULTILINE)
        if not rows:
            continue
        title, _, rest = " ".join(re.findall(r"^// (.*)", group, re.MULTILINE)).partition(". ")
        text += f"\n## {title}\n\n" + (f"{rest}\n\n" if rest else "")
        text += "| operation | inputs | payload | result | placement | effect | meaning |\n" + "| --- " * 7 + "|\n"
        for level, name, placement, effect, result, inputs, payload, meaning in rows:
            facts = [word.lower().replace("none", "") for word in (payload, result, placement, effect)]
            cells = [f"`{name}`{' †' * (level == 'HIGH')}", inputs.replace(" ", ", "), *facts,
                     re.sub(r"[*<]", r"\\\g<0>", meaning)]
            text += f"| {' | '.join(cells)} |\n"
    return text


for name, text in {"options.md": options(Path(sys.argv[1])), "nodes.md": nodes()}.items():
    page = ROOT / "docs" / name
    if "--check" not in sys.argv:
        page.write_text(text)
    elif page.read_text() != text:
        sys.exit(f"docs/{name} is out of date: run python3 support/references.py build")
