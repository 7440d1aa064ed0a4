"""Where things are in a checkout, and how to build it."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SANITIZED_BUILD = ROOT / "build-sanitized"
SHELL = BUILD / "shoal"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shoal"
JOBS = len(os.sched_getaffinity(0))


def run_quietly(command: list[str]) -> None:
    """Runs a step of the set-up, which shows its output only if it fails."""
    result = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}\ndev: {' '.join(command)} failed")


def configure(folder: Path = BUILD) -> None:
    if (folder / "build.ninja").exists():
        run_quietly(["ninja", "-C", folder.name, "build.ninja"])
    else:
        options = ["--native-file=support/sanitizers.ini"] if folder == SANITIZED_BUILD else []
        run_quietly(["meson", "setup", folder.name, *options])


def build(*targets: str, folder: Path = BUILD) -> None:
    """Builds with progress on standard error, which leaves standard output to the program that runs next."""
    configure(folder)
    command = ["ninja", "-C", str(folder), *targets]
    plan = subprocess.run([*command, "-n"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if "no work to do" in plan.stdout:
        return
    if subprocess.run([*command, f"-j{JOBS}"], stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode != 0:
        sys.exit("dev: the build failed")
