#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2030,SC2031,SC2154 # bats sets status, output and stderr

load common

AUDIT=$BUILD/tools/probeaudit
PLACE=$FIXTURES/gcc-O0/place

points() {
	sed -n 's/^\(not \)\?ok [0-9]* //p' <<<"$output"
}

# A perf whose standard output, except for the control, goes through this sed script.
edited_perf() {
	printf '%s\n' "$1" >"$TMP/edit"
	stub_perf <<-END
		"\$real" "\$@" >"$TMP/out.\$\$"
		status=\$?
		case \$* in *=0x1000 | *=[jk]*%return) cat "$TMP/out.\$\$"; exit ;; esac
		sed -f "$TMP/edit" "$TMP/out.\$\$"
		exit \$status
	END
}

@test "right answers pass, with perf's beside ours, in TAP that prove reads" {
	run -0 --separate-stderr "$AUDIT" "$PLACE" plain twin inlined:3 walk%return absent
	[ "${lines[0]}" = 'TAP version 13' ]
	[ "${lines[1]}" = 1..5 ]
	[ "$(points | xargs)" = 'plain twin inlined:3 walk%return absent' ]
	has_line '^# \| perf:  plain\+0x[08]$'
	has_line '^# \| right: a refusal of a function that has no code here$'
	[[ $stderr = *'wrong about 0 of 5 points' ]]
	echo "$output" >"$TMP/tap"
	prove -e cat "$TMP/tap"
}

@test "a known fault is named, but not excused" {
	stub_perf <<-'END'
		case $* in *=bare*) echo "Probe point 'bare' not found." >&2; exit 254 ;; esac
		exec "$real" "$@"
	END
	run -1 "$AUDIT" "$PLACE" bare
	has_line '^not ok 1 bare$'
	has_line 'bare: refused the function, saying "Probe point.*; a symbol with no DIE'
	has_line "again: $PERF probe -x .* -D event=bare\$"
	has_line '^# \| known fault symbol-only-refused: '
	has_line '^ +1 known fault symbol-only-refused: '
}

@test "a refusal that nothing in the file explains is put down to no known fault" {
	stub_perf <<-'END'
		case $* in *=plain* | *=walk*) exit 254 ;; esac
		exec "$real" "$@"
	END
	run -1 "$AUDIT" "$PLACE" plain walk:7
	has_line '^ +2 no known fault: perf refused'
}

@test "each kind of wrong definition fails, and says how" {
	while IFS='|' read -r edit point finding; do
		edited_perf "$edit"
		run -1 "$AUDIT" "$PLACE" "$point"
		has_line "^# \\| $point: $finding"
	done <<-'END'
		/^p:/s/.$/f/|plain|misplaced the function: probed
		/^p:/s/$/000/|plain|misplaced the function: probed offset .* does not load
		/^p:/s,/place:,/place.full:,|plain|misplaced the function: probed another file
		2d|inlined|missed an inlined copy at
		/^p:/p|plain|probed plain.0x[08] twice
		s/^p:/r:/|plain|defined a return probe
		s/^r:/p:/|plain%return|defined an entry probe
		/^p:/d|plain|perf exited with status 0 but defined nothing
	END
}

@test "accepting what must be refused fails" {
	stub_perf <<-'END'
		for word; do shift; set -- "$@" "$(echo "$word" | sed s/walk:3/walk:4/)"; done
		exec "$real" "$@"
	END
	run -1 "$AUDIT" "$PLACE" walk:3
	has_line 'walk:3: accepted a line on which no statement begins: probed walk\+'
}

@test "a crash, a hang and a refusal leave their neighbours' verdicts alone" {
	stub_perf <<-'END'
		case $* in
		*=walk*) kill -SEGV $$ ;;
		*=rare*) exit 1 ;;
		*=other*) exec sleep 600 ;;
		esac
		exec "$real" "$@"
	END
	PROBETEST_TIMEOUT_MULTIPLIER=0.2 run -1 "$AUDIT" -j 1 "$PLACE" plain walk twin rare other main
	[ "$(grep -E '^(not )?ok' <<<"$output" | cut -c1 | xargs)" = 'o n o n n o' ]
	has_line 'walk: perf was killed by SIGSEGV'
	has_line 'other: perf timed out'
}

