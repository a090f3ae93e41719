#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016,SC2154 # inner shells expand their own scripts; bats sets $stderr
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

CHECK=$BUILD/tools/framecheck
PATTERN=('*inet_pton@libc*' '*getaddrinfo?' '*@ping')
PING=$DATA/transcripts/x86_64-6.1-ping-inet_pton-dwarf-noinline.txt

@test "whole ping chains match, as saved and as mailed; cut and frameless ones do not" {
	for file in "$DATA"/transcripts/*ping*; do
		case $file in
		*TRUNCATED* | *s390x*-fp.txt) status=1 ;;
		*) status=0 ;;
		esac
		run "-$status" "$CHECK" -i "$file" "${PATTERN[@]}"
		sed 's/^[[:space:]]*/> > /; s/$/\r/' "$file" >"$TMP/mail"
		run "-$status" "$CHECK" "${PATTERN[@]}" <"$TMP/mail"
	done
}

@test "getaddrinfo after ping does not match, and the diff says so" {
	sed '3{h;d};4G' "$DATA/transcripts/history-2018-ping-with-debuginfo.txt" >"$TMP/text"
	run -1 "$CHECK" -i "$TMP/text" "${PATTERN[@]}"
	has_line 'getaddrinfo\? is not in its place'
	has_line '^not ok 1 framecheck$'
}

@test "every sample is judged, and lost ones count against it" {
	cat "$PING" "$PING" "$DATA"/transcripts/s390x*-fp.txt "$PING" >"$TMP/text"
	run -1 "$CHECK" -i "$TMP/text" "${PATTERN[@]}"
	has_line '^# \| sample 3 \(line 17\)'
	has_line '3 of 4 samples match'
	echo 'LOST 3 events!' | cat "$PING" - >"$TMP/text"
	run -1 "$CHECK" -i "$TMP/text" "${PATTERN[@]}"
	run -1 "$CHECK" '*' </dev/null
	has_line 'no sample'
}

@test "--exact allows no frames between" {
	run -0 "$CHECK" -i "$PING" --exact '*inet_pton' getaddrinfo '[unknown]@ping'
	run -1 "$CHECK" -i "$PING" --exact '*inet_pton' '*@ping'
}

@test "a bad call or unreadable input exits 2 with its cause" {
	head -c 70000 /dev/zero | tr '\0' x >"$TMP/long"
	yes '11 f (/p)' | head -n 5000 >"$TMP/deep"
	while IFS='|' read -r cause arguments; do
		# shellcheck disable=SC2086 # several arguments
		run -2 --separate-stderr "$CHECK" $arguments
		[ -z "$output" ]
		[[ $stderr == *"$cause"* ]]
	done <<-END
		no frame|
		no symbol|@libc
		No such file|-i $TMP/none f
		Is a directory|-i $TMP f
		NUL byte|-i $CHECK f
		limit of 65536 bytes|-i $TMP/long f
		limit of 4096 frames|-i $TMP/deep f
		needs --probe|--unwind fp f
		needs --probe|f -- true
		needs -- and a command|--probe $CHECK:main f
		fp or dwarf|--probe $CHECK:main --unwind lbr f -- true
		FILE:FUNC|--probe main f -- true
		no function called nosuch|--probe $CHECK:nosuch f -- true
		not an ELF file|--probe $PING:main f -- true
	END
}

@test "perf's warning of a loss counts, prose ends a chain, and any name is a frame" {
	for warning in 'Processed 371 events and lost 33 chunks!' 'Processed 80 samples and lost 56.53%!'; do
		run -1 "$CHECK" "${PATTERN[@]}" < <(cat "$PING" && echo "$warning")
		has_line lost
	done
	run -1 "$CHECK" "${PATTERN[@]}" < <(cat "$DATA"/transcripts/history-*-TRUNCATED-* &&
		printf '\nWith the old perf the last frame was:\n\nmain (/usr/bin/ping)\n')
	run -1 "$CHECK" "${PATTERN[@]}" < <(sed '1a 1234 PERF_RECORD_foo+0x0 (/lib/libc.so.6)' "$PING")
}

@test "what is skipped is told, and what cannot be read or compared is refused by its line" {
	run -0 "$CHECK" "${PATTERN[@]}" < <(printf 'Hi,\n\n' && cat "$PING" && echo Thanks)
	has_line 'skipped 2 lines outside the samples, starting at line 1$'
	run -2 "$CHECK" "${PATTERN[@]}" < <(sed '2a what is this' "$PING")
	has_line 'standard input:3: this line is inside a sample'
	sed -E 's/^(\s+[0-9a-f]+) \S+ \(/\1 (/' "$PING" >"$TMP/nameless"
	run -0 "$CHECK" -i "$TMP/nameless" '*@libc*' '*@ping'
	run -2 "$CHECK" -i "$TMP/nameless" "${PATTERN[@]}"
	has_line 'nameless:1: these frames have no names'
}

@test "a frame that was cut short is called that, and a long chain's end is shown" {
	run -2 "$CHECK" "${PATTERN[@]}" < <(sed '3s/....$//' "$PING")
	has_line 'input:3: this frame is cut short'
	run -1 "$CHECK" '*' main < <(head -n 1 "$PING" && yes '11 f (/p)' | head -n 40 && echo '22 g (/p)')
	has_line 'the chain has 41 frames, and ends at g '
}

@test "memory does not grow with the input" {
	[ -z "${SANITIZE:-}" ] || skip 'the sanitizer holds on to freed memory'
	yes "$(cat "$PING")" | head -n 700000 >"$TMP/big"
	(ulimit -d 8192 && "$CHECK" -i "$TMP/big" "${PATTERN[@]}") | grep -q '100000 of 100000'
}

