#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Where make install puts things.
# shellcheck source=tests/self/small_checkout.bash
source "$BATS_TEST_DIRNAME/small_checkout.bash"

# Adds what a PREFIX needs to the checkout.
add_commands() {
	cp "$TOP/COPYING" .
	cp "$TOP/mk/man.mk" mk
	mkdir lib/run
	printf '#define WORD "word"\nstatic const char help[] =\n"usage: %%s\\n\\nA " WORD ".\\n";\n%s\n' \
		'const char *const text = help;' >lib/run/options.c
	for tool in chainaudit framecheck probeaudit; do
		cat lib/run/options.c tests/data.c >tools/$tool.c
	done
}

@test "DESTDIR goes before INSTALL_PATH, as text" {
	# shellcheck disable=SC2016 # it must not be expanded
	stage=$TMP/'a $(b) '\''c'
	make -s install gen_tar DESTDIR="$stage" INSTALL_PATH="$TMP/live"
	[ ! -e "$TMP/live" ]
	[ -x "$stage$TMP/live/data" ]
	[ -f "$stage$TMP/live/kselftest-packages/kselftest.tar.gz" ]
	run -2 make install DESTDIR="$stage" INSTALL_PATH=../live
	has_line 'INSTALL_PATH must be an absolute path'
}

@test "under kselftest's Makefile, which ignores DESTDIR, we do too" {
	touch ../lib.mk
	# shellcheck disable=SC2016 # make expands it
	make -sf - DESTDIR="$TMP/stage" <<<'all:; $(MAKE) install INSTALL_PATH=../to'
	[ -x ../to/data ]
	[ ! -e ../stage ]
}

@test "a PREFIX has commands, pages and the licence, and needs neither DESTDIR nor the build" {
	add_commands
	(umask 077 && make -s install DESTDIR="$TMP/stage" PREFIX=/usr)
	make -s clean
	mv ../stage ../root
	cd ../root/usr
	[ "$(echo ./* bin/* share/*/*/*)" = "./bin ./lib ./share bin/chainaudit bin/framecheck bin/probeaudit bin/probetest \
share/licenses/probetest/COPYING $(echo share/man/man1/{chainaudit,framecheck,probeaudit,probetest}.1)" ]
	[ "$(find . -name '.?*')" = ./lib/probetest/.probetest.sha1 ]
	[ -z "$(find . ! -perm -o+r)" ]
	run -1 grep -rF "$TMP/stage" .
	[ "$(PATH=$PWD/bin:$PATH probetest 'a b')" = '[a b]' ]
	bin/framecheck
	grep -x 'A word.' share/man/man1/probetest.1
}

@test "a PREFIX is shared: its links and files stay, and installing again works" {
	add_commands
	mine ../else/where/bin/other ../to/share/man/man1/other.1
	ln -s ../else/where/bin ../to/bin
	make -s install PREFIX=../to ROWS=none
	make -s install PREFIX=../to
	[ ! -e ../to/lib/probetest/fixtures/row/missing ]
	[ "$(../to/bin/probetest x)" = '[x]' ]
	for name in bin/probetest share/man/man1/framecheck.1; do
		mv ../to/$name ../saved
		mine ../to/$name
		run -2 make install PREFIX=../to
		has_line "$name is not ours.*another PREFIX"
		still_mine ../to/$name ../to/bin/other ../to/share/man/man1/other.1
		mv ../saved ../to/$name
	done
	ln -sf other ../to/bin/probeaudit
	run -2 make install PREFIX=../to
	has_line 'bin/probeaudit is not ours'
}

@test "a variable in the environment does not disturb the other one" {
	add_commands
	PREFIX=$TMP/unused make -s install INSTALL_PATH=../tree
	PREFIX=$TMP/unused INSTALL_PATH=../tree make -s install
	INSTALL_PATH=$TMP/unused make -s install PREFIX=../prefix
	[ -x ../tree/data ]
	[ -x ../prefix/bin/probetest ]
	[ ! -e ../unused ]
}

@test "the manual pages have every option and last word of each command's -h" {
	make -s -C "$TOP" man OUTPUT="$TMP/out"
	for pair in probetest:run_tests.sh framecheck:tools/framecheck probeaudit:tools/probeaudit \
		chainaudit:tools/chainaudit; do
		page=$(sed 's/\\f[BIRP]//g; s/\\[,/&]//g; s/\\-/-/g' "$TMP/out/man/man1/${pair%:*}.1")
		run -0 "$BUILD/${pair#*:}" -h
		has_line ' --[a-z]'
		while read -r word; do
			[[ $page == *"$word"* ]]
		done < <(grep -Eo -e '--[a-z-]+' -e '[a-z]+\.?$' <<<"$output")
	done
}