@test "a crash is no refusal" {
	stub_perf <<-'END'
		case $* in *=absent*) kill -ABRT $$ ;; esac
		exec "$real" "$@"
	END
	run -1 "$AUDIT" "$PLACE" absent
	has_line 'absent: perf was killed by SIGABRT'
}

@test "a perf that fails only when given several probe points is caught" {
	stub_perf <<-'END'
		case $* in *-D*-D*) exit 1 ;; esac
		exec "$real" "$@"
	END
	run -1 "$AUDIT" -j 1 "$PLACE" plain walk
	has_line 'when given several probe points, each of which it accepts alone'
}

@test "by default every function is a case: symbols, and those that are only inlined" {
	run "$AUDIT" "$PLACE"
	nm "$PLACE" | awk '$2 ~ /^[Tt]$/ && $3 ~ /^[a-z]+$/ { print $3 }' | sort -u >"$TMP/symbols"
	[ -z "$(points | sort | comm -23 "$TMP/symbols" -)" ]
	has_line '^ok [0-9]+ inlined$'
	has_line "^1\\.\\.$(points | sort -u | wc -l)\$"
}

@test "--exported takes the dynamic symbols" {
	run "$AUDIT" --exported "$FIXTURES/gcc-O2/libplace.so"
	diff <(points | sort) <(nm -D --defined-only "$FIXTURES/gcc-O2/libplace.so" |
		awk '$2 ~ /^[TWi]$/ { sub(/@.*/, "", $3); print $3 }' | sort -u)
}

@test "--lines adds a function's lines" {
	run -0 --separate-stderr "$AUDIT" --lines "$PLACE" sometimes plain%return
	[ "$(points | xargs)" = "sometimes $(seq -f sometimes:%g 5 | xargs) plain%return" ]
}

@test "--sample is the same every time and for any -j, and grows by adding" {
	run --separate-stderr "$AUDIT" --sample 5 -j 1 "$PLACE"
	first=$output
	points | sort >"$TMP/five"
	[ "$(wc -l <"$TMP/five")" = 5 ]
	run --separate-stderr "$AUDIT" --sample 5 -j 4 "$PLACE"
	[ "$output" = "$first" ]
	run "$AUDIT" --sample 9 "$PLACE"
	[ -z "$(points | sort | comm -23 "$TMP/five" -)" ]
	run "$AUDIT" --lines --sample 7 "$PLACE"
	has_line '^1\.\.7$'
}

@test "perfs run side by side" {
	mkfifo "$TMP/meeting"
	stub_perf <<-END
		case \$* in
		*=plain*) echo >"$TMP/meeting" ;;
		*=walk*) read -r _ <"$TMP/meeting" ;;
		esac
		exec "\$real" "\$@"
	END
	run -0 "$AUDIT" -j 2 "$PLACE" plain walk
}

@test "a module is checked, and an offset outside its symbol fails" {
	module=$FIXTURES/module/probetest_kmod.ko
	[ -e "$module" ] || skip "$(cat "$FIXTURES/module/missing")"
	run -0 "$AUDIT" "$module" kfix_inlined kfix_leaf kfix_leaf:3
	edited_perf '/^p:/s/+0$/+4096/'
	run -1 "$AUDIT" "$module" kfix_leaf
	has_line 'kfix_leaf\+4096, which is past the end of that symbol'
	edited_perf '/^p:/s/probetest_kmod:/other:/'
	run -1 "$AUDIT" "$module" kfix_leaf
	has_line 'probed other instead of probetest_kmod'
}

