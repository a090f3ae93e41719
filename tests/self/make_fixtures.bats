#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Fixtures are built one by one, and lint keeps the library's layers apart.
# shellcheck source=tests/self/small_checkout.bash
source "$BATS_TEST_DIRNAME/small_checkout.bash"

@test "a new fixture, or a changed header, builds only what it concerns" {
	command -v dwz || skip "needs dwz"
	echo 'dwz gcc dwz -O0' >>fixtures/builds
	make -s
	echo '#define STATUS 3' >fixtures/two.h
	printf '#include "two.h"\nint main(void) { return STATUS; }\n' >fixtures/two.c
	echo 'two * two.c' >fixtures/two.programs
	for expected in 3 4; do
		run -0 make
		[ "$(sort <<<"$output" | xargs)" = 'FIXTURE dwz/two FIXTURE row/two' ]
		run "-$expected" build/fixtures/dwz/two
		sed -i s/3/4/ fixtures/two.h
	done
	rm fixtures/two.*
	make -s
	[ ! -e build/fixtures/row/two ]
}

@test "C++ and assembler are built by the row's compiler" {
	type clang++ g++ || skip "needs g++ and clang"
	echo 'llvm clang plain -O0' >>fixtures/builds
	echo 'extern "C" int n; int main() { try { throw n; } catch (int i) { return i; } }' >fixtures/two.cc
	printf '.data\n.globl n\nn: .long 7\n.section .note.GNU-stack,""\n' >fixtures/n.S
	echo 'two * two.cc n.S' >fixtures/two.programs
	make -s
	run -7 build/fixtures/row/two
	run -7 build/fixtures/llvm/two
	readelf -p .comment build/fixtures/llvm/two | grep clang
}

@test "a program without its tool is missing by itself, until the tool is there" {
	echo 'user user plain -O0' >fixtures/builds
	mkdir ../bin
	ln -s "$(command -v gcc)" ../bin/my-gcc
	cp fixtures/one.c fixtures/two.cc
	printf '%s\n' 'two * two.cc' 'flag * one.c -mnonsense' 'vax * one.c arch=vax' >fixtures/a.programs
	make -s CC="$TMP/bin/my-gcc"
	cd build/fixtures/user
	[ "$(cat two.missing)" = 'my-g++ is not installed' ]
	[ "$(cat flag.missing)" = 'user cannot build with -O0 -mnonsense' ]
	[ "$(cat vax.missing)" = 'vax is only for vax' ]
	./one
	command -v g++ || skip "needs g++"
	ln -s "$(command -v g++)" "$TMP/bin/my-g++"
	make -sC "$TMP/co" CC="$TMP/bin/my-gcc"
	./two
	[ ! -e two.missing ]
}

@test "a row without its tool names the package, and one for another architecture is left out" {
	printf '%s\n' 'new clang plain -O0' 'vax gcc plain -O0 arch=vax' >>fixtures/builds
	make -s CC=gcc LLVM=-99
	grep -x 'clang-99 is not installed; it comes with clang 99' build/fixtures/new/missing
	run -1 grep '^vax' build/fixtures/builds
	[ ! -e build/fixtures/vax ]
}

@test "a fixture that does not compile fails the build" {
	echo 'nonsense' >fixtures/one.c
	run -2 make
	has_line 'one.c:1.*error'
}

@test "lint refuses an include that points up or sideways" {
	includes() {
		mkdir -p "lib/$1"
		echo "#include $2" >"lib/$1/x.c"
		awk -f mk/includes.awk "lib/$1/x.c"
	}
	includes command '"perf/perf.h"'
	run -1 includes harness '"perf/perf.h"'
	includes base '<sys/types.h>'
	run -1 includes base '"harness/test.h"'
	run -1 includes base '<harness/test.h>'
	run -1 includes base '"base/../harness/test.h"'
	run -1 includes record '"perf/perf.h"'
	run -1 includes probe '"probetest.h"'
	run -1 includes unheard '"base/pool.h"'
}

@test "lint refuses an assertion that cannot fail" {
	asserts() {
		printf '\t%s\n' "$@" >x.bats
		awk -f mk/assertions.awk x.bats
	}
	asserts '[[ -e a && -e b ]]' "sh -c 'a &&" "b && c'" 'a && skip' '(cd a && b)'
	run -1 asserts '[ -e "a" ] && [ -e b ]'
	run -1 asserts '! grep a b'
}

@test "a compiler's defaults leave no trace in a fixture, but in the row of the user's" {
	local defaults='-fstack-protector-all -fstack-clash-protection -D_FORTIFY_SOURCE=2 -fno-plt -gdwarf-4 -gz'

	defaults+=' -fno-asynchronous-unwind-tables -fno-pie -flto -Wl,-z,now,--hash-style=both'
	[ "$(uname -m)" != x86_64 ] || defaults+=' -fcf-protection -march=x86-64-v3'
	cat >fixtures/one.c <<-'END'
		#include <stdio.h>
		int main(int n, char **words) { char line[1 << 17]; sprintf(line, "%f", n / 3.); return puts(line); }
	END
	printf '%s\n' 'row gcc plain -O2 -pie -gno-record-gcc-switches' \
		'user user plain -O2 -fpie -pie -gno-record-gcc-switches' >fixtures/builds
	make -s
	mv build ../plain
	mkdir ../bin
	printf '#!/bin/sh\nexec %s %s "$@"\n' "$(command -v gcc)" "$defaults" >../bin/gcc
	chmod +x ../bin/gcc
	PATH=$TMP/bin:$PATH make -s build/obj/fixtures/{row,user}/.done
	cmp {build,../plain}/fixtures/row/one
	run -1 cmp {build,../plain}/fixtures/user/one
}
