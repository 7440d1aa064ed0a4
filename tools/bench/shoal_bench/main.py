"""The command line."""

import argparse
import datetime
import os
import re
import signal
import sys
from pathlib import Path

from . import configurations, html_report, process, programs, results, study, text_reports
from .results import Configuration, Results, UsageError
from .summary import Summary

DESCRIPTION = """Times scripts in fresh processes, and compares Shoal's tiers, its options and other engines.

A step is a call of the function that a script exports, or else its whole body. If it exports an object, each
function of that is a program. A function that returns a function is the set-up, and that one is the step."""
EPILOG = """examples:
  shoal-bench app.js                                      the four tiers
  shoal-bench app.js --peer node --peer jsc               Shoal against other engines
  shoal-bench app.js --config mine=--load-pass=mine.js    Shoal with and without a plugin

Exit status: 0; 1 if a program failed or outputs differ; 2 for bad usage."""


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not '{text}'")
    return int(text)


def shard(text: str) -> study.Shard:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"expected I/N with I from 1 to N, not '{text}'")
    return study.Shard(int(match[1]), int(match[2]))


def listed(text: str) -> list[str]:
    return text.split(",")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("shoal-bench", "%(prog)s [OPTION...] FILE...", DESCRIPTION, EPILOG,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument_group("programs").add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="scripts; for --merge and --compare, saved results")
    add("--awfy", type=Path, metavar="DIR", help="Are We Fast Yet, from its checkout")
    add("--octane", type=Path, metavar="DIR", help="Octane, from its checkout")
    add("--only", type=listed, metavar="A,B", help="only the programs of these names")
    add("--modules", type=Path, action="append", default=[], metavar="DIR", help="a further node_modules folder")
    add = parser.add_argument_group("what to compare (by default, the four tiers)").add_argument
    add("--tiers", type=listed, default=[], metavar="A,B", help="Shoal with each of these as its highest tier")
    add("--config", action="append", default=[], metavar="NAME=OPTIONS", help="Shoal with these options")
    add("--peer", action="append", default=[], metavar="[NAME=]COMMAND", help="another engine, or another Shoal")
    add("--ablate", action="store_true", help="Shoal without each pass in turn")
    add("--shoal", metavar="COMMAND", help="the Shoal to use, with any options that all its runs share")
    add = parser.add_argument_group("how long").add_argument
    add("--rounds", type=positive, default=10, metavar="N", help="processes for each figure (default 10)")
    add("--steps", type=positive, metavar="N",
        help=f"steps in each process (default: {process.STEP_TIME_MS} ms of them, at least {process.LEAST_STEPS})")
    add("--timeout", type=positive, default=120, metavar="SECONDS", help="for each process (default 120)")
    add("--shard", type=shard, default=study.Shard(), metavar="I/N", help="only the Ith of N parts of the study")
    add("--fresh", action="store_true", help="start again, even if the same study was interrupted")
    add = parser.add_argument_group("results").add_argument
    add("--json", type=Path, metavar="FILE", help="save every run, with the machine and the builds")
    add("--csv", type=Path, metavar="FILE", help="write the table for a spreadsheet")
    add("--html", type=Path, metavar="FILE", help="write a report with warm-up curves")
    add("--merge", action="store_true", help="report on saved results, such as the shards of one study")
    add("--compare", action="store_true", help="set two saved results side by side, the old one first")
    return parser.parse_intermixed_args(arguments)


def check_outputs(options: argparse.Namespace) -> None:
    for path in [each for each in (options.json, options.csv, options.html) if each]:
        if path.is_dir() or not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
            raise UsageError(f"cannot write {path}")
        if path.resolve() in map(Path.resolve, options.files) and not (options.merge and path is options.json):
            raise UsageError(f"{path} is an input, and would be overwritten")
    if options.shard.count > 1 and not options.json:
        raise UsageError("--shard needs --json, so that the parts can be merged")


def choose_programs(options: argparse.Namespace, engine: Configuration,
                    limits: process.Limits) -> list[programs.Program]:
    chosen = programs.are_we_fast_yet(options.awfy) if options.awfy else []
    chosen += programs.octane(options.octane) if options.octane else []
    paths = list(dict.fromkeys(options.files))
    for path in paths:
        name = path.stem if sum(other.stem == path.stem for other in paths) == 1 else str(path)
        whole = programs.script(path, name)
        entries = process.entries_of(whole, engine, limits) if b"export" in path.read_bytes() else []
        chosen += [programs.script(path, name, entry) for entry in entries] or [whole]
    if not chosen:
        raise UsageError("name a script, --awfy or --octane; --help has more")
    for name in options.only or []:
        if not any(name in (each.name, *each.name.split("/")) for each in chosen):
            raise UsageError(f"there is no program '{name}', only {', '.join(each.name for each in chosen)}")
    return [each for each in chosen if not options.only or {each.name, *each.name.split("/")} & {*options.only}]


def report(options: argparse.Namespace, measured: Results) -> int:
    if options.json:
        results.write_whole(options.json, measured.to_json())
    summary = Summary(measured)
    for path, render in ((options.csv, text_reports.as_csv), (options.html, html_report.as_html)):
        if path:
            results.write_whole(path, render(summary))
    print(text_reports.for_terminal(summary), end="", flush=True)
    return 1 if summary.faults else 0


def measure(options: argparse.Namespace) -> int:
    shoal = configurations.words_of(options.shoal or "") or [str(Path(sys.argv[0]).resolve().parent / "shoal")]
    compared = configurations.choose(shoal, options.tiers, options.config, options.peer, options.ablate)
    limits = process.Limits(options.steps, options.timeout, [str(path.resolve()) for path in options.modules])
    chosen = choose_programs(options, configurations.make("shoal", shoal), limits)
    measured = Results(compared, {each.name: each.source_hash for each in chosen}, options.rounds, options.steps,
                       study.this_machine(), datetime.date.today().isoformat())
    journal = study.conduct(measured, chosen, limits, options.shard, not options.fresh)
    status = report(options, measured)
    journal.unlink()
    return status


def run(options: argparse.Namespace) -> int:
    check_outputs(options)
    if options.compare:
        if len(options.files) != 2:
            raise UsageError("--compare needs two files that --json wrote")
        print(text_reports.comparison(*map(results.read, options.files)), end="")
        return 0
    if options.merge:
        if not options.files:
            raise UsageError("--merge needs files that --json wrote")
        return report(options, results.merge(options.files))
    return measure(options)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        sys.exit(run(parse(sys.argv[1:])))
    except UsageError as error:
        print(f"shoal-bench: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        sys.exit(f"shoal-bench: {error}. The same command goes on from here")
    except KeyboardInterrupt:
        print("\nshoal-bench: interrupted. The same command goes on from here", file=sys.stderr)
        sys.exit(130)
