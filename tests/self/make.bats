#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The Makefile keeps kselftest's contract.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

our_make() {
	make -sC "$TOP" "$@"
}

@test "emit_tests prints the programs and nothing else" {
	run -0 make -C "$TOP" --no-print-directory emit_tests COLLECTION=c
	has_line '^c:inet_pton$'
	[ "$output" = "$(sed 's/^/c:/' "$BUILD/programs")" ]
}

@test "install needs a path" {
	run -2 our_make install
	has_line 'set INSTALL_PATH'
}

@test "run_tests fails with its tests, and summary=1 moves the details to a log" {
	need_uprobes
	stub_perf <<<'exit 1'
	run -2 our_make run_tests summary=1 ARGS=inet_pton.script.fp.ping
	has_line '^not ok 1 '
	lacks_line '^# \| .*exited with status 1'
	grep -q 'exited with status 1' "$BUILD/output.log"
}

@test "the gen_tar archive runs elsewhere" {
	need_uprobes
	our_make gen_tar FORMAT= INSTALL_PATH="$TMP"
	tar -C "$TMP" -xf "$TMP/kselftest-packages/kselftest.tar"
	run -0 "$TMP/probetest/run_tests.sh" --no-skip 'inet_pton.*.fp.ping'
}

@test "a copy in a path with spaces builds with the user's compiler and flags, and cleans up" {
	need_uprobes
	mkdir "$TMP/a b" "$TMP/out"
	tar -C "$TOP" -c --exclude=./build --exclude=./.git . | tar -C "$TMP/a b" -x
	cd "$TMP/a b"
	echo 'absent nosuchcc plain -O2' >>fixtures/builds
	touch "$TMP/out/mine"
	make=(make -sj"$(nproc)" OUTPUT="$TMP/out" O="$TMP/ignored" LLVM=1 KDIR=/nonexistent
		USERCFLAGS='-O0 -fstack-protector-all' ROWS='user absent' SANITIZE=)
	"${make[@]}"
	[ ! -e build ]
	[ ! -e "$TMP/ignored" ]
	readelf -p .comment "$TMP/out/fixtures/user/chain" | grep -q clang
	nm "$TMP/out/fixtures/user/chain" | grep -q __stack_chk_fail
	run -0 "$TMP/out/run_tests.sh" '*.user.*' backtrace.absent
	has_line '^ok [0-9]+ backtrace.user.script.dwarf.nested$'
	has_line 'backtrace.absent.native.fp.nested # SKIP nosuchcc is not installed$'
	"${make[@]}" clean
	[ "$(ls -A "$TMP/out")" = mine ]
}
