#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: package.sh NEED|GROUP...
#        package.sh --systems
#
# Prints this system's package for each of those needs in tools/packages, one a line, as "NAME" or
# "NAME or NAME". It prints nothing for a need that the system has no package for, and fails for one
# that the table lacks. --systems prints the names that this system goes by, its own first.
# lib/harness/packages.c reads the table in the same way.
set -eu

systems=$(
	ID='' ID_LIKE=''
	for file in /etc/os-release /usr/lib/os-release; do
		[ -r $file ] || continue
		# shellcheck source=/dev/null
		. $file
		break
	done
	# Not every system that is like Ubuntu says that it is like Debian.
	case " $ID $ID_LIKE " in *" ubuntu "*) ID_LIKE="$ID_LIKE debian" ;; esac
	echo "$ID $ID_LIKE"
)
if [ "${1:-}" = --systems ]; then
	echo "$systems"
	exit
fi

awk -v systems="$systems" -v release="$(uname -r)" -v asked="$*" '
function package(    count, names, i, field) {
	count = split(systems, names, " ")
	for (i = 1; i <= count; i++)
		for (field = 3; field <= NF; field++)
			if (index($field, names[i] "=") == 1)
				return substr($field, length(names[i]) + 2)
	return $1
}

/^[a-z]/ && (index(" " asked " ", " " $1 " ") || index(" " asked " ", " " $2 " ")) {
	known[$1] = known[$2] = 1
	name = package()
	gsub(/%r/, release, name)
	gsub(/\|/, " or ", name)
	if (name != "" && !printed[name]++)
		print name
}

END {
	for (i = split(asked, words, " "); i; i--)
		if (!(words[i] in known)) {
			print "tools/packages has no " words[i] >"/dev/stderr"
			exit 1
		}
}' "$(dirname -- "$0")/packages"
