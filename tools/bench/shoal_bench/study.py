"""Runs the rounds of a study, and keeps a journal from which an interrupted one resumes."""

import fcntl
import hashlib
import json
import os
import platform
import random
import re
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from . import process
from .programs import Program
from .results import Results, Run, UsageError

JOURNALS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "shoal" / "bench"


@dataclass(frozen=True)
class Shard:
    index: int = 1
    count: int = 1


def this_machine() -> dict[str, dict[str, str]]:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    facts = {"processor": model[1] if model else platform.machine(), "cores": str(len(os.sched_getaffinity(0))),
             "memory": f"{os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE') / 2 ** 30:.0f} GB",
             "system": platform.platform()}
    return {process.digest(platform.node() + json.dumps(facts)): facts}


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr, flush=True)


def read_journal(journal: IO[str]) -> list[Run]:
    """It has a line for each round. The last may have been cut short."""
    journal.seek(0)
    whole = journal.read().rpartition("\n")[0]
    journal.truncate(len(whole) + 1 if whole else 0)
    return [Run(**run) for line in whole.splitlines() for run in json.loads(line)]


def run_round(results: Results, program: Program, round: int, limits: process.Limits) -> list[Run]:
    """Each configuration runs once, in an order that favours none. One that has failed is not tried again."""
    failed = {run.configuration: run.error for run in results.runs if run.program == program.name and run.error}
    machine = next(iter(results.machines))
    return [Run(program.name, each.name, round, machine, failed[each.name]) if each.name in failed
            else process.measure(program, each, limits, round, machine)
            for each in random.sample(results.configurations, len(results.configurations))]


def conduct(results: Results, programs: list[Program], limits: process.Limits, shard: Shard, resumes: bool) -> Path:
    """Adds this shard's runs to the results. Gives the journal, which is to be deleted once they are safe."""
    rounds = [(program, round) for round in range(results.rounds) for program in programs]
    rounds = rounds[shard.index - 1::shard.count]
    JOURNALS.mkdir(parents=True, exist_ok=True)
    identity = repr((results.design(), list(results.machines), [each.job for each in programs], limits, shard))
    path = JOURNALS / hashlib.sha256(identity.encode()).hexdigest()[:32]
    with path.open("a+") as journal:
        try:
            fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError("the same study is already running") from None
        if not resumes:
            journal.truncate(0)
        results.runs = read_journal(journal)
        done = {(run.program, run.round) for run in results.runs}
        if done:
            print(f"resuming after {len(done)} of {len(rounds)} rounds; --fresh starts again", file=sys.stderr)
        for number, (program, round) in enumerate(rounds, 1):
            if (program.name, round) in done:
                continue
            show_progress(f"[{number}/{len(rounds)}] {program.name}")
            runs = run_round(results, program, round, limits)
            print(json.dumps(list(map(asdict, runs))), file=journal, flush=True)
            results.runs += runs
    show_progress("")
    return path
