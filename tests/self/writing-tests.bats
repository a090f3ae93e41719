#!/usr/bin/env bats
# A new contributor who saves the files of docs/writing-tests.md gets what that page says.
# shellcheck disable=SC2016 # inner shells expand their own scripts
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

setup_file() {
	mkdir "$BATS_FILE_TMPDIR/checkout"
	cd "$BATS_FILE_TMPDIR/checkout" || return
	tar -C "$TOP" -c --exclude=./build --exclude=./.git --exclude='./tests/*.c' . | tar -x
	cp "$TOP/docs/example.c" tests
	awk '/^```/ { inside = !inside; next }
		inside { print >file; next }
		/^`[^` ]*`:$/ { file = substr($0, 2, length - 3) }' docs/writing-tests.md
	env -u OUTPUT -u SANITIZE make -sj"$(nproc)" CFLAGS='-O0 -Werror' ROWS='gcc-O0 gcc-O2' \
		KDIR=/nonexistent
}

setup() {
	cd "$BATS_FILE_TMPDIR/checkout" || return
}

@test "the backtrace passes, and fails if a frame is renamed" {
	need_uprobes
	run -0 ./run_tests.sh --no-skip mine example
	has_line '^ok [0-9]+ mine.gcc-O2.script.dwarf.middle$'
	stub_perf <<<'"$real" "$@" | sed s/middle/riddle/'
	run -1 ./run_tests.sh mine.gcc-O2.script
	has_line 'key: frame.pattern'
}

@test "the new fixture's case fails where perf refuses the clone, and the entry excuses that" {
	run -0 ./run_tests.sh --no-skip --known-faults my-faults scaled
	has_line '^ok 1 scaled.gcc-O0.return$'
	stub_perf <<<'case $* in *gcc-O2*%return*) echo no >&2; exit 1 ;; esac; exec "$real" "$@"'
	run -1 ./run_tests.sh scaled
	run -0 ./run_tests.sh --known-faults my-faults scaled
	has_line '^ok 3 scaled.gcc-O2.return # XFAIL return-on-clone$'
}
