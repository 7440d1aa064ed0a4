"""What the tests of this folder share. The build folder is the first argument."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples" / "plugins"
# For a test that links Shoal's libraries into something of its own.
links_plainly = unittest.skipIf("-fsanitize=address" in (BUILD / "build.ninja").read_text(),
                                "the libraries of this build need the sanitizers' own")


class WorkbenchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, content: str, encoding: str = "utf-8") -> str:
        (self.folder / name).write_bytes(content.encode(encoding))
        return name

    def command(self, name: str, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        """A name that is not a path is that of one of Shoal's commands."""
        result = subprocess.run([BUILD / name, *map(str, arguments)], cwd=self.folder, capture_output=True,
                                encoding="utf-8", timeout=600)
        self.assertEqual(result.returncode, status, result.stdout[-2000:] + result.stderr)
        return result


def main(*classes: type[WorkbenchTest]) -> None:
    """Reports in the Test Anything Protocol. Further arguments pick tests by parts of their names."""
    cases = [test(name) for test in classes for name in unittest.defaultTestLoader.getTestCaseNames(test)
             if any(part in name for part in sys.argv[2:] or [""])]
    print(f"1..{len(cases)}")
    for number, case in enumerate(cases, 1):
        case.run(outcome := unittest.TestResult())
        print(f"{'ok' if outcome.wasSuccessful() else 'not ok'} {number} {case.id()}"
              + "".join(f" # SKIP {reason}" for _, reason in outcome.skipped), flush=True)
        for _, trace in outcome.errors + outcome.failures:
            print("# " + trace.replace("\n", "\n# "))
