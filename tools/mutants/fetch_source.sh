#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: fetch_source.sh SERIES
#
# Prints the folder of the cache in which Debian's linux-source-SERIES is unpacked. Its `version`
# holds the full version of Linux. The package comes from this machine's release if that has it.
set -eu

checkout=$(dirname -- "$(readlink -f -- "$0")")/../..
# shellcheck source=tools/guest/common.sh
. "$checkout/tools/guest/common.sh"
# shellcheck source=tools/guest/cache.sh
. "$checkout/tools/guest/cache.sh"
# shellcheck source=tools/guest/debian.sh
. "$checkout/tools/guest/debian.sh"

# fetch DIR PACKAGE
fetch() {
	need_apt "the source of Linux"
	arch=$(dpkg --print-architecture)
	for from in "$(host_release)" sid $kernel_archives; do
		private_apt "$arch" apt-cache --no-all-versions show "$2" |
			sed -n 's/^Version: \([0-9.]*\).*/\1/p' >"$1/version"
		[ ! -s "$1/version" ] || break
	done
	unpack "$1" "$arch" "$2"
}

[ $# = 1 ] || die "usage: fetch_source.sh SERIES"
run=$(mktemp -d)
trap 'rm -rf "$run"' EXIT
cached "linux-source-$1" fetch "linux-source-$1"
echo "$entry"
