#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Cases that share a call of perf probe and a merged event keep their own verdicts.
# shellcheck disable=SC2016 # the stubs expand their own variables

load common

CASES=(data.gcc-O0.{params,only-member,locals} data.gcc-O2.{params,retval})

# only_failure CASE KEY: of the CASES, that one fails with that key, and it does so alone too.
only_failure() {
	run -1 "$BUILD/tests/data" --no-skip "${CASES[@]}"
	[ "$(grep '^not ok' <<<"$output" | cut -d' ' -f4)" = "$1" ]
	has_line "key: $2"
	run -1 "$BUILD/tests/data" "$1"
	has_line "key: $2"
}

@test "a call adds the topics of each chosen build, and one recording serves them all" {
	need_uprobes
	stub_perf <<<"echo \"\$1\" >>'$TMP/calls'; "'exec "$real" "$@"'
	run -0 "$BUILD/tests/data" --no-skip --strict "${CASES[@]}"
	[ "$(grep -x 'probe\|record\|script' "$TMP/calls" | xargs)" = 'probe probe record script' ]
}

@test "a refusal fails only its own case" {
	need_uprobes
	stub_perf <<<'case $* in *renamed=*) echo no >&2 && exit 1 ;; esac; exec "$real" "$@"'
	only_failure data.gcc-O0.only-member arg.refused
}

@test "so does a wrong value" {
	need_uprobes
	stub_perf <<<'[ "$1" = script ] || exec "$real" "$@"; "$real" "$@" | sed s/=-400003/=-400004/'
	only_failure data.gcc-O0.only-member arg.value
}

@test "so does a sample at which perf script crashes" {
	need_uprobes
	stub_perf <<-'END'
		[ "$1" != script ] || ! "$real" "$@" | grep -q '"on top"' || kill -SEGV $$
		exec "$real" "$@"
	END
	only_failure data.gcc-O0.locals perf.crashed
}

@test "a worker that dies while it records ahead fails only the case that it was rehearsing" {
	need_uprobes
	stub_perf <<-'END'
		case $* in record*stripped*) kill -SEGV $(ps -o sid= $$) ;; esac
		exec "$real" "$@"
	END
	run -1 "$BUILD/tests/inet_pton" -j 2 --no-skip inet_pton.{native,script}.fp.{named,stripped}
	[ "$(grep '^not ok' <<<"$output" | cut -d' ' -f4)" = inet_pton.script.fp.stripped ]
	has_line 'the test program .*SEGV'
}

@test "a fetch that faults does not show the value of the build before" {
	need_uprobes
	stub_perf <<-'END'
		case $* in probe*_1x*)
			for word; do
				shift
				set -- "$@" "$(echo "$word" | sed 's/next_cell=[^ ]*/next_cell=+0(@0x10):s32/')"
			done
		esac
		exec "$real" "$@"
	END
	run -1 "$BUILD/tests/data_types" data_types.gcc-O0{,-nopie-dwarf4}.types
	has_line '^ok 1 '
	has_line 'key: arg.value'
}
