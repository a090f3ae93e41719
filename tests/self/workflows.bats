#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Keys, the summary, and the options that compare runs, bisect and suggest entries.
# shellcheck disable=SC2016,SC2154 # inner shells expand their own scripts; bats sets $stderr
# shellcheck disable=SC2030,SC2031 # each test has its own variables
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# The variables A, B and C say how the three cases end; see specimen.c.
told() {
	"$BUILD/self/specimen" "$@" specimen.told
}

# entry ID CASES MATCH [LINE]
entry() {
	printf '[%s]\nsymptom = s\ncases = %s\nmatch = %s\n%s\n' "$1" "$2" "$3" "${4:-}" >>"$TMP/faults"
}

@test "every key shows once, beyond the first three failures and under an XFAIL" {
	A=perf.failed,perf.failed,perf.failed,perf.failed,perf.output run -1 told
	has_line '^# \| key: perf.output$'
	has_line '^# \| and 1 more'
	entry X1 specimen.told perf.failed
	A='perf.failed,perf.failed,perf.failed lines-llvm' run -0 told --known-faults "$TMP/faults"
	[ "$(grep '^# |' <<<"$output")" = $'# | key: perf.failed (2 in all)\n# | key: perf.failed lines-llvm' ]
}

@test "cases selects as the command line does, and one that names no case is reported" {
	entry X1 'specimen.told.[AB] specimen.tlod' perf.failed
	A=perf.failed B=perf.failed run -0 told --known-faults "$TMP/faults"
	has_line "faults: \[X1\]: no case matches 'specimen.tlod'"
	C=perf.failed run -1 told --known-faults "$TMP/faults"
	entry X2 'placement backtrace.nosuch' perf.failed
	run -0 "$RUN" --known-faults "$TMP/faults" -l inet_pton
	has_line "warning: .*\[X2\]: no case matches 'backtrace.nosuch'"
	lacks_line "matches 'placement'"
}

@test "our own entries all name cases" {
	run -0 "$RUN" -l
	lacks_line warning
}

@test "--suggest-known prints entries that excuse those failures and no others" {
	export A='perf.failed lines-llvm,perf.output' B=perf.output
	run -1 --separate-stderr told --suggest-known
	echo "$stderr" >"$TMP/faults"
	run -0 told --known-faults "$TMP/faults"
	C=perf.output run -1 told --known-faults "$TMP/faults"
	A=perf.failed run -1 told --known-faults "$TMP/faults"
}

@test "--baseline fails only on what got worse" {
	entry X1 specimen.told perf.hung
	A='perf.failed unwind-libunwind' B=perf.output C=skip told >"$TMP/base" || :
	set -- --baseline "$TMP/base" --known-faults "$TMP/faults"
	A='perf.failed unwind-libdw' C=perf.hung run -0 told "$@"
	has_line '^ok 1 specimen.told.A # XFAIL baseline$'
	has_line '^# newly fixed 1: perf.output$'
	has_line '^#   as in specimen.told.B$'
	has_line '^# new 1, .*: specimen.told.C$'
	A=perf.failed,perf.hung B=perf.hung run -1 told "$@"
	has_line '^# newly broken 2: perf.hung; known fault X1$'
	has_line '^#   again: .* --baseline .* specimen.told.A$'
	lacks_line 'newly fixed'
	B=skip run -1 told "$@"
	has_line '^# newly broken 1: harness.skipped$'
	C=perf.failed run -1 told "$@"
}

