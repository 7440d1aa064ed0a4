"""However a run ends, its status is right and no good file is lost."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "plugins"))
from workbench import BUILD, WorkbenchTest, main  # noqa: E402

# It keeps both compilers and the collector at work.
BUSY = """const kept = [];
for (let i = 0; ; i++) {
  const f = new Function('n', `let sum = ${i}; while (n--) sum += n % 7; return [sum];`);
  for (let k = 0; k < 30000; k++) kept[(i * 30000 + k) % 1e6] = f(3);
  if (i === 40) { print('busy'); END }
}"""
OUTPUTS = ["--stats", "--counts", "--save-feedback", "--explore", "--trace-events", "--cpu-prof"]


class EndingTest(WorkbenchTest):
    def start(self, *arguments: str, **settings: object) -> subprocess.Popen[str]:
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
        return self.enterContext(subprocess.Popen([BUILD / "shoal", *arguments], cwd=self.folder, text=True,
                                                  **settings))

    def test_while_other_threads_are_at_work(self) -> None:
        self.command("shoal", "-e", BUSY.replace("END", "process.exit(7)"), status=7)
        self.assertIn("Error: late",
                      self.command("shoal", "-e", BUSY.replace("END", "throw Error('late')"), status=1).stderr)

    def test_an_interrupt_leaves_an_old_file_as_it_was(self) -> None:
        process = self.start(f"--stats={self.write('out', 'old')}", "-e", BUSY.replace("END", ""),
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.assertEqual(process.stdout.readline(), "busy\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(), (self.folder / "out").read_text()), (-signal.SIGINT, "old"))

    def test_a_closed_pipe(self) -> None:
        process = self.start("-e", "for (;;) print('y')")
        process.stdout.close()
        self.assertEqual(process.wait(), -signal.SIGPIPE)

    def test_standard_output_on_a_full_disk(self) -> None:
        for arguments in (["-p", "1"], ["--print-bytecode", "-e", "1"]):
            with open("/dev/full", "w") as full:
                process = self.start(*arguments, stdout=full)
            self.assertIn("No space left", process.stderr.read())
            self.assertEqual(process.wait(), 1)

    def test_a_write_that_fails_halfway_leaves_the_old_file(self) -> None:
        def allow_little() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        for option in OUTPUTS:
            process = self.start(f"{option}={self.write('out', 'old')}", "-e", "for (let i = 0; i < 999; i++);",
                                 preexec_fn=allow_little)
            self.assertIn("cannot write out: File too large", process.stderr.read(), option)
            self.assertEqual(process.wait(), 1)
            self.assertEqual([(path.name, path.read_text()) for path in self.folder.iterdir()], [("out", "old")])

    def test_no_program_is_overwritten(self) -> None:
        for option in OUTPUTS:
            for name, others in (("a.js", []), ("a", ["a"]), ("a", ["--include=a", "-e", "1"])):
                result = self.command("shoal", f"{option}={self.write(name, '1')}", *others, status=2)
                self.assertIn("would be overwritten", result.stderr)
                self.assertEqual((self.folder / name).read_text(), "1")

    def test_a_run_that_never_starts_keeps_old_files(self) -> None:
        for option in OUTPUTS:
            self.command("shoal", f"{option}={self.write('out', 'old')}", "missing.js", status=2)
            self.assertEqual((self.folder / "out").read_text(), "old")
        self.command("shoal", "--save-feedback=out", "-e", "1 +", status=1)
        self.assertEqual((self.folder / "out").read_text(), "old")

    def test_an_unwritable_path_is_refused_before_the_run(self) -> None:
        for option in OUTPUTS:
            result = self.command("shoal", f"{option}=no/such", "-e", "print('ran')", status=2)
            self.assertEqual((result.stdout, "cannot write no/such" in result.stderr), ("", True))


main(EndingTest)
