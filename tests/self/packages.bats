#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# make setup, the build's errors and the remedies name the packages of the system that they are on.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

setup() {
	unshare -m true || skip "needs a mount namespace"
	mkdir "$TMP/bin"
	for program in apt-get apt-cache dpkg-query dnf rpm zypper pacman; do
		ln -s "$TOP/tools/stand-ins/package-manager.sh" "$TMP/bin/$program"
	done
	export MOCK_INSTALLED=$TMP/installed
	cd "$TOP" || return
}

# on ID ID_LIKE COMMAND...
on() {
	printf 'NAME="A system"\nID="%s"\nID_LIKE="%s"\n' "$1" "$2" >"$TMP/os-release"
	shift 2
	# shellcheck disable=SC2016 # the inner shell expands them
	PATH=$TMP/bin:$PATH unshare -m sh -c 'mount --bind "$0" /etc/os-release && exec "$@"' \
		"$TMP/os-release" "$@"
}

was_installed() {
	for name; do
		grep -Fx -- "$name" "$MOCK_INSTALLED" || return
	done
}

@test "setup installs each system's own packages, and each only once" {
	while IFS=: read -r id like packages; do
		: >"$MOCK_INSTALLED"
		on "$id" "$like" make -s setup setup-mutants
		on "$id" "$like" make -s setup setup-mutants
		# shellcheck disable=SC2086 # a list of names
		was_installed $packages
		[ -z "$(sort "$MOCK_INSTALLED" | uniq -d)" ]
	done <<-END
		debian::libdw-dev linux-perf libunwind-dev
		elementary:ubuntu:libdw-dev linux-tools-$(uname -r) debian-archive-keyring
		fedora::elfutils-devel glibc-static musl-gcc kernel-devel-$(uname -r)
		rocky:rhel centos fedora:elfutils-devel virtiofsd
		arch::pkgconf linux-headers rust
		opensuse-leap:suse opensuse:libkmod-devel glibc-devel-static
	END
}

@test "setup takes the next name if the first is not offered" {
	MOCK_ABSENT="linux-perf linux-tools-$(uname -r)" run -0 on ubuntu debian make -s setup-suite
	[ -z "$output" ]
	was_installed linux-tools-generic
}

@test "an optional package that cannot be had is named, and a required one is an error" {
	MOCK_ABSENT=mold run -0 on arch '' make -s setup-suite
	has_line 'will skip or not run: mold$'
	was_installed gcc lld dwz
	: >"$MOCK_INSTALLED"
	MOCK_ABSENT='mold kmod-devel' run -2 on rhel fedora make -s setup-suite
	has_line 'the build needs: kmod-devel$'
	has_line CRB
	was_installed gcc lld dwz
}

@test "setup uses RHEL's CodeReady Builder" {
	MOCK_BUILDER='kmod-devel glibc-static' on rhel fedora make -s setup-suite
	was_installed kmod-devel glibc-static
}

@test "setup says what is needed on a system that it does not know, and refuses a need that is not known" {
	run -2 on gentoo '' make -s setup-suite
	has_line 'packages for: .*libdw .*perf '
	run -1 on debian '' tools/setup.sh build nonsense
	has_line 'has no nonsense'
	[ ! -s "$MOCK_INSTALLED" ]
}

@test "the build names the package of a library that is missing, and refuses an old libdw" {
	local make=(make -s OUTPUT="$TMP/out" "$TMP/out/obj/settings")

	run -2 on fedora '' "${make[@]}" PKG_CONFIG=absent
	has_line '^absent is not installed; .* install pkgconf-pkg-config$'
	mkdir "$TMP/pc"
	export PKG_CONFIG_LIBDIR=$TMP/pc
	run -2 on fedora '' "${make[@]}"
	has_line 'headers of libdw were not found; .* install elfutils-devel$'
	for library in libdw libelf libkmod zlib; do
		printf 'Name: x\nDescription: x\nVersion: 0.186\n' >"$TMP/pc/$library.pc"
	done
	run -2 on fedora '' "${make[@]}"
	has_line '^libdw is 0.186, and the suite needs 0.188'
	sed -i s/186/188/ "$TMP"/pc/*
	run -2 on fedora '' "${make[@]}" CFLAGS='-nostdinc -Imk'
	has_line 'headers of libiberty were not found; .* install binutils-devel$'
	on fedora '' "${make[@]}"
}

@test "a build with SYSROOT takes the libraries from there" {
	mkdir -p "$TMP/root/usr/lib64/pkgconfig" "$TMP/root/usr/include"
	touch "$TMP/root/usr/include/demangle.h"
	run -1 env SYSROOT="$TMP/root" mk/libraries.sh --cflags gcc --sysroot="$TMP/root"
	for library in libdw libelf libkmod zlib; do
		printf 'Name: x\nDescription: x\nVersion: 1\nCflags: -I/usr/include/kmod\n' \
			>"$TMP/root/usr/lib64/pkgconfig/$library.pc"
	done
	run -0 env SYSROOT="$TMP/root" mk/libraries.sh --cflags gcc --sysroot="$TMP/root"
	[ "${output% }" = "-I$TMP/root/usr/include/kmod" ]
}

@test "a remedy names this system's package" {
	need_uprobes
	mkdir "$TMP/few"
	ln -s "$(command -v dirname)" "$(command -v readlink)" "$TMP/few"
	while IFS=: read -r id like ping perf; do
		run -0 on "$id" "$like" env PATH="$TMP/few" "$RUN" 'inet_pton.*.fp.named' inet_pton.native.fp.ping
		has_line "ping is not installed .*install $ping\)"
		has_line "perf is not installed .*install $perf"
	done <<-END
		debian::iputils-ping:linux-perf,
		elementary:ubuntu:iputils-ping:linux-tools-[0-9][^ ]* or linux-perf
		rocky:rhel centos fedora:iputils:perf,
		gentoo::ping:perf,
	END
}

@test "Ubuntu's script that finds no perf is an absent perf, unless the user named it" {
	need_uprobes
	local cases=(inet_pton.script.fp.named inet_pton.native.fp.named)

	printf '#!/bin/sh\necho "WARNING: perf not found for kernel 9.9" >&2\nexit 2\n' >"$TMP/bin/perf"
	chmod +x "$TMP/bin/perf"
	run -0 on ubuntu debian "$RUN" "${cases[@]}"
	has_line '# SKIP perf is not installed for this kernel$'
	has_line 'install linux-tools-'
	has_line 'PERF'
	run -1 on ubuntu debian env PERF="$TMP/bin/perf" "$RUN" "${cases[@]}"
	has_line 'perf cannot start'
	sed -i 's/WARNING.*kernel/no libc/' "$TMP/bin/perf"
	run -1 on ubuntu debian "$RUN" "${cases[@]}"
	has_line 'perf cannot start'
}
