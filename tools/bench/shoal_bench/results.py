"""What a study measured, and its file format."""

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = "shoal-bench"
VERSION = 1


class UsageError(Exception):
    pass


@dataclass
class Run:
    """One process. The runs of a program that have the same round were made side by side, on one machine."""

    program: str
    configuration: str
    round: int
    machine: str
    error: str = ""
    steps_ms: list[float] = field(default_factory=list)
    # Octane gives one figure, 1e6 / score, in place of steps.
    is_score: bool = False
    wall_ms: float = 0
    memory_mb: float = 0
    # Hashes of what the first step printed, and then of what each of the first steps returned.
    outputs: list[str] = field(default_factory=list)
    # What Shoal's --stats wrote.
    stats: dict[str, Any] = field(default_factory=dict)


@dataclass
class Configuration:
    name: str
    command: list[str]
    # The engine's version and a hash of its executable.
    build: str
    # The highest tier that it may use, if it is Shoal.
    tier: str = ""
    # The pass that it leaves out, in an ablation.
    without: str = ""


@dataclass
class Results:
    # The first is the one that the others are compared with.
    configurations: list[Configuration]
    # For each name, a hash of the source.
    programs: dict[str, str]
    rounds: int
    steps: int | None
    machines: dict[str, dict[str, str]]
    date: str
    runs: list[Run] = field(default_factory=list)

    def design(self) -> str:
        """Results with the same design are parts of one study."""
        return json.dumps([[(each.name, each.command[1:], each.build) for each in self.configurations],
                           self.programs, self.rounds, self.steps])

    def missing_rounds(self) -> int:
        return len(self.programs) * self.rounds - len({(run.program, run.round) for run in self.runs})

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}) + "\n"


def read(path: Path) -> Results:
    try:
        data = json.loads(path.read_bytes())
        if data.pop("format") != FORMAT:
            raise ValueError
        if (version := data.pop("version")) != VERSION:
            raise UsageError(f"{path} has format version {version}, and this shoal-bench reads version {VERSION}")
        return Results(**data | {"configurations": [Configuration(**each) for each in data["configurations"]],
                                 "runs": [Run(**each) for each in data["runs"]]})
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UsageError(f"{path} is not a whole file of results from shoal-bench --json") from None


def merge(paths: list[Path]) -> Results:
    whole, *parts = map(read, paths)
    for path, part in zip(paths[1:], parts):
        if part.design() != whole.design():
            raise UsageError(f"{path} and {paths[0]} differ in their programs, builds or options. "
                             "To set them side by side, use --compare")
        if {(run.program, run.round) for run in part.runs} & {(run.program, run.round) for run in whole.runs}:
            raise UsageError(f"{path} repeats rounds that an earlier file has")
        whole.machines |= part.machines
        whole.runs += part.runs
    return whole


def write_whole(path: Path, text: str) -> None:
    """A file that is there is replaced only by a complete one."""
    if path.exists() and not path.is_file():
        path.write_text(text, encoding="utf-8")
        return
    with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        draft = Path(folder) / "draft"
        draft.write_text(text, encoding="utf-8")
        os.replace(draft, path.resolve())
