# SPDX-License-Identifier: GPL-2.0
# Shared by the tests of tools/guest.sh.
# shellcheck disable=SC2034,SC2154 # bats sets output and lines, and the tests use the rest
bats_require_minimum_version 1.8.0

checkout=$(readlink -f "$BATS_TEST_DIRNAME/../../..")
guest=$checkout/tools/guest.sh
export ROWS=${ROWS:-gcc-O0 gcc-O2 gcc-O2-fp}
unset PERF KDIR PROBETEST_TIMEOUT_MULTIPLIER

# The output is one TAP stream whose results are numbered 1 to the plan.
plan_is_complete() {
	[ "${lines[0]}" = "TAP version 13" ]
	[ "$(sed -nE 's/^(not )?ok ([0-9]+) .*/\2/p' <<<"$output")" = "$(seq "${lines[1]#1..}")" ]
	[ "$(grep -cvE '^(ok|not ok|#) ' <<<"$output")" = 2 ]
}

# A folder that looks like an unpacked kernel package, and boots nowhere.
fake_package() {
	mkdir -p "$1/boot"
	printf 'CONFIG_%s=y\n' X86_64 ARM64 S390 PPC64 |
		cat - "$checkout/config" "$checkout/tools/guest/guest.config" >"$1/boot/config-0.0"
	echo "no kernel" >"$1/boot/vmlinuz-0.0"
}

# Puts a QEMU in PATH that is built as RHEL's is.
qemu_without_9p() {
	local qemu
	qemu=qemu-system-$(uname -m | sed s/ppc64le/ppc64/)

	mkdir -p "$BATS_TEST_TMPDIR/bin"
	cat >"$BATS_TEST_TMPDIR/bin/$qemu" <<-END
		#!/bin/sh
		case "\$*" in
		'-device help') $(command -v "$qemu") "\$@" | grep -v 9p ;;
		*-fsdev*) exit 1 ;;
		*) exec $(command -v "$qemu") "\$@" ;;
		esac
	END
	chmod +x "$BATS_TEST_TMPDIR/bin/$qemu"
	PATH=$BATS_TEST_TMPDIR/bin:$PATH
}
