# SPDX-License-Identifier: GPL-2.0
# What a reproducer's run.sh may call. It gets only the paragraphs that it uses.
# shellcheck shell=sh disable=SC2016,SC2154 # awk's variables; run.sh sets $dir and $id

skip() { echo "SKIP: $*"; exit 2; }

run() { timeout 120 "$@" >answer 2>errors </dev/null; status=$?; }

must() { run "$@"; [ "$status" = 0 ] || skip "$* exits with status $status: $(cat errors)"; }

died() { [ "$status" = 124 ] || [ $((status > 130 && status < 160)) = 1 ]; }

# A refusal says nothing if perf refuses everything.
control() { "$PERF" probe -x /bin/sh -D 0x1000 >/dev/null 2>&1 || skip "perf probe does not work"; }

our_probes() { grep -sF -e "$id" -e " $dir/" "$events"; }

delete_probes() {
	our_probes | sed 's/^[^:]*\([^ ]*\).*/-\1/' | sort -u | while read -r e; do echo "$e" >>"$events"; done
}

# address FILE SYMBOL[+OFFSET]: of each function that has this name.
address() {
	{ nm "$1"; nm -D "$1"; } 2>/dev/null | sed 's/@.*//' | awk -v name="${2%+*}" '$3 == name { print $1 }' |
		sort -u | while read -r at; do echo $((0x$at + 0${2#"${2%+*}"})); done
}

# size FILE SYMBOL
size() { nm -S -t d "$1" | awk -v name="$2" '$4 == name { print $2 + 0; exit }'; }

# line_table FILE SOURCE:LINE: the addresses of that line.
line_table() {
	readelf -W --debug-dump=decodedline "$1" | awk -v at="$2" '{ sub(/.*\//, "", $1) } $1 ":" $2 == at { print $3 }'
}

# breakpoints FILE PLACE: the address of each copy of a function or line.
breakpoints() {
	gdb -nx -batch -ex "break $2" -ex 'info breakpoints' "$1" 2>&1 | grep -o ' 0x[0-9a-f]\{8,\} '
}

# instruction FILE FUNCTION TEXT N: the N-th that starts so, as FUNCTION+OFFSET.
instruction() {
	objdump --prefix-addresses --disassemble="$2" "$1" | tr -s '\t ' ' ' | grep -F "> $3" |
		sed -n "$4s/[^<]*<\([^>]*\)>.*/\1/p" | grep .
}

# offsets FILE: for each address on the input, its offset in FILE, and its symbol.
offsets() {
	while read -r at; do
		objdump -dF --start-address="$at" --stop-address=$((at + 1)) "$1"
	done | sed -n 's/^[0-9a-f]* <\(.*\)> (File Offset: \(.*\)):$/\2 \1/p' | sort -u
}

# uprobe EVENT FILE: at each offset on the input.
uprobe() { while read -r at _; do echo "$1 $(realpath "$2"):$at" >>"$events"; done; }

# The offsets of the definitions on the input.
probed() { sed -n 's/^[pr][^ ]* [^ ]*:0x0*\([0-9a-f]\{1,\}\).*/0x\1/p'; }

# The definitions on the input, as GROUP:EVENT[%return].
event_names() { sed 's/^\(r[^ ]*\).*/\1%return/; s/ .*//; s/^[^:]*://; s|/|:|'; }

# values NAME: of that argument in the samples on the input, with numbers in decimal.
values() {
	grep -v '^value \|^hit ' | grep -oE "\\b$1(=|: )(\"[^\"]*\"|[^ ,)]*)" | sed -E "s/^$1(=|: )//" |
		while read -r v; do case $v in 0x*) printf '%u\n' "$v" ;; *) printf '%s\n' "$v" ;; esac; done
}

# frames N: the N-th sample's, one a line, without addresses and folders.
frames() {
	awk -v n="$1" -v id="$id" 'index($0, id ":") { n--; next } n || !NF { next }
		/^  [^ ]/ { sub(/.*\//, ""); printf " %s", $1 ($2 ? " " $2 : ""); next }
		{ sub(/^\t *[0-9a-f]+ |^ +/, ""); sub(/\(\/.*\//, "("); printf "%s%s", nl, $0; nl = "\n" }
		END { printf "%s", nl; exit (n > 0) }' answer || skip "perf has no sample $1"
}

# backtrace PLACE N COMMAND...: gdb's frames when the command comes there for the N-th time.
backtrace() {
	place=$1 passes=$(($2 - 1)) && shift 2
	gdb -nx -batch -iex 'set debug-file-directory' -ex 'handle SIGUSR1 nostop' -ex "break *$place" \
		-ex "ignore 1 $passes" -ex run -ex 'frame apply all -q info frame' --args "$@" 2>&1 |
		awk '/^ [a-z]+ = 0x/ { sub(/;.*/, ""); gsub(/\(|\)/, ""); sub(/.*\//, "", $6); name = $5; line = $6
			getline; print name, (/inlined into/ ? "(inlined) " : "") line }'
}
