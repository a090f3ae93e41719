#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# In a test of perf probe, a name that matches nothing is an error, and a wrong fetch is a failure.
# shellcheck disable=SC2016 # the stubs expand their own variables

load common

# mistake CASE TEXT: the case of tests/self/probe_mistakes.c fails as an error of the test.
mistake() {
	run -1 "$BUILD/self/probe_mistakes" "probe_mistakes.$1"
	has_line 'key: harness.error'
	has_line "$2"
}

@test "a mistyped function, file or line names the nearest" {
	mistake function "place has no function 'twni'; the nearest is 'twin'"
	mistake not-function "place has no function 'sink'"
	mistake meaning "place has no function 'wlak'; the nearest is 'walk'"
	mistake file "no source file 'plcae.c'; the nearest is 'place.c'"
	mistake other-file "no function 'walk'; the nearest is"
	mistake line "no line 'walk:70'; the nearest is 'walk:1[12]'"
	mistake empty-line "no line 'walk:3'; the nearest is 'walk:2'"
}

@test "so does a mistyped variable or filter" {
	mistake variable "no variable 'totla'; the nearest is 'total'"
	mistake argument "no variable 'stpes'; the nearest is 'steps'"
	mistake filter "no function matches 'wlak'; the nearest is 'walk'"
	mistake prefix "no function 'clonde'; the nearest is 'cloned'"
}

@test "so does a mistyped topic, marker or count" {
	need_uprobes
	mistake gcc-O0.memebrs "no topic 'memebrs'; the nearest is 'members'"
	mistake gcc-O0.semaphor "no topic 'semaphor'; the nearest is 'semaphore'"
	mistake count "does not count 'twni'; the nearest is 'twin'"
}

@test "a mistyped topic fails no other" {
	need_uprobes
	run -1 "$BUILD/self/probe_mistakes" probe_mistakes.gcc-O0.{memebrs,params}
	has_line '^ok [0-9]+ probe_mistakes.gcc-O0.params$'
}

@test "what only this build lacks is no mistake, and perf must refuse it" {
	run -0 "$BUILD/self/probe_mistakes" --no-skip probe_mistakes.dropped probe_mistakes.stripped
	stub_perf <<-'END'
		for word; do shift; set -- "$@" "$(echo "$word" | sed 's/=discarded$/=constant/')"; done
		exec "$real" "$@"
	END
	run -1 "$BUILD/self/probe_mistakes" probe_mistakes.dropped
	has_line 'key: probe.accepted'
}

@test "a variable must be fetched from where the DWARF has it" {
	run -0 "$BUILD/tests/data_syntax" --no-skip data_syntax.each-form
	stub_perf <<<'"$real" "$@" | sed "s/ total=\([-+]\)/ total=\11/"'
	run -1 "$BUILD/tests/data_syntax" data_syntax.each-form
	has_line 'key: arg.fetch'
	stub_perf <<<'"$real" "$@" | sed "s/ value=%/ value=%r/"'
	run -1 "$BUILD/tests/placement_linker" placement_linker.gcc-O2.discarded-match
	has_line 'key: arg.fetch'
}

@test "a table of steps passes, and fails if an event has another name" {
	need_uprobes
	run -0 "$BUILD/self/probe_mistakes" --no-skip probe_mistakes.steps
	stub_perf <<-'END'
		for word; do shift; set -- "$@" "$(echo "$word" | sed 's/^\(walk_.*\):3$/\1:4/')"; done
		exec "$real" "$@"
	END
	run -1 "$BUILD/self/probe_mistakes" probe_mistakes.steps
	has_line 'key: event.missing'
}
