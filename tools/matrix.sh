#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: matrix.sh guest ARCH:KERNEL... -- [RUN_TESTS_ARGS]
#        matrix.sh releases RELEASE... -- [RUN_TESTS_ARGS]
#        matrix.sh stand-ins SYSTEM... -- [RUN_TESTS_ARGS]
#
# Runs the suite on each system in turn, and prints a table of the verdicts. A KERNEL may be the name
# of a release. In a release's chroot, `make check` runs too. The streams are kept in the folder of
# OUTPUT that is named by the first argument. Exits 1 unless all are green. make starts it, with a build
# folder in OUTPUT.
set -euf

kind=$1 systems='' status=0 table=''
shift
while [ "$1" != -- ]; do
	systems="$systems $1"
	shift
done
shift

# row CELLS LOG COMMAND...: runs the command, which prints TAP, and adds its verdicts to the table.
row() {
	cells=$1 log=$OUTPUT/$kind/$2.tap
	mk/own.sh "$OUTPUT" claim "$kind/$2.tap"
	shift 2
	"$@" >"$log" || {
		echo "$system gave status $?; its output is in $log" >&2
		status=1
	}
	table="$table
| $cells | $(awk '
		/^not ok / { failed++ }
		/^ok / { if (/# XFAIL/) known++; else if (/# (SKIP|skip)/) skipped++; else passed++ }
		END { if (NR) printf "%d | %d | %d | %d", passed, known, skipped, failed
		      else printf "- | - | - | did not start" }' "$log") |"
}

for system in $systems; do
	if [ "$kind" = guest ]; then
		heading='Architecture | Kernel' arch=${system%%:*} kernel=${system#*:}
		case $kernel in bookworm | trixie | sid) option=--release ;; *) option=--kernel ;; esac
		# shellcheck disable=SC2086 # a list of options
		row "$arch | $kernel" "$arch-${kernel##*/}" \
			tools/guest.sh --arch "$arch" $option "$kernel" ${MATRIX_GUEST_ARGS:-} -- "$@"
	elif [ "$kind" = stand-ins ]; then
		heading='Stand-in | perf'
		row "$system | $("${PERF:-perf}" --version | cut -d ' ' -f 3)" "$system" \
			tools/stand-in.sh "$system" "$@"
	else
		heading='Release | Target'
		# shellcheck disable=SC2016 # the chroot's shell expands them
		row "$system | run_tests" "${system##*/}-run_tests" tools/chroot.sh "$system" \
			sh -c 'make -sj"$(nproc)" setup all >&2 && exec ./run_tests.sh "$@"' - "$@"
		row "$system | check" "${system##*/}-check" tools/chroot.sh "$system" \
			make -sj"$(nproc)" setup check ${CHECKS:+"CHECKS=$CHECKS"}
	fi
done
mk/own.sh "$OUTPUT" give
printf '%s\n%s%s\n' "| $heading | Passed | Known | Skipped | Failed |" '|---|---|---|---|---|---|' "$table"
exit $status
