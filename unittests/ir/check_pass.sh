#!/usr/bin/env bash
# check_pass.sh SHOAL_OPT FILECHECK TEST.ir: runs the passes that the test names, and checks its CHECK lines.
set -euo pipefail
"$1" "$3" --passes="$(sed -n 's/^; PASSES: //p' "$3")" | "$2" "$3"
