"""Makes a Debian package of the commands, the libraries and their headers."""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import project

# What shoal-bench needs, and what building a plugin or an embedding program does.
RECOMMENDED = ("python3, time, pkg-config, libasmjit-dev, libdouble-conversion-dev, libexpected-dev, "
               "libfmt-dev, libgmp-dev, libicu-dev, libxxhash-dev")


def shared_libraries(folder: Path, files: list[Path]) -> str:
    (folder / "debian").mkdir()
    (folder / "debian" / "control").touch()
    binaries = [path for path in files if path.read_bytes().startswith(b"\x7fELF")]
    # GCC 16's own libraries need not come from a package.
    answer = subprocess.run(["dpkg-shlibdeps", "-O", "--ignore-missing-info", *binaries], cwd=folder, check=True,
                            capture_output=True, text=True)
    return answer.stdout.strip().removeprefix("shlibs:Depends=")


def make(build: Path, output: Path) -> Path:
    version = json.loads((build / "meson-info" / "intro-projectinfo.json").read_text())["version"]
    package = output / f"shoal_{version}_amd64.deb"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project.run_quietly(["meson", "install", "-C", str(build), "--no-rebuild", "--destdir", f"{folder}/installed"])
        # Nothing that is installed knows its prefix.
        root = folder / "root"
        shutil.move(next((folder / "installed").rglob("bin/shoal")).parents[1], root / "usr")
        needs = shared_libraries(folder, [path for path in root.rglob("*") if path.is_file()])
        summary = re.split(r"\.\s", (project.ROOT / "README.md").read_text().split("\n\n")[1])[0]
        (root / "DEBIAN").mkdir(mode=0o755)
        (root / "DEBIAN" / "control").write_text(
            f"Package: shoal\nVersion: {version}\nArchitecture: amd64\nMaintainer: The Shoal project\nSection: devel\n"
            f"Depends: {needs}\nRecommends: {RECOMMENDED}\nDescription: {' '.join(summary.split())}\n")
        project.run_quietly(["dpkg-deb", "--root-owner-group", "-Zgzip", "--build", str(root), str(package)])
    return package


def main(arguments: list[str]) -> int:
    project.build("commands")
    print(make(project.BUILD, Path(arguments[0]).resolve() if arguments else project.BUILD))
    return 0
