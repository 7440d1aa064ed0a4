"""Reports as text: the table for a terminal, CSV, and a comparison of two saved results."""

import csv
import io
import math

from . import inference
from .results import Results, UsageError
from .summary import MEASURES, Row, Summary, in_words, peak, qualified

HEADINGS = ["speed at peak", *MEASURES, "tier", "course"]
RANKING_HEADINGS = ["without", "time at peak", "worst"]


def number(value: float | None) -> str:
    """With three digits."""
    if not value:
        return "-" if value is None else "0"
    return f"{value:.{min(max(2 - math.floor(math.log10(value)), 0), 6)}f}"


def cells(row: Row) -> list[str]:
    if row.error:
        return ["failed"]
    return [qualified(row.speed) or "1x", *map(number, row.figures.values()), row.tier(), row.course()]


def table(lines: list[list[str]], numeric: range = range(0)) -> str:
    """A line with one cell is a title."""
    widths = [max(len(line[column]) for line in lines if len(line) > max(column, 1))
              for column in range(max(map(len, lines)))]
    return "\n".join("  ".join(cell.rjust(widths[column]) if column in numeric else cell.ljust(widths[column])
                               for column, cell in enumerate(line)).rstrip() for line in lines)


def for_terminal(summary: Summary) -> str:
    lines = [["", *HEADINGS]]
    for program, rows in summary.rows.items():
        lines += [[program], *([f"  {row.configuration.name}", *cells(row)] for row in rows)]
    parts = [table(lines, range(2, 2 + len(MEASURES)))]
    if ranking := summary.ranking():
        parts.append(table([RANKING_HEADINGS, *ranking]))
    parts.append("\n".join([*(f"note: {note}" for note in summary.notes), *summary.findings(),
                            *(f"FAULT: {fault}" for fault in summary.faults)]))
    return "\n\n".join(parts).rstrip() + "\n"


def as_csv(summary: Summary) -> str:
    def text(cell: str) -> str:
        """A spreadsheet must not take it for a formula."""
        return f"'{cell}" if cell[:1] in ("=", "+", "-", "@") else cell

    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["program", "configuration", "speed", "speed low", "speed high", *MEASURES, "tier", "course",
                     "error"])
    for rows in summary.rows.values():
        for row in rows:
            ratio = row.speed
            interval = (ratio.low, ratio.high) if ratio and ratio.low else (None, None)
            speeds = [ratio.value if ratio else None, *interval]
            figures = ["" if value is None else f"{value:.5g}" for value in [*speeds, *row.figures.values()]]
            writer.writerow([text(row.program), text(row.configuration.name), *figures, row.tier(), row.course(),
                             text(row.error)])
    return output.getvalue()


def comparison(old: Results, new: Results) -> str:
    before, after = ({(row.configuration.name, row.program): list(map(peak, row.runs))
                      for rows in Summary(results).rows.values() for row in rows if row.runs} for results in (old, new))
    shared = [key for key in after if key in before]
    if not shared:
        raise UsageError("the two results have no program and configuration in common")
    lines = [["", "old ms", "new ms", "new speed at peak"]]
    findings = []
    for name in dict.fromkeys(name for name, _ in shared):
        sides = {program: (before[each, program], after[each, program]) for each, program in shared if each == name}
        lines += [[name], *([f"  {program}", *(number(inference.centre(side)) for side in pair),
                             qualified(inference.unpaired_speed([pair]))] for program, pair in sides.items())]
        findings.append(f"{name}: {in_words('old', 'new', inference.unpaired_speed(list(sides.values())))}")
    notes = [f"{program} has changed" for program in new.programs
             if old.programs.get(program, new.programs[program]) != new.programs[program]]
    notes += [f"{program} in {name} has a figure on one side only" for name, program in sorted({*before} ^ {*after})]
    if old.machines.keys() != new.machines.keys():
        notes.append("they were measured on different machines")
    return "\n".join([table(lines, range(1, 3)), "", *(f"note: {note}" for note in notes), *findings, ""])
