"""Runs generated programs in the interpreter and in optimized code, and reports in the Test Anything Protocol."""

import argparse
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import program_generator
import project

TIMEOUT_SECONDS = 120
# Programs take turns with these.
MODES = [["--eager", "--verify", "--tiers=interpreter,llvm"], ["--eager", "--verify", "--max-tier=quick"],
         ["--eager", "--stress-deopt=23"], ["--eager", "--stress-gc=97"],
         ["--eager", "--max-tier=quick", "--stress-gc=13"],
         ["--predictable", "--verify", "--compile-threshold=quick:3", "--compile-threshold=llvm:5",
          "--osr-percentage=400"]]


def output_of(command: list[str], program: str) -> str:
    try:
        result = subprocess.run([*command, "-"], input=program, capture_output=True, encoding="utf-8",
                                errors="replace", timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        return f"no result after {TIMEOUT_SECONDS} s"
    return result.stdout + (f"exit status {result.returncode}: {result.stderr}" if result.returncode else "")


def compare(shell: str, reference: list[str], seed: int) -> str:
    """The first difference, or nothing."""
    program = program_generator.generate(seed)
    mode = MODES[seed % len(MODES)]
    expected = output_of(reference, program).splitlines()
    actual = output_of([shell, *mode], program).splitlines()
    if expected == actual and not expected[-1].startswith(("exit status", "no result")):
        return ""
    pairs = zip([*expected, "the end"], [*actual, "the end"])
    want, got = next((pair for pair in pairs if pair[0] != pair[1]), ("a normal end", expected[-1]))
    got = actual[-1] if "exit status" in actual[-1] else got
    return f"with {' '.join(mode)}\n#   expected {want[:300]}\n#   actual   {got[:300]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shell", default=str(project.ROOT / "build" / "shoal"))
    parser.add_argument("--reference", help="the engine to agree with, if not the shell's own interpreter")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=40)
    args = parser.parse_args()
    reference = shlex.split(args.reference) if args.reference else [args.shell, "--max-tier=interpreter"]
    seeds = range(args.first, args.first + args.count)
    failures = 0
    print(f"1..{len(seeds)}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for number, difference in enumerate(pool.map(lambda seed: compare(args.shell, reference, seed), seeds)):
            failures += bool(difference)
            print(f"{'not ok' if difference else 'ok'} {number + 1} seed {seeds[number]} {difference}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
