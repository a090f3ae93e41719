# SPDX-License-Identifier: GPL-2.0
# What guest.sh and chroot.sh both need. They set checkout.
# shellcheck shell=sh disable=SC2154

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit "${unprepared:-2}"
}

# need PROGRAM HOW_TO_GET_IT
need() {
	command -v "$1" >/dev/null || die "$1 is not installed; $2"
}

# need_package PROGRAM [NEED]: the name of the NEED in tools/packages is by default the program's.
need_package() {
	command -v "$1" >/dev/null || die "$1 is not installed; $(installing "${2:-$1}")"
}

installing() {
	package=$("$checkout/tools/package.sh" "$1") || :
	echo "run: sudo make setup${package:+, or install $package}"
}

# A make that started us must not pass its own variables on.
unset MAKEFLAGS MAKELEVEL

# Sets build to a build folder called $1 inside OUTPUT, and makes it. If the path is relative, it
# starts at the checkout.
inner_output() {
	outer=$(realpath -sm --relative-base="$checkout" -- "${OUTPUT:-$checkout/build}")
	outer=$(make -sC "$checkout" OUTPUT="$outer" print-output) || die "cannot build in OUTPUT"
	build=$outer/$1
	env -C "$checkout" mk/own.sh "$outer" mkdir "$1" || die "cannot build in $build"
}
