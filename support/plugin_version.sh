#!/usr/bin/env bash
# plugin_version.sh RELEASE HEADER...: prints the header that tells a plugin which Shoal it is being built for.
set -euo pipefail
printf '#pragma once\n#define SHOAL_PLUGIN_VERSION "%s-%s"\n' "$1" "$(cat "${@:2}" | sha256sum | cut -c1-12)"
