"""shoal-bench. No verdict here depends on how long anything takes: the statistics get made-up times."""

import csv
import json
import math
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tools" / "bench"), str(ROOT / "unittests" / "plugins")]
from shoal_bench import inference  # noqa: E402
from workbench import BUILD, WorkbenchTest, main  # noqa: E402

BRIEF = ["--rounds=2", "--steps=3"]
PAIR = ["--tiers=interpreter,baseline", *BRIEF]


class StatisticsTest(WorkbenchTest):
    def differences(self, slowdown: float, rounds: int) -> int:
        """In 100 studies with 3% of noise, in which one process in ten is disturbed."""
        noise = random.Random(1)

        def cost(factor: float) -> float:
            return factor * math.exp(noise.gauss(0, 0.03)) * (1.3 if noise.random() < 0.1 else 1)

        return sum(inference.paired_speed([[(cost(1), cost(slowdown)) for _ in range(rounds)]]).is_difference()
                   for _ in range(100))

    def test_equal_costs_show_no_difference(self) -> None:
        for rounds in (3, 10):
            self.assertLessEqual(self.differences(1, rounds), 8)

    def test_a_slowdown_is_found(self) -> None:
        self.assertGreaterEqual(self.differences(1.1, 30), 90)

    def test_courses(self) -> None:
        noise = random.Random(2)
        curves = {"flat": [5.0] * 100, "warming up": [20.0] * 30 + [5.0] * 70,
                  "slowing down": [5 + step / 20 for step in range(100)],
                  "never steady": [9.0 if step // 20 % 2 == 0 else 5.0 for step in range(100)]}
        for name, curve in curves.items():
            self.assertEqual(inference.classify([ms * noise.uniform(0.98, 1.02) for ms in curve])[0], name)
        self.assertEqual(inference.classify(curves["warming up"])[1], 30)


class CommandTest(WorkbenchTest):
    def setUp(self) -> None:
        super().setUp()
        os.environ["XDG_CACHE_HOME"] = str(self.folder)

    def bench(self, *arguments: object, status: int = 0) -> str:
        result = self.command("shoal-bench", *arguments, status=status)
        return result.stdout if status != 2 else result.stderr

    def runs(self, name: str = "out.json") -> list[dict[str, object]]:
        runs: list[dict[str, object]] = json.loads((self.folder / name).read_text())["runs"]
        return runs

    def test_each_kind_of_step(self) -> None:
        log = "require('fs').appendFileSync('calls', '%s ');"
        self.write("near.js", "module.exports = 7;")
        scripts = {
            "whole.js": ("\ufeff#!/usr/bin/env shoal\r\nconst module = 1;" + log % "body" + "process.exit(0)",
                         "body " * 3),
            "export.js": (log % "body" + "module.exports = () => {" + log % "step" + "return require('./near') }",
                          "body body step step step "),
            "suite.js": ("exports.a = () => {" + log % "set-up" + "return async () => {" + log % "step" + "} }",
                         "set-up step step step "),
            "module.mjs": ("import fs from 'fs'; export default () => fs.appendFileSync('calls', 'step ')",
                           "step " * 3),
        }
        for name, (source, calls) in scripts.items():
            self.bench(self.write(name, source), "--tiers=interpreter", "--rounds=1", "--steps=3")
            self.assertEqual((self.folder / "calls").read_text(), calls, name)
            (self.folder / "calls").unlink()

    def test_says_which_tier_ran(self) -> None:
        report = self.bench(self.write("a.js", "for (let i = 0; i < 500; i++);"), *BRIEF)
        self.assertRegex(report, r"(?m)^  baseline .* baseline  ")
        self.assertIn("baseline (llvm never reached)", report)

    def test_failures_are_reported_and_the_rest_go_on(self) -> None:
        scripts = {"throws.js": "null.x", "hangs.js": "for (;;);", "broken.js": "let = = 1", "fine.js": "print(1)"}
        report = self.bench(*(self.write(*each) for each in scripts.items()), "--tiers=interpreter", *BRIEF,
                            "--timeout=3", status=1)
        for text in ("throws failed in interpreter: TypeError", "hangs failed in interpreter: no answer in 3 s",
                     "broken failed in interpreter: SyntaxError"):
            self.assertIn(text, report)
        self.assertRegex(report, r"fine\n  interpreter  1x")

    def test_outputs_are_compared(self) -> None:
        for source in ("print(typeof gc)", "module.exports = () => typeof gc",
                       "module.exports = () => print(typeof gc)"):
            report = self.bench(self.write("a.js", source), "--config=gc=--expose-gc", *BRIEF, status=1)
            self.assertIn("the output of a differs between shoal and gc", report)
        self.assertIn("varies by itself", self.bench(self.write("a.js", "print(Math.random())"), *PAIR))

    def test_names_stay_text(self) -> None:
        name = self.write("=<b>é \"x\".js", "1")
        self.bench(name, *PAIR, "--html=out.html", "--csv=out.csv")
        self.assertNotIn("<b>", page := (self.folder / "out.html").read_text())
        self.assertEqual(page.count("<polyline"), 2)
        rows = list(csv.reader((self.folder / "out.csv").read_text().splitlines()))
        self.assertEqual([row[:2] for row in rows[1:]],
                         [[f"'{name[:-3]}", tier] for tier in ("interpreter", "baseline")])

    def test_shards_merge_into_the_whole(self) -> None:
        study = [self.write("a.js", "1"), self.write("b.js", "2"), *PAIR]
        for part in (1, 2, 3):
            self.bench(*study, f"--shard={part}/3", f"--json={part}.json")
        self.assertIn("2 of the study's 4 rounds are not here", self.bench("--merge", "2.json", "3.json"))
        self.assertNotIn("not here", self.bench("--merge", "1.json", "2.json", "3.json", "--json=out.json"))
        self.assertEqual(len({(run["program"], run["configuration"], run["round"]) for run in self.runs()}), 8)
        self.assertIn("repeats rounds", self.bench("--merge", "1.json", "out.json", status=2))
        self.assertIn("no difference between old and new", self.bench("--compare", "out.json", "out.json"))

    def test_an_interrupted_study_resumes(self) -> None:
        script = self.write("a.js", """const fs = require('fs'); fs.appendFileSync('calls', 'x');
            while (fs.readFileSync('calls', 'utf8').length === 3);""")
        study = [script, "--tiers=interpreter", "--rounds=4", "--steps=1", "--json=out.json"]
        calls = self.folder / "calls"
        with subprocess.Popen([BUILD / "shoal-bench", *study], cwd=self.folder, stderr=subprocess.DEVNULL) as first:
            while first.poll() is None and not (calls.exists() and calls.read_text() == "xxx"):
                time.sleep(0.01)
            first.send_signal(signal.SIGTERM)
        self.assertEqual(first.returncode, 130)
        self.bench(*study)
        self.assertEqual((len(self.runs()), calls.read_text()), (4, "xxxxx"))

    def test_ablation_ranks_every_optional_pass(self) -> None:
        report = self.bench(self.write("a.js", "1"), "--ablate", "--rounds=1", "--steps=1")
        ranked = {line.split()[0] for line in report.partition("time at peak")[2].strip().splitlines()[1:]}
        passes = {line.split()[0] for line in self.command("shoal", "--list-passes").stdout.splitlines()}
        self.assertEqual(ranked, passes - {"lower"})

    def test_version_1_still_opens(self) -> None:
        self.assertRegex(self.bench("--merge", Path(__file__).with_name("version_1.json")), r"(?m)^  baseline +\d")

    def test_bad_usage(self) -> None:
        script = self.write("a.js", "1")
        newer = self.write("newer.json", '{"format": "shoal-bench", "version": 99}')
        for arguments, message in {
            ("missing.js",): "cannot read missing.js", (script, "--peer=no-such"): "no command 'no-such'",
            (script, "--config=x=--no-such"): "unknown option", (script, "--tiers=fast"): "expected interpreter",
            (script, "--json=a.js"): "would be overwritten", (script, "--html=no/such.html"): "cannot write",
            (script, "--only=b"): "only a", ("--merge", script): "not a whole file", ("--merge", newer): "version 99",
        }.items():
            self.assertIn(message, self.bench(*arguments, status=2))


main(StatisticsTest, CommandTest)
