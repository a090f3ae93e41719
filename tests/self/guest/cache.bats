#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# An entry of the cache is whole or absent, and is made once.
# shellcheck disable=SC2154,SC2016 # common.bash sets them; the fillers expand later
load common

setup() {
	export XDG_CACHE_HOME=$BATS_TEST_TMPDIR
	entry=$XDG_CACHE_HOME/probetest/thing
	cd "$BATS_TEST_TMPDIR" || return
}

# Asks for the entry, which the shell code $1 fills.
fetch() {
	sh -euc '. "$1"; say() { echo "$*"; }; code=$2; fill() { eval "$code"; }; cached thing fill' \
		- "$checkout/tools/guest/cache.sh" "$1"
}

@test "a download that failed or was killed leaves no entry, and none of its files later" {
	run ! fetch 'touch "$1/first"; false; touch "$1/second"'
	run ! fetch 'touch "$1/third"; sh -c "kill -KILL \$PPID"'
	[ ! -e "$entry" ]
	fetch 'touch "$1/whole"'
	[ "$(ls "$entry")" = whole ]
}

@test "a second run waits for the first and downloads nothing" {
	mkfifo started go
	fetch 'echo >started; read -r _ <go; touch "$1/first"' 3>&- &
	read -r _ <started
	fetch 'touch "$1/second"' | { grep -q waiting && echo >go && cat; }
	wait $!
	[ "$(ls "$entry")" = first ]
}
