#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# An installed tree whose fixtures were changed gives one error, and no verdict.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

CASE=inet_pton.native.fp.named

setup_file() {
	(cd "$TOP" && mk/install.sh "$BUILD" tree "$BATS_FILE_TMPDIR/installed")
}

setup() {
	cp -R "$BATS_FILE_TMPDIR/installed" "$TMP/copy"
	cd "$TMP/copy" || return
}

# refused PATTERN
refused() {
	run -2 ./run_tests.sh $CASE
	[ "${#lines[@]}" = 1 ]
	has_line "^run_tests.sh: .*/fixtures/$1.*install it again"
	run -1 ./inet_pton
	[ "${#lines[@]}" = 1 ]
	has_line "/fixtures/$1"
	run -125 ./run_tests.sh --bisect $CASE
	run -125 ./inet_pton --bisect
}

accepted() {
	run ./run_tests.sh $CASE
	has_line "^ok 1 $CASE"
}

@test "a copy runs, even with stripped programs and rewritten scripts" {
	strip inet_pton tools/runner
	sed -i '1s|/bin/sh|/usr/bin/env sh|' run_tests.sh
	accepted
}

@test "stripped fixtures are refused, but cases are still listed" {
	strip fixtures/gcc-O2-fp/chain{,.full}
	refused 'gcc-O2-fp/chain was stripped or changed. .* this run, 2 would'
	run -0 ./run_tests.sh -l $CASE
}

@test "only the rows of the selected cases are read" {
	strip fixtures/gcc-O0/chain
	accepted
	run -2 ./run_tests.sh
	has_line 'gcc-O0/chain was stripped'
}

@test "a change that keeps the size is refused" {
	LC_ALL=C sed -i 's/chain\.c/chaiN.c/' fixtures/gcc-O2-fp/chain.full
	refused 'gcc-O2-fp/chain.full was stripped or changed'
}

@test "a removed source file is refused" {
	rm fixtures/src/chain.c
	refused 'src/chain.c was removed'
}

@test "a module may be signed, but not changed or compressed" {
	module=fixtures/module/probetest_kmod.ko
	[ -f $module ] || skip "needs the module"
	echo 'signature~Module signature appended~' >>$module
	accepted
	LC_ALL=C sed -i 's/vermagic/vermagiC/' $module
	refused 'module/probetest_kmod.ko was stripped or changed'
	gzip $module
	refused 'module/probetest_kmod.ko was compressed'
}

@test "a damaged list of checksums is named" {
	echo nonsense >>checksums
	run -2 ./run_tests.sh $CASE
	has_line 'checksums:[0-9]+: expected a checksum'
}
