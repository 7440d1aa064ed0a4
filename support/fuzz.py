"""Feeds Shoal's parsers with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import project

TESTS = project.ROOT / "unittests"
PROGRAM = TESTS / "fuzz" / "feedback_program.js"
FINDINGS = TESTS / "fuzz" / "findings"


def scripts() -> list[Path]:
    return sorted((TESTS / "language").rglob("*.*js"))


def javascript_seeds(_shell: Path, _scratch: Path) -> Iterable[bytes]:
    return [part for path in scripts() for part in path.read_bytes().split(b"\n\n")]


def pattern_seeds(_shell: Path, _scratch: Path) -> Iterable[bytes]:
    literal = re.compile(rb"[(=,] ?/((?:\\.|[^/\\\n*])(?:\\.|[^/\\\n])*/[dgimsuvy]*)")
    return [pattern + b"/aab1 c" for path in scripts() for pattern in literal.findall(path.read_bytes())]


def json_seeds(_shell: Path, _scratch: Path) -> Iterable[bytes]:
    values = [{"a": [1, -2.5e-300, None], "0": {"a": True}},
              [{"x": 1, "y": "\u00e9\U0001f41f\n"}, {"x": 2.5, "y": 2**53}]]
    return [json.dumps(value, ensure_ascii=is_ascii).encode() for value in values for is_ascii in (False, True)]


def ir_seeds(shell: Path, scratch: Path) -> Iterable[bytes]:
    subprocess.run([shell, "--eager", f"--dump-ir={scratch}", PROGRAM], check=True)
    return [path.read_bytes() for folder in (scratch, TESTS / "ir" / "passes") for path in sorted(folder.glob("*.ir"))]


def feedback_seeds(shell: Path, scratch: Path) -> Iterable[bytes]:
    for mode in ("--predictable", "--eager"):
        subprocess.run([shell, mode, f"--save-feedback={scratch / 'saved'}", PROGRAM], check=True)
        yield (scratch / "saved").read_bytes()


def code_cache_seeds(shell: Path, scratch: Path) -> Iterable[bytes]:
    for path in [PROGRAM, *sorted((TESTS / "language" / "modules").glob("*.mjs"))]:
        subprocess.run([shell, f"--code-cache={scratch}", path], stdin=subprocess.DEVNULL, capture_output=True)
    return [path.read_bytes() for path in scratch.glob("*.bytecode")]


# Each target, with the inputs that it starts from and the most bytes that it tries.
TARGETS: dict[str, tuple[Callable[[Path, Path], Iterable[bytes]], int]] = {
    "javascript": (javascript_seeds, 1000),
    "pattern": (pattern_seeds, 200),
    "json": (json_seeds, 400),
    "ir_text": (ir_seeds, 8000),
    "feedback": (feedback_seeds, 8000),
    "code_cache": (code_cache_seeds, 16000),
}


def fuzz(name: str, build: Path, seconds: int) -> bool:
    make_seeds, most_bytes = TARGETS[name]
    folder = build / "fuzz" / name
    corpus, seeds, scratch = folder / "corpus", folder / "seeds", folder / "scratch"
    for made in (seeds, scratch):
        shutil.rmtree(made, ignore_errors=True)
    for needed in (corpus, seeds, scratch):
        needed.mkdir(parents=True, exist_ok=True)
    inputs = [*make_seeds(build / "shoal", scratch), *(path.read_bytes() for path in FINDINGS.glob(f"{name}-*"))]
    if not inputs:
        sys.exit(f"dev: there is nothing for {name} to start from")
    for number, seed in enumerate(inputs):
        (seeds / str(number)).write_bytes(seed)
    search = [f"-max_total_time={seconds}", f"-max_len={most_bytes}", "-timeout=60", "-verbosity=0",
              "-print_final_stats=1", f"-artifact_prefix={folder}/{name}-", str(corpus), str(seeds)]
    target = build / "unittests" / "fuzz" / f"{name}_fuzzer"
    print(f"fuzzing {name} from {len(inputs)} inputs", flush=True)
    return subprocess.run([target, *(search if seconds else map(str, seeds.iterdir()))]).returncode == 0


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"some of {', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=600, help="for each target; 0 only replays its inputs")
    parser.add_argument("--build", type=Path, help="use this build folder as it is, and build nothing")
    options = parser.parse_args(arguments)
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}")
    if not options.build:
        project.build(folder=project.SANITIZED_BUILD)
    build = (options.build or project.SANITIZED_BUILD).resolve()
    failed = [name for name in options.targets or TARGETS if not fuzz(name, build, options.seconds)]
    print(f"findings in: {', '.join(failed)}" if failed else "no findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
