"""usage: ./dev COMMAND [ARG...]

  run ARG...         build, then run `shoal ARG...`
  build              make an optimized build in build/
  test [NAME...]     run every test that needs no outside suite, or the named Meson tests
  sanitize [NAME...] the same under AddressSanitizer and UndefinedBehaviorSanitizer
  fuzz [TARGET...]   fuzz Shoal's parsers; see ./dev fuzz --help
  lint [FILE...]     check formatting, lints and layering
  test262 [PATH...]  run the conformance suite; see ./dev test262 --help
  package [FOLDER]   make a Debian package, by default in build/
"""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import fuzz
import lint
import package
import project
import test262


def run(arguments: list[str]) -> int:
    project.build("commands")
    os.execv(project.SHELL, [str(project.SHELL), *arguments])


def build(arguments: list[str]) -> int:
    project.build(*(arguments or ["commands"]))
    return 0


def test(arguments: list[str], folder: Path = project.BUILD) -> int:
    project.build(folder=folder)
    report = folder / "meson-logs" / "testlog.junit.xml"
    report.unlink(missing_ok=True)
    command = ["meson", "test", "-C", str(folder), "--no-rebuild", "--print-errorlogs", *arguments]
    status = subprocess.run(command).returncode
    # Meson copies the escape character of a test's coloured output, which XML does not allow.
    text = report.read_text().replace("\x1b", "") if report.exists() else "<none/>"
    cases = list(ElementTree.fromstring(text).iter("testcase"))
    failed = sum(case.find("failure") is not None or case.find("error") is not None for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    passed = len(cases) - failed - skipped
    # A test program that crashes reports no cases.
    if status != 0:
        failed = max(failed, 1)
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


def sanitize(arguments: list[str]) -> int:
    # A crash must still look like one, and memory that was freed must not count for long. The sanitizer keeps every
    # allocating stack for ever, and deep ones, which reach into generated code, are all different.
    os.environ["ASAN_OPTIONS"] = ("abort_on_error=1:quarantine_size_mb=1:thread_local_quarantine_size_kb=64"
                                  ":malloc_context_size=5")
    return test(["--timeout-multiplier=5", *arguments], project.SANITIZED_BUILD)


COMMANDS: dict[str, Callable[[list[str]], int]] = {
    "run": run,
    "build": build,
    "test": test,
    "sanitize": sanitize,
    "fuzz": fuzz.main,
    "lint": lint.main,
    "test262": test262.main,
    "package": package.main,
}


def main(arguments: list[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        return COMMANDS[arguments[0]](arguments[1:])
    wants_help = arguments[:1] in ([], ["-h"], ["--help"], ["help"])
    print(__doc__, end="", file=sys.stdout if wants_help else sys.stderr)
    return 0 if wants_help else 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
