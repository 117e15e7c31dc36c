#!/bin/sh
# Writes the last commit as a module zip, in a directory that serves as a GOPROXY.
#
#     scripts/module.sh [DIRECTORY]     default: dist/proxy in the repository
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
module=$(go -C "$root" list -m)
mkdir -p "${1:-$root/dist/proxy}/$module/@v"
out=$(cd "${1:-$root/dist/proxy}/$module/@v" && pwd)
cd "$root"

version=v0.0.0-$(TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M%S --abbrev=12 --format=%cd-%h)
# A module's zip leaves out the modules inside it.
git archive --prefix "$module@$version/" --output "$out/$version.zip" HEAD . ':!kernels/' ':!bench/peers/'
git show HEAD:go.mod >"$out/$version.mod"
printf '{"Version":"%s"}\n' "$version" | tee "$out/$version.info" >"$out/../@latest"
: >"$out/list"
echo "$out/$version.zip"
