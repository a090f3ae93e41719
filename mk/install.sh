#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: install.sh BUILD tree|prefix FOLDER
#        install.sh BUILD archive FOLDER COLLECTION ARCHIVE
#
# Installs the suite from BUILD as one tree at FOLDER, or below the prefix FOLDER, or packs it into
# FOLDER/ARCHIVE. A file .probetest.sha1 has the checksums of what we put there. Only a file that
# still has its checksum is replaced or removed, and if anything else is in the way, nothing is changed.
set -eu
build=$1 layout=$2 dest=$3
case $dest in /* | .*) ;; *) dest=./$dest ;; esac
sums=.probetest.sha1 variable=INSTALL_PATH
if [ "$layout" = prefix ]; then
	home=lib/probetest
	sums=$home/$sums variable=PREFIX
	umask 022
fi
unset CDPATH
mk=$(realpath -- "${0%/*}")
work=$(mktemp -d)
work=$(realpath -- "$work")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

not_ours() {
	printf '%s\n' "$dest/$1 is not ours, or was changed; move it away, or choose another $variable" >&2
	exit 1
}

# checksums FOLDER: for the paths in the input.
checksums() {
	(cd "$1" && xargs -rd '\n' sha1sum --)
}

# stage FOLDER: lays the suite out. kselftest's runner wants the programs at the top.
stage() {
	mkdir -p "$1"
	cp run_tests.sh config settings "$1"
	{
		"$mk/own.sh" "$build" files fixtures
		"$mk/own.sh" "$build" files repairs
		printf '%s\n' programs known-faults
		sed 's|^|cases/|' "$build/programs"
		for tool in tools/*.c; do echo "${tool%.c}"; done
	} | (cd "$build" && xargs -d '\n' cp --parents -t "$1" --)
	(cd "$build/tests" && xargs cp -t "$1" <../programs)
	# For lib/run/integrity.c. No verdict rests on the scripts, whose first line rpm rewrites.
	(cd "$1" && find fixtures -type f ! -name '*.sh' | LC_ALL=C sort | xargs -rd '\n' cksum >checksums)
}

# link_command NAME PATH: the link is relative, so it holds no DESTDIR.
link_command() {
	ln -s "$(realpath -m --relative-to="$dest/bin" "$dest/$home")/$2" "$new/bin/$1"
	install -Dm 644 -t "$new/share/man/man1" "$build/man/man1/$1.1"
}

stage_prefix() {
	stage "$new/$home"
	mkdir "$new/bin"
	link_command probetest run_tests.sh
	link_command framecheck tools/framecheck
	link_command probeaudit tools/probeaudit
	link_command chainaudit tools/chainaudit
	install -Dm 644 -t "$new/share/licenses/probetest" COPYING
	chmod -R go=u-w "$new"
}

sign() {
	find "$1" -type f ! -name .probetest.sha1 -printf '%P\n' | LC_ALL=C sort | checksums "$1" >"$1/$sums"
}

# Other software has these folders of a prefix too, and they may be links.
is_shared() {
	case $layout:$1 in prefix:*/probetest | prefix:*/probetest/*) return 1 ;; esac
	[ "$layout" = prefix ]
}

# Whether the folder has a file there that no symbolic link leads to.
is_plain() {
	[ -f "$dest/$1" ] && [ ! -L "$dest/$1" ] || return
	while [ "$1" != "${1%/*}" ]; do
		set -- "${1%/*}"
		[ ! -L "$dest/$1" ] || is_shared "$1" || return
	done
}

# Writes the checksums of our files that are still as we left them to $work/intact.
find_intact() {
	if is_plain $sums; then
		cat "$dest/$sums"
	elif [ -e "$dest/$sums" ] || [ -L "$dest/$sums" ]; then
		not_ours $sums
	fi >"$work/old"
	while read -r _ path; do
		case /$path/ in */../* | //*) continue ;; esac
		! is_plain "$path" || printf '%s\n' "$path"
	done <"$work/old" | sort -u | checksums "$dest" >"$work/now"
	grep -Fxf "$work/old" "$work/now" >"$work/intact" || :
}

# Whether nothing is lost if our new PATH goes there.
is_free() {
	if [ -L "$new/$1" ] && [ -L "$dest/$1" ]; then
		[ "$(readlink "$new/$1")" = "$(readlink "$dest/$1")" ]
	elif [ -d "$new/$1" ] && [ -d "$dest/$1" ]; then
		[ ! -L "$dest/$1" ] || is_shared "$1"
	else
		[ ! -e "$dest/$1" ] && [ ! -L "$dest/$1" ]
	fi
}

refuse_others() {
	cut -c 43- "$work/intact" >"$work/replaced"
	find "$new" -mindepth 1 ! -name .probetest.sha1 -printf '%P\n' | grep -Fxvf "$work/replaced" |
		while read -r path; do
			is_free "$path" || not_ours "$path"
		done
}

new=$work/new
case $layout in
tree) stage "$new" ;;
prefix) stage_prefix ;;
archive)
	stage "$work/tree/$4"
	sign "$work/tree/$4"
	mkdir "$new"
	tar -caf "$new/$5" --force-local -C "$work/tree" -- "$4"
	;;
esac
sign "$new"

mkdir -p "$dest"
find_intact
refuse_others
mkdir -p "$(dirname "$dest/$sums")"
# Until the copy is whole, both the old and the new files are ours.
sort -u "$work/intact" "$new/$sums" >"$dest/$sums"
if [ "$layout" = archive ]; then
	# Archives in other formats stay.
	cp -f "$new/$5" "$dest"
else
	(cd "$dest" && xargs -rd '\n' rm -f -- <"$work/replaced")
	mv "$new/$sums" "$work/sums"
	dest=$(realpath "$dest")
	(cd "$new" && find . ! -type d -exec cp -P --parents -t "$dest" {} +)
	cp "$work/sums" "$dest/$sums"
fi
