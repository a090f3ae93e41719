#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# However a run ends, nothing of it stays, and nothing of anyone else's goes.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own scripts; bats sets $stderr
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

EVENTS=/sys/kernel/tracing/uprobe_events
CASES=(inet_pton 'backtrace.gcc-O0.*' names.added lifecycle.del.by-name samples.script.attached)

setup() {
	need_uprobes
	mkdir "$TMP/scratch"
	mounts=$(cat /proc/self/mounts)
}

teardown() {
	[ -z "${run_pid:-}" ] || kill -KILL "$run_pid" 2>/dev/null || :
	[ -z "${theirs:-}" ] || with_tracefs sh -c "echo '-:$theirs' >>$EVENTS"
}

# Tries a command until it succeeds, for up to 20 seconds.
soon() {
	for _ in $(seq 2000); do
		"$@" && return
		sleep 0.01
	done
	false
}

our_events() {
	with_tracefs cat $EVENTS | grep -F "$prefix"
}

find_prefix() {
	prefix=$(pgrep -af -- "--worker $TMP/scratch" | grep -om1 'probetest_[0-9a-f]*_')
}

# All that the run starts inherits its TMPDIR.
no_processes() {
	[ "$(grep -lszxF "TMPDIR=$TMP/scratch" /proc/[0-9]*/environ | wc -w)" = 0 ]
}

start_run() {
	TMPDIR=$TMP/scratch "$RUN" "$@" >"$TMP/tap" 2>"$TMP/err" 3>&- &
	run_pid=$!
	soon find_prefix
}

stop_run() {
	kill "-$1" "$run_pid"
	status=0
	wait "$run_pid" || status=$?
	[ "$status" = $((128 + $(kill -l "$1"))) ]
}

nothing_left() {
	no_processes
	[ -z "$(ls -A "$TMP/scratch")" ]
	[ -z "$(our_events)" ]
	[ "$(cat /proc/self/mounts)" = "$mounts" ]
}

# perf record never ends, so the run stays where it has probes, files and processes.
start_stuck_run() {
	stub_perf <<<"[ \$1 != record ] || { touch '$TMP/stuck'; sleep 100; }; exec \"\$real\" \"\$@\""
	start_run inet_pton.script.fp.ping
	unset PERF
	soon test -e "$TMP/stuck"
	our_events
}

@test "SIGINT or SIGTERM at any moment leaves nothing, and completes the plan" {
	for delay in 0 0.03 0.1 0.2 0.4 0.7; do
		for signal in INT TERM; do
			start_run "${CASES[@]}"
			sleep $delay
			stop_run $signal
			nothing_left
			[ "1..$(grep -Ec '^(not )?ok ' "$TMP/tap")" = "$(sed -n 2p "$TMP/tap")" ]
			grep -q '^not ok' "$TMP/tap"
		done
	done
}

@test "an interrupted perf gets to remove its files" {
	# perf trace is left waiting for a command, with its copy of the vDSO in /tmp.
	stub_perf <<-END
		[ \$1 = trace ] || exec "\$real" "\$@"
		exec unshare -m sh -c 'mount --bind "$TMP/tmp" /tmp && exec "\$@"' - \\
			"\$real" trace --no-syscalls -e sched:sched_process_exec --call-graph fp sleep 100
	END
	mkdir "$TMP/tmp"
	start_run backtrace.gcc-O0.trace.fp.nested
	soon compgen -G "$TMP/tmp/perf-vdso*"
	stop_run TERM
	[ -z "$(ls -A "$TMP/tmp")" ]
}

@test "a wait for a lock is announced, ends in time and obeys a signal" {
	# A file of our own stands in, so that no other run has to wait.
	locked=(with_tracefs sh -c 'mount --bind "$0" "$1" && exec 9<"$1" && flock 9 && shift &&
		exec "$@"' "$TMP/events" "$EVENTS")
	touch "$TMP/events"
	PROBETEST_TIMEOUT_MULTIPLIER=0.04 run -1 "${locked[@]}" "$RUN" kernel.tracefs.entry
	has_line "^# waiting up to 1 s for another process to unlock $EVENTS"
	has_line "another process has kept $EVENTS locked for 1 s"
	PROBETEST_TIMEOUT_MULTIPLIER=100 run -124 "${locked[@]}" timeout -k 20 1 "$RUN" kernel.tracefs.entry
}

@test "after SIGKILL the processes end, and the next run sweeps up" {
	start_stuck_run
	stop_run KILL
	soon no_processes
	TMPDIR=$TMP/scratch run -0 "$RUN" inet_pton.native.fp.named
	nothing_left
}

@test "a second run leaves a live one alone" {
	start_stuck_run
	TMPDIR=$TMP/scratch run -0 unshare -npf --mount-proc "$RUN" inet_pton.native.fp.named
	our_events
	[ -n "$(ls "$TMP/scratch")" ]
	stop_run TERM
	nothing_left
}

@test "a killed test program fails its case, and the run goes on" {
	start_stuck_run
	pkill -KILL -f -- "--worker $TMP/scratch"
	wait "$run_pid" || [ $? = 1 ]
	grep -q 'test program was killed by SIGKILL' "$TMP/tap"
	nothing_left
}

@test "framecheck cleans up after SIGTERM" {
	TMPDIR=$TMP/scratch "$BUILD/tools/framecheck" --probe "$FIXTURES/gcc-O0/chain:target" target \
		-- sh -c "grep -o 'probetest_.*/framecheck' $EVENTS >'$TMP/event'; exec sleep 100" 3>&- &
	run_pid=$!
	soon test -s "$TMP/event"
	prefix=$(cat "$TMP/event")
	stop_run TERM
	nothing_left
}

@test "someone else's probe and ~/.debug survive" {
	with_tracefs grep -q probe_libc/inet_pton $EVENTS && skip 'that probe is in use'
	theirs=probe_libc/inet_pton
	with_tracefs sh -c "echo 'p:$theirs /proc/self/fd/4:0x0' >>$EVENTS" 4<"$BATS_TEST_FILENAME"
	mkdir -p "$TMP/home/.debug" "$TMP/scratch/probetest.mine"
	HOME=$TMP/home TMPDIR=$TMP/scratch run -0 "$RUN" "${CASES[@]}"
	with_tracefs grep -q "$theirs" $EVENTS
	[ "$(cd "$TMP" && find home scratch | sort | xargs)" = \
		'home home/.debug scratch scratch/probetest.mine' ]
}

@test "a full scratch disk is a failure with its cause" {
	for size in 4k 16k; do
		run -1 unshare -m sh -c 'mount -t tmpfs -o "size=$1" none "$2" && TMPDIR=$2 "$3" "$4"' \
			- $size "$TMP/scratch" "$RUN" inet_pton.script.dwarf.named
		has_line 'No space left on device'
	done
	TMPDIR=$TMP/none run -1 "$RUN" inet_pton.native
	has_line 'cannot make a scratch folder'
	lacks_line '^ok'
}

@test "a closed or full output is a failure with its cause" {
	export TMPDIR=$TMP/scratch
	run -1 bash -o pipefail -c '"$1" inet_pton | head -n 1' - "$RUN"
	has_line 'cannot write the results: Broken pipe'
	run -1 sh -c '"$1" inet_pton >/dev/full' - "$RUN"
	has_line 'No space left on device'
	[ -z "$(ls -A "$TMP/scratch")" ]
}
