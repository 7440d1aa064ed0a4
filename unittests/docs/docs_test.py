"""Runs the commands in the documentation and the examples, and checks the output that they show.

    ```console             each line after `$ ` is a command, and the lines below it must appear in its output, in order
    ```sh                  each line is a command that must succeed
    ```LANGUAGE file=NAME  a file that later commands use

An example's opening comment is like a console block. `…` stands for any text, and addresses may differ.
The commands of a page share one shell, in a folder that looks like the checkout. The first argument is the build
folder, and any others pick pages by parts of their names.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
REASONS_TO_SKIP = {
    r"\$SUITES|--peer": "needs an outside suite or engine",
    r"^(\./dev|ninja|meson) ": "builds, which would change what is being tested",
    r"^build/bench/|bench/programs/": "is a benchmark",
}
END = "(the command ended with status "


@dataclass
class Step:
    command: str
    # None if it only has to succeed.
    shown: list[str] | None


def steps_in(language: str, text: str) -> Iterator[Step]:
    text = text.replace("\\\n", " ")
    if language == "console":
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            yield Step(command, shown.splitlines() if shown.strip() else None)
    elif language == "sh":
        yield from (Step(command, None) for command in text.splitlines())
    elif file := re.search(r" file=(\S+)", language):
        yield Step(f"cat >{file[1]} <<'THE END'\n{text}THE END", None)
    elif not language and re.match(r"\$ |(build/)?shoal|\./dev", text):
        yield Step(f"echo 'mark this block as sh, console or text: {text.split()[0]}'; false", None)


def steps_of(page: Path) -> list[Step]:
    text = page.read_text()
    if page.suffix == ".js":
        comment = re.sub(r"^// ?", "", text.partition("\n\n")[0] + "\n", flags=re.MULTILINE)
        return list(steps_in("console", comment)) or [Step("echo 'an example needs a command'; false", None)]
    return [step for block in re.findall(r"^```(.*)\n((?:.*\n)*?)```$", text, re.MULTILINE)
            for step in steps_in(*block)]


def missing_line(shown: list[str], output: str) -> str:
    def plain(text: str) -> str:
        return re.sub(r"0x[0-9a-f]{10,12}\b|(?<![-\d])\d{14,15}\b", "ADDRESS", text).rstrip()

    lines = map(plain, output.splitlines())
    for wanted in shown:
        pattern = ".*".join(map(re.escape, plain(wanted).split("…")))
        if wanted.strip(" …") and not any(re.fullmatch(pattern, line) for line in lines):
            return wanted
    return ""


def check(page: Path) -> Iterator[tuple[str, str]]:
    """Gives each command's title, and what went wrong."""
    steps = []
    for step in steps_of(page):
        if reason := next((why for pattern, why in REASONS_TO_SKIP.items() if re.search(pattern, step.command)), ""):
            yield f"{step.command.replace('#', '')} # SKIP it {reason}", ""
        else:
            steps.append(step)
    with tempfile.TemporaryDirectory() as folder:
        for path in [*(ROOT / name for name in ("bench", "examples", "labs", "support", "unittests")), BUILD]:
            Path(folder, "build" if path == BUILD else path.name).symlink_to(path)
        script = "".join(f"{step.command}\necho \"{END}$?)\"\n" for step in steps)
        output = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=folder, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                                env=os.environ | {"SHOAL": folder, "SHOAL_BIN": str(BUILD), "XDG_CACHE_HOME": folder})
    parts = re.split(rf"{re.escape(END)}(\d+)\)\n", output.stdout) + ["", "none"] * len(steps)
    for step, text, status in zip(steps, parts[::2], parts[1::2]):
        line = missing_line(step.shown or [], text)
        fault = f"the output lacks: {line}" if line else f"status {status}" if status != "0" and not step.shown else ""
        yield step.command.partition("\n")[0].replace("#", ""), fault and f"{fault}\n{text[-3000:]}"


def broken_links(page: Path) -> str:
    def anchors(path: Path) -> list[str]:
        return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
                for title in re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)]

    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    return "\n".join(f"{name}#{anchor}" for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)
                     if not (path := page.parent / (name or page.name)).exists()
                     or anchor and anchor not in anchors(path))


def results() -> Iterator[tuple[str, str]]:
    pages = sorted(page for pattern in ("*.md", "docs/*.md", "labs/**/*.md", "examples/*.*")
                   for page in ROOT.glob(pattern))
    for page in pages:
        name = str(page.relative_to(ROOT))
        if any(part in name for part in sys.argv[2:] or [""]):
            yield from ((f"{name}: {title}", fault) for title, fault in check(page))
            if page.suffix == ".md":
                yield f"{name}: links", broken_links(page)
    references = subprocess.run([sys.executable, ROOT / "support" / "references.py", BUILD, "--check"],
                                capture_output=True, text=True)
    yield "the references match their tables", references.stderr


count = 0
for count, (title, fault) in enumerate(results(), 1):
    print(f"{'not ok' if fault else 'ok'} {count} {title}", *fault.splitlines(), sep="\n# ", flush=True)
print(f"1..{count}")
