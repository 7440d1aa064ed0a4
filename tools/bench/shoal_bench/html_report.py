"""The report as one page that needs nothing else, with a chart of each program's warm-up."""

import math
import shlex
from html import escape
from statistics import median

from .summary import Row, Summary
from .text_reports import HEADINGS, RANKING_HEADINGS, cells, number

STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 80rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 1rem 0; }
th, td { padding: .2rem .6rem; text-align: left; border-bottom: 1px solid #8884; }
svg text { fill: currentColor; font-size: 12px; }
polyline, line { fill: none; stroke-width: 2; }
.grid { stroke: #8884; stroke-width: 1; }
.fault { font-weight: bold; }
"""
# Both tell the lines apart, for those who cannot see colours.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888"]
DASHES = ["none", "8 3", "2 3", "10 3 2 3"]
WIDTH, HEIGHT, LEFT, TOP = 720, 220, 70, 10
MOST_POINTS = 200


def stroke(index: int) -> str:
    return f'stroke="{COLOURS[index % len(COLOURS)]}" stroke-dasharray="{DASHES[index % len(DASHES)]}"'


def curve(row: Row) -> list[tuple[int, float]]:
    """The median time of each step over the runs. Later steps are grouped, since their axis is logarithmic."""
    count = min((len(run.steps_ms) for run in row.runs), default=0)
    starts = sorted({round((count + 1) ** (point / MOST_POINTS)) - 1 for point in range(MOST_POINTS + 1)})
    return [(start + 1, max(median(ms for run in row.runs for ms in run.steps_ms[start:end]), 1e-6))
            for start, end in zip(starts, starts[1:])]


def chart(rows: list[Row]) -> str:
    curves = list(map(curve, rows))
    points = [point for each in curves for point in each]
    last = max((step for step, _ in points), default=1)
    if last < 2:
        return ""
    low = math.log10(min(ms for _, ms in points)) - 0.1
    high = math.log10(max(ms for _, ms in points)) + 0.1

    def x(step: int) -> float:
        return round(LEFT + WIDTH * math.log(step) / math.log(last), 1)

    def y(ms: float) -> float:
        return round(TOP + HEIGHT * (high - math.log10(ms)) / (high - low), 1)

    def ticks(least: float, most: float) -> list[float]:
        digits = (1,) if most - least > 3 else (1, 2, 5) if most - least > 1 else range(1, 10)
        values = [digit * 10.0 ** power for power in range(math.floor(least), math.ceil(most) + 1) for digit in digits]
        return [value for value in values if least <= math.log10(value) <= most]

    parts = [f'<line class="grid" x1="{LEFT}" x2="{LEFT + WIDTH}" y1="{y(ms)}" y2="{y(ms)}"/>'
             f'<text x="{LEFT - 6}" y="{y(ms) + 4}" text-anchor="end">{ms:g} ms</text>' for ms in ticks(low, high)]
    parts += [f'<text x="{x(int(step))}" y="{TOP + HEIGHT + 16}" text-anchor="middle">{step:g}</text>'
              for step in ticks(0, math.log10(last))]
    parts.append(f'<text x="{LEFT + WIDTH / 2}" y="{TOP + HEIGHT + 32}" text-anchor="middle">step</text>')
    parts += [f'<polyline {stroke(index)} points="{" ".join(f"{x(step)},{y(ms)}" for step, ms in each)}">'
              f"<title>{escape(row.configuration.name)}: {number(row.figures['peak ms'])} ms</title></polyline>"
              for index, (row, each) in enumerate(zip(rows, curves))]
    return (f'<svg role="img" aria-label="The time of each step" width="{LEFT + WIDTH + 20}" '
            f'height="{TOP + HEIGHT + 40}">{"".join(parts)}</svg>')


def table(headings: list[str], lines: list[list[str]], has_legend: bool = False) -> str:
    def key(index: int) -> str:
        return f'<svg width="34" height="8"><line {stroke(index)} x2="28" y1="4" y2="4"/></svg>' if has_legend else ""

    body = "".join(f"<tr><th>{key(index)}{escape(name)}" + "".join(f"<td>{escape(cell)}" for cell in rest)
                   for index, (name, *rest) in enumerate(lines))
    return f"<table><tr>{''.join(f'<th>{escape(heading)}' for heading in headings)}{body}</table>"


def as_html(summary: Summary) -> str:
    results = summary.results
    parts = ['<!doctype html><html lang="en"><meta charset="utf-8"><title>shoal-bench</title>',
             f"<style>{STYLE}</style><h1>shoal-bench</h1><ul>",
             *(f'<li class="fault">{escape(fault)}' for fault in summary.faults),
             *(f"<li>{escape(line)}" for line in summary.findings() + summary.notes), "</ul>",
             f"<p>Medians of {results.rounds} fresh processes each, from {escape(results.date)}. Speeds are against "
             f"{escape(results.configurations[0].name)}, with 95% bootstrap confidence intervals."]
    if ranking := summary.ranking():
        parts += ["<h2>What leaving out each pass costs</h2>", table(RANKING_HEADINGS, ranking)]
    for program, rows in summary.rows.items():
        parts += [f"<h2>{escape(program)}</h2>", chart(rows),
                  table(["", *HEADINGS], [[row.configuration.name, *cells(row)] for row in rows], has_legend=True)]
    parts += ["<h2>Builds and machines</h2>",
              table(["", "command", "build"],
                    [[each.name, shlex.join(each.command), each.build] for each in results.configurations]),
              table(["", *next(iter(results.machines.values()))],
                    [[name, *facts.values()] for name, facts in results.machines.items()])]
    return "\n".join(parts) + "\n"
