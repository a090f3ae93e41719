#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Time for each function of libc: our resolver on all exported ones, against perf probe -D on a
# sample of them. Both times include starting up and reading the file.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

libc=$(ldd "$BUILD/self/resolve" | awk '/libc\.so/ { print $3 }')
measure ours "$BUILD/self/resolve" "$libc"
awk 'NF == 2 { print $1 }' "$work/output" >"$work/functions"
all=$(wc -l <"$work/functions")

# perf gets its best case: one call, and only functions that it accepts.
set --
awk -v step=$((all / 20)) 'NR % step == 0' "$work/functions" >"$work/sample"
while read -r name; do
	if HOME=$work "${PERF:-perf}" probe -x "$libc" -D "$name" >/dev/null 2>&1; then
		set -- "$@" -D "$name"
	fi
done <"$work/sample"
measure theirs env HOME="$work" "${PERF:-perf}" probe -x "$libc" "$@"

each() {
	awk -v seconds="$(median "$1")" -v count="$2" 'BEGIN { printf "%.3f", 1000 * seconds / count }'
}
target "perf probe on $(($# / 2)) functions over the resolver on $all, milliseconds each" \
	"$(each theirs $(($# / 2)))" "$(each ours "$all")" '>=' 100
finish
