#!/bin/sh
# A short seeded campaign on the built-in engines, in which every pass must fire.
set -eu
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -o "$work/bfbench" ./cmd/bfbench
"$work/bfbench" fuzz --seed 1 --cases 100000 >"$work/log" || {
	cat "$work/log"
	exit 1
}
cat "$work/log"
grep -Eq ' ([0-9]+) of \1 passes' "$work/log"
