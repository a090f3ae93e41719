#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# One recording, printed under many field lists, must always read as the same samples.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own scripts; bats sets $stderr
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

FIELDS=(comm pid tid time cpu event trace dso dsoff symoff addr period iregs data_src weight insn
	insnlen phys_addr misc srcline srccode tod data_page_size code_page_size ins_lat flags)

# The program's name is its comm, which could be an address and a symbol.
setup() {
	need_uprobes
	export HOME=$TMP
	cd "$TMP" || return
	cp "$FIXTURES/gcc-O2-fp/chain" chain
	ln -s chain 'add 1 (b):'
	with_tracefs sh -c 'perf probe -q -x ./chain -a "$1=target" || exit
		perf record -q -N -g -d -I -W -k mono --phys-data --data-page-size --code-page-size \
			--sample-cpu -e "$1" -e page-faults/period=20/u -- "./add 1 (b):" inlined nested
		perf probe -q -d "$1"' - "fields_$$:target_$$" >/dev/null
}

script() {
	perf script --kallsyms=/dev/null --no-inline "$@" 2>/dev/null
}

# The symbols of each sample, from the one form that takes no skill to read.
expected() {
	script "$@" -F time,ip,sym | awk '
		/^ *[0-9.]+: / { printf "%s", (NR > 1 ? "\n" : ""); if (NF > 1) printf "%s;", $3; next }
		NF { printf "%s;", $2 }
		END { print "" }'
}

# Each field alone, and then a seeded choice of them.
lists() {
	printf '%s,\n' "${FIELDS[@]}"
	echo
	RANDOM=1
	for ((n = 0; n < 30; n++)); do
		for field in "${FIELDS[@]}"; do
			((RANDOM % (2 + n % 5))) || printf '%s,' "$field"
		done
		echo
	done
}

# Only the blank columns of flags may hide where a frame starts.
same_samples() {
	local list read=0

	expected "$@" >want
	grep -q '^target;' want
	for list in $(lists | sed 's/$/ip,sym/'); do
		# An older perf lacks some fields.
		script "$@" -F "$list" >text || continue
		echo "-F $list"
		sed 's/^/> /; s/$/\r/' text >mail
		for file in text mail; do
			run --separate-stderr "$BUILD/self/samples" <$file
			if [[ $status = 2 && $list = *flags* ]]; then
				[[ $stderr =~ ^standard\ input:[0-9]+: ]]
			else
				diff want - <<<"$output"
				read=$((read + 1))
			fi
		done
	done
	((read >= 60))
}

@test "every field list gives the same chains" {
	same_samples
}

@test "every field list gives the same samples without call graphs" {
	same_samples --hide-call-graph
}
