#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: [SYSROOT=DIR] [CROSS_COMPILE=TRIPLET-] libraries.sh --cflags|--libs COMPILER [FLAG...]
#
# Prints the flags for the libraries that the suite links, or says which package is missing.
set -eu
which=$1
shift
pkg_config=${PKG_CONFIG:-pkg-config}

# missing NEED TEXT
missing() {
	echo "$2; run make setup, or install $(tools/package.sh "$1")${target:+ for the target}" >&2
	exit 1
}

target=
command -v "$pkg_config" >/dev/null || missing pkg-config "$pkg_config is not installed"
target=${SYSROOT:-}${CROSS_COMPILE:-}
# The host's own libraries are of no use to such a build. Yocto and Buildroot say themselves where to look.
if [ -n "$target" ] && [ -z "${PKG_CONFIG:-}${PKG_CONFIG_LIBDIR:-}" ]; then
	root=${SYSROOT:-$("$@" -print-sysroot 2>/dev/null || :)}
	root=${root%/} triplet=$("$@" -dumpmachine | sed 's/-.*-linux/-linux/')
	export PKG_CONFIG_SYSROOT_DIR="$root" PKG_CONFIG_LIBDIR="$root/usr/$triplet/lib/pkgconfig"
	for dir in "lib/$triplet" lib64 lib share; do
		PKG_CONFIG_LIBDIR=$PKG_CONFIG_LIBDIR:$root/usr/$dir/pkgconfig
	done
	# The compiler searches these by itself, and in the right order.
	export PKG_CONFIG_SYSTEM_INCLUDE_PATH="$root/usr/include"
	export PKG_CONFIG_SYSTEM_LIBRARY_PATH="$root/usr/lib/$triplet:$root/usr/lib64:$root/usr/lib"
fi

libraries='libdw libelf libkmod zlib'
for library in $libraries; do
	"$pkg_config" --exists --print-errors "$library" || missing "$library" "the headers of $library were not found"
done
# It brought dwfl_frame_reg().
if ! "$pkg_config" --atleast-version=0.188 libdw; then
	echo "libdw is $("$pkg_config" --modversion libdw), and the suite needs 0.188 or later;" \
		"name a newer elfutils in PKG_CONFIG_PATH" >&2
	exit 1
fi
# libiberty has no file for pkg-config.
if printf '#if !__has_include(<libiberty/demangle.h>) && !__has_include(<demangle.h>)\nabsent\n#endif\n' |
	"$@" -E -P -xc - | grep -qx absent; then
	missing libiberty "the headers of libiberty were not found"
fi
# shellcheck disable=SC2086 # a list of names
"$pkg_config" "$which" $libraries
