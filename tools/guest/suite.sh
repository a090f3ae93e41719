# SPDX-License-Identifier: GPL-2.0
# The guest's user space: its root, the perf under test and the suite itself.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

sysroot_packages="binutils busybox-static coreutils dash iputils-ping libc6-dbg libc6-dev
	libdw-dev libelf-dev libiberty-dev libkmod-dev libstdc++6 linux-perf zlib1g-dev"

# Makes PERF an absolute path. In a guest with a sysroot, the default is the perf there.
check_perf() {
	if [ -n "${PERF:-}" ]; then
		if ! found=$(command -v -- "$PERF") || [ ! -f "$found" ] || [ ! -x "$found" ]; then
			die "PERF names '$PERF', which is not a program"
		fi
		PERF=$(realpath -s -- "$found")
	elif [ -z "$cross$debian" ] && PERF=$(command -v perf) && [ -z "$(elf_machine "$PERF")" ]; then
		# Ubuntu's is a script that goes by uname -r, which is another in the guest.
		PERF=$(first_of "/usr/lib/linux-tools/$(uname -r)/perf" /usr/lib/linux-tools/*/perf) ||
			[ "$(command -v perf)" = /usr/bin/perf ] || PERF=$(command -v perf)
	fi
	[ -z "${PERF:-}" ] || export PERF
}

elf_machine() {
	LC_ALL=C readelf -h "$1" 2>/dev/null | sed -n 's/^ *Machine: *//p'
}

# Sets sysroot, which is empty where the guest runs this machine's own programs, and busybox.
find_root() {
	from=${debian:-$(host_release)}
	if [ -n "$cross$debian" ]; then
		# shellcheck disable=SC2086 # a list of names
		cached_system sysroot "$arch" $sysroot_packages
		sysroot=$entry busybox=$entry/bin/busybox
	else
		sysroot=
		busybox=$(PATH=$PATH:/usr/sbin:/sbin; command -v busybox-static || command -v busybox) || :
		if [ -z "$busybox" ] || readelf -l "$busybox" | grep -q INTERP; then
			cached "busybox-$arch" fetch_busybox
			busybox=$(find "$entry" -type f -path '*/bin/busybox')
		fi
	fi
	case $(elf_machine "${PERF:-}") in
	"" | "$(elf_machine "$busybox")") ;;
	*) die "PERF names '$PERF', which is not a program for $arch" ;;
	esac
}

fetch_busybox() {
	command -v apt-get >/dev/null || die "the guest needs a static busybox; $(installing busybox) (on RHEL, from EPEL)"
	unpack "$1" "$arch" busybox-static
}

# guest_make RELEASE TOOLS ARG...: as with_toolchain, for this guest.
guest_make() {
	tools_from=$1 tools=$2
	shift 2
	with_toolchain "$tools_from" "$tools" make -sj "$(nproc)" OUTPUT="$build" CROSS_COMPILE="$cross" \
		SYSROOT="${cross:+$sysroot}" KDIR="$headers" ROWS="${ROWS:-*}" "$@" >&2
}

# Installs the suite into $run/suite. Each kind of guest keeps its build folder between runs.
build_suite() (
	inner_output "guest/${debian:+$debian-}$arch"
	cd "$checkout" || exit 2
	exec 9<"$build"
	lock "$build"
	say "building for Linux $release on $arch"
	# Debian's headers need the compiler of their own release. The next make finds the module built.
	if [ -n "$kernel_from" ] && [ "$kernel_from" != "${debian:-$(host_release none)}" ]; then
		guest_make "$kernel_from" module module || die "the fixture module did not build"
	fi
	guest_make "$debian" suite install DESTDIR= INSTALL_PATH="$run/suite" || die "the suite did not build"

	[ -e "$run/suite/fixtures/module/missing" ] || exit 0
	[ -z "$kernel_from" ] || die "the fixture module did not build"
	say "the module cases will skip; set KDIR to this kernel's headers"
)
