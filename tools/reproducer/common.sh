# SPDX-License-Identifier: GPL-2.0
# The functions of a reproducer's run.sh, which sets $here, and $id for the names of its probes.
# All files and perf's configuration go into the temporary folder $dir, and the probes are deleted.
# shellcheck shell=sh disable=SC2154
set -u
export LC_ALL=C
events=/sys/kernel/tracing/uprobe_events

cannot_tell() {
	echo "cannot tell: $*" >&2
	exit 2
}

clean_up() {
	our_probes | sed 's/^[^:]*:\([^ ]*\).*/\1/' | sort -u | while read -r event; do
		printf '%s\n' "-:$event" >>$events
	done
	rm -rf "$dir"
}

our_probes() {
	grep -sF -e "$id" -e " $dir/" $events
}

# perf would mount tracefs and leave it there.
if [ "$(id -u)" = 0 ] && [ -z "${OWN_MOUNTS:-}" ] && unshare -m true 2>/dev/null; then
	OWN_MOUNTS=yes exec unshare -m sh "$0"
fi
PERF=$(command -v "${PERF:-perf}") || cannot_tell "there is no perf; name one in PERF"
PERF=$(realpath -s "$PERF")
dir=$(mktemp -d) && dir=$(realpath "$dir") || exit 2
trap clean_up EXIT
trap 'exit 2' HUP INT PIPE TERM
cp -R "$here/src" "$dir" || exit 2
"$PERF" --version | grep 'perf version' || cannot_tell "perf does not start"

# Setting up

need_root() {
	[ -e $events ] || [ -z "${OWN_MOUNTS:-}" ] || mount -t tracefs tracefs "${events%/*}"
	[ -w $events ] || cannot_tell "this needs root, and uprobes in ${events%/*}"
}

# The folder for the commands that follow.
enter() {
	mkdir -p "$1" && cd "$1" || exit 2
}

# Runs a command, and keeps its status and output.
ask() {
	echo "+ $*" | sed "s|$dir/||g"
	timeout 120 "$@" >"$dir/answer" 2>"$dir/errors" </dev/null
	status=$?
}

# The same for one that must succeed.
step() {
	ask "$@"
	[ "$status" = 0 ] || cannot_tell "it exited with status $status: $(cat "$dir/errors")"
}

# compiled_by VERSION COMPILER: for offsets that hold only with this one.
compiled_by() {
	[ "$("$2" --version | sed q)" = "$1" ] || cannot_tell "the offsets here hold only for $1"
}

# The debug files of the current folder become the system's.
use_debug_files() {
	[ -n "${OWN_MOUNTS:-}" ] || cannot_tell "this needs root, for a private /usr/lib/debug"
	step mount --bind debug /usr/lib/debug
}

hide_debug_files() {
	[ -d /usr/lib/debug ] || return 0
	enter "$dir/empty/debug"
	enter ..
	use_debug_files
}

# private_copy PROGRAM OLD NEW COPY: perf names events after files and functions, so a copy has
# names that no other event has.
private_copy() {
	cp "$1" "$4" || exit 2
	! readelf -t "$4" | grep -qE 'COMPRESSED|\.zdebug' || objcopy --decompress-debug-sections "$4"
	sed -i "s/$2/$3/g" "$4" || exit 2
}

