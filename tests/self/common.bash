# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # bats sets and uses these variables
bats_require_minimum_version 1.5.0

TOP=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
BUILD=${BUILD:-$TOP/build}
RUN=$BUILD/run_tests.sh
FIXTURES=$BUILD/fixtures
DATA=$TOP/tests/self/data
TMP=${BATS_TEST_TMPDIR:-}
unset PERF DESTDIR MAKEFLAGS MAKELEVEL MFLAGS

# Runs a command where tracefs is mounted.
with_tracefs() {
	unshare -m sh -c 'mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
		"$@"' - "$@"
}

need_uprobes() {
	with_tracefs test -w /sys/kernel/tracing/uprobe_events 2>/dev/null ||
		skip "needs root and uprobes"
}

verdicts() {
	grep -E '^(not )?ok ' <<<"$output"
}

# Fails unless a line of $output matches the extended regular expression.
has_line() {
	grep -Eq -- "$1" <<<"$output" || {
		echo "no line matches: $1"
		return 1
	}
}

lacks_line() {
	local found=0

	grep -E -- "$1" <<<"$output" || found=$?
	[ $found = 1 ] || {
		echo "a line matches, or the expression is wrong: $1"
		return 1
	}
}

# Makes $PERF a script with the body on standard input, in which $real is the real perf.
stub_perf() {
	export PERF=$TMP/perf
	{
		printf '#!/bin/sh\nreal=%q\n' "$(command -v perf)"
		cat
	} >"$PERF"
	chmod +x "$PERF"
}

# Moves a program's symbols and DWARF to PROGRAM.debug, then lets patchelf add a segment to it.
split_and_patch() {
	objcopy --only-keep-debug "$1" "$1.debug"
	objcopy --strip-all --add-gnu-debuglink="$1.debug" "$1"
	patchelf --set-rpath /a/folder/that/needs/room "$1"
}