@test "--probe records by itself, with either unwinder" {
	need_uprobes
	mkdir "$TMP/a b:#c"
	chain="$TMP/a b:#c/chain"
	cp "$FIXTURES/gcc-O2-fp/chain" "$chain"
	run -0 --separate-stderr "$CHECK" --exact --probe "$chain:target" \
		target inner_inline@chain outer_inline host -- "$chain" inlined
	[ "$(grep -v '^#' <<<"$output")" = $'TAP version 13\n1..1\nok 1 framecheck' ]
	run -0 "$CHECK" --exact --probe "$chain:target" --unwind fp target 'host?' inlined main -- \
		sh -c '"$1" inlined; "$1" inlined' - "$chain"
	has_line '2 of 2 samples'
	run -1 "$CHECK" --probe "$chain:target" target middle -- "$chain" nested inlined
	run -1 "$CHECK" --probe "$chain:target" target -- "$chain" leaf
	has_line 'no sample'
	run -2 "$CHECK" --probe "$chain:target" target -- "$TMP/none"
}

@test "--probe keeps up with four busy threads" {
	need_uprobes
	counter=$FIXTURES/gcc-O2-fp/counter
	run -0 "$CHECK" --exact --probe "$counter:mix" mix work -- "$counter" 4 5000
	has_line '20000 of 20000 samples'
}

@test "--probe's memory does not grow with the hits" {
	[ -z "${SANITIZE:-}" ] || skip 'the sanitizer holds on to freed memory'
	need_uprobes
	counter=$FIXTURES/gcc-O2-fp/counter
	run -0 --separate-stderr "$CHECK" --probe "$counter:mix" mix work -- \
		sh -c '"$1" 2 50000 && grep VmHWM /proc/$PPID/status' - "$counter"
	has_line '100000 of 100000 samples'
	[[ $stderr =~ VmHWM:[[:space:]]*([0-9]+) ]]
	((BASH_REMATCH[1] < 100000))
}

@test "--probe takes a clone, an inlined function and a C++ function by the source's name" {
	need_uprobes
	chain=$FIXTURES/gcc-O2/chain
	run -0 "$CHECK" --probe "$chain:cloned" cloned main -- "$chain" clone
	run -0 "$CHECK" --probe "$chain:outer_inline" '*' host main -- "$chain" inlined
	command -v g++ || skip 'needs g++'
	g++ -g -O0 -x c++ -o "$TMP/a::b" - <<-END
		namespace bank { struct Book { void post(int) {} void post(long) {} }; }
		void post() {}
		int main() { bank::Book().post(1); bank::Book().post(1L); post(); }
	END
	while read -r hits name; do
		run -0 "$CHECK" --exact --probe "$TMP/a::b:$name" post main -- "$TMP/a::b"
		has_line " $hits of $hits samples"
	done <<-END
		3 post
		1 _ZN4bank4Book4postEl
		2 bank::Book::post
		1 bank::Book::post(long)
	END
}

@test "--probe takes a function's versions but not its OpenMP region, after patchelf too" {
	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip 'the versions are for x86-64'
	cd "$TMP"
	gcc -O2 -g -no-pie -fopenmp -o program "$DATA/transformed.c"
	split_and_patch program
	strip -g -o bare program.debug
	for name in parallel versioned; do
		run -0 "$CHECK" --exact --probe "program:$name" "$name" main -- ./program
		has_line ' 1 of 1 samples'
	done
	mv bare program.debug
	for name in parallel versioned; do
		run -0 "$CHECK" --exact --probe "program:$name" "$name*" main -- ./program
		has_line ' 1 of 1 samples'
	done
}

@test "--probe says that DWARF cannot be read, and not that a function is absent" {
	need_uprobes
	cd "$TMP"
	gcc -O2 -g -gsplit-dwarf -o program "$DATA/transformed.c"
	rm ./*.dwo
	run -2 "$CHECK" --probe program:store store -- ./program
	has_line 'cannot read the DWARF of .*\.dwo is missing'
	run -0 "$CHECK" --probe program:branching branching main -- ./program
	has_line 'cannot read the DWARF of .*inlined functions may be missing'
}

@test "--probe says why an unwind stopped, and that the kernel refuses an instruction" {
	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip 'the program is for x86-64'
	gcc -g -O1 -fno-stack-clash-protection -o "$TMP/stops" "$DATA/stops.c"
	while read -r way reason; do
		run -1 "$CHECK" --probe "$TMP/stops:target" target main -- "$TMP/stops" "$way"
		has_line "our unwind stopped .*$reason"
	done <<-END
		wide beyond the end of the stack dump
		untouched not in memory
		other-stack on another stack
		generated in generated or copied code
		no-cfi there is no CFI
		bad-return no code is mapped
	END
	run -1 "$CHECK" --probe "$TMP/stops:target" target nosuch -- "$TMP/stops"
	lacks_line unwind
	run -2 "$CHECK" --probe "$TMP/stops:locked" locked -- "$TMP/stops"
	has_line 'the kernel cannot probe the instruction at locked\+0x0'
}

@test "--probe follows a 32-bit program by frame pointers, and says that it cannot by DWARF" {
	need_uprobes
	gcc -m32 -nostdlib -static -fno-pie -x c -o "$TMP/small" - <<-'END' && "$TMP/small" ||
		void target(void) {}
		void caller(void) { target(); }
		void _start(void) { caller(); __asm__("int $0x80" : : "a"(1), "b"(0)); }
	END
		skip 'needs 32-bit x86'
	run -0 "$CHECK" --probe "$TMP/small:target" --unwind fp target _start -- "$TMP/small"
	run -1 "$CHECK" --probe "$TMP/small:target" target _start -- "$TMP/small"
	has_line 'our unwind stopped .*32-bit'
}
