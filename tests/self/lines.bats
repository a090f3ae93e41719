#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The lines program sees each way in which perf probe -L and -D can be wrong.

load common

# Runs one case with a perf whose -L output goes through this sed script.
listing_edited() {
	printf '%s\n' "$1" >"$TMP/edit"
	stub_perf <<-END
		case \$* in *' -L '*) "\$real" "\$@" | sed -f "$TMP/edit"; exit ;; esac
		exec "\$real" "\$@"
	END
	run -1 "$BUILD/tests/lines" -v lines.gcc-O0.loop
}

@test "-L leaves out a line" {
	listing_edited 's/^      7/       /'
	has_line 'walk:7: -L does not offer a line with an address of its own, which -D accepts'
}

@test "-L leaves out a line that it offers when asked by file" {
	perf probe -x "$FIXTURES/gcc-O0/place" -s "$FIXTURES/src" -L walk:0-2 ||
		skip "needs a perf whose -L takes a range"
	listing_edited 's/^      7/       /'
	has_line 'walk:7: -L offers the line only when asked by file'
}

@test "-L offers an empty line" {
	listing_edited '5s/^       /      3/'
	has_line 'walk:3: -L offers a line on which no statement begins'
}

@test "-L misnumbers a line" {
	listing_edited 's/^      7/      8/'
	has_line "numbered its line 7 '8'"
}

@test "-L shows other text" {
	listing_edited 's/sink += i/sink -= i/'
	has_line 'walk:7: -L shows the text of another line'
}

@test "-L prints nothing" {
	listing_edited d
	has_line 'printed no heading'
}

@test "-D gives a line the address of its neighbour" {
	stub_perf <<-'END'
		for word; do shift; set -- "$@" "$(echo "$word" | sed 's/=walk:7$/=walk:8/')"; done
		exec "$real" "$@"
	END
	run -1 "$BUILD/tests/lines" -v lines.gcc-O0.loop
	has_line 'walk:7: misplaced a line with an address of its own'
	has_line 'walk:8: accepted at walk\+0x[0-9a-f]+, as line 7 is too'
}

@test "-D moves an empty line on to the next that has code" {
	stub_perf <<-'END'
		for word; do shift; set -- "$@" "$(echo "$word" | sed 's/=walk:3$/=walk:4/')"; done
		exec "$real" "$@"
	END
	run -1 "$BUILD/tests/lines" lines.gcc-O0.loop
	has_line 'walk:3: accepted a line on which no statement begins'
}
