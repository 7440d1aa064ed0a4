"""usage: npm_packages.py FOLDER DESTINATION [NPM OPTION...]

Installs the packages that FOLDER's lock file names in DESTINATION/node_modules, so that a build writes nothing beside
its sources. Meson takes the copy of the lock file that is left in DESTINATION as the result.
"""

import shutil
import subprocess
import sys
from pathlib import Path


def install(folder: Path, destination: Path, options: list[str]) -> bool:
    lock = (folder / "package-lock.json").read_bytes()
    record = destination / "node_modules" / ".installed-lock.json"
    if destination != folder:
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(folder / name, destination / name)
    if record.exists() and record.read_bytes() == lock:
        return True
    command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", *options]
    if subprocess.run(command, cwd=destination, stdout=subprocess.DEVNULL).returncode != 0:
        return False
    record.write_bytes(lock)
    return True


if __name__ == "__main__":
    sys.exit(0 if install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]) else 1)
