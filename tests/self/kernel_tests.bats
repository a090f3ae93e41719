#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A name in tests/kernel that its fixture does not have is an error.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

setup() {
	need_uprobes
	mkdir -p "$TMP"/{tests,fixtures/gcc-O2}
	cd "$TMP" || return
	cp "$BUILD/known-faults" .
	cp "$BUILD"/tests/uprobe_{instructions,returns} tests
	cp "$FIXTURES/builds" fixtures
	cp "$FIXTURES"/gcc-O2/{instructions,flows} fixtures/gcc-O2
}

# misspell PROGRAM OLD NEW, both of one length
misspell() {
	LC_ALL=C sed "s/$2/$3/g" "$FIXTURES/gcc-O2/$1" >"fixtures/gcc-O2/$1"
}

@test "a class without snippets, and a snippet without a class" {
	run -0 tests/uprobe_instructions uprobe_instructions.nop
	misspell instructions 'refused\.' refuzed.
	run -1 tests/uprobe_instructions uprobe_instructions.nop
	has_line "no snippet has the class 'refused'; the nearest is 'refuzed'"
	has_line 'key: harness.error$'
	misspell instructions 'plain\.add' plein.add
	run -1 tests/uprobe_instructions uprobe_instructions.nop
	has_line "no case runs the class 'plein'; the nearest is 'plain'"
}

@test "a flow that the program does not have" {
	misspell flows tail-calls tail_calls
	run -1 tests/uprobe_returns uprobe_returns.tail-calls
	has_line "no flow is called 'tail-calls'; the nearest is 'tail_calls'"
	has_line 'key: harness.error$'
}
