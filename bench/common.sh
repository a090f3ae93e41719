# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the benchmarks share. Each exits 1 if it misses a target.
set -eu
# As root, perf mounts tracefs and leaves it there.
[ "$(id -u)" != 0 ] || [ -n "${BENCH_ISOLATED:-}" ] || BENCH_ISOLATED=1 exec unshare -m sh "$0"
BUILD=${BUILD:-build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
missed=0

# Runs a command, which must succeed, and adds "SECONDS KIBIBYTES CPU-SECONDS" to the series NAME.
measure() {
	series=$work/$1
	shift
	start=$(date +%s%N)
	env time -o "$work/usage" -f '%M %U %S' "$@" >"$work/output" 2>&1 </dev/null || {
		grep -v '^ok' "$work/output" | tail -n 20
		echo "failed: $*"
		exit 1
	}
	awk -v ns=$(($(date +%s%N) - start)) '{ printf "%.3f %d %.2f\n", ns / 1e9, $1, $2 + $3 }' \
		"$work/usage" >>"$series"
}

# median NAME [COLUMN]
median() {
	cut -d ' ' -f "${2:-1}" "$work/$1" | sort -n | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'
}

# target WORDS A B '<='|'>=' BOUND: prints the ratio of A to B, and whether it is within the bound.
target() {
	awk -v words="$1" -v a="$2" -v b="$3" -v way="$4" -v bound="$5" 'BEGIN {
		met = way == "<=" ? a / b <= bound : a / b >= bound
		printf "%s: %s / %s = %.2f (target %s %s: %s)\n", words, a, b, a / b, way, bound,
			met ? "met" : "MISSED"
		exit !met
	}' || missed=1
}

finish() {
	exit "$missed"
}
