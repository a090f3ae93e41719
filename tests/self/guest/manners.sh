#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How the suite treats the kernel's modules. boot.bats runs this inside a guest, with -e.
grep -q probetest.guest=1 /proc/cmdline || exit 1
ko=fixtures/module/probetest_kmod.ko
cd "$TMPDIR" || exit 1

is_loaded() {
	[ -d /sys/module/probetest_kmod ]
}

is_clean() {
	! is_loaded && ! grep . /sys/kernel/tracing/kprobe_events
}

# skips_with REASON COMMAND...
skips_with() {
	reason=$1
	shift
	"$@" module_hits.native.entry | grep "^ok 1 .* # SKIP .*$reason"
}

# Sends the signal $1 to a run whose perf has just set a probe in the module.
interrupt() {
	PERF=$PWD/perf /suite/run_tests.sh --load-modules module_names.by_name.line &
	read -r _ <probed
	is_loaded
	kill "-$1" $!
	wait $! || :
}

mkfifo probed
cat >perf <<END
#!/bin/sh
/usr/bin/perf "\$@"
[ "\$1" != probe ] || { echo >$PWD/probed; exec sleep 600; }
END
chmod +x perf

skips_with --load-modules /suite/run_tests.sh
[ "$(cat /proc/sys/kernel/tainted)" = 0 ]

/suite/run_tests.sh --load-modules --no-skip -j 2 module_hits.native.entry module_names.by_name.line
is_clean

interrupt TERM
is_clean

interrupt KILL
is_loaded
/suite/run_tests.sh inet_pton.native.fp.ping
is_clean

insmod /suite/$ko
skips_with "somebody else" /suite/run_tests.sh --load-modules
is_loaded
rmmod probetest_kmod

LC_ALL=C sed 's/vermagic=6/vermagic=5/' /suite/$ko >other.ko
mount --bind other.ko /suite/$ko
skips_with "another kernel" /suite/run_tests.sh --load-modules
umount /suite/$ko

echo 2 >/proc/sys/kernel/kptr_restrict
skips_with "hides its addresses" /suite/run_tests.sh --load-modules
is_clean

mount -t securityfs security /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
skips_with "locked down" /suite/run_tests.sh --load-modules
is_clean
