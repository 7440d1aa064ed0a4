"""What the graders share. Each has a function `checks`, which takes the answer's path and yields a Check at a time."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

LABS = Path(__file__).resolve().parent
BIN = Path(os.environ.get("SHOAL_BIN", LABS.parent / "build"))
TIMEOUT_SECONDS = 120

# What should hold, and what is wrong with it, which is empty if it does hold.
Check = tuple[str, str]


class Broken(Exception):
    """The answer does not run, so nothing more can be checked."""


def labs() -> list[Path]:
    return sorted(path.parent for path in LABS.glob("*/grader.py"))


def run(command: str, *arguments: object, files: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Runs one of Shoal's commands, in a folder that has these files."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (files or {}).items():
            Path(folder, name).write_text(text)
        try:
            result = subprocess.run([BIN.resolve() / command, *map(str, arguments)], cwd=folder, capture_output=True,
                                    stdin=subprocess.DEVNULL, text=True, errors="replace", timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Broken(f"{command} is still running after {TIMEOUT_SECONDS} s") from None
    if result.returncode != 0:
        raise Broken("\n".join(result.stderr.splitlines()[-8:]) or f"{command} ended with status {result.returncode}")
    return result


class Pass:
    """The student's pass, tried by itself on graphs that are given as text."""

    def __init__(self, answer: Path, name: str) -> None:
        self.options = [f"--load-pass={answer}", f"--passes={name}"]

    @staticmethod
    def graph_of(body: str) -> str:
        return 'ir 1\ngraph "case"\nb0:\n' + body.strip("\n") + "\n"

    def apply(self, graph: str) -> str:
        return run("shoal-opt", "case.ir", *self.options, files={"case.ir": graph}).stdout

    def changed_meaning(self, graph: str, inputs: list[list[str]]) -> str:
        for arguments in inputs:
            before = run("shoal-opt", "case.ir", "--run", *arguments, files={"case.ir": graph}).stdout
            after = run("shoal-opt", "case.ir", *self.options, "--run", *arguments, files={"case.ir": graph}).stdout
            if before != after:
                return (f"with the arguments {' '.join(arguments)} it gives\n  {before.strip()}\n"
                        f"but after your pass\n  {after.strip()}")
        return ""

    def check(self, title: str, body: str, inputs: list[list[str]], pattern: str = "", most: int = 0) -> Check:
        """The pass must keep the graph's meaning, and leave at most so many matches of the pattern."""
        graph = self.graph_of(body)
        try:
            fault = self.changed_meaning(graph, inputs)
        except Broken as broken:
            if "invalid graph" not in str(broken) and "case.ir" not in str(broken):
                raise
            fault = str(broken)
        if not fault and pattern and len(left := re.findall(pattern, self.apply(graph))) > most:
            fault = f"your pass leaves {len(left)} of {left[0].split()[0]}, and {most} would do"
        return title, fault and f"{fault}\nThe graph:\n{graph}"


def grade(checks: Callable[[Path], Iterator[Check]], answer: Path) -> int:
    faults = 0
    try:
        for title, fault in checks(answer):
            print(f"{'WRONG' if fault else 'ok':5} {title}", *fault.splitlines(), sep="\n        ")
            faults += bool(fault)
    except Broken as broken:
        print("WRONG the answer does not run", *str(broken).splitlines(), sep="\n        ")
        faults += 1
    print(f"\n{faults} to put right." if faults else "\nAll correct.")
    return 1 if faults else 0
