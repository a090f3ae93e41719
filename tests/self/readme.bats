#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The README's commands work, and print what it shows.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

teardown() {
	with_tracefs sh -c 'echo -:demo/demo_target >>/sys/kernel/tracing/uprobe_events' 2>/dev/null || :
}

# A folder like a built checkout. Its make only checks the targets, and its guest.sh the options.
stage() {
	mkdir -p "$TMP"/{bin,tools,linux/tools/perf}
	cd "$TMP" || return
	ln -s "$BUILD" build
	ln -s "$RUN" .
	ln -s "$(command -v perf)" linux/tools/perf
	printf '#!/bin/sh\nexec env "$@"\n' >bin/sudo
	printf '#!/bin/sh\nexec %q -C %q -n OUTPUT=%q "$@"\n' "$(command -v make)" "$TOP" "$BUILD" >bin/make
	printf '#!/bin/sh\n%q "$@" 2>&1 | grep -E "has neither|is not installed"\n' "$TOP/tools/guest.sh" >tools/guest.sh
	chmod +x bin/* tools/guest.sh
}

# Offsets and the width of a column depend on the compiler and the C library.
loosely() {
	sed -E 's/0x[0-9a-f]+/0x/g; s/ +/ /g' <<<"$1"
}

# try COMMAND SHOWN: each line that is shown comes in its order, with any text in place of "...".
# If none is shown, the command succeeds.
try() {
	local rest

	echo "$ $1"
	HOME=$TMP PATH=$TMP/bin:$PATH run with_tracefs bash -c "$1"
	echo "$output" | tail -n 40
	[ -n "$2" ] || return "$status"
	rest=$'\n'$(loosely "$output")$'\n'
	while IFS= read -r line; do
		line=$'\n'${line//.../*}
		# shellcheck disable=SC2053 # it is a glob
		[[ $rest == *$line$'\n'* ]] || return
		# shellcheck disable=SC2295 # likewise
		rest=$'\n'${rest#*$line$'\n'}
	done < <(loosely "$2" | grep -vx -e '' -e '\.\.\.')
}

@test "each command of the README" {
	local command='' shown='' count=0

	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip "the README shows x86-64"
	printf '%s\n' "$(perf --version | cut -d ' ' -f 3 | cut -d . -f 1,2)" 7.3 | sort -VC ||
		skip "a later perf may have fixed the README's bugs"
	stage
	while IFS= read -r -u 5 text; do
		if [[ $text != '$ '* ]]; then
			shown+=$text$'\n'
			continue
		fi
		[ -z "$command" ] || try "$command" "$shown"
		command=${text#'$ '} shown='' count=$((count + 1))
	done 5< <(awk '/^```/ { inside = $0 == "```console"; next } inside' "$TOP/README.md")
	try "$command" "$shown"
	[ "$count" = "$(grep -c '^\$ ' "$TOP/README.md")" ]
}
