#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# run_tests.sh: one stream, its options, its statuses, and what TAP consumers make of it.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own scripts; bats sets $stderr
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

FEW=('inet_pton.*.fp.named' 'kernel.tracefs.entry' 'backtrace.gcc-O0.native.fp.*')

@test "batches that share an event give their verdicts with few descriptors too" {
	need_uprobes
	run -0 timeout 60 sh -c 'ulimit -n 64 && exec "$@"' - "$RUN" -j 4 'backtrace.*.native.fp.leaf'
}

@test "builds share one event" {
	need_uprobes
	run -0 "$RUN" -v -j 2 backtrace.gcc-{O0,O2,O2-fp}.native.dwarf.leaf
	event=$(grep -o 'recorded: probetest_[0-9a-f]*_0:[a-z0-9]*' <<<"$output" | sort -u)
	[ "${event##*:}" = sites1 ]
	[ "$(wc -l <<<"$event")" = 1 ]
}

@test "perf's files are in memory, unless they are to be kept or TMPDIR says where they go" {
	need_uprobes
	stub_perf <<-END
		[ \$1 != script ] || findmnt -no TARGET -T "\$HOME" >'$TMP/mount'
		exec "\$real" "\$@"
	END
	run -0 env -u TMPDIR "$RUN" --no-skip backtrace.gcc-O0.script.fp.leaf
	grep -q /probetest "$TMP/mount"
	run -0 env TMPDIR=/var/tmp "$RUN" backtrace.gcc-O0.script.fp.leaf
	[ "$(cat "$TMP/mount")" = "$(findmnt -no TARGET -T /var/tmp)" ]
	run -0 env -u TMPDIR "$RUN" --keep backtrace.gcc-O0.script.fp.leaf
	mv "$(grep -om1 '/[a-z/]*/probetest[^ /]*' <<<"$output")" "$TMP/kept"
	[ -n "$(find "$TMP/kept" -name '*.data' -size +0)" ]
}

@test "the lists of cases that make has written are what the programs say" {
	while read -r program; do
		"$BUILD/tests/$program" --list-batches | cmp - "$BUILD/cases/$program"
	done <"$BUILD/programs"
}

@test "the list is every program's, and every name is safe for TAP" {
	run -0 "$RUN" -l
	[ "$output" = "$(while read -r p; do "$BUILD/tests/$p" -l; done <"$BUILD/programs" |
		grep -vx kernel_log.quiet && echo kernel_log.quiet)" ]
	has_line '^inet_pton[.]'
	lacks_line '[^A-Za-z0-9_.-]'
	run -0 "$RUN" -h
	has_line --known-faults
}

@test "a bad call exits 2 with its cause, and prints no TAP" {
	echo 'nonsense' >"$TMP/faults"
	while IFS='|' read -r cause arguments; do
		# shellcheck disable=SC2086 # several arguments
		run -2 --separate-stderr "$RUN" $arguments
		[ -z "$output" ]
		[[ $stderr == *"$cause"* ]]
	done <<-END
		no case matches 'nosuch'|inet_pton nosuch
		--bogus|--bogus
		'0' is not a number|-j 0
		'3' is not a number from 1 to 2|--shard 3/2
		No such file|--known-faults $TMP/none
		faults:1: expected|--known-faults $TMP/faults
	END
	PERF=$TMP/none run -2 "$RUN" inet_pton.native
	has_line 'PERF: cannot run'
	PROBETEST_TIMEOUT_MULTIPLIER=slow run -2 "$RUN"
}

@test "the stream is the same whatever -j is" {
	need_uprobes
	run -0 --separate-stderr "$RUN" -j 1 "${FEW[@]}"
	serial=$output
	has_line '^1\.\.14$'
	has_line '^ok 14 kernel.tracefs.entry$'
	[[ $stderr == *'14 cases: 14 passed, 0 failed'* ]]
	run -0 --separate-stderr "$RUN" -j 8 "${FEW[@]}"
	[ "$output" = "$serial" ]
}

@test "shards hold each case exactly once" {
	[ "$(for k in 1 2 3 4 5; do "$RUN" -l --shard $k/5; done | sort)" = "$("$RUN" -l | sort)" ]
	[ "$("$RUN" -l --shard 5/5 | wc -l)" -gt 100 ]
}

@test "--only parts the cases by whether they need perf" {
	[ "$(for subject in kernel perf; do "$RUN" -l --only $subject; done | sort)" = "$("$RUN" -l | sort)" ]
	[ "$("$RUN" -l --only kernel 'inet_pton.*.fp.named')" = inet_pton.native.fp.named ]
	run -2 "$RUN" --only kernel inet_pton.script
	has_line 'only kernel leaves no case'
	run -2 "$RUN" --only kernels
}

@test "without perf or ping, only the cases that need them skip" {
	need_uprobes
	mkdir "$TMP/bin"
	ln -s "$(command -v dirname)" "$(command -v readlink)" "$TMP/bin"
	run -0 env PATH="$TMP/bin" "$RUN" 'inet_pton.*.fp.named' inet_pton.native.fp.ping
	has_line '^ok 1 inet_pton.native.fp.ping # SKIP ping is not installed$'
	has_line '^ok 2 inet_pton.native.fp.named$'
	has_line '^# skipped 2: perf is not installed \(run make setup'
}

@test "progress shows on a terminal" {
	need_uprobes
	run -0 script -qec "$(printf '%q' "$RUN") inet_pton.native >/dev/null" /dev/null
	has_line '\[0/[0-9]+, 0 failed\] inet_pton.native'
}

@test "prove, python3-tap and the JUnit formatter agree with us" {
	need_uprobes
	"$RUN" 'inet_pton.*.named' >"$TMP/good.tap" 2>&1
	stub_perf <<<'echo "not ok 7 # TODO"; echo "Bail out!" >&2; exit 1'
	run -1 "$RUN" 'inet_pton.*.named'
	echo "$output" >"$TMP/bad.tap"

	run -0 prove -e cat "$TMP/good.tap"
	has_line 'Tests=6,'
	run -1 prove -e cat "$TMP/bad.tap"
	has_line 'Tests: 6 Failed: 4'
	run -0 tappy "$TMP/good.tap"
	has_line '^Ran 6 tests'
	run -1 tappy "$TMP/bad.tap"
	has_line 'failures=4'
	run -1 prove --formatter TAP::Formatter::JUnit -e cat "$TMP/bad.tap"
	[ "$(grep -c '<testcase' <<<"$output")" = 6 ]
	[ "$(grep -c '<failure' <<<"$output")" = 4 ]
}