@test "it works without root, with spaces in paths, and leaves nothing behind" {
	top=$(mktemp -d)
	mkdir -m 777 "$top/a b" "$top/tmp"
	chmod 755 "$top"
	cp "$AUDIT" "$PLACE" "$top/a b"
	as=()
	[ "$(id -u)" != 0 ] || as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	TMPDIR=$top/tmp run "${as[@]}" "$top/a b/probeaudit" "$top/a b/place" plain walk:7
	left=$(ls -A "$top/tmp")
	rm -r "$top"
	[ "$status" = 0 ]
	[ -z "$left" ]
}

@test "as root it leaves no mount, and after a signal or a closed pipe no file" {
	need_uprobes
	mkdir "$TMP/scratch"
	export TMPDIR=$TMP/scratch
	# shellcheck disable=SC2016 # for the inner shell
	run -1 unshare -m sh -c 'umount -at tracefs,debugfs; "$@" && grep tracefs /proc/mounts' - \
		"$BUILD/tools/probeaudit" "$FIXTURES/gcc-O0/place" plain
	has_line '^ok 1 plain'
	"$BUILD/tools/probeaudit" -j 1 "$FIXTURES/gcc-O0/place" | head -n 1
	[ -z "$(ls "$TMPDIR")" ]
	# shellcheck disable=SC2016
	stub_perf <<<'[ $1 != probe ] || kill $PPID; exec "$real" "$@"'
	run -143 "$BUILD/tools/probeaudit" -j 1 "$FIXTURES/gcc-O0/place"
	[ -z "$(ls "$TMPDIR")" ]
}

@test "progress shows on a terminal only" {
	run -0 script -qec "$(printf '%q ' "$AUDIT" "$PLACE" plain walk)" /dev/null
	has_line '1 of 2 points'
	run -0 "$AUDIT" "$PLACE" plain walk
	lacks_line '1 of 2 points'
}

@test "a bad call or file exits 2, names the cause and prints no TAP" {
	cd "$TMP"
	cp "$PLACE" place
	cp "$FIXTURES/stripped/place" stripped
	head -c "$(($(wc -c <place) - 100))" place >short
	objcopy --only-keep-debug place place.debug
	echo text >text
	echo 'int f(void) { return 0; }' | gcc -c -xc -o object.o -
	while IFS='|' read -r call cause; do
		# shellcheck disable=SC2086 # a list of words
		run -2 --separate-stderr "$AUDIT" $call
		[ -z "$output" ]
		output=$stderr has_line "$cause"
	done <<-'END'
		|no FILE given
		--nonsense place|unrecognized option
		--sample 0 place|--sample
		--sample x place|--sample
		-j 0 place|-j
		--exported place plain|give none
		--source place.c place plain|give none
		--source absent.c place|no function in absent.c
		--source place.c stripped|needs DWARF
		place absent*|no function like absent
		place plain:x|'plain:x' is not FUNC
		place plain+|is not FUNC
		place ev=plain|is not FUNC
		place 0x1200|is not FUNC
		place.debug plain|without code
		--lines stripped main|needs DWARF
		absent|cannot read absent
		.|not a regular file
		text|not an ELF file
		short|cut short
		stripped|names no function
		object.o|no kernel module
	END
	run -2 "$AUDIT" place $'plain\r'
	has_line "a line end follows 'plain'"
	PERF=$TMP/absent run -2 "$AUDIT" place plain
	has_line absent
}

@test "a perf that refuses everything, or prints nothing, is an error" {
	for code in 0 1; do
		stub_perf <<<"[ \$1 != probe ] || exit $code; exec \"\$real\" \"\$@\""
		run -2 "$AUDIT" "$PLACE" absent
		has_line 'even for a control'
	done
}

# Builds "prog", in which tiny() is only inlined, with these flags.
build_tiny() {
	cat >tiny.c <<-'END'
		struct big { long a, b, c, d, e, f, g, h; } big;
		volatile int sink;
		static inline void tiny(int n)
		{
			sink += n;
		}
		int main(int argc, char **argv) { tiny(argc); return !argv; }
	END
	gcc -g -O2 "$@" tiny.c -o prog
}

