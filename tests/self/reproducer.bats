#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# --reproducer: for a perf that is wrong in a given way, run.sh tells it from the real one.
# shellcheck disable=SC2016 # inner shells expand their own scripts
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

# tells CASE GLOB COMMAND: the calls of perf that fit GLOB become COMMAND.
tells() {
	stub_perf <<-END
		case "\$*" in $2) $3 ;; *) exec "\$real" "\$@" ;; esac
	END
	mkdir -p "$TMP/home" "$TMP/tmp"
	rm -rf "$TMP/a b"
	run -1 "$RUN" --reproducer "$TMP/written" "$1"
	mv "$TMP/written" "$TMP/a b"
	HOME=$TMP/home TMPDIR=$TMP/tmp run -1 "$TMP/a b/run.sh"
	has_line '^Expected:'
	has_line '^Got:'
	PERF='' HOME=$TMP/home TMPDIR=$TMP/tmp run -0 "$TMP/a b/run.sh"
	PERF=false run -2 "$TMP/a b/run.sh"
	[ "$(ls "$TMP/a b")" = $'report.txt\nrun.sh' ]
	[ "$(wc -l <"$TMP/a b/run.sh")" -lt "${LINES_BELOW:-100}" ]
	[ -z "$(find "$TMP/home" "$TMP/tmp" -mindepth 1)" ]
	run -1 grep -rF -e "$BUILD" -e "$TOP" -e "$1" -e probetest -e fixture -e TAG "$TMP/a b"
	run with_tracefs cat /sys/kernel/tracing/uprobe_events
	lacks_line "$(grep -om 1 'bug[0-9a-f]\{4\}' "$TMP/a b/run.sh" | sed q | grep . || echo none)"
}

@test "a refusal, a crash, and a probe that is missed or misplaced" {
	tells placement.gcc-O0.lines '*=walk:*' 'exit 1'
	tells placement.gcc-O0.lines '*=walk:*' 'kill -SEGV $$'
	tells placement.gcc-O2.copies '*-D?at*' '"$real" "$@" | awk "!seen[substr(\$1, index(\$1, \"/\"), 5)]++"'
	tells placement.gcc-O0.functions '*-D?at*' '"$real" "$@" | sed "/:0x/s/\$/1/"'
	tells placement.gcc-O0.returns '*-D?at*' '"$real" "$@" | sed s/^r/p/'
}

@test "--line, --funcs and --vars" {
	tells lines.gcc-O0.loop '*-L?walk' '"$real" "$@" | sed "s/^      7 /        /"'
	tells "$("$RUN" -l functions | sed q)" '*-F*' '"$real" "$@" | sed /^main$/d'
	tells variables.gcc-O0.entries '*-V*' '"$real" "$@" | sed "/far_s32/d"'
}

@test "events, --list and fetched values" {
	need_uprobes
	tells lifecycle.list.gcc-O0.lines '*--list?[pb]*' '"$real" "$@" | sed "s/:[0-9]*@/:99@/"'
	tells data.gcc-O0.arguments 'script*' '"$real" "$@" | sed "s/ u16=[0-9]*/ u16=1/"'
}

@test "a frame that is lost, false, misnamed, out of order or has the wrong line" {
	need_uprobes
	chain=backtrace.gcc-O0.script.dwarf
	tells $chain.nested 'script*' '"$real" "$@" | sed "/ middle+/d"'
	tells $chain.nested 'script*' '"$real" "$@" | sed "/ middle+/p"'
	tells $chain.nested 'script*' '"$real" "$@" | sed "s/ middle+/ muddle+/"'
	tells $chain.nested 'script*' '"$real" "$@" | sed "/ middle+/{h;d}; / nested+/G"'
	grep -q '^Expected, as gdb has it:' "$TMP/a b/report.txt"
	tells $chain.nested 'script*' '"$real" "$@" | sed "/^\t/d"'
	tells $chain.nested 'script*' true
	tells $chain.lines 'script*' '"$real" "$@" | sed "s/chain.c:[0-9]*/&0/"'
	grep -q '^  ! target chain.c:[0-9]*$' "$TMP/a b/report.txt"
	tells backtrace.gcc-O0.trace.fp.nested 'trace*' '"$real" "$@" && sed -i "/ middle /d" trace.txt'
}

