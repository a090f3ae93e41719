# SPDX-License-Identifier: GPL-2.0
# The habits that a stand-in may have. Each changes only our own mount namespace, the folder $work,
# and the environment. $work/bin comes first in PATH.
# shellcheck shell=sh disable=SC2034,SC2154 # stand-in.sh shares its variables

# Lets a folder be changed for us alone.
cover() {
	! grep -qsFx "$1" "$work/covered" || return 0
	echo "$1" >>"$work/covered"
	layers=$(mktemp -d "$work/layers.XXXXXX")
	mkdir "$layers/upper" "$layers/work"
	mount -t overlay -o "lowerdir=$1,upperdir=$layers/upper,workdir=$layers/work,xino=off" overlay "$1"
}

# wrap PROGRAM FLAGS: as if the program had been built with these defaults.
wrap() {
	real=$(command -v "$1") || return 0
	printf '#!/bin/sh\nexec %s %s "$@"\n' "$real" "$2" >"$work/wrapper"
	chmod +x "$work/wrapper"
	mv "$work/wrapper" "$work/bin/$1"
}

demangle_at_top() {
	cover /usr/include
	mv /usr/include/libiberty/*.h /usr/include
}

libkmod_in_folder() {
	cover /usr/include
	mkdir /usr/include/kmod
	mv /usr/include/libkmod.h /usr/include/kmod
	sed 's|^Cflags:.*|Cflags: -I/usr/include/kmod|' \
		"$(pkg-config --variable=pcfiledir libkmod)/libkmod.pc" >"$work/libkmod.pc"
	export PKG_CONFIG_PATH="$work"
}

# gcc 15 takes C23 by default.
newer_c() {
	c_only=-std=gnu2x
}

# The libraries that programs map are put back, so that their files stay on a plain file system.
no_static_libc() {
	libraries=$(dirname "$(realpath "$(gcc -print-file-name=libc.a)")")
	mkdir "$work/libraries"
	mount --bind "$libraries" "$work/libraries"
	cover "$libraries"
	rm "$libraries/libc.a"
	for file in "$work"/libraries/libc.so.6 "$work"/libraries/ld*.so.*; do
		mount --bind "$file" "$libraries/${file##*/}"
	done
}

fetch_libc() {
	micromamba create -qy -p "$1/env" --override-channels -c conda-forge --always-copy \
		sysroot_linux-64=2.39 >&2 || die "could not fetch glibc from conda-forge"
}

# conda-forge's glibc 2.39 keeps .symtab. This machine's programs run on it if theirs is no newer.
libc_with_symtab() {
	if ! command -v micromamba >/dev/null || [ "$(uname -m)" != x86_64 ] ||
		! getconf GNU_LIBC_VERSION | awk '{ exit $2 > 2.39 }'; then
		say "$system goes without a libc with .symtab, which takes micromamba, x86-64 and glibc 2.39 or older"
		return
	fi
	cached glibc-2.39 fetch_libc
	libraries=$(dirname "$(realpath "$(gcc -print-file-name=libc.so.6)")")
	# No program starts between the change of the loader and that of libc: one mount makes both.
	mkdir "$work/glibc"
	cp "$entry"/env/*/sysroot/lib64/*.so.[0-9] "$work/glibc"
	mount -t overlay -o "lowerdir=$work/glibc:$libraries" overlay "$libraries"
	for file in "$entry"/env/*/sysroot/lib64/libc.so.6 "$entry"/env/*/sysroot/lib64/ld*.so.2; do
		mount --bind "$file" "$libraries/${file##*/}"
	done
}

minidebug_ping() (
	layout=minidebug objcopy=objcopy CROSS_COMPILE=
	# shellcheck source=fixtures/layouts.sh
	. fixtures/layouts.sh
	gcc -D_GNU_SOURCE -O2 -g -fno-omit-frame-pointer -fpie -pie -o "$work/bin/ping" fixtures/pinglike.c
	lay_out "$work/bin/ping"
)

# Ubuntu's perf is a script that starts the running kernel's perf.
perf_script() {
	wrap perf ''
}

# As virtme-ng has on /tmp: its files are on another device than its folders.
overlay_tmpdir() {
	TMPDIR=$(mktemp -d "$outside/tmp.XXXXXX")
	export TMPDIR
	cover "$TMPDIR"
}

# PR_SET_MDWE forbids what SELinux does without execmod and execmem. It is for the run, not the build.
deny_exec() {
	gcc -o "$work/deny_exec" tools/stand-ins/deny_exec.c
	launcher=$work/deny_exec
}
