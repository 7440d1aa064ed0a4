"""Runs the scripts in unittests/language/ in every mode, and reports in the Test Anything Protocol.

A script says what it should do in comments:

    // expect: TEXT          the next line of standard output
    // expect error: TEXT    it exits with status 1, and standard error contains TEXT
    // flags: OPTION...      further options for the shell
    // modes: NAME...        only these of the modes below, for a test about one tier or too slow under stress

Files in a folder named `fixtures` are there for tests to load.
"""

import argparse
import difflib
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import project

TESTS = project.ROOT / "unittests" / "language"
TIMEOUT_SECONDS = 120
TIER_LISTS = [lower + upper for lower in ("interpreter", "baseline", "interpreter,baseline")
              for upper in ("", ",quick", ",llvm", ",quick,llvm")]
# Low enough for a small test to pass through each tier in turn.
WARM = ["--predictable", *(f"--compile-threshold={limit}" for limit in ("baseline:5", "quick:20", "llvm:60"))]
STRESS_GC = ["--stress-gc=101", "--verify"]
MODES: dict[str, list[str]] = {
    "default": [],
    "eager": ["--eager"],
    "stress-gc": ["--stress-gc=29", "--verify"],
    "stress-gc-eager": [*STRESS_GC, "--eager", "--max-tier=quick"],
    "stress-deopt": ["--eager", "--stress-deopt=7"],
    "small-code-space": ["--eager", "--max-tier=quick", "--code-space-size=256"],
    **{tiers: [f"--tiers={tiers}", *WARM] for tiers in TIER_LISTS},
}
COLLECTOR_SWITCHES = ["gc-threads=0", "gc-threads=4", "no-parallel-scavenge", "no-concurrent-marking",
                      "no-incremental-marking", "no-black-allocation", "no-concurrent-sweeping", "no-compaction",
                      "no-pretenuring"]
# With --collector, these take the place of stress-gc, and no other mode runs.
COLLECTOR_MODES: dict[str, list[str]] = {
    **{f"stress-gc in {tier}": [*STRESS_GC, "--eager", f"--max-tier={tier}"]
       for tier in ("interpreter", "baseline", "quick", "llvm")},
    **{f"stress-gc with {switch}": [*STRESS_GC, "--eager", "--max-tier=quick", f"--{switch}"]
       for switch in COLLECTOR_SWITCHES},
}


def comments(source: str, label: str) -> list[str]:
    return re.findall(rf"// {label}: ?(.*)$", source, re.MULTILINE)


def find_tests(paths: list[Path]) -> list[Path]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return [file.resolve() for file in files if file.suffix in (".js", ".mjs") and "fixtures" not in file.parts]


def modes_of(test: Path) -> list[str]:
    return " ".join(comments(test.read_text(), "modes")).split() or list(MODES)


def check(shell: Path, test: Path, mode: str) -> str:
    """What went wrong, or nothing."""
    source = test.read_text()
    expected = comments(source, "expect")
    errors = comments(source, "expect error")
    if not expected and not errors:
        return "the test expects nothing"
    flags = shlex.split(" ".join(comments(source, "flags")))
    try:
        result = subprocess.run([shell, *(MODES | COLLECTOR_MODES)[mode], *flags, test.name], cwd=test.parent,
                                stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace",
                                timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return f"no result after {TIMEOUT_SECONDS} s"
    actual = result.stdout.removesuffix("\n").split("\n") if result.stdout else []
    faults = list(difflib.unified_diff(expected, actual, "expected", "actual", n=1, lineterm=""))
    faults += [f"standard error lacks: {text}" for text in errors if text not in result.stderr]
    if result.returncode != (1 if errors else 0):
        faults.append(f"exit status {result.returncode}")
    return "\n".join([*faults[:40], result.stderr]).strip() if faults else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[TESTS], help="tests or folders of them")
    parser.add_argument("--shell", type=Path, default=project.SHELL)
    parser.add_argument("--mode", action="append", choices=MODES, help="only this mode")
    parser.add_argument("--collector", action="store_true",
                        help="stress the collector in each tier and with each of its switches instead")
    parser.add_argument("--quiet", action="store_true", help="list only failures")
    options = parser.parse_args()
    runs = [(test, mode) for test in find_tests(options.paths) for mode in modes_of(test)
            if mode in (options.mode or MODES)]
    if options.collector:
        runs = [(test, mode) for test, usual in runs if usual == "stress-gc" for mode in COLLECTOR_MODES]
    print(f"1..{len(runs)}")
    failed = 0
    with ThreadPoolExecutor(project.JOBS) as pool:
        faults = pool.map(lambda run: check(options.shell.resolve(), run[0], run[1]), runs)
        for number, ((test, mode), fault) in enumerate(zip(runs, faults), 1):
            name = test.relative_to(TESTS) if test.is_relative_to(TESTS) else test
            if fault or not options.quiet:
                print(f"{'not ok' if fault else 'ok'} {number} {name} ({mode})", flush=True)
            for line in fault.splitlines():
                print(f"#   {line}")
            failed += bool(fault)
    print(f"# {len(runs) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