@test "the summary counts failures by kind, with the tags that they share" {
	told >"$TMP/base"
	A='perf.failed unwind-libdw lines-llvm' B='perf.failed lines-llvm' C=perf.output run -1 told --baseline "$TMP/base"
	[ "$(grep -A2 'broken 2' <<<"$output")" = "# newly broken 2: perf.failed lines-llvm
#   finding 1
#   again: ./run_tests.sh --baseline $TMP/base specimen.told.A" ]
	has_line '^# newly broken 1: perf.output$'
}

@test "a baseline may come from a CI log, from --log, or in shards" {
	export A=perf.failed
	{
		printf 'TAP version 13\n1..2\nok 1 other.suite\n'
		told 2>&1 | sed 's/^/2026-01-02T03:04:05Z \x1b[32m# /; s/$/\x1b[0m\r/; 9i ok 2 pulling'
		"$BUILD/self/specimen" specimen.good.last
		echo 'not ok 2 selftests: probetest: specimen # exit=1'
	} >"$TMP/base"
	run -0 told --baseline "$TMP/base"
	run -1 told --log "$TMP/log"
	run -0 told --baseline "$TMP/log"
}

@test "a baseline that is not ours, or is cut short, is refused" {
	export B=perf.failed
	told >"$TMP/whole" || :
	told --fail-fast >"$TMP/stopped" || :
	while IFS='|' read -r cause command; do
		(cd "$TMP" && sh -c "$command") >"$TMP/base"
		run -2 --separate-stderr "$RUN" --baseline "$TMP/base" inet_pton
		[ -z "$output" ]
		[[ $stderr == *"$cause"* ]]
	done <<-'END'
		not the output of probetest|true
		not the output of probetest|printf 'TAP version 13\n1..1\nok 1 a.b\n'
		it has 2 of 3 results|sed '$d' whole
		it has 2 of 3 results|sed '$d' whole; cat whole
		cut short by --fail-fast|cat stopped
		specimen.told.B has no key line|grep -v key: whole
		two results for specimen.told.A|cat whole whole
	END
}

@test "a baseline notices more failures under a key that it had" {
	A=perf.failed,perf.failed told >"$TMP/base" || :
	A=perf.failed run -0 told --baseline "$TMP/base"
	lacks_line 'newly fixed'
	A='perf.failed lines-llvm,perf.failed' run -0 told --baseline "$TMP/base"
	A='perf.failed lines-llvm,perf.failed,perf.failed' run -1 told --baseline "$TMP/base"
	has_line '3 failures, where the baseline has 2: perf.failed$'
}

@test "a baseline of 0.2 has no counts, and none of the later tags" {
	A=kernel.changed told | sed 's/^# probetest: .*/# probetest: 0.2/' >"$TMP/base"
	A='kernel.changed pc-differs,kernel.changed,frame.false beside' run -0 told --baseline "$TMP/base"
	A='kernel.changed pie' run -1 told --baseline "$TMP/base"
	B='frame.false beside' run -1 told --baseline "$TMP/base"
	run -0 told --baseline "$TMP/base"
	has_line '^# newly fixed 1: kernel.changed$'
	sed -i 's/^not \(ok 1 .*\)/\1 # XFAIL dropped/' "$TMP/base"
	run -0 told --baseline "$TMP/base"
	lacks_line 'newly fixed'
}

@test "a failure that has gone is not called fixed if something new may hide it" {
	A=frame.name told >"$TMP/base" || :
	run -0 told --baseline "$TMP/base"
	has_line '^# newly fixed 1: frame.name$'
	B=frame.lost run -1 told --baseline "$TMP/base"
	lacks_line 'newly fixed'
	has_line '^# gone, but cannot tell if fixed 1: frame.name$'
	has_line 'hidden by what fails in specimen.told.B$'
	entry newer specimen.told frame.lost 'perf = 3..'
	sed -i 's/^# perf: [^ ]*/# perf: 2.6.39/' "$TMP/base"
	run -0 told --baseline "$TMP/base" --known-faults "$TMP/faults"
	lacks_line 'newly fixed'
	has_line 'hidden by newer, which is new in this perf$'
}

@test "--fault runs an entry's cases, and fails if it is there, whatever its range" {
	entry X1 specimen.told.B perf.failed 'kernel = ..2.6'
	set -- --known-faults "$TMP/faults" --fault X1
	A=perf.output run -0 told "$@"
	has_line '^1\.\.1$'
	has_line '^# fixed: X1$'
	B=perf.failed run -1 told "$@"
	has_line 'known fault X1'
	has_line '^# still there: X1$'
	B=perf.failed run -1 told "$@" --bisect
	B=perf.output run -125 told "$@" --bisect
	has_line '^# cannot tell: X1: specimen.told.B has another failure in the way: perf.output$'
	run -2 "$RUN" --fault offset-at-ende
	has_line "no known fault is called 'offset-at-ende'; the nearest is 'offset-at-end'"
}

@test "--fault claims no failure that another entry explains" {
	entry other specimen.told 'frame.lost +after-call'
	entry here specimen.told 'frame.lost +pie'
	entry elsewhere specimen.told 'frame.lost +pie' 'kernel = ..2.6'
	set -- --known-faults "$TMP/faults" --bisect
	export A='frame.lost pie after-call'
	run -0 told "$@" --fault elsewhere
	run -125 told "$@" --fault here
	B='frame.lost pie' run -1 told "$@" --fault here
	# Another file may tell of the same fault.
	printf '[mine]\nsymptom = s\ncases = specimen\nmatch = frame.lost\n' >"$TMP/mine"
	run -1 told "$@" --known-faults "$TMP/mine" --fault mine
}

@test "--fault cannot tell behind a refusal, a skip or an error, nor for another architecture" {
	entry refusal specimen.told probe.refused
	entry miss specimen.told 'probe.missed +alias'
	entry foreign specimen.told probe.missed 'arch = none'
	set -- --known-faults "$TMP/faults" --bisect --fault
	A='probe.refused inlined' run -0 told "$@" miss
	A='probe.refused alias' run -125 told "$@" miss
	has_line '^# cannot tell: miss: .* in the way: refusal$'
	A=probe.refused B=probe.refused C=skip run -125 told "$@" miss
	A=harness.control run -125 told "$@" miss
	A=skip run -125 told "$@" miss specimen.told.A
	entry line specimen.told 'frame.line +after-call'
	entry no-dwarf specimen.told 'frame.line +unread'
	entry short specimen.told 'frame.lost +chain-ends'
	A='frame.line unread' run -125 told "$@" line
	A='frame.lost chain-ends' run -0 told "$@" line
	A='frame.lost chain-ends' run -125 "$BUILD/self/specimen" "$@" line specimen.told.A
	entry libdw specimen.told 'frame.name +unwind-libdw'
	A='frame.lost chain-ends unwind-libdw' B='frame.lost chain-ends unwind-libunwind' run -125 told "$@" libdw
	has_line 'does not use the back end|in the way'
	A='frame.line unread unwind-libdw' run -0 told "$@" libdw
	entry rare specimen.told perf.hung 'shows-by = chance'
	run -125 told "$@" rare
	run -125 told "$@" foreign
	lacks_line '^# fixed'
}

@test "--bisect cannot tell if a known fault excuses the case that was named, or all cases" {
	entry X1 specimen.told perf.failed
	set -- --known-faults "$TMP/faults" --bisect
	export A=perf.failed
	run -0 told "$@"
	run -125 told "$@" specimen.told.A
	has_line '^# cannot tell: specimen.told.A fails, .* --fault X1'
	B=perf.failed C=skip run -125 told "$@"
	run -1 told "$@" --strict
	told >"$TMP/base" || :
	run -0 told "$@" --baseline "$TMP/base" specimen.told.A
}

@test "under --bisect a skip is never bad" {
	told >"$TMP/base"
	A=skip run -125 told --bisect --baseline "$TMP/base"
	has_line '^# cannot tell: specimen.told.A was skipped: no teapot$'
	A=skip run -125 told --bisect --no-skip
	A=skip run -125 told --bisect specimen.told.A
	A=skip B=perf.failed run -1 told --bisect --no-skip
}

@test "--bisect cannot tell if memory runs out" {
	for end in 'kill -KILL $$' 'echo "failed to mmap with 12 (Cannot allocate memory)" >&2; exit 1'; do
		stub_perf <<<"[ \"\$1\" != probe ] || { $end; }; exec \"\$real\" \"\$@\""
		run -125 "$RUN" --bisect placement.gcc-O0.functions
		has_line '^# \| key: harness.memory'
	done
}

@test "--list-faults gives a line for each entry, and one that is named in full" {
	run -0 "$RUN" --list-faults
	[ "${#lines[@]}" = "$(grep -c '^\[' "$BUILD/known-faults")" ]
	output=$(grep -Ev '^[a-z0-9-]+ +[a-z]+ +(bug|limit) +(silently wrong|refused|crash|cosmetic) ' <<<"$output" || :)
	lacks_line .
	run -0 "$RUN" --list-faults 'uretprobe-*'
	has_line '^uretprobe-unwinding +kernel +limit +crash +the unwinder'
	lacks_line offset-at-end
	run -0 "$RUN" --list-faults offset-at-end
	has_line '^impact = silently wrong$'
	echo "${output//offset-at-end/copy}" >"$TMP/faults"
	run -0 "$RUN" --known-faults "$TMP/faults" --list-faults copy
	has_line '^right = a refusal'
	run -2 "$RUN" --list-faults 'nosuch*'
}

@test "none of our entries matches a bare kind or back end" {
	output=$(sed -En 's/ [+-](unwind|lines)-[a-z0-9]+//g; /^(match|fails) =/p' "$BUILD/known-faults")
	lacks_line '^(match = [^+]*$|fails =)'
}

@test "the summary groups known faults by impact, and gives a new one a headline" {
	entry older specimen.told.A perf.failed $'impact = crash\nkernel = 3..'
	entry newer 'specimen.told.[BC]' perf.failed $'impact = crash\nkernel = '"$(uname -r | cut -d. -f1,2).."
	export A=perf.failed B=perf.failed C=perf.failed
	told >"$TMP/base" || :
	run -0 told --known-faults "$TMP/faults" --baseline "$TMP/base"
	has_line '^#   crash 2: newer \(2\), older \(1\)$'
	[ "$(grep '^# new in' <<<"$output")" = "# new in Linux $(uname -r): s (known fault newer, in 2 cases)" ]
}

@test "--bisect cannot tell after an error, a bad call or nothing but skips" {
	A=skip run -0 told --bisect
	A=perf.failed B=harness.error run -1 told --bisect
	A=perf.failed,harness.error run -125 told --bisect
	A=skip B=skip C=skip run -125 told --bisect
	run -125 "$RUN" -j 0 --bisect
	PERF=$TMP/none run -125 "$RUN" --bisect
}

@test "git bisect run finds the commit, past perfs that are missing or cannot start" {
	git init -q "$TMP/repo"
	cd "$TMP/repo"
	good="exec $(command -v perf) \"\$@\""
	bad="[ \$1 != probe ] || kill -SEGV \$\$; $good"
	number=0
	for body in "$good" "$good" 'exit 127' '' 'exit 127' "$good" "$bad" '' "$bad"; do
		rm -f perf
		[ -z "$body" ] || { printf '#!/bin/sh\n%s\n' "$body" >perf && chmod +x perf; }
		git add -A
		git -c user.name=t -c user.email=t@localhost commit -q --allow-empty -m "step $((++number))"
	done
	git bisect start HEAD HEAD~8
	PERF=./perf run -0 git bisect run "$RUN" --bisect placement.gcc-O0.functions
	has_line 'perf cannot start'
	[ "$(git log -1 --format=%s refs/bisect/bad)" = 'step 7' ]
}

@test "--require fails only the skips for those needs" {
	mkdir "$TMP/bin"
	ln -s "$(command -v dirname)" "$(command -v readlink)" "$TMP/bin"
	set -- env PATH="$TMP/bin" "$RUN" placement.gcc-O0.functions
	run -4 "$@" --require uprobes,modules
	run -1 "$@" --require uprobes,perf
	has_line 'skipped under --require: perf is not installed'
	run -125 "$@" --require perf --bisect
	run -1 "$RUN" --require modules module_hits
	run -2 "$RUN" --require uprobe
	has_line "'uprobe' is not one of uprobes, "
}

@test "an entry is perhaps fixed only if nothing can have hidden it" {
	told >"$TMP/base"
	entry gone specimen.told.A perf.hung
	entry beside 'specimen.told.A specimen.told.B' perf.hung
	entry skipped specimen.told.B perf.hung
	entry seen specimen.told.C perf.failed
	entry shadowed 'specimen.told.A specimen.told.C' perf.failed
	entry covered specimen.told.C perf.hung
	entry elsewhere specimen.told.A perf.hung 'kernel = ..2.6'
	B=skip C=perf.failed run -1 told --known-faults "$TMP/faults" --baseline "$TMP/base"
	[ "$(grep 'perhaps fixed' <<<"$output")" = '# perhaps fixed: gone: s' ]
	has_line '^#   other 1: seen \(1\)$'
}

@test "every command gives the version, and so does a failure" {
	version=$(cat "$TOP/VERSION")
	for command in "$RUN" "$BUILD"/{tests/inet_pton,tools/framecheck,tools/probeaudit}; do
		run -0 "$command" --version
		[ "$output" = "${command##*/} (probetest) $version" ]
	done
	A=perf.failed run -1 told
	has_line "^# \| on: probetest $version; perf "
	run -0 "$RUN" --list-keys
	has_line '^  perf.crashed  '
	has_line '^  unwind-libdw  '
}

@test "a baseline does not excuse an error of the harness" {
	A=harness.error told >"$TMP/base" || :
	A=harness.error run -1 told --baseline "$TMP/base"
}

@test "--log does not overwrite the baseline" {
	told >"$TMP/base"
	cp "$TMP/base" "$TMP/copy"
	run -1 told --baseline "$TMP/base" --log "$TMP/base"
	has_line 'would overwrite'
	cmp "$TMP/base" "$TMP/copy"
}
