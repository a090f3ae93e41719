#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# make removes and overwrites only what it made.
# shellcheck source=tests/self/small_checkout.bash
source "$BATS_TEST_DIRNAME/small_checkout.bash"

@test "clean removes all of a build, and leaves an empty folder that was there before" {
	mkdir ../out
	for out in build ../out; do
		make -s gen_tar OUTPUT=$out
		make -s clean OUTPUT=$out
	done
	[ ! -e build ]
	rmdir ../out
}

@test "a folder with the user's own tools is refused, be it called build or not" {
	for out in build ../out; do
		mine $out/tools/runner
		for goal in all clean install gen_tar; do
			run -2 make OUTPUT=$out INSTALL_PATH=../to $goal
			has_line "$out/tools is not ours"
		done
		[ "$(find $out -type f)" = $out/tools/runner ]
		still_mine $out/tools/runner
	done
}

@test "files added later outlast a rebuild and clean, and are not installed" {
	make -s gen_tar
	files=(build/{notes,tests/mine,obj/x.o,fixtures/row/perf.data,fixtures/module/x,guest/amd64/x}
		build/{kselftest_install/probetest/x,mutants/x,'tools/a b'})
	mine "${files[@]}"
	sed -i s/-O0/-O1/ fixtures/builds
	make -s gen_tar
	make -s install INSTALL_PATH=../to
	run -1 grep -rx mine ../to
	make -s clean
	still_mine "${files[@]}"
	[ "$(find build -type f ! -name .probetest | wc -l)" = ${#files[@]} ]
	make -s
}

@test "a user's file is not overwritten by a program that is new" {
	make -s
	mine build/tests/new build/fixtures/row/two
	cp tests/data.c tests/new.c
	printf 'two\t*\tone.c\n' >fixtures/two.programs
	run -2 make -k
	has_line 'build/tests/new is not ours'
	has_line 'row/two is not ours'
	still_mine build/tests/new build/fixtures/row/two
}

@test "no link in the build folder is followed or removed" {
	make -s
	mine ../theirs/{data,runner}
	rm -r build/tests build/tools/runner
	ln -s ../../theirs build/tests
	ln -s ../../../theirs/runner build/tools/runner
	touch tests/data.c tools/runner.c
	run -2 make -k
	has_line 'build/tests is not ours'
	has_line 'build/tools/runner is not ours'
	make -s clean
	still_mine build/tests/data build/tools/runner
}

@test "clean reaches the builds for guests" {
	# shellcheck disable=SC2016 # the inner shell expands it
	sh -ec 'checkout=$PWD; . tools/guest/common.sh; inner_output guest/amd64; make -s OUTPUT=$build'
	[ -x build/guest/amd64/tests/data ]
	make -s clean
	[ ! -e build ]
}

@test "install changes nothing if a file or a link of the user's is in the way" {
	for name in data config tools fixtures/row/one .probetest.sha1; do
		rm -rf ../to ../theirs
		mkdir ../theirs
		if [ $name = .probetest.sha1 ]; then mkdir ../to; else mine ../to/$name; fi
		for _ in file link; do
			[ ! -e ../to/$name ] || {
				run -2 make install INSTALL_PATH=../to
				has_line "to/$name is not ours"
			}
			[ -z "$(find ../to ../theirs -type f ! -path "../to/$name")" ]
			ln -sfT "$TMP/theirs" ../to/$name
		done
	done
}

@test "install replaces an earlier install, but not a file that was edited" {
	make -s install INSTALL_PATH=../to ROWS=none
	mv ../to ../moved
	mine ../moved/{notes,fixtures/row/x}
	make -s install INSTALL_PATH=../moved
	[ -x ../moved/fixtures/row/one ]
	[ ! -e ../moved/fixtures/row/missing ]
	mine ../moved/known-faults
	run -2 make install INSTALL_PATH=../moved
	has_line 'known-faults is not ours, or was changed'
	still_mine ../moved/{notes,fixtures/row/x,known-faults}
}

@test "gen_tar replaces only its own archive" {
	make -s gen_tar INSTALL_PATH=../to FORMAT=
	make -s gen_tar INSTALL_PATH=../to
	make -s gen_tar INSTALL_PATH=../to FORMAT= ROWS=none
	tar -tf ../to/kselftest-packages/kselftest.tar.gz probetest/fixtures/row/one
	mine ../to/kselftest-packages/kselftest.tar.xz
	run -2 make gen_tar INSTALL_PATH=../to FORMAT=.xz
	still_mine ../to/kselftest-packages/kselftest.tar.xz
}

@test "after root's make, the checkout's owner can rebuild, build for a guest and clean" {
	[ "$(id -u)" = 0 ] || skip "needs root"
	home=$(mktemp -d -p /tmp)
	cp -R . "$home/co"
	chown -R 65534:65534 "$home"
	cd "$home/co"
	KDIR=/nonexistent
	(umask 077 && make -s run_tests gen_tar summary=1)
	touch tests/data.c fixtures/builds
	# shellcheck disable=SC2016 # the inner shell expands it
	run setpriv --reuid 65534 --regid 65534 --clear-groups env -u TMPDIR sh -ec 'make -s gen_tar ROWS=r*
		checkout=$PWD; . tools/guest/common.sh; inner_output guest/amd64; make -s clean; ! ls build'
	rm -r "$home"
	[ "$status" = 0 ]
}
