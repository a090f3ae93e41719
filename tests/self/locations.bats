#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Known faults of perf probe go by the location that failed, and not by perf's words.
# shellcheck disable=SC2016 # the stubs expand their own variables

load common

@test "a fault in a function with a .cold part does not excuse a miss in another" {
	file=$FIXTURES/gcc-O2/place
	"$BUILD/self/resolve" "$file" stir >"$TMP/right"
	nm "$file" | grep -q hotcold.cold || skip "this compiler made no .cold part"
	copy=$(awk '$2 == "required" && $4 ~ /^hotcold/ { print $3 }' "$TMP/right")
	stub_perf <<-END
		case \$* in *=stir) echo "p:probe_place/at0 $file:0x$copy" ;; *) exec "\$real" "\$@" ;; esac
	END
	run -1 "$BUILD/tests/placement" placement.gcc-O2.inlined-beside-cold
	has_line 'stir: missed an inlined copy at walk'
	lacks_line 'key: .*cold-host'
}

@test "other words from perf change no verdict" {
	run "$BUILD/tests/placement" placement.gcc-O2
	before=$(grep -E '^(not )?ok' <<<"$output")
	stub_perf <<-'END'
		[ "$1" = probe ] || exec "$real" "$@"
		echo 'Note: something else' >&2
		exec "$real" "$@" 2>/dev/null
	END
	run "$BUILD/tests/placement" placement.gcc-O2
	[ "$(grep -E '^(not )?ok' <<<"$output")" = "$before" ]
}

@test "a refusal counts only beside a control" {
	stub_perf <<<'[ "$1" != probe ] || exit 1; exec "$real" "$@"'
	run -1 "$BUILD/tests/placement" placement.stripped.absent
	has_line 'key: harness.control'
	stub_perf <<<'case $* in *=0x*) ;; probe*) exit 1 ;; esac; exec "$real" "$@"'
	run -1 "$BUILD/tests/placement" placement.gcc-O0.absent
	has_line 'plain: refused the function'
}

# asked_instead SED: a perf that gets each of its words through this sed script.
asked_instead() {
	printf '%s\n' "$1" >"$TMP/edit"
	stub_perf <<-END
		for word; do shift; set -- "\$@" "\$(printf '%s\n' "\$word" | sed -f "$TMP/edit")"; done
		exec "\$real" "\$@"
	END
}

# printed_instead SED: a perf whose output goes through this sed script.
printed_instead() {
	printf '%s\n' "$1" >"$TMP/edit"
	stub_perf <<-END
		"\$real" "\$@" >"$TMP/out.\$\$" || exit
		sed -E -f "$TMP/edit" "$TMP/out.\$\$"
	END
}

@test "the end of a file's name may be refused or stand for that file, but for no other" {
	asked_instead 's/twin@other.c/twin@place_other.c/'
	run -0 "$BUILD/tests/placement" --strict --no-skip placement.gcc-O0.absent
	asked_instead 's/twin@other.c/twin@absent.c/'
	run -0 "$BUILD/tests/placement" --strict --no-skip placement.gcc-O0.absent
	asked_instead 's/twin@other.c/twin/'
	run -1 "$BUILD/tests/placement" placement.gcc-O0.absent
	has_line 'key: probe.accepted'
}

@test "a line past a function's end may be refused or be that line of the file, but no other" {
	run -0 "$BUILD/tests/lines" --strict --no-skip lines.gcc-O0-nopie-dwarf4.twin
	asked_instead 's/=twin@place_other.c:[6-9]$/=absent/'
	run -0 "$BUILD/tests/lines" --strict --no-skip lines.gcc-O0-nopie-dwarf4.twin
	asked_instead 's/=twin@place_other.c:[6-9]$/=other:2/'
	run -1 "$BUILD/tests/lines" lines.gcc-O0-nopie-dwarf4.twin
	has_line 'key: probe.accepted'
}

@test "a definition under a name that was not asked for is a failure" {
	printed_instead '/^p:.*at0 /{p; s/at0 /made_up /}'
	run -1 "$BUILD/tests/placement" placement.gcc-O0.functions
	has_line 'key: event.extra'
}

@test "the rows that all builds have share a call, and a failure is shown with its row's own" {
	stub_perf <<-END
		[ "\$1" != probe ] || echo call >>"$TMP/calls"
		exec "\$real" "\$@"
	END
	run -0 "$BUILD/tests/placement" --strict --no-skip placement.gcc-O0-nopie-dwarf4.{functions,copies,files,returns}
	[ "$(cat "$TMP/calls")" = call ]
	asked_instead 's/=both$/=plain/'
	run -1 "$BUILD/tests/placement" placement.gcc-O0-nopie-dwarf4
	has_line 'ran: .* -D at0=inlined -D at1=both -D at2=cloned -D at3=split$'
	[ "$(grep -c '^not ok' <<<"$output")" = 1 ]
}

@test "an answer that is wrong only beside the points of other rows is a failure" {
	asked_instead 's/^\(at[4-9]\)=both$/\1=plain/'
	run -1 "$BUILD/tests/placement" placement.gcc-O0.copies
	has_line 'both: '
}

@test "a further definition in the shared call fails only the row that it is due to" {
	stub_perf <<-'END'
		"$real" "$@" || exit
		case "$*" in *=rare*) echo 'p:probe_place/stray /bin/true:0x10' ;; esac
	END
	run -1 "$BUILD/tests/placement" placement.gcc-O0.{functions,copies,files}
	[ "$(awk '/^not ok / { print $4 }' <<<"$output")" = placement.gcc-O0.functions ]
}

@test "an argument without a name may get the kernel's, but no other" {
	printed_instead 's/ \$stack$/ arg1=$stack/'
	run -0 "$BUILD/tests/command_line" --strict --no-skip command_line.several-files
	printed_instead 's/ \$stack$/ arg2=$stack/'
	run -1 "$BUILD/tests/command_line" command_line.several-files
	has_line 'key: arg.fetch misnamed'
}

@test "a line from a header may be listed by its own offset in the caller, but by no other" {
	need_uprobes
	run -0 "$BUILD/tests/lifecycle" --strict --no-skip lifecycle.list.gcc-O2.inlined-from-header
	printed_instead 's/(\(on [^+]*\+)/\11/'
	run -1 "$BUILD/tests/lifecycle" lifecycle.list.gcc-O2.inlined-from-header
	has_line 'key: list.point .*other-address'
}

@test "a call that fails midway may keep the events before that one or not, but no others" {
	need_uprobes
	run -0 "$BUILD/tests/lifecycle" --strict --no-skip lifecycle.refused.one-event-of-two
	asked_instead 's/^aside_.*/& %absent/'
	run -0 "$BUILD/tests/lifecycle" --strict --no-skip lifecycle.refused.one-event-of-two
	asked_instead 's/^aside_/nearby_/'
	run -1 "$BUILD/tests/lifecycle" lifecycle.refused.one-event-of-two
	has_line 'key: event.extra'
}

@test "a second return probe may lose its __return, but not its number" {
	need_uprobes
	run -0 "$BUILD/tests/names" --strict --no-skip names.added.duplicate-return
	stub_perf <<-'END'
		case " $* " in *' -f '*) ;; *) exec "$real" "$@" ;; esac
		for word; do shift; set -- "$@" "$(echo "$word" | sed 's/^walk_\(.*\)%return/again_\1=&/')"; done
		exec "$real" "$@"
	END
	run -1 "$BUILD/tests/names" names.added.duplicate-return
	has_line 'key: event.missing'
}
