#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Real guests, with the kernel of this machine's release. Each test boots one, so all but the first are tagged slow.
# shellcheck disable=SC2154,SC2016 # common.bash and bats set them; the guest expands the scripts
load common

cases=(inet_pton.native.fp.ping inet_pton.script.fp.ping inet_pton.trace.fp.ping)

# crash_in_perf CODE: runs the cases with a perf that has the guest's kernel execute the C CODE.
crash_in_perf() {
	local dir=$BATS_TEST_TMPDIR/crash cache=${XDG_CACHE_HOME:-$HOME/.cache}/probetest kernel makefile

	kernel=$cache/linux-$(sh -c '. "$0"; host_release' "$checkout/tools/guest/debian.sh")
	kernel=$kernel-$(dpkg --print-architecture)
	grep -qs "$kernel/" "$cache"/headers-*/Makefile || "$guest" --exec true
	makefile=$(grep -l "$kernel/" "$cache"/headers-*/Makefile)
	mkdir "$dir"
	echo 'obj-m := crash.o' >"$dir/Kbuild"
	cat >"$dir/crash.c" <<-END
		#include <linux/module.h>
		int init_module(void) { $1; return 0; }
		MODULE_LICENSE("GPL");
	END
	env -i PATH="$PATH" make -s -C "${makefile%/*}" M="$dir" CONFIG_DEBUG_INFO_BTF_MODULES=
	cat >"$dir/perf" <<-END
		#!/bin/sh
		grep -q probetest.guest=1 /proc/cmdline || exit 1
		[ "\$1" != record ] || insmod $dir/crash.ko
		exec /usr/bin/perf "\$@"
	END
	chmod +x "$dir/perf"
	PERF=$dir/perf run -1 --separate-stderr "$guest" -- -j 1 "${cases[@]}"
	plan_is_complete
	[ "$(grep -E '^(not )?ok' <<<"$output")" = "ok 1 ${cases[0]}
not ok 2 ${cases[1]}
not ok 3 ${cases[2]}" ]
}

is_confined() {
	touch "$BATS_TEST_TMPDIR/file"
	run -0 --separate-stderr "$guest" --exec 'ls /sys/class/net; mount -o remount,rw /.guest/host
		test -f "$1/file" && ! rm "$1/file" && ! touch "$1/new"' -- "$BATS_TEST_TMPDIR"
	[ "$output" = lo ]
	[ "$(ls "$BATS_TEST_TMPDIR"/{file,new})" = "$BATS_TEST_TMPDIR/file" ]
}

@test "an oops fails the remaining cases and shows the console" {
	crash_in_perf '*(volatile int *)8 = 0'
	[[ $output == *"had an oops"*"# | "*"[crash]"* ]]
}

# bats test_tags=slow
@test "so does a panic" {
	crash_in_perf 'panic("on purpose")'
	[[ $output == *"kernel panicked"*"not syncing: on purpose"* ]]
}

# bats test_tags=slow
@test "so does a hang" {
	PROBETEST_TIMEOUT_MULTIPLIER=4 crash_in_perf \
		'pr_emerg("last words\n"); local_irq_disable(); for (;;) cpu_relax()'
	[[ $output == *"stopped responding"*"last words"* ]]
}

# bats test_tags=slow
@test "exit statuses are those of run_tests.sh" {
	run -0 --separate-stderr "$guest" -- "${cases[0]}"
	plan_is_complete
	PERF=/bin/false run -1 --separate-stderr "$guest" -- "${cases[1]}"
	plan_is_complete
	run -2 --separate-stderr "$guest" -- "it's \$(no) case"
	[[ -z $output && $stderr == *"it's \$(no) case"* ]]
	run -4 --separate-stderr "$guest" -- 'module_vmlinux.*'
	plan_is_complete
}

# bats test_tags=slow
@test "the guest has no network and cannot write the host's files" {
	is_confined
}

# bats test_tags=slow
@test "so it is with a QEMU that has no 9p, where the cases pass too" {
	qemu_without_9p
	is_confined
	run -0 --separate-stderr "$guest" -- --no-skip "${cases[@]}" kprobe_instructions
}

@test "an x86 guest has the protections of a real CPU" {
	[ "$(uname -m)" = x86_64 ] || skip "this is another architecture"
	run -0 --separate-stderr "$guest" --exec 'grep -m 1 ^flags /proc/cpuinfo | grep -owE "nx|smep|smap|umip|ospke"'
	[ "${#lines[@]}" = 5 ]
}

# bats test_tags=slow
@test "--append reaches the kernel, and CPUs that did not start are reported" {
	run -0 --separate-stderr "$guest" --cpus 2 --append maxcpus=1 --exec 'cat /proc/cmdline'
	[[ $output == *" maxcpus=1" && $stderr == *"has 1 of the 2 CPUs"* ]]
}

# bats test_tags=slow
@test "the fixture module is loaded only when allowed, and unloaded only if it is ours" {
	"$guest" --exec "sh -eux '$BATS_TEST_DIRNAME/manners.sh'"
}

@test "a baseline on the host is read in the guest, and the summary's again line starts a guest" {
	cd "$BATS_TEST_TMPDIR"
	printf '%s\n' 1..1 '# probetest: 0.2' 'ok 1 backtrace.gcc-O2-fp.script.fp.noreturn' >base.tap
	run -1 --separate-stderr "$guest" -- --bisect --baseline base.tap backtrace.gcc-O2-fp.script.fp.noreturn
	[[ $stderr == *'# newly broken '*'again: '*'tools/guest.sh '*' --baseline base.tap '* ]]
}