# offset_of FILE SYMBOL[#N]+OFFSET: the position in FILE, by nm and the program headers. N counts
# the symbols of that name by address.
offset_of() {
	name=${2%+*} nth=1 symbols=$1
	case $name in *#*) nth=${name#*#} name=${name%#*} ;; esac
	[ ! -e "$1.full" ] || symbols=$1.full
	address=$({ nm "$symbols"; nm -D "$symbols"; } 2>/dev/null | sed 's/@.*//' |
		awk -v name="$name" '$2 ~ /[tTwWi]/ && $3 == name { print $1 }' | sort -u | sed -n "${nth}p")
	[ -n "$address" ] || cannot_tell "$1 has no symbol $name"
	address=$((0x$address + ${2##*+}))
	readelf -lW "$1" | while read -r type offset start _ size _; do
		if [ "$type" = LOAD ] && [ $((address >= start && address < start + size)) = 1 ]; then
			printf '0x%x\n' $((address - start + offset))
		fi
	done
}

# uprobe DEFINITION FILE LOCATION...: sets probes without perf.
uprobe() {
	definition=$1 file=$2
	shift 2
	echo "+ uprobe $definition in ${file#"$dir/"} at $*"
	for location; do
		at=$(offset_of "$file" "$location") || exit 2
		echo "$definition $file:$at" >>$events || cannot_tell "the kernel refuses $location"
	done
}

# Each of these picks a part of the last command's answer.

keep() {
	"$@" >"$dir/part"
	mv "$dir/part" "$dir/answer"
}

kernel_definitions() {
	keep our_probes
}

# Definitions as GROUP:EVENT[%return].
events() {
	keep sed 's/^\(r[^ ]*\).*/\1%return/; s/ .*//; s/^[^:]*://; s|/|:|' "$dir/answer"
}

definitions_of() {
	keep grep -E "/$1(_[^ ]*)? " "$dir/answer"
}

# The arguments in the samples of perf script or perf trace, as NAME=VALUE.
arguments() {
	cat "$dir/errors" >>"$dir/answer"
	keep sed -E 's/([(,] ?[a-z_0-9]+): /\1=/g' "$dir/answer"
	keep grep -oE '[A-Za-z_0-9]+=("[^"]*"|[^ ,)]*)' "$dir/answer"
}

# headers [FILE]: the first line of each sample.
headers() {
	keep grep "$id" "${1:-$dir/answer}"
}

# frames N [FILE]: the N-th sample, a line for each frame, without addresses and folders.
frames() {
	[ "$(grep -c "$id" "${2:-$dir/answer}")" -ge "$1" ] || cannot_tell "there is no sample $1"
	# shellcheck disable=SC2016 # awk's variables
	keep awk -v id="$id" -v wanted="$1" '
		index($0, id) { sample++; next }
		sample != wanted || !NF { next }
		/^  [^ ]/ { sub(/.*\//, ""); printf " %s", $0; next }
		{ sub(/^\t *[0-9a-f]+ /, ""); sub(/\(\/.*\//, "("); printf "%s%s", end, $0; end = "\n" }
		END { printf "%s", end }' "${2:-$dir/answer}"
}

# Shows the answer beside the right one, which is $1.
compare_with() {
	[ "$status" = 0 ] || cat "$dir/errors" >>"$dir/answer"
	keep sed "s|$dir/||g; s/[[:space:]][[:space:]]*/ /g; s/^ //; s/ \$//" "$dir/answer"
	printf "\nperf's answer, with exit status %s:\n" "$status"
	sed 's/^/    /; 60s/.*/    .../; 60q' "$dir/answer"
	echo "the right answer:"
	printf '%s\n' "$1" | sed 's/^/    /'
}

# Each of these exits with 1 if the answer has the fault.

fault() {
	printf '\nthe fault is there: %s\n' "$*"
	exit 1
}

no_fault() {
	printf '\nthe fault is not there\n'
}

# A failure means something only from a perf that can do the simplest thing.
control() {
	"$PERF" probe -x /bin/sh -D 0x1000 >/dev/null 2>&1 || cannot_tell "this perf fails at everything"
}

# Status 129 is for a usage message, not for SIGHUP.
has_died() {
	[ "$status" = 124 ] || { [ "$status" -gt 130 ] && [ "$status" -le 159 ]; }
}

survives() {
	! has_died || fault "perf crashes or hangs"
	! grep -qE ': runtime error: |Sanitizer:' "$dir/errors" || fault "$(cat "$dir/errors")"
	[ "$status" = 0 ] || control
}

succeeds() {
	survives
	[ "$status" = 0 ] || fault "perf fails"
	[ -s "$dir/answer" ] || [ -s "$dir/errors" ] || cannot_tell "perf prints nothing"
}

refuses() {
	survives
	[ "$status" != 0 ] || fault "perf does not refuse"
}

prints_no_error() {
	survives
	[ "$status" != 0 ] || ! grep -iE 'error|fail|bug|fatal' "$dir/errors" || fault "perf exits with 0"
}

refusal_will_do() {
	survives
	[ "$status" = 0 ] || { no_fault && exit 0; }
}

has_answered() {
	[ "$status" = 0 ] || cannot_tell "perf fails in another way"
}

# How many lines fit one of the patterns, which have | between them and only * for a wildcard.
count() {
	grep -cxE "$(printf '%s\n' "$1" | sed 's/[][\\.^$+?(){}]/\\&/g; s/\*/.*/g')" "$dir/answer"
}

# at_least N PATTERNS, and at_most
at_least() {
	[ "$(count "$2")" -ge "$1" ] || fault "$(count "$2") lines are like '$2', not $1"
}

at_most() {
	[ "$(count "$2")" -le "$1" ] || fault "$(count "$2") lines are like '$2', not $1"
}

# lines_are PATTERNS...: one line for each.
lines_are() {
	for patterns; do
		at_least 1 "$patterns"
	done
	at_most $# '*'
}

# probes_at FILE LOCATION...: sets $probes to how many definitions are at these locations.
probes_at() {
	file=$1 probes=0
	shift
	keep sed 's/:0x0*\([0-9a-f]\)/:0x\1/' "$dir/answer"
	for location; do
		at=$(offset_of "$file" "$location") || exit 2
		echo "    $location is at $at"
		probes=$((probes + $(count "*:$at|*:$at *")))
	done
}

probes_one_of() {
	probes_at "$@"
	[ "$probes" -gt 0 ] || fault "there is no probe at any of those offsets"
}

probes_only() {
	probes_at "$@"
	[ "$probes" = "$(count '*:0x*')" ] || fault "a probe is at none of those offsets"
}
