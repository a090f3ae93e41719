#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Wall times side by side with release 0.2, which is built from git's history unless RELEASE names a
# built checkout of it.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

export ROWS='gcc-O0 gcc-O2 gcc-O2-fp'
if [ -z "${RELEASE:-}" ]; then
	RELEASE=$work/release
	git archive --prefix=release/ 47b8661 | tar -x -C "$work"
	env -u MAKEFLAGS make -s -j "$(nproc)" -C "$RELEASE" OUTPUT="$RELEASE/build"
fi

# in_guest NAME CHECKOUT OUTPUT: from the boot to the verdict. The build before that is not timed.
in_guest() {
	OUTPUT=$3 "$2/tools/guest.sh" --kernel 7.3 -- --only kernel 2>&1 | {
		while read -r line; do
			case $line in
			*': booting Linux'*) start=$(date +%s) ;;
			'not ok'* | 'Bail out!'*) echo "$1: $line" ;;
			'# '*' cases: '*) echo $(($(date +%s) - start)) >>"$work/$1" ;;
			esac
		done
	}
	[ -s "$work/$1" ] || { echo "the guest of $2 gave no verdict" && exit 1; }
}

for _ in 1 2 3 4 5 6 7 8 9; do
	measure list "$BUILD/run_tests.sh" -l
	measure released-list "$RELEASE/build/run_tests.sh" -l
done
target "run_tests.sh -l over the release's, seconds" "$(median list)" "$(median released-list)" '<=' 0.33
in_guest guest . "$BUILD"
in_guest released-guest "$RELEASE" "$RELEASE/build"
target "--only kernel in a guest over the release's, seconds" "$(median guest)" "$(median released-guest)" \
	'<=' 1.5
finish
