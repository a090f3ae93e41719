#!/usr/bin/env bats
# A new contributor who saves the files of docs/writing-tests.md and the README gets what they say.
# shellcheck disable=SC2016 # inner shells expand their own scripts
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

setup_file() {
	mkdir "$BATS_FILE_TMPDIR/checkout"
	cd "$BATS_FILE_TMPDIR/checkout" || return
	tar -C "$TOP" -c --exclude=./build --exclude=./.git --exclude='./tests/*.[ch]' . | tar -x
	cp "$TOP/docs/example.c" tests
	awk '/^```/ { if (inside) file = ""; inside = !inside; next }
		inside { if (file) print >file; next }
		/^`[^` ]*`:$/ { file = substr($0, 2, length - 3) }' docs/writing-tests.md README.md
	env -u OUTPUT -u SANITIZE make -sj"$(nproc)" CFLAGS='-O0 -Werror' ROWS='gcc-O0 gcc-O2 gcc-O2-fp' \
		KDIR=/nonexistent
}

setup() {
	cd "$BATS_FILE_TMPDIR/checkout" || return
}

@test "the backtrace passes, and fails if a frame is renamed" {
	need_uprobes
	run -0 ./run_tests.sh --no-skip mine example lookup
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

# mistake FROM TO ERROR: the backtrace's test with that edit says so.
mistake() {
	sed "s/$1/$2/" tests/mine.c >tests/wrong.c
	env -u OUTPUT -u SANITIZE make -s CFLAGS='-O0 -Werror' ROWS='gcc-O0 gcc-O2 gcc-O2-fp' \
		KDIR=/nonexistent build/tests/wrong
	rm tests/wrong.c
	run -1 build/tests/wrong
	has_line "$3"
}

@test "a name that matches nothing is an error, which gives the nearest" {
	need_uprobes
	mistake '"gcc-O2"' '"gcc-O0 gcc-02"' "no build is called 'gcc-02'; the nearest is 'gcc-O2'"
	mistake '.builds = "gcc-O2"' '.in_build = "gcc-2O"' "no build is called 'gcc-2O'; the nearest is 'gcc-O2'"
	mistake '"\*.dwarf"' '"*.fp scrpt.dwarf"' "no route is called 'scrpt.dwarf'; the nearest is 'script.dwarf'"
	mistake '"chain"' '"chian"' "has no fixture 'chian'; the nearest is 'chain'"
	mistake 'program, "middle"' 'program, "midle"' "midle.*the nearest is 'middle'"
}
