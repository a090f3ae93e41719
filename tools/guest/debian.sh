# SPDX-License-Identifier: GPL-2.0
# Debian's releases, and where this machine gets its packages from.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

releases='bookworm trixie sid'
# Where to look for a series of Linux.
kernel_archives="$releases trixie-backports"

check_release() {
	for known in $releases; do
		[ "$1" != "$known" ] || return 0
	done
	die "unknown release '$1'; there are $releases"
}

# This machine's release. On a system that is not Debian, $1 or else the oldest.
host_release() {
	grep -qsx ID=debian /etc/os-release || { echo "${1:-${releases%% *}}" && return; }
	sed -n 's|.*/sid$|sid|p; s/^VERSION_CODENAME=//p' /etc/debian_version /etc/os-release | head -n 1
}

# mirror [-security]: the one in this machine's apt sources, or else Debian's own.
mirror() {
	# shellcheck disable=SC2016 # apt's own variables
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		grep -Em 1 "^($(echo "$releases" | tr ' ' '|')|(old|un)?stable|testing)${1:-} " |
		cut -d ' ' -f 2 | grep . || echo "http://deb.debian.org/debian${1:-}"
}

# The lines of a sources.list for the release $1. Bookworm's Linux 6.12 is in its security archive.
release_sources() {
	keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	[ -f $keyring ] || die "Debian's packages cannot be checked without $keyring; $(installing debian-archive-keyring)"
	key="[signed-by=$keyring]"
	echo "deb $key $(mirror) $1 main"
	[ "$1" != bookworm ] || echo "deb $key $(mirror -security) $1-security main"
}
