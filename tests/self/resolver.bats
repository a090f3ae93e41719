#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What the resolver requires, allows and refuses, by llvm-dwarfdump, nm and readelf. Its addresses in
# every build are compared by make check-oracles.

load common

RESOLVE=$BUILD/self/resolve
FUNCTIONS=(plain twin inlined both cloned split hotcold walk stir other main)

setup() {
	export LC_ALL=C
	[ "$(uname -m)" != ppc64le ] || skip "these witnesses do not know local entry points"
}

# The rows whose DWARF llvm-dwarfdump can read in place.full.
rows() {
	awk '/^[a-z]/ && !/split-dwarf/ { print $1 }' "$FIXTURES/builds" | while read -r row; do
		[ -e "$FIXTURES/$row/missing" ] || echo "$row"
	done
}

# "NAME ENTRY" for each copy of the named functions that llvm-dwarfdump shows with code.
entries() {
	local file=$1 name
	shift
	for name; do
		llvm-dwarfdump --name="$name" "$file" | awk -v name="$name" '
			function flush() {
				if (wanted && (entry != "" || base != ""))
					print name, entry != "" ? entry : base
				entry = base = ""
			}
			function address() {
				match($0, /0x[0-9a-f]+/)
				text = substr($0, RSTART + 2, RLENGTH - 2)
				sub(/^0+/, "", text)
				return text == "" ? "0" : text
			}
			/DW_TAG_/ { flush(); wanted = /DW_TAG_(subprogram|inlined_subroutine)/ }
			/DW_AT_entry_pc/ { entry = address() }
			/DW_AT_low_pc/ || (/^ *\[0x/ && base == "") { base = address() }
			END { flush() }'
	done | sort -u
}

# "FILE:LINE ADDRESS" for each row of the fixture's line tables that begins a statement.
statements() {
	llvm-dwarfdump --debug-line "$1" | awk '
		/^file_names/ { gsub(/[^0-9]/, ""); number = $0 }
		/^ *name:/ { gsub(/"/, ""); sub(/.*[ \/]/, ""); files[number] = $0 }
		/^0x.*is_stmt/ && !/end_sequence/ && $2 > 0 && files[$4] ~ /^place/ {
			sub(/^0x0*/, "", $1)
			print files[$4] ":" $2, $1
		}' | sort -u
}

# "PLACE ADDRESS" for each address that the resolver requires or allows.
answers() {
	"$RESOLVE" "$@" | awk 'NF > 2 { print $1, $3 }' | sort -u
}

every_line() {
	local file
	for file in place.c place.h place_other.c; do
		seq -f "$file:%g" "$(wc -l <"$FIXTURES/src/$file")"
	done
}

system_libc() {
	ldd "$FIXTURES/gcc-O2/place" | awk '/libc\.so/ { print $3 }'
}

@test "every copy is required, except gcc's .part" {
	run -0 "$RESOLVE" "$FIXTURES/gcc-O2/place" "${FUNCTIONS[@]}"
	has_line '^twin required [0-9a-f]+ twin\.isra'
	has_line '^inlined required [0-9a-f]+ other\+'
	has_line '^split allowed [0-9a-f]+ split\.part'
	[ "$(grep -c ' allowed ' <<<"$output")" = 1 ]
	lacks_line ' (either|refuse)$|\.cold'
}

@test "a line must be accepted if it has an address to itself, and may be refused if not" {
	mapfile -t lines < <(every_line)
	for row in $(rows); do
		file=$FIXTURES/$row/place.full
		statements "$file" >"$TMP/rows"
		# A function's entry shares its address with the declaration. A cold part has no entry.
		nm "$file" | sed '/\.cold/d; s/^0*//' >"$TMP/symbols"
		"$RESOLVE" "$file" "${lines[@]}" >"$TMP/ours"
		# The lines that declare functions are those at the margin.
		(cd "$FIXTURES/src" && grep -n '^[a-zA-Z_]' place.c place.h place_other.c) |
			cut -d: -f1,2 >"$TMP/declared"
		awk -v row="$row" '
			FILENAME ~ /symbols$/ { users[$1] = 1 }
			FILENAME ~ /rows$/ { users[$2]++; addresses[$1] = addresses[$1] " " $2 }
			FILENAME ~ /declared$/ { declared[$1] }
			FILENAME ~ /ours$/ && NF == 2 && !($1 in declared) {
				own = 0
				for (n = split(addresses[$1], list); n; n--)
					own += users[list[n]] == 1
				if ((own > 0) != ($2 == "accept")) { print row, $0; bad = 1 }
			}
			END { exit bad }' "$TMP/symbols" "$TMP/rows" "$TMP/declared" "$TMP/ours"
	done
}

@test "FUNC:LINE is FILE:LINE, inside the function and not outside it" {
	first=$(grep -n '^NOINLINE int walk' "$FIXTURES/src/place.c" | cut -d: -f1)
	for row in $(rows); do
		file=$FIXTURES/$row/place.full
		for n in 5 7 10 11; do
			diff <(answers "$file" "walk:$n" | cut -d' ' -f2) \
				<(answers "$file" "place.c:$((first + n))" | cut -d' ' -f2)
		done
		run -0 "$RESOLVE" "$file" walk:3 stir:18 "place.c:$((first + 7))"
		has_line '^walk:3 refuse$'
		has_line '^stir:18 refuse$'
		has_line '^place.c:[0-9]+ required'
	done
}

@test "a debuglink, dwz and split DWARF do not change the answers" {
	mapfile -t places < <(every_line)
	places+=("${FUNCTIONS[@]}" twin@place_other.c inlined:3)
	for pair in debuglink=gcc-O2-fp dwz=gcc-O2-fp split-gcc=gcc-O2-fp \
		split-clang=clang-O2-fp-dwarf4; do
		[ ! -e "$FIXTURES/${pair%=*}/missing" ] || continue
		diff --label "$pair" -u <("$RESOLVE" "$FIXTURES/${pair%=*}/place" "${places[@]}") \
			<("$RESOLVE" "$FIXTURES/${pair#*=}/place" "${places[@]}")
	done
}

@test "MiniDebugInfo gives the symbols that nm shows in the whole file" {
	nm "$FIXTURES/minidebug/place.full" |
		awk '$3 ~ /^(plain|walk|bare)$/ { sub(/^0*/, "", $1); print $3, $1 }' | sort >"$TMP/right"
	[ -s "$TMP/right" ]
	answers "$FIXTURES/minidebug/place" plain walk bare inlined walk:7 | diff - "$TMP/right"
}

@test "discarded code is refused, and the live copies remain" {
	for row in gcc-O0-nopie-dwarf4 gcc-O2 gcc-O2-lld-dwarf4; do
		file=$FIXTURES/$row/place_layout
		llvm-dwarfdump --name=discarded "$file" | grep -q DW_TAG_subprogram
		run -0 nm "$file"
		lacks_line discarded
		run -0 "$RESOLVE" "$file" discarded discarded:2 survivor survivor:3
		has_line '^discarded refuse$'
		has_line '^discarded:2 refuse$'
		[ "$(grep -c '^survivor required .* main+' <<<"$output")" = 1 ]
		[ -z "$(awk 'NF > 2 && $4 !~ /^main\+/' <<<"$output")" ]
	done
}

@test "an offset stays inside the size that readelf gives" {
	size=$(readelf -sW "$FIXTURES/gcc-O2/place" | awk '$8 == "plain" { print $3 }')
	run -0 "$RESOLVE" "$FIXTURES/gcc-O2/place" plain+0 "plain+$((size - 1))" "plain+$size"
	has_line '^plain\+0 accept$'
	has_line "^plain\\+$((size - 1)) required .* plain\\+$(printf %#x $((size - 1)))\$"
	has_line "^plain\\+$size refuse\$"
}

@test "versions: the default is required, an old one allowed, and each can be named" {
	for row in gcc-O2 stripped; do
		file=$FIXTURES/$row/libplace.so
		old=$(nm -D "$file" | sed -n 's/^0*\(.*\) T versioned@PLACE_1$/\1/p')
		new=$(nm -D "$file" | sed -n 's/^0*\(.*\) T versioned@@PLACE_2$/\1/p')
		run -0 "$RESOLVE" "$file" versioned 'versioned\@PLACE_1' 'versioned\@\@PLACE_1' chosen
		has_line "^versioned required $new "
		has_line "^versioned allowed $old "
		has_line "^versioned..PLACE_1 required $old "
		has_line '^versioned....PLACE_1 refuse$'
		has_line '^chosen either$'
	done
}

@test "every default function that nm -D shows in libc is required" {
	nm -D "$(system_libc)" | awk '$2 ~ /^[TW]$/ && $3 ~ /@@/ {
		sub(/^0*/, "", $1); sub(/@.*/, "", $3); print $3, $1 }' | sort -u >"$TMP/right"
	[ "$(wc -l <"$TMP/right")" -gt 1000 ]
	"$RESOLVE" "$(system_libc)" | awk '$2 == "required" { print $1, $3 }' | sort -u >"$TMP/ours"
	[ -z "$(comm -23 "$TMP/right" "$TMP/ours")" ]
}

@test "in a module, each copy is at the offset in its section that llvm-dwarfdump shows" {
	file=$FIXTURES/module/probetest_kmod.ko
	[ -e "$file" ] || skip "$(cat "$FIXTURES/module/missing")"
	names=(kfix_inlined kfix_scattered kfix_isra kfix_cold kfix_init kfix_exit)
	"$RESOLVE" "$file" "${names[@]}" | while read -r name _ _ site; do
		[ -n "$site" ] || continue
		start=$(nm "$file" | awk -v symbol="${site%+*}" '$3 == symbol { print $1 }')
		printf '%s %x\n' "$name" $((0x$start + ${site#*+}))
	done | sort -u >"$TMP/ours"
	[ "$(wc -l <"$TMP/ours")" -ge 10 ]
	entries "$file" "${names[@]}" | diff "$TMP/ours" -
}

# Builds transformed.c as $TMP/program, with a compiler and its options.
transform() {
	cd "$TMP" || return
	"$@" -O2 -gdwarf-4 -o program "$DATA/transformed.c"
}

# The address that nm gives a symbol of that program.
address() {
	nm "${2:-program}" | awk -v name="$1" '$3 == name { sub(/^0*/, "", $1); print $1 }'
}

line_of() {
	grep -n -- "$1" "$DATA/transformed.c" | tail -n 1 | cut -d: -f1
}

# FUNC:LINE for the line that has a mark.
relative() {
	echo "$1:$(($(line_of "$2") - $(line_of "^[a-zA-Z].* $1(")))"
}

@test "patchelf moves nothing, and a debug file of other code is not used" {
	transform gcc -no-pie
	"$RESOLVE" program left store branching:2 "0x$(address left)" >before
	split_and_patch program
	"$RESOLVE" program left store branching:2 "0x$(address left program.debug)" | diff before -
	transform gcc -Wl,--build-id=0x1234
	objcopy --only-keep-debug program program.debug
	transform gcc -Wl,--build-id=0x1234 -fno-inline -fstack-protector-all
	objcopy --strip-debug --add-gnu-debuglink=program.debug program
	[ "$(answers program branching store)" = "branching $(address branching)" ]
}

@test "the lines of discarded code do not show in live code, with any linker" {
	for linker in bfd gold lld mold; do
		transform gcc -ffunction-sections -fuse-ld=$linker -Wl,--gc-sections
		start=$((0x$(address branching)))
		mapfile -t addresses < <(seq $start $((start + 24)) | xargs printf '%#x\n')
		run -0 "$RESOLVE" program unused "transformed.c:$(line_of 'in unused')" "${addresses[@]}"
		[ "$(grep -c ' refuse$' <<<"$output")" = 2 ]
		[ "$(grep -c $' transformed.c:[0-9]*\tbranching' <<<"$output")" = 25 ]
		lacks_line "^0x.*:($(line_of 'in unused')|0)[[:space:]]"
	done
}

@test "each of two folded functions has its own lines" {
	for linker in gold lld mold; do
		transform clang -ffunction-sections -fuse-ld=$linker -Wl,--icf=all
		[ "$(address left)" = "$(address right)" ]
		run -0 "$RESOLVE" program left right "$(relative left 'in left')" "$(relative left 'in right')"
		has_line "^left required $(address left) "
		has_line "^right required $(address left) "
		has_line "^$(relative left 'in left') required $(address left) "
		has_line "^$(relative left 'in right') refuse"
	done
}

@test "a function in several ranges is entered at its symbol" {
	[ "$(uname -m)" = x86_64 ] || skip 'clang has basic-block sections only for x86-64'
	transform clang -fbasic-block-sections=all -funique-basic-block-section-names -fuse-ld=lld
	[ -n "$(address branching.__part.1)" ]
	[ "$(answers program branching)" = "branching $(address branching)" ]
}

@test "an OpenMP region has lines of its function, but is no entry of it" {
	transform gcc -fopenmp
	[ "$(answers program parallel)" = "parallel $(address parallel)" ]
	run -0 "$RESOLVE" program "$(relative parallel 'in the region')" "$(relative left 'in the region')"
	has_line '^parallel:[0-9]+ required .* parallel\._omp_fn'
	has_line '^left:[0-9]+ refuse'
}

@test "a coroutine is entered once, and the lines of its body and of a lambda are its own" {
	cd "$TMP"
	cat >program.cc <<-END
		#include <coroutine>
		volatile int sink;
		struct job { struct promise_type {
			job get_return_object() { return {}; }
			std::suspend_never initial_suspend() { return {}; }
			std::suspend_never final_suspend() noexcept { return {}; }
			void return_void() {}
			void unhandled_exception() {} }; };
		job steps() {
			co_await std::suspend_always{};
			sink = 1;
		}
		int main() {
			[] {
				sink = 2;
			}();
			steps();
		}
	END
	for compiler in g++ clang++; do
		$compiler -std=c++20 -O0 -gdwarf-4 -o program program.cc
		run -0 "$RESOLVE" program steps steps:2 main:2 steps:6
		[ "$(awk '$1 == "steps" && $2 == "required" { print $3 }' <<<"$output")" = "$(address _Z5stepsv)" ]
		has_line '^steps:2 required .*(actor|resume)'
		has_line '^main:2 allowed '
		has_line '^steps:6 refuse'
	done
}

@test "under LTO, a function has its lines though only the compiler mapped their folder" {
	cd "$TMP"
	cp "$DATA/transformed.c" .
	gcc -O2 -g -flto -ffile-prefix-map="$PWD"=/elsewhere -c transformed.c
	gcc -O2 -g -flto -o program transformed.o
	run -0 "$RESOLVE" program "$(relative right 'in right')"
	has_line '^right:[0-9]+ required .* (left|right)'
}
