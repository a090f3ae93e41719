#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# framecheck's memory on 1 GB of perf script text, beside that on one sample.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

sample=$(cat "${0%/*}/../tests/self/data/transcripts/x86_64-6.1-ping-inet_pton-dwarf.txt")
lines=$(echo "$sample" | wc -l)
mkfifo "$work/text"
for copies in 1 $((1000000000 / ${#sample})); do
	yes "$sample" | head -n $((copies * lines)) >"$work/text" &
	measure $copies "$BUILD/tools/framecheck" -i "$work/text" '*inet_pton@libc*' '*getaddrinfo?' '*@ping'
	wait
done
echo "framecheck reads 1 GB in $(median "$copies") s"
target 'framecheck, 1 GB over one sample, KiB' "$(median "$copies" 2)" "$(median 1 2)" '<=' 1.2
finish
