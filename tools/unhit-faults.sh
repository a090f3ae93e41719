#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: unhit-faults.sh TAP...
#
# Prints our known faults that excused no case in any of the streams, and exits 1 if there are some.
[ $# -gt 0 ] || { echo "usage: unhit-faults.sh TAP..." >&2 && exit 2; }
awk '
/^ok .* # XFAIL / { for (i = split($NF, ids, ","); i; i--) hit["[" ids[i] "]"] }
ours && /^\[/ && !($1 in hit) { print $1; unhit = 1 }
END { exit unhit }' "$@" ours=1 "$(dirname "$0")/../tests/known-faults"
