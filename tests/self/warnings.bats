#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Who is blamed for a warning of the kernel. A file stands in for its log, and perf trace writes it.
# shellcheck disable=SC2154,SC2016 # common.bash and bats set them; the scripts expand later
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

GUILTY=backtrace.gcc-O0.trace.fp.nested
OTHERS=(backtrace.gcc-O2.script.fp backtrace.gcc-O2-fp.native.fp uprobe_returns)

setup() {
	need_uprobes
}

# warn_if CONDITION [RECORD]
warn_if() {
	printf '6,1,1,-;all is well\n' >"$TMP/kmsg"
	stub_perf <<-END
		[ \$1 != trace ] || ! $1 || echo '${2:-4,2,2,-;WARNING: CPU: 0 PID: 1 at nowhere}' >>'$TMP/kmsg'
		exec "\$real" "\$@"
	END
}

warn_once() {
	rm -rf "$TMP/warned"
	warn_if "mkdir '$TMP/warned' 2>/dev/null"
}

# The machine's own debugfs stays out of it.
suite() {
	unshare -m sh -c 'umount -l /sys/kernel/debug 2>/dev/null; mount --bind "$0" /dev/kmsg && exec "$@"' \
		"$TMP/kmsg" "$RUN" "$@"
}

failed() {
	awk '/^not ok / { print $4 }' <<<"$output"
}

@test "each kind of warning fails a case, and a notice does not" {
	while read -r expected priority message; do
		warn_if true "$priority,2,2,-;$message"
		run "-$expected" suite $GUILTY
		[ "$expected" = 0 ] || has_line "the kernel logged $message"
	done <<-END
		1 4 uprobe: chain:7 failed to unregister, leaking uprobe
		1 4 ref_ctr going negative. vaddr: 0x1000, curr val: 0, delta: -1
		1 0 watchdog: BUG: soft lockup - CPU#0 stuck for 22s!
		1 3 INFO: task perf:7 blocked for more than 120 seconds.
		0 6 uprobe: omit uretprobe due to nestedness limit pid/tgid=7/7
	END
}

@test "of the cases that run side by side, only the one that causes it fails" {
	warn_if true
	run -1 suite -j 8 $GUILTY "${OTHERS[@]}" kernel_log
	[ "$(failed)" = $GUILTY ]
	run -1 suite --bisect $GUILTY
	run -0 suite --bisect "${OTHERS[@]}"
}

@test "so it is if an earlier case of its batch does its work ahead" {
	local guilty=inet_pton.script.fp.stripped

	warn_if false
	# The other batch ends meanwhile, so the log is read before the first case is over.
	stub_perf <<-END
		case \$* in
		record*stripped*) echo '4,2,2,-;WARNING: CPU: 0 PID: 1 at nowhere' >>'$TMP/kmsg' && sleep 2 ;;
		trace*) sleep 1 ;;
		esac
		exec "\$real" "\$@"
	END
	run -1 suite -j 2 inet_pton.script.fp.named $guilty $GUILTY kernel_log
	[ "$(failed)" = $guilty ]
}

@test "a warning that does not come again goes to the run" {
	warn_once
	run -1 suite -j 8 $GUILTY "${OTHERS[@]}" kernel_log
	[ "$(failed)" = kernel_log.quiet ]
	has_line "These were running: .*$GUILTY"
	has_line "again: .*run_tests.sh $GUILTY .* kernel_log$"
}

@test "it fails the run even if kernel_log.quiet is not in the plan" {
	warn_once
	run -1 suite $GUILTY "${OTHERS[0]}"
	[ -z "$(failed)" ]
	has_line '^# . WARNING: CPU: 0'
	has_line '^Bail out! '
	warn_once
	run -1 suite --bisect $GUILTY
}

@test "a machine that warns all the time fails the run, and no case" {
	warn_if false
	timeout 60 sh -c 'while sleep 0.01; do echo "4,2,2,-;WARNING: elsewhere"; done' >>"$TMP/kmsg" 3>&- &
	run suite $GUILTY
	kill $!
	[ "$status" = 1 ]
	[ -z "$(failed)" ]
	has_line '^Bail out! '
}
