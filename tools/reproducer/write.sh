#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: write.sh DIR
#
# Completes a reproducer. DIR has report.txt, and in `recipe` the commands that show the fault. This
# adds the sources of the fixtures that they name, and run.sh, which builds those and then runs them.
#
# The recipe has offsets in functions, which hold for one compiler's code. So a fixture comes with
# that code as assembly, and is built from that.
#
# shellcheck disable=SC2016,SC2086 # it writes a script; flags are lists of words
set -eu
tools=$(dirname -- "$(realpath -- "$0")")
fixtures=${tools%/*}
CLANG=clang USER_CC=cc CROSS_COMPILE='' MACHINE=$(uname -m | sed s/ppc64le/powerpc64le/)
# shellcheck source=fixtures/compilers.sh
. "$tools/compilers.sh"
cd -- "$1"
mkdir src

# Adds a file of the fixtures' sources, and those that it includes.
add_source() (
	[ -f "$fixtures/src/$1" ] && [ ! -e "src/$1" ] || exit 0
	cp "$fixtures/src/$1" src
	sed -n 's/^#include "\(.*\)"/\1/p' "src/$1" | while read -r header; do
		add_source "$header"
	done
)

# to_assembly SOURCE OUTPUT. Rust, link-time optimisation and split DWARF have no such form.
to_assembly() (
	case "$1 $flags $options" in *.[sS]\ * | *.rs\ * | *-flto* | *-gsplit-dwarf*) exit 1 ;; esac
	cd src
	$cc $base $options -fdebug-prefix-map="$PWD"=. -S "../src/$1" -o "$2" 2>/dev/null
)

# Prints the commands for the program $name.
build_program() {
	options='' words='' stated=$flags
	[ "$compiler" = user ] || stated="$(base_flags $flags $recipe) $flags"
	case $recipe in
	*.rs*) cc=$(command_for rs) base="-g --edition=2021 $(rust_flags)" ;;
	*.cc*) cc=$(command_for cc) base="-std=gnu++17 -g -Wl,--build-id $stated" ;;
	*) cc=$(command_for c) base="-std=gnu11 -D_GNU_SOURCE -g -Wl,--build-id $stated" ;;
	esac
	for word in $recipe; do
		case $word in -*) options="$options $word" ;; esac
	done
	for word in $recipe; do
		case $word in
		arch=* | -x*) continue ;;
		-*) add_source "${word##*/}" ;;
		*)
			add_source "$word"
			if to_assembly "$word" "$name-${word%.*}.s"; then
				word=$name-${word%.*}.s
			elif grep -qE '^(uprobe|probes_).*\+0x[1-9a-f]' recipe; then
				echo "compiled_by '$(${cc%% *} --version 2>/dev/null | sed "s/'//g; q")' ${cc%% *}"
			fi
			word=../src/$word
			;;
		esac
		words="$words $word"
	done
	echo step $cc $base $words -o "$name" | sed 's/\$/\\$/g'
	echo "cp $name $name.full"
}

# Prints the commands for the programs of $row that the recipe names.
build_row() {
	echo "enter \"\$dir\"/$row"
	names=
	while read -r name rows recipe; do
		grep -qE "\"/$row/$name( |\$)" recipe || continue
		fits "$rows" || continue
		build_program
		names="$names $name"
	done <<-END
		$(set +f && sed '/^#/d; /^$/d' "$fixtures"/src/*.programs)
	END
	[ "$layout" != plain ] || return 0
	cp "$tools/layouts.sh" .
	echo "layout=$layout objcopy=objcopy work=\$dir"
	echo 'claim() { mkdir -p "$(dirname "$1")"; }'
	echo '. "$here/layouts.sh"'
	printf 'lay_out %s || exit 2\n' $names
	echo "finish_layout$names || exit 2"
	[ "$layout" != buildid ] || echo use_debug_files
}

# Whether $row fits one of the globs, which have commas between them.
fits() {
	for glob in $(echo "$1" | tr , ' '); do
		# shellcheck disable=SC2254 # it is a glob
		case $row in $glob) return 0 ;; esac
	done
	return 1
}

set -f
{
	cat <<-'END'
		#!/bin/sh
		# SPDX-License-Identifier: GPL-2.0
		# Exits with 1 while the fault of report.txt is there, 0 once it is not, and 2 if it cannot
		# tell. PERF names the perf to test.
		here=$(dirname "$(realpath "$0")")
	END
	sed 1q recipe
	printf '. "$here/common.sh"\n\n'
	grep '^[a-z]' "$fixtures/builds" | while read -r row compiler layout flags; do
		! grep -q "\"/$row/" recipe || build_row
	done
	if grep -q '"/support/linger' recipe; then
		add_source linger.c
		echo 'enter "$dir"/support'
		echo step cc -O2 -fno-stack-protector -fno-pie -static -nostdlib ../src/linger.c -o linger
	fi
	sed '1s/.*//' recipe
} >run.sh
rm recipe
cp "$tools/common.sh" .
chmod +x run.sh
