#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: score.sh [--whole] perf|kernel SUITE MUTANTS [NAME...]
#
# Counts the mutants built in the folder MUTANTS that the suite in the folder SUITE catches:
# docs/mutants.md. Exits 1 if one is missed, or if a known fault excuses what one does.
# For the kernel, score_kernel.sh runs this in a guest.
set -u

die() {
	echo "score.sh: $*" >&2
	exit 2
}

table_of() {
	name=$1 awk '$1 == ENVIRON["name"] { print $2 }' "$mutants/names"
}

stop=--fail-fast
[ "${1:-}" != --whole ] || { stop= && shift; }
[ -f "${3:-}/names" ] || die "usage: score.sh [--whole] perf|kernel SUITE MUTANTS [NAME...]"
subject=$1 runner=$(realpath -- "$2")/run_tests.sh mutants=$(realpath -- "$3")
shift 3
for name; do
	[ -n "$(table_of "$name")" ] || die "there is no mutant '$name'"
done
# shellcheck disable=SC2046 # a list of names
[ $# -gt 0 ] || set -- $(cut -d' ' -f1 "$mutants/names")
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# suite NAME ARG...: runs the suite under the mutant, whose name it never learns.
suite() {
	mutant=$1
	shift
	if [ "$subject" = kernel ]; then
		echo "$mutant" >/sys/module/probefault/parameters/name || exit 2
		"$runner" --only kernel --load-modules "$@"
	else
		printf '#!/bin/sh\nPERF_FAULT=%s exec "%s" "$@"\n' "$mutant" "$work/mutant" >"$work/perf"
		chmod +x "$work/perf"
		PERF=$work/perf "$runner" --only perf "$@"
	fi >"$work/tap" 2>"$work/log"
}

failures() {
	awk '/^not ok / { print $4 }' "$work/tap"
}

# Prints the first of the last run's failures that the mutant $1 brings about again, alone.
proof() {
	for failure in $(failures); do
		if ! suite "$1" "$failure" && [ -n "$(failures)" ] && suite '' "$failure"; then
			echo "$failure"
			return
		fi
	done
}

# The known faults that now excuse a case which passes with every mutant off.
hiding() {
	awk 'NR == FNR { if ($1 == "ok" && NF == 3) passes[$3]; next }
	$5 == "XFAIL" && $3 in passes && !told[$6]++ { printf " %s (%s)", $6, $3 }' \
		"$work/stock" "$work/tap"
}

# Each table has a perf of its own, but one kernel has them all.
select_program() {
	[ "$subject" = kernel ] && wanted=kernel || wanted=$(table_of "$1")
	[ "$wanted" != "$program" ] || return 0
	program=$wanted
	ln -sf "$mutants/$program" "$work/mutant"
	suite '' || { cat "$work/log" >&2 && die "the suite must pass with every mutant off"; }
	! grep -q 'SKIP needs root' "$work/tap" || die "run it as root"
	cp "$work/tap" "$work/stock"
	echo "the suite passes with every mutant of $program off"
}

caught=0 hidden=0 program=
for name; do
	select_program "$name"
	# The kernel's own cases say best what went wrong, so they have the first try.
	if [ "$subject" = perf ] || [ -z "$stop" ] ||
		suite "$name" $stop kernel fetch 'uprobe_*' 'kprobe_*'; then
		suite "$name" $stop
	fi
	failed=$(failures) excuses=$(hiding) failure=$(proof "$name")
	# A mutant that is a race may first fail a case that it does not fail every time.
	if [ -z "$failure" ] && [ -n "$failed" ] && [ -n "$stop" ]; then
		suite "$name"
		failure=$(proof "$name")
	fi
	if [ -n "$failure" ]; then
		echo "caught $name: $failure"
		caught=$((caught + 1))
	else
		echo "MISSED $name${failed:+: no failure repeats, of $(echo "$failed" | head -n 3 | paste -s -d ' ')}"
	fi
	if [ -n "$excuses" ]; then
		echo "HIDDEN $name, in part, by$excuses"
		hidden=$((hidden + 1))
	fi
done
echo "caught $caught of $#; known faults hid part of $hidden"
[ $caught = $# ] && [ $hidden = 0 ]
