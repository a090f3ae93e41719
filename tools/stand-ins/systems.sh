# SPDX-License-Identifier: GPL-2.0
# What each stand-in has of its distribution.
#
#   os_id, os_like      ID and ID_LIKE of os-release
#   absent, builder     packages that it does not offer, or only in CodeReady Builder
#   cc, as, ld          defaults that are built into gcc and clang, the assembler and GNU ld
#   cflags, ldflags     the packager's flags
#   habits              functions of habits.sh
#
# shellcheck shell=sh disable=SC2034 # stand-in.sh reads the variables

x86() {
	[ "$(uname -m)" != x86_64 ] || echo "$@"
}

# describe NAME: fails if there is no such stand-in.
describe() {
	os_id=$1 os_like='' absent='' builder='' cc='' as='' ld='' habits=''
	frames="-fno-omit-frame-pointer $(x86 -mno-omit-leaf-frame-pointer)"
	hardened="-fstack-protector-strong -fstack-clash-protection $(x86 -fcf-protection)"
	fortified='-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3'
	# The row `user` is built with -O2 in one step, so LTO among these applies to all of it.
	cflags="-Wformat -Werror=format-security $hardened $fortified"
	ldflags='-flto=auto -Wl,-z,relro,-z,now,--as-needed'
	case $1 in
	fedora)
		cc='-fno-pie -no-pie -Wl,--no-as-needed'
		cflags="$cflags -fexceptions -fpie $frames $(x86 -mtls-dialect=gnu2)"
		ldflags="$ldflags -pie -Wl,-z,pack-relative-relocs,--build-id=sha1"
		habits='demangle_at_top minidebug_ping no_static_libc overlay_tmpdir'
		;;
	rhel)
		os_like='centos fedora' absent='mold busybox' builder='kmod-devel glibc-static'
		cc="-fno-pie -no-pie -Wl,--no-as-needed $(x86 -march=x86-64-v3)"
		cflags="$cflags -fexceptions -fpie" ldflags="$ldflags -pie"
		habits='demangle_at_top minidebug_ping no_static_libc libc_with_symtab deny_exec'
		;;
	ubuntu)
		os_like=debian absent="linux-perf linux-tools-$(uname -r) linux-headers-$(uname -r)"
		cc="$hardened $fortified $frames -Wl,-z,now"
		cflags="$cflags $frames" ldflags="$ldflags -Wl,-Bsymbolic-functions"
		habits='perf_script overlay_tmpdir'
		;;
	arch)
		cc='-fstack-protector-strong -Wl,--no-as-needed' ld='-z pack-relative-relocs'
		cflags="$cflags -fno-plt -fexceptions $frames"
		ldflags="$ldflags -Wl,-O1,--sort-common,-z,pack-relative-relocs"
		habits='newer_c'
		;;
	opensuse)
		os_id=opensuse-tumbleweed os_like='opensuse suse'
		cc='-Wl,--hash-style=both' as=--compress-debug-sections=zlib ld='-z now'
		cflags="$cflags -Werror=return-type"
		habits='demangle_at_top libkmod_in_folder no_static_libc libc_with_symtab deny_exec'
		;;
	# The most of all the others that can be had quickly, and without conda-forge.
	mixed)
		os_id=opensuse-tumbleweed os_like='opensuse suse'
		cc="$hardened $fortified $frames -fno-pie -no-pie -fno-plt -gdwarf-4 -Wl,-z,now"
		as=--compress-debug-sections=zlib ld='-z pack-relative-relocs'
		habits='demangle_at_top libkmod_in_folder newer_c minidebug_ping no_static_libc perf_script
			overlay_tmpdir deny_exec'
		;;
	*) return 1 ;;
	esac
}
