#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: own.sh FOLDER VERB [ARG...]
#
# Keeps the list of what we made in a build folder, so that nothing else there is overwritten or
# removed. The list is FOLDER/.probetest, in lines of "TYPE PATH" with find's letters for the types.
# Paths are relative to FOLDER, and no symbolic link below it is followed.
#
#   open NAME...           Starts the list. A folder that has one of these names already is refused.
#   mkdir PATH             Makes a folder.
#   claim PATH...          Clears the way for files that are about to be written.
#   track PATH COMMAND...  Runs a command, and lists the files that it adds to the folder PATH.
#   files PATH             Prints our files under PATH.
#   remove PATH            Removes those, and our folders there that are then empty.
#   clean NAME...          Removes all that is ours. It refuses a folder as open does.
#   give                   Gives all that is ours to the checkout's owner, if root runs it.
set -eu
root=$1 verb=$2
shift 2
list=$root/.probetest
checkout=${0%/*}/..
unset CDPATH

die() {
	echo "$*" >&2
	exit 1
}

not_ours() {
	die "$root/$1 is not ours; move it away, or choose another OUTPUT"
}

# After `sudo make`, the checkout's owner must be able to go on. Where chown is refused, as on
# some shared folders, the build is no less good.
is_sudo() {
	[ -z "$(find "$checkout" -maxdepth 0 -user 0)" ] && [ "$(id -u)" = 0 ]
}

give() {
	! is_sudo || chown -fh --reference="$checkout" -- "$@" || :
}

# What is there at and under the paths, in the list's format.
present() {
	env -C "$root" find "$@" -printf '%y %p\n' 2>/dev/null || :
}

# The part of that which is in the list.
ours() {
	present "$@" | grep -aFxf "$list" || :
}

all_ours() {
	# shellcheck disable=SC2046 # our own names have no blanks
	set -- $(sed 's|^. ||; s|/.*||; /^\.$/d' "$list" | sort -u)
	[ $# = 0 ] || ours "$@"
}

# each ENTRIES TYPES COMMAND...: runs the command on those of these types, the deepest first.
each() (
	entries=$1 types=$2
	shift 2
	cd "$root"
	printf '%s\n' "$entries" | sed -n "s/^[$types] //p" | LC_ALL=C sort -r | xargs -rd '\n' "$@"
)

delete() {
	each "$1" fl rm -f --
	each "$1" d rmdir --ignore-fail-on-non-empty --
}

make_folder() {
	case $1 in */*) make_folder "${1%/*}" ;; esac
	if [ ! -d "$root/$1" ] && mkdir "$root/$1" 2>/dev/null; then
		echo "d $1" >>"$list"
		give "$root/$1"
	fi
	[ ! -L "$root/$1" ] || not_ours "$1"
	# The second try says why.
	[ -d "$root/$1" ] || mkdir "$root/$1"
}

claim() {
	case $1 in */*) make_folder "${1%/*}" ;; esac
	if [ -L "$root/$1" ] || [ -d "$root/$1" ]; then
		not_ours "$1"
	elif grep -qFx "f $1" "$list"; then
		[ ! -e "$root/$1" ] || rm -f "$root/$1"
	elif [ -e "$root/$1" ]; then
		not_ours "$1"
	else
		echo "f $1" >>"$list"
	fi
}

# Whether the folder has a list.
is_ours() {
	[ ! -L "$list" ] || not_ours .probetest
	if [ -s "$list" ]; then
		[ "$(head -n 1 "$list")" = 'f .probetest' ] || not_ours .probetest
	else
		for name; do
			[ -z "$(present "$name" -prune)" ] || not_ours "$name"
		done
		return 1
	fi
}

case $verb in
open)
	if [ ! -d "$root" ]; then
		mkdir -p "$root"
		printf 'f .probetest\nd .\n' >>"$list"
		give "$root" "$list"
	elif [ ! -w "$root" ] || { [ -e "$list" ] && [ ! -w "$list" ]; }; then
		die "cannot write to $root; choose another OUTPUT, or run sudo make once more"
	elif ! is_ours "$@"; then
		echo 'f .probetest' >>"$list"
		give "$list"
	fi
	;;
mkdir)
	make_folder "$1"
	;;
claim)
	for path; do
		claim "$path"
	done
	;;
track)
	folder=$1 status=0
	shift
	make_folder "$folder"
	before=$(present "$folder")
	trap : HUP INT TERM
	"$@" || status=$?
	{ printf '%s\n\n' "$before" && present "$folder"; } |
		awk 'after && !old[$0] { print; fflush() } !NF { after = 1 } { old[$0] = 1 }' >>"$list"
	exit $status
	;;
files)
	ours "$1" | sed -n 's/^f //p'
	;;
remove)
	delete "$(ours "$1")"
	;;
clean)
	is_ours "$@" || exit 0
	delete "$(all_ours | grep -aFxv 'f .probetest')"
	if all_ours | grep -q '^d '; then
		# They hold files of the user's. Without the list, the next build would be refused.
		sed -i '1!{/^d /!d}' "$list"
	elif grep -qFx 'd .' "$list" && [ ! -L "$root" ]; then
		rm "$list"
		rmdir --ignore-fail-on-non-empty "$root"
	else
		rm "$list"
	fi
	;;
give)
	! is_sudo ||
		each "$(all_ours && grep -Fx 'd .' "$list")" dfl \
			chown -fh "$(stat -c %u:%g "$checkout")" -- || :
	;;
esac
