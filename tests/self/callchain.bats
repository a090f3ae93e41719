#!/usr/bin/env bats
# The tests of call chains fail for a mistake of their own, and for the faults that they are about.
# shellcheck disable=SC2016 # the stubs expand their own variables
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

setup() {
	need_uprobes
}

@test "a name that matches nothing is an error, which gives the nearest" {
	run -1 "$BUILD/self/callchain_mistakes"
	has_line "no call of the shape 'nestd'; the nearest is 'nested'"
	has_line "no function called midle; the nearest is 'middle'"
	has_line "no back end 'unwind-libwd'; the nearest is 'unwind-libdw'"
	has_line "no back end 'lines-lvm'; the nearest is 'lines-llvm'"
	has_line 'a view needs .lines or .never'
	lacks_line '^ok '
	[ "$(grep -c 'key: harness.error' <<<"$output")" = 5 ]
}

@test "a wrong offset in a pipe's sample fails" {
	run -0 "$RUN" --no-skip printing.script.dwarf.pipe
	stub_perf <<<'case $1 in script) "$real" "$@" | sed "s/target+0x/&1/" ;; *) exec "$real" "$@" ;; esac'
	run -1 "$RUN" printing.script.dwarf.pipe
	has_line 'shows no line where \* target\+0x'
}

@test "a perf report that ignores -U fails" {
	run -0 "$RUN" --no-skip report_shares.script.dwarf.hide-unresolved
	stub_perf <<<'for word; do shift; [ "$word" = -U ] || set -- "$@" "$word"; done; exec "$real" "$@"'
	run -1 "$RUN" report_shares.script.dwarf.hide-unresolved
	has_line 'shows 1 target;0x[0-9a-f]+;main'
}

@test "a frame of an event with call-graph=no fails" {
	stub_perf <<<'case $1 in script) "$real" "$@" | sed "/:first: /a 401000 main+0x0 (shares)" ;; *) exec "$real" "$@" ;; esac'
	run -1 "$RUN" printing.script.dwarf.beside-flat-event
	has_line 'gives a frame to an event with call-graph=no'
}
