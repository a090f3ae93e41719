#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# chainaudit beside the same perf record and perf script by hand, for few hits and for many. Needs root.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

counter=$BUILD/fixtures/gcc-O2-fp/counter
perf=${PERF:-perf}
event=probetest_bench_$$:mix
export HOME="$work"
"$perf" probe -q -x "$counter" -a "$event=mix"
trap '"$perf" probe -q -d "$event"; rm -rf "$work"' EXIT

# By hand, perf drops most DWARF samples of so hot a function unless its rings can hold them all.
by_hand() {
	# shellcheck disable=SC2016 # the inner shell expands them
	measure "hand-$1-$2" sh -c '"$0" record -q -o "$1" --call-graph "$2" -m "$3" -e "$4" -- "$5" 4 "$6" &&
		"$0" script -i "$1" >/dev/null' "$perf" "$work/perf.data" "$1" "$3" "$event" "$counter" $(($2 / 4))
	rm -f "$work/perf.data"
}

# A known fault of this perf gives status 1, after the same work.
audited() {
	# shellcheck disable=SC2016
	measure "audit-$1-$2" sh -c '"$@"; [ $? -lt 2 ]' - "$BUILD/tools/chainaudit" --call-graph "$1" \
		"$counter:mix" -- "$counter" 4 $(($2 / 4))
	tr -d , <"$work/output" | grep -q "^# summary: $2 hits"
}

while read -r mode hits ring; do
	for _ in 1 2 3; do
		by_hand "$mode" "$hits" "$ring"
		audited "$mode" "$hits"
	done
	target "$mode, $hits hits, seconds over those by hand" "$(median "audit-$mode-$hits")" \
		"$(median "hand-$mode-$hits")" '<=' 2
done <<-EOF
	fp 100 512K
	fp 20000 4M
	fp 200000 32M
	dwarf 100 1M
	dwarf 20000 256M
EOF
target "fp, ten times the hits, KiB" "$(median audit-fp-200000 2)" "$(median audit-fp-20000 2)" '<=' 1.5
finish
