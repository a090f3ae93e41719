# SPDX-License-Identifier: GPL-2.0
# Passes the guest's TAP on, and completes it if the guest dies. Descriptors 3 and 4 read the
# guest's standard output and error.
# shellcheck shell=sh disable=SC2154 # the parts of guest.sh share their variables

started='' planned='' reported=0 partial=''
# The last result and what follows it wait until the guest has ended: it may yet die.
held=

# The options that give this guest again.
guest_options() {
	printf ' %s' ${debian:+--release "$debian"} --arch "$arch" ${kernel:+--kernel "$(quoted "$kernel")"}
	[ "$cpus" = 1 ] || printf ' --cpus %s' "$cpus"
	[ -z "$append" ] || printf ' --append %s' "$(quoted "${append# }")"
}

# Makes an again line start this guest.
for_guest() {
	printf '%s\n' "${1%%./run_tests.sh*}tools/guest.sh$(guest_options) --${1#*./run_tests.sh}"
}

relay_line() {
	if [ -n "$held" ]; then
		held="$held
$1"
		return
	fi
	case $1 in
	"TAP version "*) started=yes ;;
	"# | again: "*./run_tests.sh*)
		set -- "$(for_guest "$1")"
		;;
	1..*) planned=${1#1..} ;;
	"ok "* | "not ok "*)
		if [ $((reported + 1)) = "$planned" ]; then
			held=$1
			return
		fi
		reported=$((reported + 1))
		;;
	esac
	printf '%s\n' "$1"
}

# The summary's again lines are for the guest too.
relay_errors() {
	while IFS= read -r error_line; do
		case $error_line in "#   again: "*./run_tests.sh*) error_line=$(for_guest "$error_line") ;; esac
		printf '%s\n' "$error_line"
	done <&4 >&2
	printf '%s' "$error_line" >&2
}

# Relays the whole lines that have arrived. Fails if there were none.
relay_output() {
	arrived=false
	while IFS= read -r line <&3; do
		relay_line "$partial$line"
		partial='' arrived=true
	done
	partial=$partial$line
	[ -n "$held" ] || relay_errors
	$arrived
}

# Why the guest cannot be believed; nothing if it ended well.
cause_of_death() {
	if grep -aqE 'Oops|Kernel panic - not syncing: Fatal exception' "$run/console"; then
		echo "the guest's kernel had an oops"
	elif grep -aq 'Kernel panic' "$run/console"; then
		echo "the guest's kernel panicked"
	elif [ -n "$hang" ]; then
		echo "the guest hung: $hang"
	elif [ ! -s "$run/share/status" ]; then
		echo "the guest ended before the suite did"
	elif [ -z "$held" ] && [ "$reported" -lt "${planned:-0}" ]; then
		echo "run_tests.sh ended with status $(cat "$run/share/status") before its last case"
	fi
}

# Fails every case that has no result yet. The first of them carries the evidence.
complete_plan() {
	[ -n "$started" ] || echo "TAP version 13"
	if [ -z "$planned" ]; then
		[ -s "$run/share/cases" ] || echo guest.boot >"$run/share/cases"
		echo "1..$(grep -c '' "$run/share/cases")"
	fi
	{
		echo "any case that was running may be the cause, not only this one; -j 1 tells which"
		echo "$1 (Linux $release on $arch); the end of its console:"
		tail -n 100 "$run/console"
		echo
		[ -s "$run/console" ] || cat "$run/qemu.log"
	} | LC_ALL=C tr -cd '\t\n -~' | sed '/^$/d; s/^/# | /'
	awk -v done="$reported" 'NR > done + 1 { print "# | not run: the guest died" }
		NR > done { print "not ok " NR " " $0 }' "$run/share/cases"
}

# Ends the stream and exits with the run's status.
conclude() {
	cause=$(cause_of_death)
	if [ -n "$cause" ]; then
		complete_plan "$cause"
		say "$cause"
		# Without a word on the console, the kernel never ran.
		[ -s "$run/console" ] || [ "$unprepared" = 2 ] || exit "$unprepared"
		exit 1
	fi
	[ -z "$held" ] || printf '%s\n' "$held"
	relay_errors
	grep -aE 'WARNING: (CPU|possible|suspicious|.* at )|BUG: ' "$run/console" | while IFS= read -r line; do
		say "the kernel complained: $line"
	done
	status=$(cat "$run/share/status")
	[ -z "$command" ] || exit "$status"
	case $status in
	0 | 1 | 2 | 4 | 125) exit "$status" ;;
	*) say "run_tests.sh ended with status $status" && exit 1 ;;
	esac
}
