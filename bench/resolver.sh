#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Time for each function of libc: our resolver on all exported ones, against perf probe -D on a
# sample of them. Both times include starting up and reading the file.
set -eu
build=${BUILD:-build}
perf=${PERF:-perf}
sample=20
target=100

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
libc=$(ldd "$build/self/resolve" | awk '/libc\.so/ { print $3 }')

start=$(date +%s%N)
"$build/self/resolve" "$libc" >"$home/answers"
ours=$(($(date +%s%N) - start))
functions=$(awk 'NF == 2' "$home/answers" | wc -l)

# perf gets its best case: one call, and only functions that it accepts.
set --
step=$((functions / sample))
awk -v step="$step" 'NF == 2 && n++ % step == 0 { print $1 }' "$home/answers" >"$home/sample"
while read -r name; do
	if HOME=$home "$perf" probe -x "$libc" -D "$name" >/dev/null 2>&1; then
		set -- "$@" -D "$name"
	fi
done <"$home/sample"
if [ $# = 0 ]; then
	echo "resolver: $perf accepts no function of $libc" >&2
	exit 1
fi
start=$(date +%s%N)
HOME=$home "$perf" probe -x "$libc" "$@" >/dev/null 2>&1
theirs=$(($(date +%s%N) - start))

awk -v ours="$ours" -v all="$functions" -v theirs="$theirs" -v some=$(($# / 2)) \
	-v target="$target" 'BEGIN {
	ratio = theirs / some / (ours / all)
	printf "resolver: %.3f ms a function (%d functions); perf: %.1f ms (%d functions)\n",
		ours / all / 1e6, all, theirs / some / 1e6, some
	printf "resolver: %.0f times faster; the target is %d\n", ratio, target
	exit ratio < target
}'
