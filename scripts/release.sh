#!/bin/sh
# Builds a static sgdbench for each system that results are compared on.
#
#     scripts/release.sh [DIRECTORY]     default: dist in the repository
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/dist}"
out=$(cd "${1:-$root/dist}" && pwd)

for os in linux darwin windows; do
	for arch in amd64 arm64; do
		file=$out/sgdbench-$os-$arch
		[ "$os" != windows ] || file=$file.exe
		# -trimpath keeps the builder's directories out of the binary and its profiles.
		# Symbols stay in, for pprof.
		CGO_ENABLED=0 GOOS=$os GOARCH=$arch go -C "$root" build -trimpath -buildvcs=auto -o "$file" ./cmd/sgdbench
		echo "$file"
	done
done
