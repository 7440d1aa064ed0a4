"""Runs test262, strict and sloppy, against the list of known failures. A new failure or an unexpected pass fails."""

import argparse
import functools
import multiprocessing
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import project

KNOWN_FAILURES = project.ROOT / "unittests" / "test262_failures.txt"
HEADER = "# The tests of test262 that fail, each with its cause if known. Rewritten by ./dev test262 --update.\n"
FOLDERS = ["language", "built-ins", "annexB"]
# Beside the proposals at the top of the suite's features.txt.
FEATURES_OUT_OF_SCOPE = {"Temporal", "tail-call-optimization", "IsHTMLDDA"}
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Setup:
    suite: Path
    command: list[str]
    features_out_of_scope: set[str]
    timeout: float


@dataclass(frozen=True)
class Outcome:
    name: str
    is_in_scope: bool = True
    fault: str = ""


def proposals(suite: Path) -> set[str]:
    section = (suite / "features.txt").read_text().split("## Standard language features")[0]
    return set(re.findall(r"^[^#\s]+", section, re.MULTILINE))


def list_in(metadata: str, key: str) -> list[str]:
    """The suite's front matter is YAML, but its lists are all of plain words."""
    match = re.search(rf"^{key}:\s*(\[[^\]]*\]|(?:-\s+\S+\s*)+)", metadata, re.MULTILINE)
    return re.findall(r"\w[\w.$/-]*", match[1]) if match else []


def run_once(command: list[str], expected_error: str | None, is_async: bool, timeout: float) -> str:
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                                errors="replace", timeout=timeout)
    except subprocess.TimeoutExpired:
        return "TIMEOUT"
    errors = re.findall(r"^(?:Uncaught )?(\w*Error\b.*)", result.stderr, re.MULTILINE)
    message: str = errors[0] if errors else " ".join(result.stderr.split())
    if result.returncode not in (0, 1):
        return f"CRASH ({result.returncode}) {message}"
    if expected_error:
        is_expected = result.returncode == 1 and message.startswith(expected_error)
        return "" if is_expected else f"expected {expected_error}, got {message or 'no error'}"
    if result.returncode != 0:
        return message or "exit status 1"
    if is_async and ("Test262:AsyncTestComplete" not in result.stdout or "Test262:AsyncTestFailure" in result.stdout):
        return " ".join(result.stdout.split()) or "never finished"
    return ""


def run_test(setup: Setup, name: str) -> Outcome:
    path = setup.suite / "test" / name
    metadata = path.read_text(errors="replace").partition("/*---")[2].partition("---*/")[0]
    flags = list_in(metadata, "flags")
    if setup.features_out_of_scope.intersection(list_in(metadata, "features")) or "CanBlockIsFalse" in flags:
        return Outcome(name, is_in_scope=False)

    harness = [] if "raw" in flags else ["assert.js", "sta.js"]
    harness += ["doneprintHandle.js"] * ("async" in flags) + list_in(metadata, "includes")
    command = setup.command + [f"--include={setup.suite / 'harness' / file}" for file in harness]
    if "module" in flags:
        variants = [["--module"]]
    elif "onlyStrict" in flags:
        variants = [["--strict"]]
    else:
        variants = [[]] if "noStrict" in flags or "raw" in flags else [[], ["--strict"]]
    negative = re.search(r"^negative:.*?^\s+type: *(\w+)", metadata, re.MULTILINE | re.DOTALL)
    for variant in variants:
        if fault := run_once([*command, *variant, str(path)], negative[1] if negative else None, "async" in flags,
                             setup.timeout):
            return Outcome(name, fault=" ".join([*variant, fault])[:200])
    return Outcome(name)


def find_tests(suite: Path, filters: list[str]) -> list[str]:
    root = suite / "test"
    names = set()
    for pattern in filters or FOLDERS:
        matches = list(root.glob(pattern.removeprefix(f"{root}/").removeprefix("test/")))
        if not matches:
            sys.exit(f"dev: nothing in {root} matches {pattern}")
        for match in matches:
            names |= {str(path.relative_to(root)) for path in (match.rglob("*.js") if match.is_dir() else [match])}
    return sorted(name for name in names if name.endswith(".js") and "_FIXTURE" not in name)


def read_known_failures() -> dict[str, str]:
    lines = KNOWN_FAILURES.read_text().splitlines() if KNOWN_FAILURES.exists() else []
    return {line.split()[0]: line for line in lines if line and not line.startswith("#")}


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev test262", description=__doc__)
    parser.add_argument("paths", nargs="*", help="files, folders or globs under its test/, such as built-ins/Map")
    parser.add_argument("--suite", type=Path, default=os.environ.get("TEST262", project.CACHE / "suites" / "test262"),
                        help="the checkout of test262 (default: $TEST262, or %(default)s)")
    parser.add_argument("--flags", default="", help="further options for the shell, such as --flags=--eager")
    parser.add_argument("--sample", type=int, default=1, metavar="N", help="run one test in N")
    parser.add_argument("--timeout", type=float, default=TIMEOUT_SECONDS, metavar="SECONDS", help="for each run")
    parser.add_argument("--known", action="store_true", help="run only the known failures, and show why they fail")
    parser.add_argument("--update", action="store_true", help="record the results in the list of known failures")
    parser.add_argument("--shell", type=Path, help="use this shoal as it is, and build nothing")
    return parser.parse_args(arguments)


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    suite = options.suite.resolve()
    if not (suite / "harness").is_dir():
        sys.exit(f"dev: test262 is not in {suite}. Name its folder with --suite, or get it:\n"
                 f"  git clone --depth 1 https://github.com/tc39/test262 {shlex.quote(str(suite))}")
    if not options.shell:
        project.build("commands")
    setup = Setup(suite, [str(options.shell or project.SHELL), "--test262", *shlex.split(options.flags)],
                  FEATURES_OUT_OF_SCOPE | proposals(suite), options.timeout)
    known = read_known_failures()
    names = [name for name in find_tests(suite, options.paths) if name in known or not options.known][::options.sample]

    counts: Counter[str] = Counter()
    with multiprocessing.Pool(project.JOBS) as pool:
        for outcome in pool.imap(functools.partial(run_test, setup), names, chunksize=16):
            counts["out of scope" if not outcome.is_in_scope else "failed" if outcome.fault else "passed"] += 1
            if outcome.fault and (options.known or outcome.name not in known):
                print(f"FAIL {outcome.name}: {outcome.fault}", flush=True)
                counts["new"] += outcome.name not in known
                known.setdefault(outcome.name, outcome.name)
            elif not outcome.fault and known.pop(outcome.name, ""):
                print(f"PASS {outcome.name}: listed as a known failure", flush=True)
                counts["fixed"] += 1
    if options.update:
        KNOWN_FAILURES.write_text(HEADER + "".join(f"{known[name]}\n" for name in sorted(known)))
    share = counts["passed"] / max(1, counts["passed"] + counts["failed"])
    print(f"{counts['passed']} passed ({share:.2%}), {counts['failed']} failed, {counts['out of scope']} out of scope; "
          f"{counts['new']} new failures, {counts['fixed']} unexpected passes")
    return 0 if options.update or not (counts["new"] or counts["fixed"]) else 1