@test "a wrong offset comes with the assembly that it holds for" {
	need_uprobes
	LINES_BELOW=3000 tells backtrace.gcc-O0.script.dwarf.leaf 'script*' \
		'"$real" "$@" | sed "s/ twig+0x[0-9a-f]*/ twig+0x1/"'
	grep -q '^cat >chain.c.s ' "$TMP/a b/run.sh"
}

@test "a script that this perf passes is not written" {
	stub_perf <<-'END'
		case "$*" in *fixtures/*=walk:*) exit 1 ;; *) exec "$real" "$@" ;; esac
	END
	run -2 "$RUN" --reproducer "$TMP/new" placement.gcc-O0.lines
	has_line 'no reproducer can be written .* its script exits with 0, not 1'
	[ ! -e "$TMP/new" ]
}

@test "a script that the right answer fails is not written" {
	printf '%s\n' "run $FIXTURES /none $(command -v perf) none" "call 0 $(command -v perf) --version" \
		'test at_least 2 x' 'test at_most 1 x' >"$TMP/recipe"
	run -1 python3 -B "$FIXTURES/reproducer/write.py" "$TMP/recipe" "$TMP/new"
	has_line "^with the right answer in perf's place, its script exits with 1, not 0"
	[ ! -e "$TMP/new" ]
}

# report RANGE: for an entry with that range of versions.
report() {
	stub_perf <<-'END'
		case "$*" in --version) echo 'perf version 7.3.1' ;; *-L?walk) exit 1 ;; *) exec "$real" "$@" ;; esac
	END
	rm -rf "$TMP/new"
	printf '%s\n' '[mine]' 'symptom = -L refuses a function' 'cases = lines' 'match = line.refused' \
		${1:+"perf = $1"} >"$TMP/faults"
	run -1 "$RUN" --known-faults "$TMP/faults" --fault mine --reproducer "$TMP/new" lines.gcc-O0.loop
	run -0 cat "$TMP/new/report.txt"
}

@test "the mail claims only the versions that the entry supports" {
	report 7.3..
	has_line '^Subject: \[BUG\] perf probe: -L refuses a function$'
	has_line '^    perf probe -x ./place .*-L walk$'
	has_line '^Last good: perf 7.2$'
	has_line '^First bad: perf 7.3$'
	report 6.13..
	has_line '^Last good: perf 6.12$'
	has_line '^First bad: after 6.12 and no later than 7.3.1; not bisected$'
	report ''
	has_line '^Last good: no older version is known to be good$'
}

@test "the repair applies from the mail" {
	patch=$BUILD/repairs/return-ignores-file.patch
	run -1 "$RUN" --fault return-ignores-file --reproducer "$TMP/new" placement.gcc-O0.clone-returns
	git init -q "$TMP/linux"
	cd "$TMP/linux"
	# Each file is made of what the patch expects in it.
	awk '/^--- a/ { file = substr($2, 3); system("mkdir -p $(dirname " file ")"); next }
		file && /^[ -]/ { print substr($0, 2) >file } /^@@/ { print "gap" >file }' "$patch"
	git add .
	git -c user.name=a -c user.email=a@example.org commit -qm first
	patch -p1 --dry-run <"$TMP/new/report.txt"
	git -c user.name=a -c user.email=a@example.org am --scissors "$TMP/new/report.txt"
	[ "Subject: $(git log -1 --format=%s)" = "$(sed q "$patch")" ]
}

@test "nothing is written over, or for a run that finds nothing" {
	mkdir "$TMP/full"
	touch "$TMP/full/mine"
	run -2 "$RUN" --reproducer "$TMP/full" placement.gcc-O0.functions
	has_line 'is not empty'
	run -2 "$RUN" --reproducer "$TMP/new" placement.gcc-O0.functions
	has_line 'found nothing'
	run -1 "$BUILD/self/specimen" --reproducer "$TMP/new" specimen.bad.known
	has_line "no reproducer can be written for 'check.failed'"
	[ ! -e "$TMP/new" ]
}
