"""The Debian package, unpacked far from the build folder and from the prefix that it was made for."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "support"), str(ROOT / "unittests" / "plugins")]
import package  # noqa: E402
from workbench import BUILD, WorkbenchTest, links_plainly, main  # noqa: E402


class InstalledTest(WorkbenchTest):
    @links_plainly
    def test_commands_plugins_and_embedding_work(self) -> None:
        self.command("/usr/bin/dpkg-deb", "-x", package.make(BUILD, self.folder), ".")
        prefix = self.folder / "usr"
        shoal = prefix / "bin" / "shoal"

        def build(source: str, library: str, *options: str) -> None:
            flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", library], text=True,
                                            env=os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")})
            self.command(shutil.which("g++"), ROOT / "examples" / source, *shlex.split(flags), *options)

        build("plugins/zero_signs.cpp", "shoal-plugin", "-shared", "-o", "pass.so")
        remarks = self.command(shoal, "--predictable", "--remarks", "--load-pass=pass.so",
                               ROOT / "examples" / "plugins" / "multiply.js").stderr
        self.assertRegex(remarks, r"done \[zero-signs\].*llvm code")
        self.assertIn("baseline", self.command(prefix / "bin" / "shoal-bench", self.write("a.js", "1"), "--rounds=1",
                                               "--steps=1").stdout)
        self.assertIn("All tiers agree", self.command(prefix / "bin" / "shoal-blame", "a.js").stdout)

        (self.folder / "a" / "b" / "c").mkdir(parents=True)
        build("embedding/main.cpp", "shoal", "-o", "a/b/c/embedding")
        result = self.command(self.folder / "a" / "b" / "c" / "embedding")
        self.assertEqual((result.stdout, result.stderr), ("385\n2666686666700000\n", ""))

        (prefix / "lib" / "shoal" / "libshoal-llvm.so").write_text("damaged")
        result = self.command(shoal, "--predictable", ROOT / "examples" / "osr.js")
        self.assertEqual((result.stdout, result.stderr.count("without the llvm tier")), ("29999994\n", 1))
        self.assertIn("cannot be loaded", self.command(shoal, "--max-tier=llvm", "a.js", status=2).stderr)


main(InstalledTest)
