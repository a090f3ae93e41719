#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: check.sh OUTPUT [ID...]
#
# Writes the reproducer of each known fault that PERF has here, and runs it: it must exit with 1.
# If REPAIRED_PERF names the perf of `make repairs`, that stands for PERF, and each must exit with 0
# under its fault's repair. If FIXED_PERF names another perf, each must exit with 0 or 2 if its case
# passes with that one. Exits with 1 if any does not, or leaves a probe behind.
set -u
out=$1 run=$1/run_tests.sh
shift
[ -z "${REPAIRED_PERF:-}" ] || export PERF="$REPAIRED_PERF"
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM

# expect GLOB WHEN [VARIABLE=VALUE]: the exit status of the reproducer.
expect() {
	env ${3:+"$3"} "$work/$id/run.sh" >"$work/$id.log" 2>&1
	status=$?
	# shellcheck disable=SC2254 # it is a glob
	case $status in $1) result="$result, $status $2" && return ;; esac
	result="$result, WRONG: $status $2"
	sed 's/^/    /' "$work/$id.log" >&2
}

# The two cases that show the fault with the fewest others; perf's before the recorder's.
cases_of() {
	awk -v id="$1" '$5 == "XFAIL" && index("," $6 ",", "," id ",") {
		print ($3 ~ /native/), split($6, ids, ","), ($3 !~ /gcc-/) + ($3 ~ /\.fp\./), NR, $3 }' "$work/all.tap" |
		sort -k1,1n -k2,2n -k3,3n -k4,4n | sed 's/.* //; 2q'
}

check() {
	# shellcheck disable=SC2046 # a list of names
	"$run" --fault "$id" --reproducer "$work/$id" $(cases_of "$id") >/dev/null 2>"$work/$id.errors"
	if [ ! -e "$work/$id/run.sh" ]; then
		result="none: $(grep -m 1 -o 'no reproducer.*' "$work/$id.errors")"
		return
	fi
	lines=$(wc -l <"$work/$id/run.sh")
	result="$lines lines$(grep -q '^cat >.*\.c*\.s ' "$work/$id/run.sh" && echo ' with assembly')"
	expect 1 "with the fault"
	if [ -n "${REPAIRED_PERF:-}" ] && [ -e "$out/repairs/$id.patch" ]; then
		expect 0 "with its repair" "PERF_FAULT=$id"
	fi
	case=$(sed -n 's/^# a reproducer for \(.*\) is in .*/\1/p' "$work/$id.errors")
	if [ -n "${FIXED_PERF:-}" ] && PERF=$FIXED_PERF "$run" "$case" 2>&1 | grep -qx "ok 1 $case"; then
		expect '[02]' "with FIXED_PERF" "PERF=$FIXED_PERF"
	fi
}

# shellcheck disable=SC2046 # a list of names
"$run" --only perf $([ $# = 0 ] || "$run" -l --fault "$(echo "$*" | tr ' ' ,)") >"$work/all.tap" 2>"$work/errors"
grep -q '^ok' "$work/all.tap" || { cat "$work/errors" >&2 && exit 2; }
# shellcheck disable=SC2046 # a list of names
[ $# -gt 0 ] || set -- $(awk '$5 == "XFAIL" { print $6 }' "$work/all.tap" | tr , '\n' | sort -u)
# A fault goes to the first job that makes its folder.
for _ in $(seq "${JOBS:-$(nproc)}"); do
	for id; do
		mkdir "$work/$id" 2>/dev/null || continue
		result="not seen here"
		[ -z "$(cases_of "$id")" ] || check
		printf '%-28s %s\n' "$id" "$result"
	done &
done | tee "$work/results"
wrong=$(grep -c WRONG "$work/results")
grep '^[^ ]* *[0-9]* lines' "$work/results" | sort -k2n | awk -v faults=$# -v wrong="$wrong" '
	{ size[NR] = $2; small += $2 < 100; assembly += /assembly/ }
	END { printf "%d of %d faults have a reproducer: median %d lines, largest %d, %d under 100, " \
		"%d with assembly, %d wrong\n", NR, faults, size[int((NR + 1) / 2)], size[NR], small, assembly, wrong }'
if grep -sE '[:/_]bug[0-9a-f]{4}' /sys/kernel/tracing/uprobe_events; then
	echo "these probes were left behind" && exit 1
fi
[ "$wrong" = 0 ]
