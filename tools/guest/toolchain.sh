# SPDX-License-Identifier: GPL-2.0
# Builds with the compilers of another release of Debian, which are unpacked into the cache.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

# toolchain_packages module|suite
toolchain_packages() {
	target=$(echo "${cross:+-$triplet}" | tr _ -)
	echo bash coreutils dash diffutils dpkg findutils grep gzip kmod libdw-dev libelf-dev make mawk \
		pahole pkgconf sed xz-utils binutils "gcc$target"
	[ "$1" = suite ] || return 0
	echo "g++$target" clang dwz lld mold
	[ "$from" = bookworm ] || echo "binutils-gold$target"
	[ -n "$cross" ] || echo libiberty-dev libkmod-dev musl-tools rustc zlib1g-dev
}

# with_toolchain RELEASE module|suite COMMAND...: runs the command with that release's /usr, or with
# this machine's if RELEASE is empty. All other paths stay as they are.
with_toolchain() (
	from=$1
	packages=$(toolchain_packages "$2")
	shift 2
	[ -n "$from" ] || exec "$@"
	# shellcheck disable=SC2086 # a list of names
	cached_system toolchain "$host_arch" $packages
	[ "$(id -u)" = 0 ] && unshare=-m || unshare=-rm
	unshare "$unshare" true || die "to use the compilers of $from, run as root or allow user namespaces" \
		"(on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0)"
	mkdir -p "$entry/usr/local" "$entry/usr/src"
	# shellcheck disable=SC2016 # the inner shell expands them
	exec unshare "$unshare" sh -euc 'for dir in local src; do
			[ ! -d /usr/$dir ] || mount --rbind /usr/$dir "$0/usr/$dir"
		done
		mount --rbind "$0/usr" /usr
		PATH=/usr/bin:/usr/sbin exec "$@"' "$entry" "$@"
)
