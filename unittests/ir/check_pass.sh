#!/usr/bin/env bash
# check_pass.sh SHOAL_OPT FILECHECK TEST.ir [OPTION...]: runs the passes that the test's PASSES line names, and checks its
# CHECK lines. Each `; RUN: ARGUMENTS -> LINE` is evaluated before and after the passes: both must give the same trace,
# and it must end in LINE. Arguments are separated by semicolons.
set -euo pipefail
opt=("$1" "$3" "${@:4}")
passes="--passes=$(sed -n 's/^; PASSES: //p' "$3")"
"${opt[@]}" "$passes" | "$2" "$3"

mapfile -t runs < <(sed -n 's/^; RUN://p' "$3")
[[ ${#runs[@]} -gt 0 ]] || { echo "$3 has no RUN line"; exit 1; }
for run in "${runs[@]}"; do
  text=${run%%" -> "*}
  IFS=';' read -ra arguments <<<"$text"
  before=$("${opt[@]}" --run "${arguments[@]}")
  after=$("${opt[@]}" "$passes" --run "${arguments[@]}")
  [[ $before == "$after" && ${after##*$'\n'} == "${run#*" -> "}" ]] && continue
  printf 'RUN:%s\nbefore the passes:\n%s\nafter them:\n%s\n' "$run" "$before" "$after"
  exit 1
done
