# SPDX-License-Identifier: GPL-2.0
# The cache of unpacked Debian packages. apt runs with the host's sources and keys but with lists
# of its own, so it needs no root and changes nothing in the host's package set-up.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

# cached NAME FILLER [ARG...]: sets entry to the cache's folder NAME. If that is missing,
# `FILLER DIR ARG...` makes it first. It appears by a rename, so it is either whole or absent.
cached() {
	entry=${XDG_CACHE_HOME:-$HOME/.cache}/probetest/$1
	case $entry in
	*[[:space:]:]*) die "kbuild cannot work in '$entry'; set XDG_CACHE_HOME to a plainer path" ;;
	[!/]*) die "XDG_CACHE_HOME must be an absolute path" ;;
	esac
	[ ! -d "$entry" ] || return 0
	filler=$2
	shift 2
	mkdir -p "${entry%/*}" || die "cannot write to the cache"
	(
		lock "$entry"
		[ ! -d "$entry" ] || exit 0
		say "preparing $entry"
		rm -rf "$entry.partial"
		mkdir "$entry.partial"
		"$filler" "$entry.partial" "$@"
		mv "$entry.partial" "$entry"
	) 9>"$entry.lock"
}

# Takes the lock on descriptor 9, which guards $1.
lock() {
	flock -n 9 || { say "waiting for another run to finish with $1" && flock 9; }
}

# private_apt ARCH apt-get|apt-cache ARG...
private_apt() (
	state=$run/apt-$1
	if [ ! -d "$state" ]; then
		mkdir -p "$state/lists/partial" "$state/archives/partial"
		: >"$state/status"
		cat >"$state/conf" <<-END
			#clear APT::Architectures;
			#clear APT::Update;
			#clear DPkg;
			APT::Architecture "$1";
			APT::Architectures { "$1"; };
			Acquire::Languages "none";
			Acquire::Retries "3";
			Dir::State "$state";
			Dir::State::lists "$state/lists";
			Dir::State::status "$state/status";
			Dir::Cache "$state";
			Dir::Cache::archives "$state/archives";
			Dir::Cache::pkgcache "$state/pkgcache.bin";
		END
		# A source that lacks this architecture is no error. A missing package is, later.
		apt-get -c "$state/conf" update >>"$run/apt.log" 2>&1 || :
	fi
	program=$2
	shift 2
	LC_ALL=C "$program" -c "$state/conf" "$@" 2>>"$run/apt.log"
)

apt_failed() {
	grep '^[EW]:' "$run/apt.log" | grep -v unsandboxed >&2 || :
	die "$@"
}

# dependency ARCH PACKAGE PATTERN: the package's dependency whose name fits the pattern.
dependency() {
	private_apt "$1" apt-cache depends "$2" | sed -n 's/^ *|*Depends: //p' | grep -m 1 -x "$3" ||
		apt_failed "this machine's apt sources have no $2 for $1"
}

# unpack DIR ARCH [--with-dependencies] PACKAGE...
unpack() (
	into=$1 for_arch=$2 verb=download
	shift 2
	[ "$1" != --with-dependencies ] || { verb=install && shift; }
	mkdir -p "$run/debs"
	cd "$run/debs" || exit 2
	private_apt "$for_arch" apt-get -y --download-only --no-install-recommends "$verb" "$@" \
		>>"$run/apt.log" || apt_failed "could not download for $for_arch: $*"
	for deb in ./*.deb "$run/apt-$for_arch"/archives/*.deb; do
		[ -f "$deb" ] || continue
		# A failure on the left of the pipe leaves the file.
		{ dpkg-deb --fsys-tarfile "$deb" && rm "$deb"; } |
			tar -x --ignore-zeros --no-same-owner --keep-directory-symlink -C "$into"
		[ ! -f "$deb" ] || die "could not unpack ${deb##*/}"
	done
)

need_apt() {
	need apt-get "it is needed to fetch $1"
}
