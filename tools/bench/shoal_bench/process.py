"""Runs one program in one fresh process."""

import contextlib
import hashlib
import json
import os
import pkgutil
import re
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .programs import Program
from .results import Configuration, Run

MARKER = "shoal-bench says "
# Unless their number is given, steps go on for this long, within these bounds.
STEP_TIME_MS = 700
LEAST_STEPS = 10
MOST_STEPS = 5000
COMPARED_STEPS = 1000
# A child's own account of its peak memory starts from its parent's, so a small parent has to ask for it.
GNU_TIME = Path("/usr/bin/time")


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Limits:
    steps: int | None
    timeout: float
    module_folders: list[str]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def wait_for(command: list[str], folder: Path, timeout: float) -> tuple[int, float]:
    """Gives the exit status and the milliseconds that it took. Nothing that it started outlives it."""
    with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, start_new_session=True)

    def stop() -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)

    # A wait with a timeout would poll, and so round the time up.
    alarm = threading.Timer(timeout, stop)
    try:
        alarm.start()
        status, seconds = child.wait(), time.perf_counter() - start
    finally:
        alarm.cancel()
        stop()
    if seconds >= timeout:
        raise Failure(f"no answer in {timeout:g} s")
    return status, seconds * 1e3


def drive(configuration: Configuration, job: dict[str, Any], limits: Limits, run: Run) -> dict[str, Any]:
    """Fills in what is seen from outside, and gives the driver's last report."""
    job = job | {"marker": MARKER, "moduleFolders": limits.module_folders, "comparedSteps": COMPARED_STEPS,
                 "leastSteps": limits.steps or LEAST_STEPS, "mostSteps": limits.steps or MOST_STEPS, "ms": STEP_TIME_MS}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        script, stats, memory = folder / "driver.js", folder / "stats", folder / "memory"
        script.write_bytes((pkgutil.get_data(__name__, "driver.js") or b"") + f"drive({json.dumps(job)});".encode())
        command = [*configuration.command, *([f"--stats={stats}"] if configuration.tier else []), str(script)]
        if GNU_TIME.exists():
            command = [str(GNU_TIME), "--quiet", "--format=%M", f"--output={memory}", *command]
        status, run.wall_ms = wait_for(command, folder, limits.timeout)

        printed, *rest = re.split(rf"\n{MARKER}(.*)\n", (folder / "out").read_text(errors="replace"))
        report: dict[str, Any] = json.loads(rest[-2]) if rest else {}
        if report.get("event") == "failed":
            raise Failure(report["error"])
        if status != 0 or report.get("event") != "done":
            last_words = " ".join(((folder / "err").read_text(errors="replace") or printed).split())[-200:]
            raise Failure(f"ended early, with status {status}" + (f": {last_words}" if last_words else ""))
        # All that came before the last report but one, which ends the first step.
        run.outputs = [digest(printed + "".join(rest[1:-4:2]))]
        run.memory_mb = int(memory.read_text()) / 1024 if memory.exists() else 0
        run.stats = json.loads(stats.read_text()) if stats.exists() else {}
        return report


def entries_of(program: Program, configuration: Configuration, limits: Limits) -> list[str]:
    """The names of the functions that a script exports, if it exports an object."""
    try:
        names: list[str] = drive(configuration, program.job | {"kind": "list"}, limits, Run("", "", 0, ""))["names"]
    except Failure:
        return []
    return names


def measure(program: Program, configuration: Configuration, limits: Limits, round: int, machine: str) -> Run:
    run = Run(program.name, configuration.name, round, machine, is_score=program.job["kind"] == "octane")
    try:
        report = drive(configuration, program.job, limits, run)
    except Failure as failure:
        run.error = str(failure)[:300]
        return run
    run.steps_ms = [float(f"{ms:.5g}") for ms in report["ms"]]
    run.outputs += [digest(str(result)) for result in report["results"]]
    return run
