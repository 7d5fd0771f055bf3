#!/usr/bin/env bash
# Builds bfbench at two git revisions, measures them turn and turn about on the
# same programs, and compares them. The exit status is that of `bfbench compare`.
set -euo pipefail

usage() {
	echo "usage: $0 [-n ROUNDS] [-t PERCENT] [-o DIR] OLD NEW [ARGUMENTS FOR bfbench run]" >&2
	exit 2
}

rounds=10 threshold=10 out=
while getopts n:t:o: option; do
	case $option in
	n) rounds=$OPTARG ;;
	t) threshold=$OPTARG ;;
	o) out=$OPTARG ;;
	*) usage ;;
	esac
done
shift $((OPTIND - 1))
[[ $# -ge 2 && $rounds =~ ^[1-9][0-9]*$ ]] || usage

root=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
out=${out:-$work}
mkdir -p "$out"

build() { # NAME REVISION
	local commit
	commit=$(git rev-parse --quiet --verify --end-of-options "$2^{commit}") || {
		echo "$0: $2 is not a revision" >&2
		return 1
	}
	git clone --quiet --shared --no-checkout "$root" "$work/$1-source" &&
		git -C "$work/$1-source" checkout --quiet --detach "$commit" &&
		CGO_ENABLED=0 go build -C "$work/$1-source" -buildvcs=true -o "$work/$1" ./cmd/bfbench
}
build old "$1" && build new "$2" || exit 2
shift 2
[[ $# -gt 0 ]] || set -- "$root/corpus/work" --engine interp --engine jit

# Each sample comes from a process of its own, so that luck in memory layout is
# part of the noise and cannot pass for a difference between the builds.
: >"$out/old.txt"
: >"$out/new.txt"
for ((round = 1; round <= rounds; round++)); do
	echo "round $round of $rounds" >&2
	if ((round % 2)); then order=(old new); else order=(new old); fi
	for side in "${order[@]}"; do
		rm -rf "$work/round"
		status=0
		"$work/$side" run --count 1 --out "$work/round" "$@" >/dev/null || status=$?
		# Wrong results (1) and timeouts (3) are in the file, for compare to judge.
		[[ $status == [013] ]] && cat "$work/round/bench.txt" >>"$out/$side.txt" || exit 2
	done
done

if [[ $out != "$work" ]]; then
	"$work/new" compare --threshold "$threshold" --format markdown "$out/old.txt" "$out/new.txt" >"$out/compare.md" || true
fi
"$work/new" compare --threshold "$threshold" "$out/old.txt" "$out/new.txt"
