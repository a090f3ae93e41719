#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # inner shells expand their own scripts; bats sets variables
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

AUDIT=$BUILD/tools/chainaudit
SHAPES=$BATS_FILE_TMPDIR/shapes
MAX_STACK=/proc/sys/kernel/perf_event_max_stack
# Every perf is right about the plain build of shapes.c, once it finds no debug file of libc.
WITHOUT_DEBUG_FILES=(unshare -m sh -c '[ ! -d /usr/lib/debug ] || mount -t tmpfs none /usr/lib/debug
	exec "$@"' -)

# build OUTPUT FLAG...
build() {
	"${COMPILER:-gcc}" -D_GNU_SOURCE -O0 -g -fno-omit-frame-pointer -fno-stack-clash-protection \
		-fasynchronous-unwind-tables -no-pie -pthread "$DATA/shapes.c" -o "$@"
}

setup_file() {
	build "$SHAPES"
}

setup() {
	mkdir "$TMP/scratch"
	export HOME=$TMP TMPDIR=$TMP/scratch
	unset PERF_CONFIG
}

audit() {
	"${WITHOUT_DEBUG_FILES[@]}" "$AUDIT" "$@"
}

# shape 'SHAPE N' [OPTION...]
shape() {
	# shellcheck disable=SC2086 # two words
	audit "${@:2}" "$SHAPES:target" -- "$SHAPES" $1
}

# The options in the last remedy of $output that has some.
advised() {
	sed -n 's/.*remedy: .*use \(--[^;]*\).*/\1/p' <<<"$output" | tail -n 1
}

# Older perfs add a false frame where a dump ends. That may be the only fault in $output.
is_cut_short() {
	has_line "limit: $1"
	lacks_line 'no known fault'
	[ "$status" = 0 ] || has_line 'known fault [a-z-]*(past-dump|drops-chain)'
}

# Passes perf script's text through the sed script $1.
damage() {
	printf '%s\n' "$1" >"$TMP/damage.sed"
	stub_perf <<-EOF
		[ "\$1" = script ] || exec "\$real" "\$@"
		"\$real" "\$@" | sed -E -f "$TMP/damage.sed"
	EOF
}

# Tests a condition until it holds, for up to a minute.
eventually() {
	for _ in $(seq 600); do
		! "$@" || return 0
		sleep 0.1
	done
	return 1
}

# Starts a command that never ends, and waits for its first hit.
start_endless() {
	"${WITHOUT_DEBUG_FILES[@]}" "$AUDIT" --call-graph fp "$SHAPES:target" -- sh -c '
		"$0" repeat 1 && echo $$ >"$1" && exec "$0" repeat -1' "$SHAPES" "$TMP/pid" \
		>"$TMP/out" 2>&1 3>&- &
	auditor=$!
	eventually test -s "$TMP/pid"
	group=$(tr '\0' '\n' <"/proc/$(pgrep -P $auditor -f 'perf record')/cmdline" | sed -n 's/:chainaudit$//p')
	[ -n "$group" ]
}

nothing_is_left() {
	! with_tracefs grep -q "$group" /sys/kernel/tracing/uprobe_events &&
		! grep -qs '^State:.[^Z]' "/proc/$(cat "$TMP/pid")/status" &&
		! pgrep -f "$group:chainaudit" && [ -z "$(ls "$TMPDIR")" ]
}

@test "a bad call exits 2 with its cause, and runs nothing" {
	while IFS='|' read -r cause arguments; do
		# shellcheck disable=SC2086 # several arguments
		run -2 "$AUDIT" $arguments
		has_line "$cause"
	done <<-EOF
		no FILE:FUNC given|
		no COMMAND given|$SHAPES:target --
		put -- between|$SHAPES:target touch $TMP/ran
		takes FILE:FUNC|$SHAPES -- touch $TMP/ran
		no function called absent|$SHAPES:absent -- touch $TMP/ran
		no function like|$SHAPES:abs*nt -- touch $TMP/ran
		return probe|$SHAPES:target%return -- touch $TMP/ran
		takes fp or dwarf|--call-graph lbr $SHAPES:target -- touch $TMP/ran
		SIZE of --call-graph|--call-graph dwarf,65536 $SHAPES:target -- touch $TMP/ran
		max-stack|--max-stack 0 $SHAPES:target -- touch $TMP/ran
	EOF
	[ ! -e "$TMP/ran" ]
}

@test "no hit, no command and no perf exit 2" {
	need_uprobes
	run -2 shape none
	has_line 'never hit'
	run -2 audit "$SHAPES:target" -- "$TMP/absent"
	has_line 'cannot run .*absent: No such file'
	stub_perf <<<'[ "$1" != record ] || { echo "No permission" >&2; exit 1; }; exec "$real" "$@"'
	run -2 audit "$SHAPES:target" -- touch "$TMP/ran"
	has_line '^No permission'
	[ ! -e "$TMP/ran" ]
}

@test "each call path is one result, and --print shows its true chain" {
	need_uprobes
	run -0 --separate-stderr shape 'repeat 3' --whole --print --lines
	has_line '^1\.\.2$'
	has_line '^ok 1 target<middle\+0x[0-9a-f]+<repeat\+0x[0-9a-f]+<main\+'
	has_line '^ok 2 target<rare\+'
	has_line ' inlined\+0x[0-9a-f]+ \(inlined\) shapes.c:'
	has_line '^# summary: 4 hits on 2 paths: 2 whole'
}

@test "a line, an inlined function and a glob can be probed" {
	need_uprobes
	for point in rare:2 inlined 'mid*'; do
		run -0 audit --whole "$SHAPES:$point" -- "$SHAPES" repeat 1
		has_line '^# summary: 1 hit on 1 path: 1 whole'
	done
}

@test "an offset is refused unless the file shows that an instruction starts there" {
	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip "the offsets are for x86-64"
	build "$TMP/plain" -fcf-protection=none
	# push %rbp has one byte, and mov %rsp,%rbp three.
	run -2 audit "$TMP/plain:target+2" -- touch "$TMP/ran"
	has_line 'does not show that an instruction starts at target\+2'
	run -2 "$BUILD/tools/framecheck" --probe "$TMP/plain:target+2" target -- touch "$TMP/ran"
	has_line 'no function called target\+2'
	[ ! -e "$TMP/ran" ]
	run -0 audit --whole "$TMP/plain:target+4" -- "$TMP/plain" repeat 1
}

@test "a glob leaves out functions without CFI, and says so" {
	need_uprobes
	run -0 audit --call-graph fp "$SHAPES:[fr][ra][ar]*" -- "$SHAPES" repeat 1
	has_line 'the glob leaves out 1 function without CFI: frame_dummy'
	has_line '^# summary: 1 hit on 1 path'
	run -2 audit "$SHAPES:frame_d*" -- true
	has_line 'no function like .* that has CFI'
}

@test "without a hit, nothing is said of what a process that is left may call" {
	need_uprobes
	mkfifo "$TMP/gate"
	run -2 audit "$SHAPES:target" -- sh -c '(read -r _ <"$1"; "$0" repeat 1) >&- 2>&- 3>&- &' \
		"$SHAPES" "$TMP/gate"
	echo >"$TMP/gate"
	has_line 'never hit during the recording; the command left processes running'
	lacks_line 'did not call'
}

@test "a probe before the frame record gets a later place, or flags if there is none" {
	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip "elsewhere the link register has the caller"
	SHAPES=$TMP/special
	build "$SHAPES" -fpatchable-function-entry=2 -fcf-protection=none
	run -0 shape 'large 70000' --call-graph fp
	has_line 'remedy: probe target\+6, which is after its prologue'
	run -0 audit --call-graph fp "$SHAPES:target+6" -- "$SHAPES" large 70000
	lacks_line 'limit: (target|special)'
	build "$SHAPES" -O1 -momit-leaf-frame-pointer
	run -0 shape 'large 70000' --call-graph fp
	has_line 'remedy: rebuild it with -O0 -fno-omit-frame-pointer'
}

@test "threads that block all signals, forks, an exec by a thread, and a handler lose no hit" {
	need_uprobes
	while read -r name n hits; do
		run -0 shape "$name $n" --call-graph fp
		has_line "^# summary: $hits on "
	done <<-EOF
		threads 2000 8,004 hits
		forks 20 20 hits
		exec 0 3 hits
		signal 0 1 hit
	EOF
	run -0 shape 'threads -1' --call-graph fp
}

@test "the command keeps its input, environment, ignored signals and job control" {
	need_uprobes
	trap '' USR2
	WORD=kept run -0 --separate-stderr audit --call-graph fp "$SHAPES:target" -- \
		sh -c 'echo "ok 9 $WORD $HOME"; "$0" surroundings; exit 3' "$SHAPES" <<<typed
	[ "$stderr" = "ok 9 kept $HOME
stopped by $(kill -l STOP)
then status 0
read typed
SIGUSR2 is ignored" ]
	[ "$(verdicts | wc -l)" = 1 ]
	has_line 'the command exited with status 3'
}

@test "a daemon that the command has started goes on, untraced" {
	need_uprobes
	mkfifo "$TMP/gate"
	run -0 audit --call-graph fp "$SHAPES:target" -- sh -c '"$0" repeat 1
		(read -r _ <"$1/gate"; "$0" repeat 1 && grep TracerPid /proc/self/status >"$1/done") >&- 2>&- 3>&- &' \
		"$SHAPES" "$TMP"
	has_line 'left processes running'
	echo >"$TMP/gate"
	eventually grep -qs 'TracerPid:.0$' "$TMP/done"
}

@test "a damaged chain fails its own path, in both modes" {
	need_uprobes
	for mode in fp dwarf; do
		while read -r script; do
			damage "$script"
			run -1 shape 'repeat 2' --call-graph $mode
			has_line '^ok 1 target<middle'
			has_line '^not ok 2 target<rare'
			has_line 'wrong: no known fault'
		done <<-'EOF'
			/ rare\+/d
			/ rare\+/p
			s/ rare\+/ other+/
			/ rare\+/,/^$/{/libc/d}
			/ rare\+/,/^$/s/^$/\t            dead bogus+0x1 (\/bogus)\n/
		EOF
	done
}

@test "one damaged sample among thousands of one path is found" {
	need_uprobes
	damage '20000,20010s/ middle\+/ other+/'
	run -1 shape 'repeat 5000' --call-graph fp
	has_line 'in [12] of them'
}

@test "a sample that is missing is wrong, unless perf says that it lost some" {
	need_uprobes
	damage '1,/^$/d'
	run -1 shape 'repeat 2'
	has_line '1 path, 1 hit: wrong: perf has no sample'
	damage '1,/^$/c shapes 1 [000] 1.000000000: PERF_RECORD_LOST lost 1'
	run -2 shape 'repeat 2'
	has_line '^ok 1 .* # SKIP cannot tell: records were lost'
	damage '1s/^(shapes +)[0-9]+/\11/'
	run -1 shape 'repeat 2'
	has_line '1 sample that no hit explains'
}

@test "a perf that crashes is wrong, and text that cannot be read proves nothing" {
	need_uprobes
	stub_perf <<<'[ "$1" = script ] || exec "$real" "$@"; "$real" "$@"; kill -SEGV $$'
	run -1 shape 'repeat 1'
	has_line 'wrong: perf script was killed by SIGSEGV'
	damage '3i what is this?'
	run -2 shape 'repeat 1'
	has_line "cannot tell: perf's text cannot be read"
}

@test "the size that is advised for the dump gives the whole chain" {
	need_uprobes
	run shape 'large 20000'
	is_cut_short 'the stack needs 20,[0-9]{3} bytes'
	[ "$(advised)" = '--call-graph dwarf,24576' ]
	run -1 shape 'large 20000' --whole
	run -0 shape 'large 20000' --whole --call-graph dwarf,24576
}

@test "a deep stack gets --max-stack, with a larger dump if it needs one" {
	need_uprobes
	for depth in 150 1000; do
		run shape "deep $depth"
		is_cut_short "the stack has [0-9,]+ frames"
		# shellcheck disable=SC2046 # several options
		run -0 shape "deep $depth" --whole $(advised)
	done
}

@test "the truth goes far beyond the largest dump, for which there is no remedy in DWARF mode" {
	need_uprobes
	run shape 'deep 50000'
	is_cut_short 'the stack needs 1,6[0-9,]+ bytes, more than the largest dump'
	has_line '^# \| 1 hit, 50,00[0-9] frames'
	has_line 'remedy: none in DWARF mode'
	run shape 'large 1000000' --call-graph dwarf,65528
	is_cut_short 'the stack needs 1,000,'
	run -0 shape 'large 1000000' --call-graph fp
	lacks_line 'limit: (shapes|the)'
}

@test "no larger dump is advised for a frame with pages that are not in memory" {
	need_uprobes
	run shape 'unused 40000'
	is_cut_short '.* in the frame of unused\(\) that is not in memory'
	lacks_line 'dwarf,[0-9]'
	has_line 'remedy: .*-fstack-clash-protection'
	build "$TMP/probed" -fstack-clash-protection
	SHAPES=$TMP/probed run -0 shape 'unused 40000' --whole --call-graph dwarf,49152
}

@test "a handler on a stack of its own is a limit of DWARF mode" {
	need_uprobes
	run shape 'signal 1' --print
	has_line 'limit: .* are on another stack'
	has_line ' signalled\+0x'
}

@test "the sysctl that is advised gives all frames of a deep frame-pointer chain" {
	need_uprobes
	usual=$(cat $MAX_STACK)
	run -0 shape "deep $((usual + 50))" --call-graph fp
	depth=$(sed -n 's/.*run sysctl kernel.perf_event_max_stack=\([0-9]*\) and use --max-stack \1$/\1/p' \
		<<<"$output" | tail -n 1)
	[ "$depth" -gt "$usual" ]
	echo "$depth" >$MAX_STACK || skip "the sysctl cannot change while call chains are recorded"
	run shape "deep $((usual + 50))" --call-graph fp --max-stack "$depth"
	eventually sh -c "echo $usual >$MAX_STACK"
	[ "$status" = 0 ]
	lacks_line 'limit: the stack has'
}

@test "a library without frame pointers is named, and both remedies work" {
	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip "other compilers keep frame records anyway"
	echo 'static void bar(void (*f)(long)) { f(0); } void call(void (*f)(long)) { bar(f); }' >"$TMP/foo.c"
	gcc -shared -fPIC -fomit-frame-pointer "$TMP/foo.c" -o "$TMP/libfoo.so"
	run -0 shape "library 0 $TMP/libfoo.so" --call-graph fp
	has_line 'limit: libfoo.so has no frame pointer in bar\(\)'
	has_line 'remedy: rebuild it with -fno-omit-frame-pointer, or use --call-graph dwarf$'
	run -0 shape "library 0 $TMP/libfoo.so" --whole --call-graph dwarf
	gcc -shared -fPIC -fno-omit-frame-pointer "$TMP/foo.c" -o "$TMP/libfoo.so"
	run -0 shape "library 0 $TMP/libfoo.so" --call-graph fp
	lacks_line 'limit: libfoo'
}

@test "below generated code, a switch of stacks or code without CFI, it cannot tell" {
	need_uprobes
	[ "$(uname -m)" = x86_64 ] || skip "the generated code is for x86-64"
	run -2 shape generated --call-graph fp
	has_line '^ok 1 .* # SKIP cannot tell: the callers of generated code'
	run -2 shape context --call-graph fp
	has_line '# SKIP cannot tell: the callers of coroutine\(\) .* switched stacks'
	build "$TMP/bare" -g0 -fno-asynchronous-unwind-tables
	SHAPES=$TMP/bare run -2 shape 'repeat 1' --call-graph fp
	has_line 'remedy: rebuild bare with -fasynchronous-unwind-tables'
	damage 's/ target\+/ other+/'
	run -1 shape generated --call-graph fp
}

# known_fault REMEDY FLAG...: this perf has a known fault for that build, whose remedies include that.
known_fault() {
	need_uprobes
	build "$TMP/special" "${@:2}"
	SHAPES=$TMP/special
	run shape 'repeat 1' --whole
	[ "$status" != 0 ] || skip "this perf has no such fault"
	[ "$status" = 1 ]
	has_line 'wrong: known fault '
	has_line "remedy: .*$1"
}

@test "known fault of a physical frame that is marked as inlined: --no-inline" {
	known_fault 'use --no-inline' -flto -flto-partition=max
	run -0 shape 'repeat 1' --whole --no-inline
}

@test "known fault without .eh_frame_hdr: link with it" {
	known_fault '-Wl,--eh-frame-hdr' -fomit-frame-pointer -Wl,--no-eh-frame-hdr
	build "$SHAPES" -fomit-frame-pointer -Wl,--eh-frame-hdr
	run -0 shape 'repeat 1' --whole
}

@test "known fault with only .debug_frame: rebuild with unwind tables" {
	known_fault '-fasynchronous-unwind-tables' -fomit-frame-pointer -fno-asynchronous-unwind-tables
	build "$SHAPES" -fomit-frame-pointer
	run -0 shape 'repeat 1' --whole
}

@test "known fault of the libdw unwinder: the other unwinder" {
	command -v ld.lld || skip "needs lld"
	known_fault 'run perf config unwind.style=libunwind' -fuse-ld=lld
	perf config unwind.style=libunwind
	run -0 shape 'repeat 1' --whole
}

@test "known fault of the libdw source of lines: addr2line" {
	known_fault 'run perf config addr2line.style=addr2line' -fPIE -pie
	has_line 'remedy: use --no-inline; .*=addr2line \(which can bring in .*namesake-unmarked'
	has_line 'earlier than 7.3 \(which can bring in'
	run -0 shape 'repeat 1' --whole --no-inline
	perf config addr2line.style=addr2line
	run -0 shape 'repeat 1' --whole
}

@test "known fault of code from lld: GNU ld" {
	command -v ld.lld || skip "needs lld"
	known_fault 'link with -fuse-ld=bfd' -fuse-ld=lld
	build "$SHAPES" -fuse-ld=bfd
	run -0 shape 'repeat 1' --whole
}

@test "known fault without .debug_aranges: rebuild with them" {
	command -v clang || skip "needs clang"
	COMPILER=clang known_fault '-gdwarf-aranges' -gdwarf-4
	COMPILER=clang build "$SHAPES" -gdwarf-4 -gdwarf-aranges
	run -0 shape 'repeat 1' --whole
}

@test "known fault of a name of two letters: --no-inline" {
	need_uprobes
	perf config addr2line.style=addr2line
	known_fault 'use --no-inline' -Dmiddle=go
	has_line 'known fault short-name'
	run -0 shape 'repeat 1' --whole --no-inline
}

@test "known fault of a name that is the code of a C++ type: a longer name" {
	known_fault 'a longer name' -Drare=f
	build "$SHAPES" -Drare=often
	run -0 shape 'repeat 1' --whole
}

@test "known fault of an inlined function with the name of its host: --no-inline" {
	need_uprobes
	SHAPES=$FIXTURES/gcc-O0/odd_names
	perf config addr2line.style=addr2line
	run shape namesake --whole
	[ "$status" != 0 ] || skip "this perf has no such fault"
	has_line 'known fault namesake'
	has_line 'remedy: use --no-inline'
	run -0 shape namesake --whole --no-inline
}

@test "known fault of the lines in frame-pointer chains: DWARF mode" {
	need_uprobes
	run shape 'repeat 1' --call-graph fp --lines
	[ "$status" != 0 ] || skip "this perf has no such fault"
	has_line 'wrong: known fault '
	has_line 'remedy: use --call-graph dwarf(;|$)'
	run -0 shape 'repeat 1' --call-graph dwarf --lines --whole
}

@test "known fault after an exec: the program itself as the command" {
	need_uprobes
	build "$TMP/special" -fomit-frame-pointer
	run audit --whole "$TMP/special:target" -- sh -c 'for _ in 1 2 3 4 5 6 7 8; do "$0" repeat 1; done' \
		"$TMP/special"
	[ "$status" != 0 ] || skip "this perf has no such fault, or libc never lay lower before"
	has_line 'remedy: .*make the program itself the COMMAND'
	SHAPES=$TMP/special run -0 shape 'repeat 1' --whole
}

@test "a lost inlined frame that no known fault explains: --no-inline" {
	need_uprobes
	damage '/ inlined\+/d'
	run -1 shape 'repeat 1'
	has_line 'wrong: no known fault'
	has_line 'remedy: use --no-inline$'
	run -0 shape 'repeat 1' --whole --no-inline
}

@test "known fault of C++ functions that are inlined without a linkage name: --no-inline" {
	need_uprobes
	command -v g++ || skip "needs g++"
	cat >"$TMP/x.cc" <<-'EOF'
		#define KEEP asm volatile("")
		extern "C" __attribute__((noipa)) int target() { return 1; }
		template <class F> __attribute__((noinline)) void call(F f) { f(); KEEP; }
		int early = target() + 1;
		int main() { call([] { target(); KEEP; }); }
	EOF
	SHAPES=$TMP/x
	g++ -O2 -g -fPIE -pie "$TMP/x.cc" -o "$SHAPES"
	run shape none
	[ "$status" != 0 ] || skip "this perf has no such fault"
	has_line '2 paths, 2 hits: wrong: known fault (addr2line-names-host|libdw-lines-final)'
	lacks_line 'no known fault|fault addr2line-omits|none is known'
	run -0 shape none --whole --no-inline
}

@test "known fault after a program has run itself again at a higher address: another unwinder" {
	need_uprobes
	setarch -R true || skip "needs setarch -R"
	# Without randomisation a program has its lowest address, and libc its highest.
	cat >"$TMP/again.c" <<-'EOF'
		#include <sys/personality.h>
		#include <unistd.h>
		int target(void) { return 0; }
		int main(int argc, char **argv) {
			personality(PER_LINUX);
			return argc > 1 ? execl(*argv, *argv, NULL) : target();
		}
	EOF
	gcc -fomit-frame-pointer -fPIE -pie "$TMP/again.c" -o "$TMP/again"
	run setarch -R "${WITHOUT_DEBUG_FILES[@]}" "$AUDIT" "$TMP/again:target" -- "$TMP/again" first
	[ "$status" != 0 ] || skip "this perf has no such fault"
	has_line 'known fault stale-after-exec'
	has_line 'remedy: .*libdw'
	lacks_line 'no known fault'
}

@test "a difference in a file that is gone is not held against perf" {
	need_uprobes
	cp "$SHAPES" "$TMP/gone"
	damage 's/ rare\+/ other+/'
	run -2 audit "$TMP/gone:target" -- sh -c '"$0" repeat 0; rm "$0"' "$TMP/gone"
	has_line 'cannot tell: .* able to read .*/gone'
}

@test "a hot function takes neither disk nor memory, and its one rare path is seen" {
	need_uprobes
	for hits in 20000 100000; do
		run -0 sh -c 'ulimit -f 100; exec "$@"' - env time -f %M -o "$TMP/$hits" \
			"${WITHOUT_DEBUG_FILES[@]}" "$AUDIT" --call-graph fp "$SHAPES:target" -- "$SHAPES" repeat $hits
		has_line "^# summary: ${hits%000},001 hits on 2 paths"
	done
	[ "$(cat "$TMP/100000")" -lt $(($(cat "$TMP/20000") * 5 / 4)) ]
}

@test "an interrupt gives the verdict so far, and leaves nothing" {
	need_uprobes
	for signal in INT TERM; do
		rm -f "$TMP/pid"
		start_endless
		kill -$signal "$auditor"
		wait "$auditor"
		grep -q '^ok 2 target<rare' "$TMP/out"
		nothing_is_left
	done
}

@test "a killed chainaudit leaves nothing either" {
	need_uprobes
	start_endless
	kill -KILL "$auditor"
	eventually nothing_is_left
}

@test "a terminal shows progress" {
	need_uprobes
	command -v script || skip "needs script"
	printf '#!/bin/sh\n"%s" repeat 1\nuntil grep -qs "compared" "%s"; do sleep 0.1; done\n' \
		"$SHAPES" "$TMP/screen" >"$TMP/wait"
	run -0 timeout 60 script -qefc "'$AUDIT' --call-graph fp '$SHAPES:target' -- sh '$TMP/wait'" "$TMP/screen"
	has_line 'chainaudit: 2 hits on 2 paths, [0-2] compared'
}
