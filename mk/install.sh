#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: install.sh BUILD install|gen_tar FOLDER [COLLECTION ARCHIVE]
#
# Installs the suite from BUILD into FOLDER, or packs it into FOLDER/ARCHIVE. FOLDER/.probetest.sha1
# has the checksums of what we put there. Only a file that still has its checksum is replaced or
# removed, and if anything else is in the way, nothing is changed.
set -eu
build=$1 verb=$2 dest=$3
case $dest in /* | .*) ;; *) dest=./$dest ;; esac
sums=.probetest.sha1
unset CDPATH
mk=$(realpath -- "${0%/*}")
work=$(mktemp -d)
work=$(realpath -- "$work")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

not_ours() {
	printf '%s\n' "$dest/$1 is not ours, or was changed; move it away, or choose another INSTALL_PATH" >&2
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
		printf '%s\n' programs known-faults
		for tool in tools/*.c; do echo "${tool%.c}"; done
	} | (cd "$build" && xargs -d '\n' cp --parents -t "$1" --)
	(cd "$build/tests" && xargs cp -t "$1" <../programs)
}

sign() {
	find "$1" -type f ! -name $sums -printf '%P\n' | sort | checksums "$1" >"$1/$sums"
}

# Whether the folder has a file there that no symbolic link leads to.
is_plain() {
	[ -f "$dest/$1" ] && [ ! -L "$dest/$1" ] || return
	while [ "$1" != "${1%/*}" ]; do
		set -- "${1%/*}"
		[ ! -L "$dest/$1" ] || return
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

refuse_others() {
	cut -c 43- "$work/intact" >"$work/replaced"
	find "$new" -mindepth 1 ! -name $sums -printf '%P\n' | grep -Fxvf "$work/replaced" |
		while read -r path; do
			[ ! -L "$dest/$path" ] || not_ours "$path"
			[ ! -e "$dest/$path" ] || { [ -d "$dest/$path" ] && [ -d "$new/$path" ]; } ||
				not_ours "$path"
		done
}

new=$work/new
if [ "$verb" = gen_tar ]; then
	stage "$work/tree/$4"
	sign "$work/tree/$4"
	mkdir "$new"
	tar -caf "$new/$5" --force-local -C "$work/tree" -- "$4"
else
	stage "$new"
fi
sign "$new"

mkdir -p "$dest"
find_intact
refuse_others
# Until the copy is whole, both the old and the new files are ours.
sort -u "$work/intact" "$new/$sums" >"$dest/$sums"
if [ "$verb" = gen_tar ]; then
	# Archives in other formats stay.
	cp -f "$new/$5" "$dest"
else
	(cd "$dest" && xargs -rd '\n' rm -f -- <"$work/replaced")
	mv "$new/$sums" "$work"
	cp -R "$new/." "$dest"
	cp "$work/$sums" "$dest"
fi
