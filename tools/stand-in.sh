#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: stand-in.sh fedora|rhel|ubuntu|arch|opensuse|mixed [RUN_TESTS_ARGS]
#
# Makes this Debian machine look like another distribution, as far as tools/stand-ins/systems.sh says
# and for this process alone. There it runs make setup, builds the suite into
# $OUTPUT/stand-ins/SYSTEM, and runs it. Needs root. The suite's own code gets CFLAGS, by default -O0,
# since LTO takes many minutes for it.
set -eu

checkout=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")
# shellcheck source=tools/guest/common.sh
. "$checkout/tools/guest/common.sh"
# shellcheck source=tools/guest/cache.sh
. "$checkout/tools/guest/cache.sh"
# shellcheck source=tools/stand-ins/systems.sh
. "$checkout/tools/stand-ins/systems.sh"
# shellcheck source=tools/stand-ins/habits.sh
. "$checkout/tools/stand-ins/habits.sh"

use_packages() {
	printf 'ID=%s\nID_LIKE="%s"\n' "$os_id" "$os_like" >"$work/os-release"
	mount --bind "$work/os-release" /etc/os-release
	for program in apt-get apt-cache dpkg-query dnf rpm zypper pacman; do
		ln -s "$checkout/tools/stand-ins/package-manager.sh" "$work/bin/$program"
	done
	export MOCK_INSTALLED="$work/installed" MOCK_ABSENT="$absent" MOCK_BUILDER="$builder"
}

use_compilers() {
	wrap as "$as"
	wrap ld "$ld"
	wrap g++ "-B$work/bin/ $cc"
	wrap clang++ "-B$work/bin/ -Qunused-arguments $cc"
	wrap gcc "-B$work/bin/ $cc $c_only"
	wrap cc "-B$work/bin/ $cc $c_only"
	wrap clang "-B$work/bin/ -Qunused-arguments $cc $c_only"
	# For musl-gcc.
	export REALGCC="$work/bin/gcc"
}

# enter FOLDER BUILD SYSTEM ARG...: in a mount namespace of its own.
enter() {
	outside=$1 work=$1/work build=$2 system=$3 launcher='' c_only=''
	shift 3
	describe "$system"
	mkdir "$work"
	mount -t tmpfs -o mode=755 stand-in "$work"
	mkdir "$work/bin"
	PATH=$work/bin:$PATH
	for habit in $habits; do
		$habit
	done
	# make cannot see that a compiler's defaults have changed.
	[ -z "$(find tools/stand-ins -newer "$build/obj/settings" 2>/dev/null)" ] || make -s OUTPUT="$build" clean
	use_packages
	use_compilers
	make -sj"$(nproc)" OUTPUT="$build" CFLAGS="${CFLAGS:--O0}" USERCFLAGS="$cflags" USERLDFLAGS="$ldflags" \
		setup all >&2 || die "the suite did not build on $system"
	exec ${launcher:+"$launcher"} "$build/run_tests.sh" "$@"
}

if [ "${1:-}" = --enter ]; then
	shift
	enter "$@"
fi
describe "${1:-}" || die "usage: tools/stand-in.sh fedora|rhel|ubuntu|arch|opensuse|mixed [RUN_TESTS_ARGS]"
[ "$(id -u)" = 0 ] || die "a stand-in needs root"
inner_output "stand-ins/$1"
cd "$checkout"
# Its path goes into wrappers, mount options and probes, so it must be a plain one.
outside=$(mktemp -d /tmp/probetest-stand-in.XXXXXX)
trap 'rm -rf "$outside"' EXIT
trap 'exit 1' HUP INT TERM
chmod 755 "$outside"
unshare -m tools/stand-in.sh --enter "$outside" "$build" "$@"
