#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: man.sh COMMAND PURPOSE <PREPROCESSED_SOURCE
#
# Prints a manual page. The source has the command's help in an array called help or usage.
set -eu

# help2man knows the synopsis only by "Usage:" and "or:".
HELP=$(sed -En '/^static const char (help|usage)\[\] =/,/";$/p' | grep -Eo '"([^"\]|\\.)*"' |
	sed 's/^"//; s/"$//; s/\\"/"/g' | tr -d '\n')
HELP=$(printf '%b' "$HELP" | sed "1s/^u/U/; 1s/%s/$1/; 2s/^       /  or:  /")
[ -n "$HELP" ] || { echo "man.sh: the source of $1 has no help text" >&2 && exit 1; }
VERSION="$1 (probetest) $(cat VERSION)"
export HELP VERSION
exec help2man --no-info --name="$2" --help-option=HELP --version-option=VERSION printenv
