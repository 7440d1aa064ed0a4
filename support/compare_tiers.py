"""Runs generated programs in the interpreter and in compiled code, and reports in the Test Anything Protocol.

By default each program gets one of the stress modes. With --every-tier it runs in each tier, and many programs share a
process, so that tens of thousands can be tried. `shoal-blame` takes a program that fails further.
"""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import program_generator
import project

TIMEOUT_SECONDS = 600
# Programs take turns with these.
MODES = [["--eager", "--verify", "--tiers=interpreter,llvm"], ["--eager", "--verify", "--max-tier=quick"],
         ["--eager", "--stress-deopt=23"], ["--eager", "--stress-gc=97"],
         ["--eager", "--max-tier=quick", "--stress-gc=13"],
         ["--predictable", "--verify", "--compile-threshold=quick:3", "--compile-threshold=llvm:5",
          "--osr-percentage=400"],
         ["--eager", "--verify", "--opt-bisect=700"]]

TIERS = [["--eager", "--predictable", f"--tiers=interpreter,{tier}"] for tier in ("baseline", "quick", "llvm")]
# Beside the shell. Without it, compiling the helpers, which are the same in each program, would take most of the time.
POLICY = "unittests/plugins/libgenerated_functions.so"
BATCH_SIZE = 50
END = "(end of program)"
# Each program gets a realm of its own.
BATCH = """\
const run = typeof $262 === 'object' ? (text) => $262.createRealm().evalScript(text)
  : (text) => require('vm').runInNewContext(text, { print: console.log });
for (const text of %s) { run(text); console.log('%s'); }
"""


def outputs_of(command: list[str], programs: list[str]) -> list[list[str]]:
    """The lines that each program prints. The one that ends the process early also gets a line on how."""
    is_batch = len(programs) > 1
    try:
        result = subprocess.run([*command, "-"], input=BATCH % (json.dumps(programs), END) if is_batch else programs[0],
                                capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT_SECONDS)
        text = result.stdout + (f"exit status {result.returncode}: {result.stderr!r}" if result.returncode else "")
    except subprocess.TimeoutExpired:
        text = f"no result after {TIMEOUT_SECONDS} s"
    outputs = [output.splitlines() for output in text.split(END + "\n")][:len(programs)]
    return outputs + (outputs_of(command, programs[len(outputs):]) if len(outputs) < len(programs) else [])


def difference(expected: list[str], actual: list[str], how: list[str]) -> str:
    """The first, or nothing."""
    if expected == actual and not expected[-1].startswith(("exit status", "no result")):
        return ""
    pairs = zip([*expected, "the end"], [*actual, "the end"])
    want, got = next((pair for pair in pairs if pair[0] != pair[1]), ("a normal end", expected[-1]))
    got = actual[-1] if actual and "exit status" in actual[-1] else got
    return f"with {' '.join(how)}\n#   expected {want[:300]}\n#   actual   {got[:300]}"


def compare(args: argparse.Namespace, seeds: range) -> list[str]:
    programs = [program_generator.generate(seed, args.functions) for seed in seeds]
    shell = [args.shell, "--test262"]
    policy = f"--load-pass={Path(args.shell).parent / POLICY}"
    modes = [[*tier, policy] for tier in TIERS] if args.every_tier else [MODES[seeds[0] % len(MODES)]]
    expected = outputs_of([*shell, "--max-tier=interpreter"], programs)
    found = [""] * len(programs)
    for command in [[*shell, *mode, *args.options] for mode in modes] + ([[args.node]] if args.node else []):
        actual = outputs_of(command, programs)
        found = [old or difference(want, got, command) for old, want, got in zip(found, expected, actual)]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shell", default=str(project.ROOT / "build" / "shoal"))
    parser.add_argument("--node", metavar="PATH", help="also compare with this Node")
    parser.add_argument("--every-tier", action="store_true", help="run each program in each tier")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=35)
    parser.add_argument("--functions", type=int, default=program_generator.FUNCTIONS, help="in each program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("options", nargs="*", metavar="OPTION", help="after --, for the shell")
    args = parser.parse_args()
    seeds = range(args.first, args.first + args.count)
    size = BATCH_SIZE if args.every_tier else 1
    batches = [seeds[start:start + size] for start in range(0, len(seeds), size)]
    failures = 0
    print(f"1..{len(seeds)}")
    with ThreadPoolExecutor(args.jobs) as pool:
        for batch, differences in zip(batches, pool.map(lambda batch: compare(args, batch), batches)):
            for seed, text in zip(batch, differences):
                failures += bool(text)
                print(f"{'not ok' if text else 'ok'} {seed - args.first + 1} seed {seed} {text}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
