#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: soak.sh RUNS [GUEST_OPTION...] -- [RUN_TESTS_ARG...]
#
# Repeats a run under load, and names the cases whose verdict varied. With options for guest.sh, one
# guest does all the runs. Without, the suite is the one that is built in $OUTPUT.
set -eu
tools=$(dirname -- "$(readlink -f -- "$0")")
runs=${1:-}
case $runs in
'' | *[!0-9]* | 0* | 1 | ??????*)
	printf '%s\n' "soak: RUNS must be a number from 2 to 99999, not '$runs'" >&2
	exit 2
	;;
esac
shift

guest_failed=
kept=$(mktemp -d -t probetest-soak.XXXXXX)
printf '%s\n' "soak: the streams are kept in $kept" >&2
if [ "${1:---}" = -- ]; then
	[ $# = 0 ] || shift
	# shellcheck source=tools/soak/repeat.sh
	. "$tools/soak/repeat.sh"
	repeat "$runs" "${OUTPUT:-build}/run_tests.sh" "$@" >"$kept/all"
else
	# The suite gets the options that guest.sh gives it. The guest ends if this script is killed.
	setpriv --pdeathsig TERM "$tools/guest.sh" --exec "$(cat "$tools/soak/repeat.sh")
		repeat $runs /suite/run_tests.sh --load-modules -j \$((2 * \$(nproc))) \"\$@\"" \
		"$@" >"$kept/all" || guest_failed=yes
fi

status=0
KEPT=$kept awk -v runs="$runs" -f "$tools/soak/compare.awk" <"$kept/all" || status=$?
rm "$kept/all"
[ -z "$guest_failed" ] || { echo "the guest failed" && status=1; }
printf '%s\n' "the streams are in $kept"
exit $status
