#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: score_kernel.sh [--whole] MUTANTS [NAME...]
#
# Runs score.sh in a guest of the kernel built in the folder MUTANTS. A mutant that kills two guests
# in turn is caught, and a third guest goes on with the rest. GUEST_ARGS goes to guest.sh.
set -u

here=$(dirname -- "$(realpath -- "$0")")
whole=
[ "${1:-}" != --whole ] || { whole=$1 && shift; }
mutants=$(realpath -e -- "${1:?usage: score_kernel.sh [--whole] MUTANTS [NAME...]}") || exit 2
shift
# shellcheck disable=SC2046 # a list of names
[ $# -gt 0 ] || set -- $(cut -d' ' -f1 "$mutants/names")
work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

total=$# suspect=
while [ $# -gt 0 ]; do
	# shellcheck disable=SC2016,SC2086 # "$@" is the guest's, and GUEST_ARGS is a list
	"$here/../guest.sh" --kernel "$mutants/obj" --cpus 2 ${GUEST_ARGS:-} --exec 'exec "$@"' -- \
		"$here/score.sh" $whole kernel /suite "$mutants" "$@" |
		tee "$work/guest" | grep --line-buffered -v '^caught [0-9]* of'
	grep -q '^the suite passes' "$work/guest" || exit 2
	cat "$work/guest" >>"$work/all"
	shift "$(grep -cE '^(caught [^ ]*:|MISSED) ' "$work/guest")"
	if [ $# -gt 0 ] && [ "$1" = "$suspect" ]; then
		echo "caught $1: the guest died twice" | tee -a "$work/all"
		shift
	else
		suspect=${1:-}
	fi
done
caught=$(grep -c '^caught [^ ]*:' "$work/all") hidden=$(grep -c '^HIDDEN ' "$work/all")
echo "caught $caught of $total; known faults hid part of $hidden"
[ "$caught" = "$total" ] && [ "$hidden" = 0 ]
