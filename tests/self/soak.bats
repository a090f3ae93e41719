#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# make soak, with stubs in place of the suite and the guest.
# shellcheck disable=SC2016 # the stubs expand their own variables
# shellcheck source=tests/self/small_checkout.bash
source "$BATS_TEST_DIRNAME/small_checkout.bash"

# stub_suite BODY: in the body, $n is the number of the run.
stub_suite() {
	cp "$TOP/mk/soak.mk" mk
	cp -R "$TOP"/tools/soak{,.sh} tools
	echo 0 >count
	printf '#!/bin/sh\nn=$(($(cat count) + 1)); echo $n >count\n%s\n' "$1" >run_tests.sh
	export TMPDIR=$TMP
}

@test "every case whose verdict varied is named, with its counts" {
	stub_suite 'echo 1..6; echo ok 1 steady; echo "ok 2 why # SKIP reason $n"
		if [ $n = 2 ]; then
			printf "%s\n" "not ok 3 flake" "ok 4 fault # XFAIL B2" "ok 5 skip # SKIP x" "ok 6 new"; exit 1
		fi
		printf "%s\n" "ok 3 flake" "ok 4 fault # XFAIL B1" "ok 5 skip" "ok 6 old"'
	run -2 make -s soak RUNS=3
	has_line '^varied: flake: 2 pass \(first in run 1\), 1 not ok \(first in run 2\)$'
	has_line '^varied: fault: 2 XFAIL B1 .*, 1 XFAIL B2 '
	has_line '^varied: skip: 2 pass .*, 1 SKIP '
	has_line '^varied: old: 2 pass .*, 1 absent '
	lacks_line 'steady|why'
	grep -x 'not ok 3 flake' "$(sed -n 's/^the streams are in //p' <<<"$output")/2.tap"
}

@test "steady verdicts pass in 20 runs, a steady failure is told, and ARGS stay text" {
	stub_suite 'echo 1..2; echo ok 1 good; echo not ok 2 bad; printf "[%s]" "$@" >args; exit 1'
	run -0 make -s soak ARGS='"a b" $(id) *'
	has_line '^failed in every run: bad$'
	has_line '^20 whole runs of 2 cases: 0 varied, 1 always failed'
	[ "$(cat args)" = '[a b][$(id)][*]' ]
}

@test "a run that is cut short or has no cases fails, and so does a bad RUNS" {
	stub_suite 'echo 1..2; echo ok 1 a; [ $n != 2 ] || exit 0; echo ok 2 b; [ $n != 3 ] || kill $$'
	run -2 make -s soak RUNS=3
	has_line '^run 2 was cut short \(status 0, 1 of 2'
	has_line '^run 3 was cut short \(status 143'
	stub_suite 'echo 1..1; echo ok 1 a; [ $n != 2 ] || { echo "Bail out! a warning"; exit 1; }'
	run -2 make -s soak RUNS=2
	has_line '^run 2 failed as a whole: a warning'
	stub_suite 'echo "no such case" >&2; exit 2'
	run -2 make -s soak
	has_line '^run 1 had no cases \(status 2\): no such case'
	has_line '^only 1 of 20 runs began'
	for runs in '' 1 -3 '2;id'; do
		run -2 make -s soak RUNS="$runs"
		has_line 'RUNS must be a number'
	done
}

@test "one guest does all the runs, and its death fails the soak" {
	stub_suite ''
	printf '%s\n' '#!/bin/sh' 'shift 2; printf "[%s]" "$@" >>args' \
		'printf "%s\n" "1 1..1" "1 ok 1 a" "1 # exit status 0" "2 1..1" "not ok 1 guest.exec"; exit 1' >tools/guest.sh
	chmod +x tools/guest.sh
	run -2 make -s soak RUNS=2 KERNEL='a b' GUEST_ARGS='--cpus 2' ARGS=x
	has_line '^run 2 was cut short'
	has_line '^the guest failed'
	[ "$(cat args)" = '[--kernel][a b][--cpus][2][--][x]' ]
}

@test "the load ends with the script, whatever the signal" {
	stub_suite 'echo >started; read -r _ <go'
	mkfifo started go
	for signal in TERM KILL; do
		OUTPUT=. tools/soak.sh 2 -- 3>&- &
		script=$!
		read -r _ <started
		children=$(pgrep -P $script)
		[ "$(wc -l <<<"$children")" -gt "$(nproc)" ]
		kill -$signal $script
		wait $script || :
		echo >go
		timeout 60 sh -c 'while ps -o stat= -p "$0" | grep -qv Z; do sleep 0.1; done' "${children//$'\n'/,}"
	done
}
