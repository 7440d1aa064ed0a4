"""Turns runs into the figures and findings that every kind of report shows."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

from . import inference
from .configurations import TIERS
from .inference import Ratio
from .results import Configuration, Results, Run

COLD_STEPS = 3
Measure = Callable[[Run], float | None]


def peak(run: Run) -> float:
    return inference.peak(run.steps_ms)


def start_up(run: Run) -> float | None:
    return None if run.is_score else max(run.wall_ms - sum(run.steps_ms), 0)


def cold(run: Run) -> float | None:
    return None if run.is_score else run.wall_ms - sum(run.steps_ms[COLD_STEPS:])


def warm_up(run: Run) -> float | None:
    level = peak(run)
    steady = inference.classify(run.steps_ms)[1]
    return None if run.is_score else max(sum(ms - level for ms in run.steps_ms[:steady]), 0)


MEASURES: dict[str, Measure] = {
    "peak ms": peak,
    "cold ms": cold,
    "start-up ms": start_up,
    "warm-up ms": warm_up,
    "compile ms": lambda run: sum(run.stats["compile_ms"].values()) if run.stats else None,
    "memory MB": lambda run: run.memory_mb or None,
    "pause ms": lambda run: run.stats["gc"]["max_pause_ms"] if run.stats else None,
}


@dataclass
class Row:
    """One program in one configuration."""

    program: str
    configuration: Configuration
    # Empty if any failed.
    runs: list[Run]
    error: str = ""
    figures: dict[str, float | None] = field(default_factory=dict)
    # At peak, against the first configuration.
    speed: Ratio | None = None

    def tier(self) -> str:
        if not self.runs or not self.runs[0].stats:
            return ""
        reached = [max((index for index, tier in enumerate(TIERS) if run.stats["compiles"].get(tier)), default=0)
                   for run in self.runs]
        wanted = self.configuration.tier
        misses = sum(index < TIERS.index(wanted) for index in reached)
        if misses == len(reached):
            return f"{TIERS[max(reached)]} ({wanted} never reached)"
        return f"{wanted} (not reached in {misses} of {len(reached)})" if misses else wanted

    def course(self) -> str:
        counts = Counter(inference.classify(run.steps_ms)[0] for run in self.runs if not run.is_score)
        return ", ".join(name if len(counts) == 1 else f"{count} {name}" for name, count in counts.most_common())


def speed(pairs_of_rows: list[tuple[Row, Row]], measure: Measure) -> Ratio | None:
    programs = []
    for first, second in pairs_of_rows:
        costs = {run.round: measure(run) for run in first.runs}
        if pairs := [(a, b) for run in second.runs if (a := costs.get(run.round)) and (b := measure(run))]:
            programs.append(pairs)
    return inference.paired_speed(programs) if programs else None


def agree(runs: list[Run]) -> bool:
    return all(len(set(outputs)) == 1 for outputs in zip(*(run.outputs for run in runs)))


def in_words(first: str, second: str, ratio: Ratio) -> str:
    """The ratio is the second's speed against the first's."""
    if not ratio.low:
        return f"{second} ran at {ratio} the speed of {first}; one round cannot tell that from noise"
    if not ratio.is_difference():
        return f"no difference between {first} and {second} beyond noise: {ratio}"
    if ratio.value < 1:
        return f"{first} is {ratio.inverse()} as fast as {second}"
    return f"{second} is {ratio} as fast as {first}"


class Summary:
    def __init__(self, results: Results) -> None:
        self.results = results
        # For each program, a row for each configuration.
        self.rows: dict[str, list[Row]] = {}
        # What makes the study fail, and what only qualifies it.
        self.faults: list[str] = []
        self.notes: list[str] = []
        runs: dict[tuple[str, str], list[Run]] = defaultdict(list)
        for run in results.runs:
            runs[run.program, run.configuration].append(run)
        for program in results.programs:
            if (program, results.configurations[0].name) in runs:
                self.add(program, [Row(program, each, runs[program, each.name]) for each in results.configurations])
        if missing := results.missing_rounds():
            self.notes.append(f"{missing} of the study's {len(results.programs) * results.rounds} rounds are not here")
        if any(run.is_score for run in results.runs):
            self.notes.append("Octane times itself, so its figure at peak is 1,000,000 / score")

    def add(self, program: str, rows: list[Row]) -> None:
        self.rows[program] = rows
        for row in rows:
            row.error = next((run.error for run in row.runs if run.error), "")
            if row.error:
                row.runs = []
                self.faults.append(f"{program} failed in {row.configuration.name}: {row.error}")
            for name, measure in MEASURES.items():
                values = [value for run in row.runs if (value := measure(run)) is not None]
                row.figures[name] = median(values) if values else None
            row.speed = speed([(rows[0], row)], peak) if row is not rows[0] else None
        working = [row for row in rows if row.runs]
        if not all(agree(row.runs) for row in working):
            self.notes.append(f"the output of {program} varies by itself, so it was not compared")
            return
        for row in working[1:]:
            if not agree(working[0].runs + row.runs):
                self.faults.append(f"the output of {program} differs between {working[0].configuration.name} and "
                                   f"{row.configuration.name}")

    def overall(self, index: int, measure: Measure) -> Ratio | None:
        return speed([(rows[0], rows[index]) for rows in self.rows.values()], measure)

    def findings(self) -> list[str]:
        first, *others = self.results.configurations
        return [f"{title}: {in_words(first.name, other.name, ratio)}"
                for title, measure in (("peak", peak), ("cold", cold)) for index, other in enumerate(others, 1)
                if not other.without and (ratio := self.overall(index, measure))]

    def ranking(self) -> list[list[str]]:
        """What leaving out each pass costs, the dearest first, and the program that suffers most."""
        lines = []
        for index, each in enumerate(self.results.configurations):
            if each.without and (ratio := self.overall(index, peak)):
                cost, program = max((1 / row.speed.value, name) for name, rows in self.rows.items()
                                    if (row := rows[index]).speed)
                lines.append((ratio.value, [each.without, qualified(ratio.inverse()), f"{program} {cost:.2f}x"]))
        return [line for _, line in sorted(lines)]


def qualified(ratio: Ratio | None) -> str:
    return "" if not ratio else f"{ratio} noise" if ratio.low and not ratio.is_difference() else str(ratio)
