#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: score.sh [--whole] perf|kernel SUITE MUTANTS [NAME...]
#
# Counts the mutants built in the folder MUTANTS that the suite in the folder SUITE catches:
# docs/mutants.md. Exits 1 if one is missed, or if a known fault excuses what one does.
# For the kernel, score_kernel.sh runs this in a guest. For perf, it runs itself in one, on the cases
# that need kprobes, if it has missed a mutant.
set -u

die() {
	echo "score.sh: $*" >&2
	exit 2
}

# field NAME NUMBER: 2 is the mutant's table, and 3 a case that is known to catch it.
field() {
	name=$1 awk -v n="$2" '$1 == ENVIRON["name"] { print $n }' "$mutants/names"
}

stop=--fail-fast whole=
[ "${1:-}" != --whole ] || { stop='' whole=$1 && shift; }
[ -f "${3:-}/names" ] || die "usage: score.sh [--whole] perf|kernel SUITE MUTANTS [NAME...]"
self=$(realpath -- "$0") subject=$1 runner=$(realpath -- "$2")/run_tests.sh mutants=$(realpath -- "$3")
shift 3
for name; do
	[ -n "$(field "$name" 2)" ] || die "there is no mutant '$name'"
done
# shellcheck disable=SC2046 # a list of names
[ $# -gt 0 ] || set -- $(cut -d' ' -f1 "$mutants/names")
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
in_guest=$(grep -ow probetest.guest=1 /proc/cmdline)
scope='*'
[ "$subject" = kernel ] || [ -z "$in_guest" ] || scope='module_[chmn]* placement_kallsyms'
set -f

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
		PERF=$work/perf "$runner" --only perf ${in_guest:+--load-modules} "$@"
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
	awk 'FILENAME == ARGV[1] { if ($1 == "ok" && NF == 3) passes[$3]; next }
	$5 == "XFAIL" && $3 in passes && !told[$6]++ { printf " %s (%s)", $6, $3 }' \
		"$work/stock" "$work/tap"
}

# Each table has a perf of its own, but one kernel has them all.
select_program() {
	[ "$subject" = kernel ] && wanted=kernel || wanted=$(field "$1" 2)
	[ "$wanted" != "$program" ] || return 0
	program=$wanted
	ln -sf "$mutants/$program" "$work/mutant"
	: >"$work/stock"
	[ "$subject" = perf ] || run_stock
}

# Once for each program.
run_stock() {
	[ ! -s "$work/stock" ] || return 0
	# shellcheck disable=SC2086 # a list of globs
	suite '' $scope || { cat "$work/log" >&2 && die "the suite must pass with every mutant off"; }
	! grep -q 'SKIP needs root' "$work/tap" || die "run it as root"
	cp "$work/tap" "$work/stock"
	echo "the suite passes with every mutant of $program off"
}

# Runs the cases that are likeliest to catch the mutant $1, and if none fails, all of them.
# shellcheck disable=SC2086 # lists of words
search() {
	if [ -n "$stop" ]; then
		known=$(field "$1" 3)
		[ -z "$known" ] || suite "$1" $stop "$known" || [ -z "$(failures)" ] || return
		# A case that needs kprobes leaves nothing to look for here.
		[ -z "$known" ] || [ -n "$in_guest" ] || ! grep -q 'SKIP.*\(kprobes\|--load-modules\)' "$work/tap" || return
		[ "$subject" = perf ] || suite "$1" $stop kernel fetch 'uprobe_*' 'kprobe_*' || return
	fi
	run_stock
	suite "$1" $stop $scope
}

caught=0 hidden=0 program='' missed=''
for name; do
	select_program "$name"
	search "$name"
	failed=$(failures) excuses=$(hiding) failure=$(proof "$name")
	# A mutant that is a race may first fail a case that it does not fail every time.
	if [ -z "$failure" ] && [ -n "$failed" ] && [ -n "$stop" ]; then
		# shellcheck disable=SC2086 # a list of globs
		suite "$name" $scope
		failure=$(proof "$name")
	fi
	if [ -n "$failure" ]; then
		echo "caught $name: $failure"
		caught=$((caught + 1))
	elif [ -z "$in_guest$failed" ]; then
		missed="$missed $name"
	else
		echo "MISSED $name${failed:+: no failure repeats, of $(echo "$failed" | head -n 3 | paste -s -d ' ')}"
	fi
	if [ -n "$excuses" ]; then
		echo "HIDDEN $name, in part, by$excuses"
		hidden=$((hidden + 1))
	fi
done
if [ -n "$missed" ]; then
	echo "these get another try in a guest:$missed"
	# shellcheck disable=SC2016,SC2086 # "$@" is the guest's; lists of words
	"${self%/*}/../guest.sh" ${GUEST_ARGS:-} --exec 'exec "$@"' -- "$self" $whole perf /suite "$mutants" \
		$missed | tee "$work/guest" | grep --line-buffered -v '^caught [0-9]* of'
	caught=$((caught + $(grep -c '^caught [^ ]*:' "$work/guest")))
	hidden=$((hidden + $(grep -c '^HIDDEN ' "$work/guest")))
fi
echo "caught $caught of $#; known faults hid part of $hidden"
[ $caught = $# ] && [ $hidden = 0 ]
