#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: setup.sh NEED|GROUP...
#
# Installs this system's packages for those parts of tools/packages. It fails if one of the group
# `build` cannot be installed, and only names any other. Standard output stays free for TAP.
#
# shellcheck disable=SC2086 # lists of names
set -euf
exec >&2
package=$(dirname -- "$0")/package.sh
wanted=$("$package" "$@")

# Each of these defines, for one package manager: is_installed NAME, is_offered NAME, refresh and
# install NAME...; and in advice, what to try if a package cannot be had.
use_apt() {
	export DEBIAN_FRONTEND=noninteractive
	advice="Check apt's sources; on Ubuntu they need the component universe."
	# Some names are packages in one release, and only provided by another package in the one before.
	installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
		sed -n 's/^installed //p' | tr , '\n' | awk '{ print $1 }')
	is_installed() { printf '%s\n' "$installed" | grep -qFx -e "$1"; }
	is_offered() { apt-cache show "$1" | grep -qFx "Package: $1"; }
	refresh() { apt-get update -qq; }
	install() { apt-get -o DPkg::Lock::Timeout=600 install -qq -y --no-install-recommends "$@"; }
}

use_dnf() {
	advice='On RHEL and its rebuilds, some are in the repository CodeReady Builder (CRB) or in EPEL.'
	builder=
	is_installed() { rpm -q "$1" || rpm -q --whatprovides "$1"; }
	is_offered() { dnf -q list "$1"; }
	# RHEL keeps kmod-devel and glibc-static in a repository that is off. It is on for our commands only.
	refresh() {
		builder=$(dnf -q repolist --disabled |
			awk '$1 ~ /^crb$|codeready.builder/ && $1 !~ /debug|source|eus/ { print $1; exit }')
	}
	install() { dnf -q -y ${builder:+"--enablerepo=$builder"} --setopt=install_weak_deps=False install "$@"; }
}

use_zypper() {
	advice="Check zypper's repositories."
	is_installed() { rpm -q --whatprovides "$1"; }
	is_offered() { zypper -qn search --match-exact "$1"; }
	refresh() { zypper -qn refresh; }
	install() { zypper -qn install --no-recommends "$@"; }
}

use_pacman() {
	advice='If the lists of packages are old, run pacman -Syu first.'
	is_installed() { pacman -T "$1"; }
	is_offered() { pacman -Si "$1"; }
	# Newer lists without an upgrade can break the system, so they are fetched only if there are none.
	refresh() { is_offered pacman >/dev/null 2>&1 || pacman -Sy; }
	install() { pacman -S --needed --noconfirm "$@"; }
}

# Of "NAME or NAME...", prints the first that can be had, unless that is installed.
choose() {
	for name; do
		[ "$name" != or ] || continue
		! is_installed "$name" >/dev/null 2>&1 || return 0
		[ $# = 1 ] || ! is_offered "$name" >/dev/null 2>&1 || break
	done
	echo "$name"
}

list_missing() {
	printf '%s\n' "$wanted" | while read -r names; do
		[ -z "$names" ] || choose $names </dev/null
	done | paste -sd ' '
}

case " $("$package" --systems) " in
*" debian "*) use_apt ;;
*" fedora "* | *" rhel "*) use_dnf ;;
*" suse "*) use_zypper ;;
*" arch "*) use_pacman ;;
*)
	echo "make setup knows apt, dnf, zypper and pacman. Install your system's packages for:" $wanted
	exit 1
	;;
esac

missing=$(list_missing)
[ -n "$missing" ] || exit 0
if [ "$(id -u)" != 0 ]; then
	echo "make setup needs root to install: $missing"
	exit 1
fi
refresh || echo "make setup: going on with the lists of packages that there are"
missing=$(list_missing)
[ -n "$missing" ] || exit 0
! install $missing || exit 0

echo "make setup: installing the packages one by one"
required='' optional=''
for name in $missing; do
	if install "$name"; then
		continue
	elif "$package" build | grep -qFx -e "$name"; then
		required="$required $name"
	else
		optional="$optional $name"
	fi
done
[ -z "$optional" ] || echo "make setup: could not install, so what needs them will skip or not run:$optional"
[ -z "$required" ] || echo "make setup: could not install, and the build needs:$required"
[ -z "$optional$required" ] || echo "$advice"
[ -z "$required" ]
