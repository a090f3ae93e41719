#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What other systems do differently is no failure, and turns off no check without a word.
# shellcheck disable=SC2016 # inner shells expand their own scripts
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

setup() {
	need_uprobes
}

# Makes $TMP/ping a program that looks an address up. The arguments are for the compiler.
build_ping() {
	gcc "$@" -xc -o "$TMP/ping" - <<<'#include <arpa/inet.h>
		int main(void) { char to[16]; return inet_pton(AF_INET6, "::1", to) != 1; }'
}

@test "a scratch folder on an overlay is removed, though its files have another device number" {
	mkdir "$TMP"/{lower,rw,over}
	run -0 unshare -m sh -ec 'mount -t tmpfs none "$0/rw"
		mkdir "$0/rw/upper" "$0/rw/work"
		mount -t overlay -o "lowerdir=$0/lower,upperdir=$0/rw/upper,workdir=$0/rw/work,xino=off" \
			none "$0/over"
		TMPDIR=$0/over "$1" --no-skip inet_pton.script.fp.named names.line
		[ -z "$(ls -A "$0/over")" ]' "$TMP" "$RUN"
}

@test "where no page may become executable, the cases that need one skip" {
	gcc -xc -o "$TMP/deny" - <<<'#include <sys/prctl.h>
		#include <unistd.h>
		enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
		int main(int argc, char **argv)
		{ return prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0) || execvp(argv[1], argv + 1); }'
	"$TMP/deny" true || skip 'needs Linux 6.3 or later'
	cases=('uprobe_lifecycle.perf.ma*' generated.script.fp.perf-map)
	run -0 "$RUN" --no-skip "${cases[@]}"
	run -0 "$TMP/deny" "$RUN" "${cases[@]}"
	[ "$(verdicts | grep -c 'SKIP a security policy')" = 3 ]
	has_line '^ok [0-9]+ uprobe_lifecycle.perf.map$'
}

@test "a ping with MiniDebugInfo" {
	cd "$TMP"
	cp "$FIXTURES/gcc-O2-fp/pinglike" ping
	objcopy --only-keep-debug ping mini
	strip -g mini
	xz mini
	strip ping
	objcopy --add-section .gnu_debugdata=mini.xz -R .note.gnu.build-id ping
	PATH=$TMP:$PATH run -0 "$RUN" --no-skip 'inet_pton.*.ping'
}

@test "a static ping's probe does not stand in for the next case's" {
	build_ping -static
	PATH=$TMP:$PATH run -0 "$RUN" --no-skip inet_pton.native.dwarf.{ping,named}
	has_line '^# .*ping does not report its calls.* static'
}

@test "a ping that takes no preloaded library is mentioned" {
	run -0 "$RUN" --no-skip inet_pton.native.dwarf.ping
	lacks_line 'does not report'
	gcc -xc -c -o "$TMP/restart.o" - <<<'#include <stdlib.h>
		#include <unistd.h>
		__attribute__((constructor)) static void restart(int argc, char **argv)
		{ if (getenv("LD_PRELOAD") && !unsetenv("LD_PRELOAD")) execv(argv[0], argv); }'
	build_ping "$TMP/restart.o"
	PATH=$TMP:$PATH run -0 "$RUN" --no-skip inet_pton.native.dwarf.ping
	has_line '^# .*ping does not report its calls.*AppArmor'
}

@test "a libc that keeps its symbol table" {
	libc=$(realpath "$(gcc -print-file-name=libc.so.6)")
	eu-unstrip -o "$TMP/libc" "$libc" \
		"/usr/lib/debug/.build-id/$(readelf -n "$libc" | sed -n 's|.*Build ID: \(..\)|\1/|p').debug" ||
		skip "needs libc's debug file, and eu-unstrip from elfutils"
	strip -g "$TMP/libc"
	chmod +x "$TMP/libc"
	run -0 unshare -m sh -c 'mount --bind "$0" "$1" && shift && exec "$@"' "$TMP/libc" "$libc" \
		"$RUN" --no-skip 'backtrace.gcc-O2.*.dwarf.signal'
}

@test "a private copy of a program whose DWARF is compressed" {
	cp -R "$BUILD/"{tests,known-faults} "$TMP"
	mkdir "$TMP/fixtures"
	cp -R "$FIXTURES/"{builds,gcc-O0} "$TMP/fixtures"
	for form in zlib-gabi zlib-gnu; do
		objcopy --compress-debug-sections=$form {"$FIXTURES","$TMP/fixtures"}/gcc-O0/names
		run -0 "$TMP/tests/lifecycle" --no-skip --strict lifecycle.list.gcc-O0.{functions,lines}
	done
}

@test "perf trace needs no static C library" {
	run -0 make -C "$TOP" -Bn "OUTPUT=$TMP/out" "$TMP/out/fixtures/support/linger"
	has_line ' -nostdlib '
	run -3 "$FIXTURES/support/linger" /bin/sh -c 'exit 3'
	A=b run -0 "$FIXTURES/support/linger" /bin/sh -c 'echo "$A $0"' c
	[ "$output" = 'b c' ]
	run -127 "$FIXTURES/support/linger" "$TMP/none"
}

@test "a vendor's version is a lower bound for what perf can do" {
	stub_perf <<<'[ "$1" = --version ] && echo "perf version $CLAIM" || exec "$real" "$@"'
	CLAIM=6.12.0-124.8.1.el10_1 run "$RUN" report_shares.script.dwarf.llvm-addr2line
	has_line '^(not )?ok 1 report_shares'
	lacks_line 'needs perf'
	CLAIM=5.14.0-503.el9 run "$RUN" report_shares.script.dwarf.llvm-addr2line
	has_line 'SKIP needs perf 6.12'
}

@test "children get the core limit that stops a crash reporter" {
	stub_perf <<<'grep "core file" /proc/self/limits >"$TMP/limit"; exec "$real" "$@"'
	TMP=$TMP run -0 "$RUN" names.line
	grep -Eq ' 1 +1 +bytes' "$TMP/limit"
}

@test "perf's uninitialised memory shows, whatever the user's environment says" {
	for setting in MALLOC_PERTURB_={0,85,170,255} GLIBC_TUNABLES=glibc.malloc.perturb=255; do
		run -0 env "$setting" "$RUN" report_shares.script.dwarf.fractal
		has_line '# XFAIL remainder-uninitialised'
	done
}
