#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What must hold for every case of the suite.
# shellcheck disable=SC2016 # inner shells expand their own scripts
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# A perf that says what it is as the real one does, and otherwise runs $1.
nothing_passes_with() {
	stub_perf <<-END
		case "\$*" in --version | version* | *--list-cmds | *--list-opts) exec "\$real" "\$@" ;; esac
		$1
	END
	run -1 "$RUN" --only perf --log "$TMP/log"
	has_line '^not ok [0-9]+ inet_pton'
	output=$(grep '^ok' <<<"$output" | grep -v '# SKIP' || :)
	lacks_line '^ok'
}

@test "no case that uses perf passes with one that can do nothing" {
	nothing_passes_with 'echo "unrelated error" >&2; exit 1'
}

@test "no case that uses perf passes with one that prints nothing" {
	nothing_passes_with 'exit 0'
}

@test "the known faults of release 0.1 load whole" {
	run -0 "$RUN" --known-faults "$DATA/known-faults-0.1" -l
	lacks_line warning
}

# data/excused-0.1 lists the cases that were XFAILs in that release.
@test "in place of ours, they excuse what they excused" {
	need_uprobes
	[[ "$(uname -m) $(perf --version) $(gcc -dumpversion)" == 'x86_64 perf version 6.1.'*' 12' ]] ||
		skip "the list is Debian 12's on x86-64"
	# shellcheck disable=SC2046 # a list of names
	run unshare -m sh -c 'mount --bind "$1" "$2" && shift 2 && exec "$@"' - \
		"$DATA/known-faults-0.1" "$BUILD/known-faults" "$RUN" $(cat "$DATA/excused-0.1")
	has_line '# XFAIL'
	lacks_line '^not ok'
}
