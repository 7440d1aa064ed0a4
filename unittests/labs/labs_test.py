"""Each grader must pass its solution, and fail the starter and a plausible wrong answer, saying why."""

import os
import subprocess
import sys
from pathlib import Path

LABS = Path(__file__).resolve().parents[2] / "labs"

labs = sorted(path.parent for path in LABS.glob("*/grader.py"))
print(f"1..{3 * len(labs)}")
for number, (lab, kind) in enumerate(((lab, kind) for lab in labs for kind in ("right", "answer", "wrong")), 1):
    folder = lab if kind == "answer" else LABS / "solutions" / lab.name
    if not folder.exists():
        print(f"ok {number} {lab.name} {kind} # SKIP the solutions have been removed")
        continue
    result = subprocess.run([LABS / "grade", lab, next(folder.glob(f"{kind}.*"))], capture_output=True, text=True,
                            env=os.environ | {"SHOAL_BIN": sys.argv[1]})
    is_faulted = result.returncode == 1 and "WRONG" in result.stdout and "does not run" not in result.stdout
    is_as_expected = result.returncode == 0 if kind == "right" else is_faulted
    print(f"{'ok' if is_as_expected else 'not ok'} {number} {lab.name} {kind}", flush=True)
    if not is_as_expected:
        print("# " + (result.stdout + result.stderr).replace("\n", "\n# "))
