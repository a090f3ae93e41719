#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The committed suite inside the kernel source at $LINUX, which is copied and not changed. Needs
# root, rsync, and npm's tap-parser in PATH.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/../common.bash"

TREE=$BATS_FILE_TMPDIR/linux
INSTALLED=$BATS_FILE_TMPDIR/installed

kselftest() {
	make -j"$(nproc)" -C "$TREE/tools/testing/selftests" TARGETS=probetest FORCE_TARGETS=1 "$@"
}

setup_file() {
	mkdir -p "$TREE/tools/testing/selftests"
	(cd "$LINUX" && cp -R --parents scripts tools/scripts tools/testing/kunit \
		tools/testing/selftests/{Makefile,*.mk,*.sh,kselftest} "$TREE")
	git clone -q "file://$TOP" "$TREE/tools/testing/selftests/probetest"
	kselftest install INSTALL_PATH="$INSTALLED"
}

@test "run_kselftest.sh runs every program, and none fails" {
	run -0 "$INSTALLED/run_kselftest.sh"
	has_line '^ok [0-9]+ selftests: probetest: inet_pton$'
	lacks_line '^(# )?not ok'
	[ "$(grep -c '^ok' <<<"$output")" = "$(wc -l <"$INSTALLED/probetest/programs")" ]
}

@test "the kernel's run_tests target reaches ours" {
	run -0 kselftest run_tests ARGS=inet_pton.native
	has_line '^ok 1 inet_pton.native'
}

@test "kunit.py and tap-parser agree with us on a passing and a failing run" {
	kunit=(timeout 60 "$TREE/tools/testing/kunit/kunit.py" parse)
	cd "$TREE"
	"$INSTALLED/probetest/run_tests.sh" 'inet_pton.*.named' 'module*' >"$TMP/good.tap"
	cases=$(grep -c '^ok' "$TMP/good.tap")
	stub_perf <<<'echo "not ok 7 # TODO"; echo "Bail out!" >&2; exit 1'
	"$INSTALLED/probetest/run_tests.sh" 'inet_pton.*.named' >"$TMP/bad.tap" || [ $? = 1 ]

	run -0 "${kunit[@]}" "$TMP/good.tap"
	has_line "Ran $cases tests"
	run -1 "${kunit[@]}" "$TMP/bad.tap"
	has_line 'Ran 6 tests: passed: 2, failed: 4'
	run -0 tap-parser <"$TMP/good.tap"
	has_line "count: $cases,"
	run -1 tap-parser <"$TMP/bad.tap"
	has_line 'fail: 4,'
}
