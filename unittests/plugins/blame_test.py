"""shoal-blame, on bugs that are planted in passes."""

import re
import sys

from workbench import HERE, WorkbenchTest, main

sys.path.append(str(HERE.parents[1] / "support"))
import program_generator  # noqa: E402

PLUGIN = f"--load-pass={HERE / 'planted_bugs.js'}"
VICTIM = HERE / "victim.js"


def planted(name: str) -> list[str]:
    return [PLUGIN, f"--pass-parameter={name}:bug=1"]


class BlameTest(WorkbenchTest):
    def assert_blames(self, name: str, function: str, operation: str, symptom: str) -> str:
        report = self.command("shoal-blame", VICTIM, *planted(name), "--no-shrink", "--timeout=2", status=1).stdout
        lines = VICTIM.read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if text.endswith(f"// {name}"))
        self.assertIn(symptom, report)
        self.assertRegex(report, rf"function: {function}, (inlined in .*, )?in \w+ code\n +pass: +{name}\n"
                                 rf" +rewrite: +rewrite {operation}\n +source: .*victim.js:{line}:")
        self.assertRegex(report, rf"(?m)^- .* = {operation}\b")
        return report

    def test_passes_without_bugs_are_not_blamed(self) -> None:
        self.assertIn("All tiers agree", self.command("shoal-blame", VICTIM, PLUGIN).stdout)

    def test_a_lost_overflow(self) -> None:
        self.assert_blames("remove-overflow-guards", "add", "CheckedAdd", "compiled:    5,-2147483648")

    def test_a_load_hoisted_past_a_store(self) -> None:
        self.assert_blames("hoist-loads", "accumulate", "Load", "of standard output")

    def test_a_store_forwarded_past_an_alias(self) -> None:
        self.assert_blames("forward-stores", "overwrite", "Load", "of standard output")

    def test_a_crash(self) -> None:
        self.assert_blames("trust-types", "lengthOf", "GuardType", "it crashes")

    def test_a_hang(self) -> None:
        self.assert_blames("loop-forever", "count", "Less", "it hangs")

    def test_a_plugin_that_throws(self) -> None:
        plugin = self.write("p.js", "definePlugin({ version: 1, passes: [{ name: 'p', run(editor) {"
                                    " if (editor.name === 'count') throw Error('no'); } }] })")
        report = self.command("shoal-blame", VICTIM, f"--load-pass={plugin}", status=1).stdout
        self.assertRegex(report, r"function: count, .*\n +pass: +p\n")

    def test_a_long_program_shrinks(self) -> None:
        program = program_generator.generate(1, 8).splitlines()
        program[program.index("function run(f, make) {"):0] = VICTIM.read_text().splitlines()
        self.assertGreaterEqual(len(program), 200)
        self.write("long.js", "\n".join(program))
        report = self.command("shoal-blame", "long.js", *planted("forward-stores"), "--output=kept", status=1).stdout
        shrunk = (self.folder / "kept" / "shrunk.js").read_text()
        self.assertLess(len(shrunk.splitlines()), 20)
        self.assertTrue(report.endswith(shrunk))
        self.assertRegex(self.command("shoal-blame", "kept/shrunk.js", *planted("forward-stores"), "--no-shrink",
                                      status=1).stdout, r"pass: +forward-stores")
        before, after = (self.command("shoal-opt", f"kept/{name}.ir").stdout for name in ("before", "after"))
        self.assertEqual(len(re.findall(r"= Load\[", before)) - 1, len(re.findall(r"= Load\[", after)))

    def test_a_program_is_shrunk_beside_what_it_imports(self) -> None:
        self.write("library.js", VICTIM.read_text())
        self.write("main.js", "let unused = 1;\nrequire('./library.js');\n")
        report = self.command("shoal-blame", "main.js", *planted("forward-stores"), status=1).stdout
        self.assertTrue(report.endswith("to 1:\nrequire('./library.js');\n"), report)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["library.js", "main.js"])

    def test_what_cannot_be_compared_is_refused(self) -> None:
        clock = self.write("clock.js", "print(process.hrtime.bigint())")
        for arguments, complaint in (([clock], "two runs in the interpreter differ"), (["absent.js"], "absent.js"),
                                     ([clock, "--eagre"], "unknown option"), ([clock, "--stats"], "--stats cannot")):
            self.assertIn(complaint, self.command("shoal-blame", *arguments, status=2).stderr)


main(BlameTest)
