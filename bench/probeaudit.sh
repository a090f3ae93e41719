#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# probeaudit's CPU time against that of asking perf about each point singly, with the same results.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

# audit NAME ARGUMENT...: exit status 1 only says that perf is wrong somewhere.
audit() {
	name=$1
	shift
	# shellcheck disable=SC2016 # for the inner shell
	measure "$name" sh -c '"$@" 2>/dev/null; [ $? -le 1 ]' - "$BUILD/tools/probeaudit" -j 1 "$@"
	tail -n +4 "$work/output" >"$work/$name.tap"
}

# compare WORDS BOUND ARGUMENT...
compare() {
	words=$1 bound=$2
	shift 2
	rm -f "$work/singly" "$work/shared"
	audit singly --singly "$@"
	audit shared "$@"
	diff "$work/singly.tap" "$work/shared.tap"
	target "probeaudit --singly over probeaudit, $words, CPU seconds" \
		"$(median singly 3)" "$(median shared 3)" '>=' "$bound"
}

# In a small program perf's start takes most of the time, and calls are shared.
awk 'BEGIN { for (i = 0; i < 300; i++) printf "int f%d(int n) { return n + %d; }\n", i, i }' |
	"${CC:-cc}" -g -shared -fPIC -xc - -o "$work/small.so"
compare '300 functions of a small library' 3 "$work/small.so"

# In a distribution's library, decompressing its debug file does.
libc=$(ldd "$BUILD/tools/probeaudit" | awk '/libc\.so/ { print $3 }')
if "$BUILD/tools/probeaudit" --exported --sample 5 "$libc" 2>&1 | grep -q 'DWARF decompressed'; then
	compare '60 functions of libc' 1.3 --exported --sample 60 "$libc"
else
	echo 'probeaudit on libc: skipped, as it has no compressed debug file'
fi
finish
