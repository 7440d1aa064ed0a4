"""Plugins in C++ and in JavaScript, built and used as docs/writing-a-pass.md says."""

import json
import os
import re
import shutil
import subprocess

from workbench import BUILD, EXAMPLES, HERE, WorkbenchTest, links_plainly, main

FAULTY = f"--load-pass={BUILD / 'unittests' / 'plugins' / 'libfaulty.so'}"
LOOP = """\
ir 1
graph "loop"
b0:
  o = Parameter[0] : object
  n = Parameter[1] : raw int32 0 to 9
  s = FrameState["loop" at 0]
  LoopEntry s
  Goto -> b1
b1: Loop b0, b2
  i = Phi 0, next
  more = Less i, n
  Branch more -> b2, b3
b2:
  x = Load[".x" +16 int32] o
  y = Load[".y" +24 int32] o
  larger = Max x, i
  sum = Add larger, y
  Store[".x" +16 int32] o, sum
  next = Add i, 1
  Goto -> b1
b3:
  Return o
"""
CALLS = ("function cursed(x) { return x + 1; } function chosen(x) { return %s(x); }"
         "for (let i = 0; i < 200; i++) chosen(i);")


class PluginTest(WorkbenchTest):
    def check_example(self, plugin: object) -> None:
        self.command(HERE.parent / "ir" / "check_pass.sh", BUILD / "shoal-opt", "FileCheck-22",
                     EXAMPLES / "zero_signs.ir", f"--load-pass={plugin}")
        runs = [self.command("shoal", f"--counts={name}.json", "--remarks", *options, EXAMPLES / "multiply.js")
                for name, options in (("without", []), ("with", [f"--load-pass={plugin}"]))]
        self.assertEqual(runs[0].stdout, runs[1].stdout)
        self.assertRegex(runs[1].stderr, r"multiply.js:7:\d+: done \[zero-signs\] dropped")
        before, after = (json.loads((self.folder / f"{name}.json").read_text()) for name in ("without", "with"))
        self.assertLess(after["guards"], 0.9 * before["guards"])

    def test_the_example_in_javascript(self) -> None:
        self.check_example(EXAMPLES / "zero_signs.js")

    @links_plainly
    def test_the_example_in_cpp_builds_against_an_installed_shoal(self) -> None:
        subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", self.folder],
                       check=True)
        description = next(self.folder.rglob("shoal-plugin.pc"))
        flags = subprocess.check_output(["pkg-config", f"--define-variable=prefix={description.parents[2]}", "--cflags",
                                         "--libs", "shoal-plugin"], text=True,
                                        env={**os.environ, "PKG_CONFIG_PATH": str(description.parent)})
        self.command(shutil.which("g++"), "-shared", "-Wl,--no-undefined", EXAMPLES / "zero_signs.cpp",
                     *flags.split(), "-o", "zero_signs.so")
        self.check_example("zero_signs.so")

        library = (self.folder / "zero_signs.so").read_bytes()
        version = re.search(rb'"(.*)"', next(self.folder.rglob("shoal_plugin_version.h")).read_bytes())[1]
        (self.folder / "old.so").write_bytes(library.replace(version, b"9" + version[1:]))
        self.assertRegex(self.command("shoal", "--load-pass=old.so", status=2).stderr,
                         "plugin old.so: it was built for version 9.*build it again")

    def test_the_guide_shows_the_examples(self) -> None:
        guide = (HERE.parents[1] / "docs" / "writing-a-pass.md").read_text()
        for name in ("zero_signs.cpp", "zero_signs.js", "zero_signs.ir"):
            text = (EXAMPLES / name).read_text()
            self.assertIn(text, guide)
            self.assertLess(len(text.splitlines()), 40)

    def script_pass(self, body: str, *options: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        self.write("p.js", f"definePlugin({{ version: 1, passes: [{{ name: 'p', parameters: {{ k: 1 }},"
                           f" run(e) {{\n{body} }} }}] }})")
        return self.command("shoal-opt", self.write("loop.ir", LOOP), "--load-pass=p.js", "--passes=p:k=5", *options,
                            status=status)

    def test_analyses(self) -> None:
        result = self.script_pass("""
            const [x, y, store] = e.blocks[2].nodes.filter((node) => node.effect !== 'none');
            const [loop] = e.loops, [i] = loop.header.nodes;
            const n = e.match(e.uses(i).find((u) => u.op === 'Less'), 'Less(_, n)').n;
            print(e.mayAlias(x, store), e.mayAlias(y, store), e.mayChange(x, loop), e.mayChange(y, loop));
            print(e.dominates(i, x), e.dominates(store, x), e.isInvariant(n, loop), e.isInvariant(i, loop));
            print(n.type.range.max, `${n.type}`, x.inputs[0].type.is('cell'), i.inputs[0].value, e.parameter('k'));
            print(loop.blocks.map((block) => block.index).join(),
                  e.blocks[3].dominator === loop.header, loop.parent);""")
        self.assertEqual(result.stderr,
                         "true false true false\ntrue false true false\n9 raw int32 0 to 9 true 0 5\n1,2 true null\n")

    def test_editing_keeps_the_trace(self) -> None:
        body = """e.rewrite((node) => {
            const max = e.match(node, 'Max(a, b)'), loop = e.blockOf(node).loop;
            if (max) return e.choose(e.emit`Less ${max.a}, ${max.b}`, () => max.b, () => max.a);
            if (node.op !== 'Load' || e.mayChange(node, loop)) return null;
            return e.beforeLoop(loop, (state) => {
              e.emit`Guard ${e.emit`Is[object] ${node.inputs[0]}`}, ${state} else type`;
              return e.emit`Load[${node.payload}] ${node.inputs[0]}`;
            });
        });"""
        text = self.script_pass(body).stdout
        self.assertNotIn("Max", text)
        self.assertLess(text.index('Load[".y"'), text.index(": Loop"))
        self.assertEqual(self.script_pass(body, "--run", "{7, +16=-5, +24=0}", "4").stdout,
                         "write $0+16 = 3\nreturn $0\n")

    def test_mistakes_in_javascript_name_the_plugin_and_the_node(self) -> None:
        for action, complaint in (
                ("node.nothing()", r"failed at Max \(node \d+\): it threw TypeError: .*p.js:2:"),
                ("e.emit`Add ${node}, 0.5`", r"failed at Max .* wants right:same but has the float64"),
                ("e.emit`Plus ${node}`", "'Plus' is not an operation"),
                ("e.match(node, 'Max(a')", r"in the pattern 'Max\(a', at column 6"),
                ("e.emit`#null`", "its int32 cannot be replaced by the tagged"),
                ("e.emit`Add ${node}, 1`", r"left an invalid graph: Add \(node \d+\) depends on itself"),
                ("e.parameter('absent')", "declares no parameter 'absent'"), ("7", "expected a node, not 7")):
            result = self.script_pass(f"e.rewrite((node) => node.op === 'Max' ? {action} : null)", status=1)
            self.assertRegex(result.stderr, f"^loop.ir.*: the pass p of p.js .*{complaint}")

    def test_plugins_that_cannot_be_loaded(self) -> None:
        for text, complaint in (("definePlugin({ version: 2 })", "asks for version 2"), ("1 +", "SyntaxError"),
                                ("", "defines no pass"), ("definePlugin({ version: 1, pass: [] })", "no 'pass'"),
                                ("definePlugin({ version: 1, passes: [{ name: 'hoist', run() {} }] })", "is taken")):
            self.assertRegex(self.command("shoal", f"--load-pass={self.write('p.js', text)}", status=2).stderr,
                             f"cannot load the plugin p.js: .*{complaint}")
        self.assertIn("UTF-16",
                      self.command("shoal", f"--load-pass={self.write('p.js', '1', 'utf-16')}", status=2).stderr)
        self.assertIn("p.so", self.command("shoal", f"--load-pass={self.write('p.so', 'text')}", status=2).stderr)

    def test_mistakes_in_cpp_name_the_plugin_and_the_node(self) -> None:
        for name, complaint in (("throw-at-return", r"failed at Return \(node \d+\): it threw: no returns"),
                                ("return-raw", r"left an invalid graph: Return \(node \d+\) wants value:tagged")):
            result = self.command("shoal", FAULTY, "--predictable", f"--passes={name},lower", "-e", CALLS % "cursed",
                                  status=1)
            self.assertRegex(result.stderr, f"compiling chosen: the pass {name} of .*libfaulty.so {complaint}")

    def test_policies(self) -> None:
        script = self.write("p.js", """definePlugin({ version: 1, tiering: (q) => q.function === 'chosen',
            inlining(q) { if (q.callee === 'cursed') throw Error('not that one'); return false; } })""")
        for plugin in (FAULTY, f"--load-pass={script}"):
            options = [plugin, "--passes=inline,lower", "--predictable", "--max-tier=quick", "--trace-opt",
                       "--remarks", "-e"]
            trace = self.command("shoal", *options, "function other(x) { return x; }" + CALLS % "other").stderr
            self.assertEqual(set(re.findall(r"compiled (\S+) .* with (\w+)", trace)),
                             {("chosen", "baseline"), ("chosen", "quick")})
            self.assertIn("did not inline other: the plugin's policy says no", trace)
            self.assertRegex(self.command("shoal", *options, CALLS % "cursed", status=1).stderr,
                             "the plugin .*: its inlining policy threw.* not that one")

    def test_a_plugin_shares_nothing_with_the_program(self) -> None:
        self.write("p.js", "globalThis.secret = Array.prototype.secret = 1; definePlugin({ version: 1, tiering() {} })")
        self.assertEqual(self.command("shoal", "--load-pass=p.js", "-p", "[typeof secret, [].secret]").stdout,
                         "[ 'undefined', undefined ]\n")


main(PluginTest)
