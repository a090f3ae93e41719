# SPDX-License-Identifier: GPL-2.0
# In a bats file, neither "! a" nor the first half of "a && b" can fail a test. Refuses such lines.
FNR == 1 || /^\t*END$/ { in_document = open = "" }
in_document || (!open && /^\t*#/) { next }
/<<-/ { in_document = 1 }
{
	# Leaves out what is quoted, perhaps since an earlier line, or in brackets.
	code = open $0
	gsub(/\\.|'[^']*'|"([^"\\]|\\.)*"|\[\[.*\]\]|[$<]\([^()]*\)/, "", code)
	open = match(code, /['"]/) ? substr(code, RSTART, 1) : ""
	sub(/['"({].*/, "", code)
}
code ~ /^\t*! |&&/ && code !~ /\|\||^\t*(if|elif|while|until) |&& (skip|return|continue|break)/ {
	print FILENAME ":" FNR ": this can be false and fail nothing; write one assertion a line, " \
	      "and run -1 for a command that must fail" >"/dev/stderr"
	failed = 1
}
END { exit failed }