# probeaudit refuses "prog" for this cause. With "or-reads", a newer libdw may read it instead.
is_unreadable() {
	run --separate-stderr "$AUDIT" prog tiny tiny:2
	if [ "${2:-}" = or-reads ] && [ "$status" != 2 ]; then
		has_line '^# \| right: main\+'
		lacks_line 'right: a refusal'
		return
	fi
	[ "$status" = 2 ]
	[ -z "$output" ]
	output=$stderr has_line "cannot read the DWARF of .*/prog: .*$1"
	run -2 "$AUDIT" --lines prog
}

@test "DWARF in zstd sections or a .dwp file is read, or said to be unreadable" {
	cd "$TMP"
	build_tiny
	objcopy --compress-debug-sections=zstd prog
	is_unreadable 'cannot decompress' or-reads
	objcopy --only-keep-debug prog prog.debug
	objcopy --strip-debug --add-gnu-debuglink=prog.debug prog
	is_unreadable 'cannot decompress' or-reads
	build_tiny -gsplit-dwarf -gdwarf-4
	llvm-dwp -e prog -o prog.dwp
	rm ./*.dwo
	is_unreadable '\.dwp' or-reads
}

@test "a missing .dwo or dwz file, and a debug file that is cut short, are errors" {
	cd "$TMP"
	build_tiny -gsplit-dwarf
	rm ./*.dwo
	is_unreadable 'tiny\.dwo is missing'
	build_tiny
	cp prog twin
	dwz -m common prog twin
	rm common
	is_unreadable 'common file of dwz'
	build_tiny -Wl,--build-id
	objcopy --only-keep-debug prog prog.debug
	objcopy --strip-debug --add-gnu-debuglink=prog.debug prog
	truncate -s -200 prog.debug
	is_unreadable 'cut short'
}

@test "damaged DWARF is an error" {
	cd "$TMP"
	for flags in -gdwarf-4 -gdwarf-5; do
		build_tiny "$flags"
		mv prog whole
		for section in info abbrev line str; do
			objcopy --dump-section ".debug_$section=bytes" whole
			head -c 20 bytes >short
			tr '\0-\377' '\377' <bytes >junk
			for damage in short junk; do
				echo "$flags $section $damage"
				objcopy --update-section ".debug_$section=$damage" whole prog
				is_unreadable ''
			done
		done
	done
}

@test "Thumb functions are at even addresses" {
	cd "$TMP"
	echo 'int one(int n) { return n + 1; } int two(int n) { return n * 3; }' >thumb.c
	for flags in -g -s; do
		clang --target=armv7-linux-gnueabihf -mthumb -fPIC -shared -nostdlib -fuse-ld=lld \
			"$flags" thumb.c -o thumb.so
		run -0 "$AUDIT" thumb.so one two two%return
	done
}

# Sets program to that fixture, or skips.
need_program() {
	program=$FIXTURES/gcc-O2-fp/$1
	[ -e "$program" ] || skip "$(cat "$program.missing")"
}

@test "a glob or a source file narrows the audit" {
	run -0 --separate-stderr "$AUDIT" "$PLACE" 'pla?n' 'inl*d'
	[ "$(points | xargs)" = 'nickname plain inlined' ]
	run --separate-stderr "$AUDIT" --source place.h "$PLACE"
	has_line '^ok [0-9]+ inlined$'
	lacks_line 'ok [0-9]+ plain$'
	need_program methods
	run -0 --separate-stderr "$AUDIT" "$program" 'rail::Train::lo*'
	[ "$(points | xargs)" = '_ZN4rail5Train4loadEd _ZN4rail5Train4loadEi' ]
	has_line '^# \| name:  rail::Train::load\(double\)$'
}

@test "a demangled name is right in perf's spelling and skipped in the other, whatever its neighbours" {
	need_program methods_bare
	run -0 --separate-stderr "$AUDIT" -j 1 "$program" _ZN4rail5Train4loadEd rail::Train::load \
		'rail\:\:Train\:\:load(int)'
	[ "$(grep -c '^ok.*# SKIP perf may demangle' <<<"$output")" = 1 ]
	[[ $stderr = *'wrong about 0 of 2 points; 1 more could not be judged' ]]
	edited_perf '/^p:/s/.$/f/'
	run -1 "$AUDIT" "$program" rail::Train::load 'rail::Train::load(int)'
	has_line 'misplaced the function: probed .*by its demangled name'
}

@test "the names of Go, OCaml and Rust are read, with dots, wildcards and blanks" {
	cd "$TMP"
	for name in 'main.(*dock).moor' 'main.(*drydock).moor' main.dive 'main.eq.[2]int' 'a b' \
		camlCalc__fib_81 _RNvCseIGyZtMwG6g_7orchard5ripen; do
		printf '.globl "%s"\n.type "%s", %%function\n"%s": nop\nnop\n' "$name" "$name" "$name"
	done | clang -shared -nostdlib -xassembler - -o names.so
	run -0 --separate-stderr "$AUDIT" names.so
	has_line '^ok 2 a.*b # SKIP .*blank'
	[[ $stderr = *'wrong about 0 of 6 points; 1 more could not be judged' ]]
	run -0 "$AUDIT" names.so Calc.fib_81 'main.(*dock).moor' main
	has_line '^# \| perf:  Calc.fib_81\+0x0$'
	has_line '^# \| perf:  main.\(\*dock\).moor\+0x0$'
	has_line 'main is a function that has no code here'
}

@test "a point that a user cannot add as typed says so, and many copies make a short report" {
	cd "$TMP"
	long=$(printf 'name%.0s' {1..17})
	{
		echo "volatile int sink; void $long(void) { sink++; }"
		echo 'static inline __attribute__((always_inline)) void often(void) { sink++; }'
		echo "int main(void) { $(printf 'often();\n%.0s' {1..300}) }"
	} >many.c
	gcc -g many.c -o many
	run -0 "$AUDIT" many "$long"
	has_line "needs an event name or an option: .* -D event=$long\$"
	edited_perf '1,2!d'
	run -1 "$AUDIT" many often
	has_line '^# \| and 295 more$'
	[ "${#output}" -lt 3000 ]
}

# A perf that says this and exits with 254 if its arguments match the pattern.
refusing_perf() {
	stub_perf <<-END
		case \$* in $1) echo "$2" >&2; exit 254 ;; esac
		exec "\$real" "\$@"
	END
}

@test "where several known faults fit, none is blamed alone, and one behind another is named" {
	cd "$TMP"
	cat >a.c <<-'END'
		int helper(int);
		__attribute__((cold, noinline)) void complain(int n) { __builtin_printf("%d\n", n); }
		int main(int argc, char **argv)
		{
			if (argc > 5) { complain(**argv); __builtin_abort(); }
			return helper(argc);
		}
	END
	echo 'volatile int sink; int helper(int n) { sink = n; return sink * 3; }' >b.c
	gcc -g -O2 -flto -fno-pie -no-pie a.c b.c -o prog
	refusing_perf '*=helper*' "Probe point 'helper' not found."
	run -1 "$AUDIT" prog helper
	has_line '^# \| known fault lto-copies: '
	cp prog twin
	dwz -m common prog twin
	run -1 "$AUDIT" prog helper
	has_line '^# \| cannot tell the cause: several known faults fit .*no gain from avoiding only one'
	has_line 'perhaps known fault dwz-copies: '
	has_line 'perhaps known fault lto-copies: '
	lacks_line '^(# \|| +1) known fault'
}

@test "dwz alone is not taken for -flto" {
	refusing_perf '*=inlined*' "Probe point 'inlined' not found."
	run -1 "$AUDIT" "$FIXTURES/dwz/place" inlined
	has_line '^# \| known fault dwz-copies: '
	lacks_line lto-copies
}

@test "a known fault is not blamed if perf gives another reason" {
	for reason in 'Out of memory error' ''; do
		refusing_perf '*=bare*' "$reason"
		run -1 "$AUDIT" "$PLACE" bare
		has_line '^# \| cannot tell the cause: .* perf gives another reason$'
		lacks_line symbol-only-refused
	done
}

@test "a known fault is not blamed if perf fails without its traits too" {
	refusing_perf '*=[a-z]*' "Probe point not found."
	run -1 "$AUDIT" "$PLACE" bare
	has_line '^# \| cannot tell the cause: .* fails in the same way without them$'
	has_line '^# \|   as it does at [a-z]+$'
	lacks_line symbol-only-refused
}

@test "a known fault is not blamed for a location whose probe went astray" {
	edited_perf '/\/both_/s/$/000/'
	run -1 "$AUDIT" "$FIXTURES/gcc-O2-lto/place" both
	has_line '^# \| cannot tell the cause: .* also misplaces a probe'
	lacks_line 'known fault [a-z]'
}

@test "where no control can be had, it says that another cause may be at work" {
	refusing_perf '*=[a-z]*' "Probe point not found."
	run -1 "$AUDIT" "$FIXTURES/split-gcc/place" plain
	has_line '^# \| known fault split-dwarf-refused: '
	has_line 'another cause is not ruled out'
}

# A perf that finds no place by its name, so that every point needs a remedy.
nameless_perf() {
	refusing_perf '*" -D "*=[_a-z]*' 'Probe point not found.'
}

teardown() {
	[ -z "${group:-}" ] || with_tracefs perf probe -q --del "$group:*" || true
}

# Sets copy to a private copy of the file, and group to that of its events.
take_copy() {
	copy=${2:-$TMP}/remedy$$
	group=probe_remedy$$
	cp "$1" "$copy"
}

# Pastes the remedy in $output into a shell, and records the command as that says. Then $output has
# the symbol of each hit, and $TMP/report what the command printed.
follow_remedy() {
	local add record

	add=$(sed -n 's/^# | remedy: //p' <<<"$output")
	record=$(sed -n 's/^# | then:  \(.*\) COMMAND$/\1/p' <<<"$output")
	[ -n "$add" ]
	HOME=$TMP with_tracefs sh -ec "$add"
	# shellcheck disable=SC2016 # for the inner shell
	HOME=$TMP with_tracefs sh -c "$record"' -q -N -o "$0" "$@"' "$TMP/data" "$@" >"$TMP/report"
	with_tracefs perf probe -q --del "$group:*"
	output=$(HOME=$TMP perf script -i "$TMP/data" -F ip,sym,symoff | awk '{ print $2 }')
}

@test "a remedy fires as often as the program passes the place" {
	need_uprobes
	nameless_perf
	for row in gcc-O2 clang-O2-nopie-lld; do
		take_copy "$FIXTURES/$row/place"
		for point in twin inlined both cloned%return "$("$copy" | grep -o 'place\.c:[0-9]*')"; do
			echo "$row $point"
			run "$AUDIT" "$copy" "$point"
			follow_remedy "$copy"
			grep -x "count point=${point%\%return} hits=$(wc -l <<<"$output")" "$TMP/report"
		done
	done
}

@test "a remedy works in a library, at an entry and at a return, whatever the path holds" {
	need_uprobes
	nameless_perf
	dir="$TMP/it's\$(touch\${IFS}x);é*"
	mkdir "$dir"
	cd "$TMP"
	echo 'int first(int n) { return n + 1; } int second(int n) { return n * 3; }' |
		gcc -g -shared -fPIC -xc - -o library
	take_copy library "$dir"
	echo 'int first(int), second(int); int main(void) { return second(first(-1)); }' >main.c
	ln -s "$copy" liblink.so
	gcc main.c "$TMP/liblink.so" -o main
	run -1 "$AUDIT" "$copy" second
	follow_remedy ./main
	[[ $output =~ ^second\+0x[08]$ ]]
	run -1 "$AUDIT" "$copy" second%return
	follow_remedy ./main
	[[ $output =~ ^main\+0x[0-9a-f]+$ ]]
	[ ! -e x ]
}

@test "a remedy covers more copies than one call of perf takes, and a name that is too long" {
	need_uprobes
	cd "$TMP"
	long=$(printf 'name%.0s' {1..17})
	{
		echo "volatile int sink; void $long(void) { sink++; }"
		echo 'static inline __attribute__((always_inline)) void often(void) { sink++; }'
		echo "int main(void) { $(printf 'often();\n%.0s' {1..130}) $long(); }"
	} >many.c
	gcc -g many.c -o many
	take_copy many
	run -0 "$AUDIT" "$copy" "$long"
	follow_remedy "$copy"
	[[ $output =~ ^$long\+0x[0-9a-f]+$ ]]
	nameless_perf
	run -1 "$AUDIT" "$copy" often
	has_line '^# \| remedy: .* && .* -a often_[0-9a-f]+_130=0x[0-9a-f]+$'
	[ "$(grep -o '=0x[0-9a-f]*' <<<"$output" | sort -u | wc -l)" = 130 ]
}

@test "a function whose copies perf silently cuts short as typed gets a remedy" {
	cd "$TMP"
	{
		echo 'volatile int sink;'
		echo 'static inline __attribute__((always_inline)) void often(void) { sink++; }'
		echo 'void (*pointer)(void) = often;'
		echo "int main(void) { $(printf 'often();\n%.0s' {1..130}) }"
	} >many.c
	gcc -g many.c -o many
	run -0 "$AUDIT" many often
	has_line '^# \| cut short as typed'
	has_line '^# \| remedy: .* --max-probes=16384 -a often_[0-9a-f]+=often$'
}

@test "a remedy for a module gives the kernel the symbol itself" {
	module=$FIXTURES/module/probetest_kmod.ko
	[ -e "$module" ] || skip "$(cat "$FIXTURES/module/missing")"
	refusing_perf '*.ko*=kfix_isra*' 'Probe point not found.'
	run -1 "$AUDIT" "$module" kfix_isra.isra.0
	mkdir "$TMP/scratch"
	command=$(sed -n 's/ -a / -D /g; s/^# | remedy: //p' <<<"$output")
	HOME=$TMP TMPDIR=$TMP/scratch run -0 unshare -rm sh -c "$command"
	has_line '^p:probe/[a-z_0-9]+ probetest_kmod:kfix_isra\.isra\.0\+0$'
	[ -z "$(ls "$TMP/scratch")" ]
}

@test "a command that fails the check is not shown" {
	edited_perf '/:0x1000$/!s/.$/f/'
	run -1 "$AUDIT" "$PLACE" plain
	has_line '^# \| no remedy: no command that was tried'
	lacks_line '^# \| remedy'
	has_line 'a remedy is shown for 0 of the 1 that need one'
	stub_perf <<-'END'
		case $* in *walk:7 | *_????=0x*) exit 254 ;; esac
		exec "$real" "$@"
	END
	run -1 "$AUDIT" "$PLACE" walk:7
	has_line '^# \| remedy: .* -a walk_[0-9a-f]+=walk\+[0-9]+$'
}

@test "no command is shown that would do harm, or that the kernel cannot read" {
	nameless_perf
	run "$AUDIT" "$PLACE" bare+1
	has_line '^# \| no remedy: .* corrupts the program$'
	mkdir "$TMP/a b"
	cp "$PLACE" "$TMP/a b"
	run -1 "$AUDIT" "$TMP/a b/place" plain
	has_line '^# \| no remedy: the kernel cannot read a blank'
	nm "$FIXTURES/gcc-O2/place" | grep -q 'hotcold\.cold' || skip 'the compiler made no .cold piece'
	run "$AUDIT" "$FIXTURES/gcc-O2/place" hotcold.cold%return
	has_line '^# \| no remedy: .* corrupts the stack$'
}

# probeaudit gives the same results with --singly; $output is that without.
same_as_singly() {
	run --separate-stderr "$AUDIT" --singly "$@"
	tail -n +4 <<<"$output" >"$TMP/singly"
	: >"$TMP/calls"
	run --separate-stderr "$AUDIT" "$@"
	tail -n +4 <<<"$output" | diff "$TMP/singly" -
}

@test "sharing calls changes no answer, though a point in the middle is refused" {
	stub_perf <<-END
		echo >>"$TMP/calls"
		case \$* in *=rare*) exit 254 ;; esac
		exec "\$real" "\$@"
	END
	mapfile -t many < <(printf '%s\n' {plain,walk,twin,main,other,sometimes}{,:0,+0,%return,@place.c})
	same_as_singly -j 1 "$PLACE" "${many[@]}" rare "${many[@]/%walk/hotcold}"
	[ "$(grep -c '^not ok' <<<"$output")" = 1 ]
	[ "$(wc -l <"$TMP/calls")" -lt 30 ]
	need_program methods
	same_as_singly --sample 20 "$program"
}

@test "in a large file, a name that is right as typed is looked for only once" {
	cd "$TMP"
	seq -f '.globl f.%g' 8000 | sed -E 's/.* (.*)/&\n.type \1, %function\n\1: nop/' |
		gcc -shared -nostdlib -xassembler - -o large.so
	stub_perf <<<"echo \"\$*\" >>'$TMP/calls'; exec \"\$real\" \"\$@\""
	same_as_singly large.so f.1 f.2
	has_line '^ok 1 f.1$'
	[ "$(grep -c 'f\.1' calls)" = 1 ]
}

@test "the lower limit on locations in a shared call changes no answer" {
	stub_perf <<-'END'
		case $* in
		*--max-probes=128*) echo 'Too many( > 128) probe point found.' >&2 ;;
		*=walk*) exit 254 ;;
		esac
		exec "$real" "$@"
	END
	same_as_singly -j 1 "$PLACE" plain walk
	has_line '^not ok 2 walk$'
}

@test "what leaks from one point to the next in a call is not blamed on the point" {
	edited_perf '2s/.$/f/'
	run -1 "$AUDIT" -j 1 "$PLACE" plain walk
	has_line 'walk: perf gave another answer when given several probe points'
	has_line '^# \| perf:  walk\+0x[08]$'
	has_line '^# \| again: .* -D plain.* -D walk'
	lacks_line misplaced
}

@test "an error that perf prints for one point of a call fails that point alone" {
	stub_perf <<-'END'
		case $* in *=walk*) echo 'BUG: lost track' >&2 ;; esac
		exec "$real" "$@"
	END
	run -1 --separate-stderr "$AUDIT" -j 1 "$PLACE" plain walk twin
	[ "$(verdicts | cut -c1 | xargs)" = 'o n o' ]
}

@test "DWARF is decompressed once, for our perfs alone, and only if that changes no answer" {
	unshare -rm true || skip 'needs a mount namespace'
	cd "$TMP"
	objcopy --compress-debug-sections "$FIXTURES/gcc-O2/place" packed
	cp packed before
	stub_perf <<-END
		readelf -SW "$TMP/packed" | grep -c 'debug_info.* C ' >>"$TMP/calls"
		exec "\$real" "\$@"
	END
	same_as_singly packed plain inlined walk:7 twin cloned hotcold:3
	has_line 'with its DWARF decompressed$'
	[ "$(tail -n 1 calls)" = 0 ]
	cmp packed before
	stub_perf <<-END
		case \$* in *:[0-9]*) ! cmp -s "$TMP/packed" "$TMP/before" || exit 254 ;; esac
		exec "\$real" "\$@"
	END
	same_as_singly packed plain inlined walk:7 twin cloned
	lacks_line decompressed
	has_line '^not ok 3 walk:7'
}

@test "--help exits 0" {
	run -0 "$AUDIT" --help
	has_line '^usage: probeaudit'
}
