"""Pipelines, remarks, dumps, counts and saved feedback, through the commands."""

import json
import re
import sys

from workbench import HERE, WorkbenchTest, main

sys.path.append(str(HERE.parents[1] / "support"))
import program_generator  # noqa: E402

SUM = """\
function point(x) { const made = { x: 0 }; made.x = x; return made; }
function sum(n) {
  let total = 0;
  for (let i = 0; i < n; i++) total += point(i).x;
  return total;
}
for (let i = 0; i < 6; i++) print(sum(100));
"""
REMARKS = """\
function recurse(n) { return n ? recurse(n - 1) : { n }; }
function fill(o, a) {
  for (let i = 0; i < a.length; i++) {
    const step = o.step;
    o.step = step + 1;
    a[i] = Math.random() > 2 ? 0 : step;
  }
}
for (let i = 0; i < 5; i++) recurse(3), fill({ step: 0 }, [1, 2, 3, 4]);
"""
LLVM = ["--eager", "--tiers=interpreter,llvm"]
QUICK = ["--eager", "--tiers=interpreter,quick"]


class ExperimentTest(WorkbenchTest):
    def counts(self, *arguments: str) -> dict[str, int]:
        self.command("shoal", "--counts=counts.json", *arguments)
        return json.loads((self.folder / "counts.json").read_text())

    def test_only_required_passes_cannot_be_left_out(self) -> None:
        expected = self.command("shoal", "--max-tier=interpreter", HERE / "victim.js").stdout
        for line in self.command("shoal", "--list-passes").stdout.splitlines():
            result = self.command("shoal", *LLVM, "--verify", f"--disable-pass={line.split()[0]}", HERE / "victim.js",
                                  status=2 if "(required)" in line else 0)
            self.assertEqual(result.stdout, "" if result.returncode else expected)
        for options in (["--passes=lower"], ["--llvm-passes", ""], ["--llvm-passes=default<O2>"]):
            self.assertEqual(self.command("shoal", *LLVM, *options, HERE / "victim.js").stdout, expected)

    def test_bad_pipelines(self) -> None:
        for option, complaint in (
                ("--passes=simplify", "needs the pass lower"), ("--passes=lower,hoist", "no pass can follow lower"),
                ("--disable-pass=hoost", "no pass 'hoost'"), ("--print-ir=hoost", "no pass 'hoost'"),
                ("--passes=hoist:share=1,lower", "no parameter 'share'; it has least-share="),
                ("--pass-parameter=simplify:rounds=x", "takes a number"), ("--llvm-passes=nope", "nope"),
                ("--dump-ir=/dev/null/x", "cannot make"), ("--counts=absent/x", "cannot write")):
            self.assertIn(complaint, self.command("shoal", option, "-e", "1", status=2).stderr)

    def test_counts_are_exact_and_show_what_a_pass_does(self) -> None:
        program = self.write("sum.js", SUM)
        usual = self.counts(*QUICK, program)
        self.assertEqual(usual, self.counts(*QUICK, program))
        kept = self.counts(*QUICK, "--disable-pass=eliminate-allocations", program)
        called = self.counts(*QUICK, "--pass-parameter=inline:scale=0", program)
        longer = self.counts(*QUICK, "--disable-pass=inline", self.write("sum.js", SUM + "sum(1000);"))
        self.assertLess(usual["allocations"] + 500, kept["allocations"])
        self.assertEqual(longer["allocations"] - called["allocations"], 1000)
        self.assertEqual(longer["calls"] - called["calls"], 1 + 1000)
        probe = "const x = (o) => o.x; x({ x: 1 }); x({ x: 2 });"
        before, after = (self.counts("-e", probe + more)["cache_misses"] for more in ("", "x({ y: 1, x: 1 })"))
        self.assertEqual(after - before, 1)

    def test_remarks_say_where_and_why(self) -> None:
        remarks = self.command("shoal", *LLVM, "--remarks", self.write("a.js", REMARKS)).stderr
        for pattern in (r"1:\d+: missed \[inline\] did not inline recurse: it is recursive",
                        r"1:\d+: missed \[eliminate-allocations\] the object escapes: ",
                        r"4:\d+: missed \[hoist\] did not hoist the load of .step: the loop ",
                        r"\d+:\d+: done \[hoist\] hoisted the shape guard",
                        r"\d+:\d+: missed \[vectorize\] did not vectorize the loop: "):
            self.assertRegex(remarks, "a.js:" + pattern)

    def test_dumps_read_back_the_same(self) -> None:
        self.command("shoal", "--eager", "--dump-ir=all", "--dump-ir-after=all", "--filter=f1",
                     self.write("a.js", program_generator.generate(3)))
        dumps = sorted((self.folder / "all").iterdir())
        self.assertGreater(len(dumps), 20)
        for dump in dumps[::3]:
            self.assertEqual(self.command("shoal-opt", dump).stdout, dump.read_text())

    def test_a_dump_runs_without_its_program(self) -> None:
        program = "({ '../a\\n'(x, y) { return x * y + 1; } })['../a\\n']"
        self.command("shoal", *QUICK, "--dump-ir=a/b", "-e", f"const f = {program}; f(1, 2); f(3, 4); f(5, 6)")
        (dump,) = (self.folder / "a" / "b").glob("*-a-quick-build.ir")
        for passes in ("--passes=simplify", "--passes=llvm"):
            self.assertEqual(self.command("shoal-opt", dump, passes, "--run", "6", "-7").stdout, "return #-41\n")
            self.assertRegex(self.command("shoal-opt", dump, passes, "--run", "65536", "65536").stdout,
                             "^exit overflow")

    def test_a_bad_graph_or_run_is_located(self) -> None:
        head = 'ir 1\ngraph "f"\nb0:\n'
        for body, run, complaint in (("x = BoxInt32 2.0\nReturn x", [], r"f.ir:4: invalid graph: BoxInt32"),
                                     ("x = Div 1, 0\ny = BoxInt32 x\nReturn y", ["--run"],
                                      "f.ir:4: Div is not defined"),
                                     ("x = Parameter[0] : string\nReturn x", ["--run", "5"],
                                      "f.ir:4: Parameter gives #5")):
            self.assertRegex(self.command("shoal-opt", self.write("f.ir", head + body), *run, status=1).stderr,
                             complaint)
        self.assertIn("column 2", self.command("shoal-opt", "f.ir", "--run", "{x}", status=2).stderr)

    def test_a_call_that_is_not_inlined_passes_raw_numbers(self) -> None:
        program = self.write("a.js", "function area(depth, x) { return depth ? area(depth - 1, x / 2) + x : x; }"
                                     "let total = 0; for (let i = 0; i < 3000; i++) total += area(9, 1.5);"
                                     "print(total, area(1, '4'));")
        options = ["--predictable", "--trace-deopt", "--print-ir=lower", "--filter=area", program]
        unboxed = self.command("shoal", *options)
        self.assertRegex(unboxed.stdout, r"Parameter\[3\] : raw float64(.|\n)*\n8991.2109375 24\n")
        self.assertIn("an argument did not fit its unboxed parameter", unboxed.stderr)
        self.assertNotIn("[3] : raw", self.command("shoal", "--disable-pass=unbox-arguments", *options).stdout)

    def test_saved_feedback_spares_the_warm_up_and_the_deoptimization(self) -> None:
        program = self.write("a.js", "function add(a, b) { return a + b; } %NeverOptimizeFunction(drive);"
                                     "function drive(n, x) { while (n--) x = add(x, 1); return x; }"
                                     "print(drive(+process.argv[2], 0), drive(+process.argv[2], 0.5));")
        options = ["--allow-natives-syntax", "--predictable", "--trace-opt", "--trace-deopt"]
        first = self.command("shoal", *options, "--save-feedback=f.json", program, "20000")
        self.assertIn("[deopt] left", first.stderr)
        for count in (20000, 20):
            again = self.command("shoal", *options, "--load-feedback=f.json", program, count)
            self.assertEqual(again.stdout, f"{count} {count}.5\n")
            self.assertEqual(re.findall(r"compiled add .* with (\w+)", again.stderr), ["llvm"])
            self.assertNotIn("[deopt]", again.stderr)

    def test_saved_feedback_changes_no_answer(self) -> None:
        for seed in range(4):
            program = self.write("a.js", program_generator.generate(seed))
            expected = self.command("shoal", *QUICK, "--save-feedback=f.json", program).stdout
            text = (self.folder / "f.json").read_text()
            for feedback in (text, text.replace("int32", "string").replace('"shapes"', '"saw hole"')):
                self.write("f.json", "\ufeff" + feedback.replace("\n", "\r\n"))
                self.assertEqual(self.command("shoal", *QUICK, "--verify", "--load-feedback=f.json", program).stdout,
                                 expected)

    def test_bad_feedback(self) -> None:
        head = '{"format": "shoal feedback", "version": '
        for text, complaint in (("{", "cut short"), ("[]", "not written by"),
                                (head + '2, "functions": []}', "up to version 1"),
                                (head + '1, "functions": [5]}', "in function 1")):
            self.assertIn(complaint,
                          self.command("shoal", f"--load-feedback={self.write('f.json', text)}", status=2).stderr)
        self.write("f.json", head + '1, "functions": []}')
        self.assertIn("no function that ran", self.command("shoal", "--load-feedback=f.json", "-e", "1").stderr)


main(ExperimentTest)
