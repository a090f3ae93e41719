# SPDX-License-Identifier: GPL-2.0
# make check-oracles notices a wrong answer of each oracle.

load common

setup() {
	need_uprobes
	mkdir "$TMP/self"
	ln -s "$FIXTURES" "$TMP/fixtures"
}

# damaged PROGRAM TOOL EXPRESSION: checks PROGRAM, with TOOL's output edited by sed.
damaged() {
	ln -sf "$BUILD/self/resolve" "$BUILD/self/unwind" "$TMP/self"
	rm "$TMP/self/$2"
	printf '#!/bin/bash\n%q "$@" | sed -E %q\n' "$BUILD/self/$2" "$3" >"$TMP/self/$2"
	chmod +x "$TMP/self/$2"
	run -1 "$TOP/tools/oracles/check.py" --build "$TMP" "$1"
}

@test "a lost copy, a moved line and a frame on a wrong line stay open" {
	damaged place.gcc-O2 resolve '/^inlined required/d
		s/^([^ ]*:[0-9]+ required [0-9a-f]+)[1-9a-f] /\10 /
		s/^(0x[^ ]* place.c:[0-9]+)/\10/'
	for subject in 'functions, llvm-dwarfdump' 'functions, gdb' 'FILE:LINE, llvm-dwarfdump' \
		'FILE:LINE, gdb' 'FUNC:LINE, llvm-dwarfdump' 'frames, llvm-symbolizer' 'frames, gdb'; do
		has_line " $subject: open\$"
	done
}

@test "a lost caller, and a caller on a wrong line, stay open" {
	damaged chain.gcc-O2 unwind '/^pc .*libc/d; s/^(pc [0-9a-f]+ [0-9]+)/\10/'
	has_line ' chains, gdb: open$'
	has_line " callers' lines, gdb: open\$"
}

@test "a name that matches no program is an error" {
	run -2 "$TOP/tools/oracles/check.py" --build "$BUILD" nosuch
	has_line 'no program is called nosuch'
}
