"""The shoal command as its users call it. The path of the shell is the first argument."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SHELL = Path(sys.argv[1]).resolve()


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, content: str, encoding: str = "utf-8") -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(content.encode(encoding))
        return name

    def shoal(self, *arguments: str, status: int = 0, stdin: str = "") -> subprocess.CompletedProcess[str]:
        result = subprocess.run([str(SHELL), *arguments], cwd=self.folder, input=stdin, capture_output=True,
                                encoding="utf-8", timeout=120)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_each_way_of_giving_a_program(self) -> None:
        self.assertEqual(self.shoal("-e", "print(6 * 7)").stdout, "42\n")
        self.assertEqual(self.shoal("-p", "({ a: 'b' })").stdout, "{ a: 'b' }\n")
        self.assertEqual(self.shoal("-", stdin="print('piped')").stdout, "piped\n")
        self.assertEqual(self.shoal("--include", self.write("a.js", "let n = 5"), "-p", "n").stdout, "5\n")
        self.assertEqual(self.shoal("--include", self.write("a.js", "print(typeof require)"), "-e", "").stdout,
                         "function\n")

    def test_arguments_after_the_file_go_to_the_program(self) -> None:
        script = self.write("a.js", "console.log(process.argv.slice(2))")
        self.assertEqual(self.shoal("--eager", script, "--help", "-e", "x y").stdout, "[ '--help', '-e', 'x y' ]\n")

    def test_a_module_is_known_by_name_syntax_or_option(self) -> None:
        probe = "print(this === undefined);"
        self.assertEqual(self.shoal(self.write("a.js", probe)).stdout, "false\n")
        for arguments in (["--module", "a.js"], [self.write("b.mjs", probe)],
                          [self.write("c.js", probe + "await 0; export let x")]):
            self.assertEqual(self.shoal(*arguments).stdout, "true\n")

    def test_positions_are_right_in_files_as_people_save_them(self) -> None:
        for start, end in [("", "\n"), ("\ufeff", "\r\n"), ("\ufeff#!/usr/bin/env shoal", "\r\n")]:
            self.write("mes données/é.js", f"{start}{end}print('é');{end}  missing;{end}")
            for arguments in (["mes données/é.js"], ["-e", "require('./mes données/é')"],
                              ["--module", "mes données/é.js"]):
                result = self.shoal(*arguments, status=1)
                self.assertEqual(result.stdout, "é\n")
                self.assertIn("é.js:3:3\n  missing;\n  ^\n\nReferenceError: missing is not defined", result.stderr)

    def test_a_file_that_cannot_be_run_is_named_with_the_cause(self) -> None:
        self.assertIn("nothing.js: No such file", self.shoal("nothing.js", status=2).stderr)
        self.assertIn("Is a directory", self.shoal(".", status=2).stderr)
        self.assertIn("UTF-16", self.shoal(self.write("a.js", "print(1)", "utf-16"), status=2).stderr)
        self.assertIn("a.js:2:5\nlet 1\n", self.shoal(self.write("a.js", "print(1)\nlet 1"), status=1).stderr)

    def test_exit_statuses(self) -> None:
        self.shoal("-e", "quit(3)", status=3)
        self.shoal("-e", "process.exitCode = 4", status=4)
        self.assertIn("Uncaught { code: 5 }", self.shoal("-e", "throw { code: 5 }", status=1).stderr)
        self.assertIn("Error: late", self.shoal("-e", "Promise.reject(Error('late'))", status=1).stderr)
        self.assertIn("Error: timer", self.shoal("-e", "setTimeout(() => { throw Error('timer') })", status=1).stderr)
        self.assertIn("never settled", self.shoal("--module", "-e", "await new Promise(() => {})", status=1).stderr)
        self.shoal("--test262", "-e", "Promise.reject(1)")

    def test_bad_usage(self) -> None:
        self.assertIn("nearest is --trace-deopt", self.shoal("--trace-deoptt", "a.js", status=2).stderr)
        for option in ("--max-tier=fast", "--stress-gc=0", "--stack-size=big", "--tiers=llvm", "--stats=no/such/file"):
            self.assertIn("shoal: ", self.shoal(option, "-e", "1", status=2).stderr)

    def test_stack_size_limits_recursion(self) -> None:
        program = "let n = 0; try { (function f() { n++; f(); })(); } catch {} n"
        small, large = (int(self.shoal("--jitless", f"--stack-size={size}", "-p", program).stdout)
                        for size in (256, 65536))
        self.assertGreater(large, 100 * small)

    def test_statistics_and_traces(self) -> None:
        result = self.shoal("--stats=s.json", "--trace-gc", "--trace-ic", "--trace-shapes", "--expose-gc", "-e",
                            "({ size: 1 }).size; gc(); gc({ type: 'minor' }); quit()")
        collections = json.loads((self.folder / "s.json").read_text())["gc"]
        self.assertEqual((collections["major"], collections["scavenges"]), (1, 1))
        self.assertEqual(set(collections["peak_bytes"]), {"young", "old", "data", "fixed", "large", "code", "external"})
        for line in ("[gc] major", ", fixed 0.", "[ic] size at", "uninitialized -> monomorphic", ": add size"):
            self.assertIn(line, result.stderr)

    def test_loops_are_unrolled_and_vectorized(self) -> None:
        program = """function f(a, w) {
                       for (let i = 2; i < a.length; i++) for (let k = 0; k < 3; k++) w[i] += a[i - k];
                     }
                     for (let i = 0; i < 999; i++) f(Array(99).fill(1), Array(99).fill(0))"""
        remarks = self.shoal("--predictable", "--remarks", "-e", program).stderr
        self.assertIn("unrolled an iteration", remarks)
        self.assertIn("vectorized the loop", remarks)
        self.assertNotIn("vectorized the loop",
                         self.shoal("--predictable", "--remarks", "--disable-pass=vectorize", "-e", program).stderr)

    def test_a_loop_is_peeled_where_hoisting_has_failed(self) -> None:
        program = """function f(a, o) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i] * o.k; return s; }
                     const a = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
                     let total = 0;
                     for (let i = 0; i < 60000; i++)
                       total += Reflect.apply(f, 0, i % 9999 < 9998 ? [a, { k: 2 }] : [[]]);
                     print(total)"""
        result = self.shoal("--predictable", "--remarks", "-e", program)
        self.assertIn("peeled the first iteration", result.stderr)
        self.assertEqual(result.stdout, f"{156 * (60000 - 6)}\n")

    def test_repl_keeps_state_and_survives_errors(self) -> None:
        result = self.shoal(stdin="let a = 2\nfunction f() {\n return a * 21\n}\nnope\nf()\n{ b: _ }\n")
        self.assertEqual(result.stdout, "undefined\nundefined\n42\n{ b: 42 }\n")
        self.assertIn("Uncaught ReferenceError: nope is not defined", result.stderr)

    def test_d8_functions(self) -> None:
        self.write("a.js", "var loaded = 'yes'")
        result = self.shoal("-e", "load('a.js'); print(loaded, read('a.js').length, readline(), readline())",
                            stdin="line\r\n")
        self.assertEqual(result.stdout, "yes 18 line undefined\n")


if __name__ == "__main__":
    cases = [CommandTest(name) for name in unittest.defaultTestLoader.getTestCaseNames(CommandTest)]
    print(f"1..{len(cases)}")
    for number, case in enumerate(cases, 1):
        case.run(outcome := unittest.TestResult())
        print(f"{'ok' if outcome.wasSuccessful() else 'not ok'} {number} {case.id()}")
        for _, trace in outcome.errors + outcome.failures:
            print("# " + trace.replace("\n", "\n# "))
