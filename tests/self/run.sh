#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs the named test programs and bats files, and ends with a count of their results.
set -u
log=$(mktemp) || exit
trap 'rm -f "$log"' EXIT

for check; do
	echo "# $check"
	case $check in
	*.bats) bats --tap --print-output-on-failure "$check" ;;
	*) "$check" ;;
	esac || [ $? = 4 ] || echo "FAILED $check"
done </dev/null | tee "$log"

awk '
/^ok .*# (SKIP|skip)/ { skipped++; next }
/^ok / { passed++ }
/^not ok / { failed++; blamed = 1 }
/^FAILED / && !blamed { failed++ }
/^FAILED / { blamed = 0 }
END {
	printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
	exit failed || !passed
}' "$log"
