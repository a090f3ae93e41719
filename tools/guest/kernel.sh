# SPDX-License-Identifier: GPL-2.0
# Finds the kernel to boot. find_kernel sets:
#   image, kernel_config, release
#   module_dir   where to look for its modules
#   headers      what to build the fixture module against; may not exist
#   vmlinux      its ELF file with debug information; may not exist
#   kernel_from  the release of Debian that we fetched it from, if we did
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

find_kernel() {
	kernel_from=
	if [ -z "$1$debian$cross" ] && ! command -v apt-get >/dev/null; then
		use_package ''
	elif printf '%s\n' "$1" | grep -Eqx '([0-9]+\.[0-9]+)?'; then
		cached "linux-${debian:-$(host_release)}-${1:+$1-}$arch" fetch_kernel "$1"
		kernel_from=$(cat "$entry/from")
		use_package "$entry"
	else
		[ -d "$1" ] || die "--kernel takes a series such as 6.12 or a folder, and '$1' is neither"
		tree=$(readlink -f -- "$1")
		if [ -f "$tree/.config" ]; then
			use_build_tree "$tree"
		else
			use_package "${tree%/}"
		fi
	fi
	[ -z "${KDIR:-}" ] || [ -n "$kernel_from" ] || headers=$(readlink -m -- "$KDIR")
	check_config
}

use_build_tree() {
	kernel_config=$1/.config image=$1/$boot_file module_dir=$1 headers=$1 vmlinux=$1/vmlinux
	check_arch
	[ -f "$image" ] || die "$image does not exist; build the kernel first"
	release=$(cat "$1/include/config/kernel.release") || die "$1 is not a whole build tree"
}

# Prints the first of the paths that exists.
first_of() {
	for path; do
		[ ! -e "$path" ] || { printf '%s\n' "$path" && return; }
	done
	return 1
}

# Sets release to that of the one kernel in the folder $1, or of the running one among several.
choose_release() {
	release=$(for path in "$1"/boot/config-* "$1"/lib/modules/*/config "$1"/usr/lib/modules/*/config \
		"$1"/usr/lib/modules/*/build/.config; do
		[ ! -e "$path" ] || basename "$(printf '%s\n' "$path" | sed -E 's,/(build/\.)?config$,,')"
	done | sed 's/^config-//' | sort -u)
	release=$(printf '%s\n' "$release" | grep -Fx "$(uname -r)" || printf '%s\n' "$release")
	case $release in
	'') die "${1:-/} has neither a build tree's .config nor a kernel package's config" ;;
	*[[:space:]]*) die "${1:-/} holds more than one kernel" ;;
	esac
}

# The folder $1 has a kernel's files where Debian, Ubuntu, Fedora, Arch or openSUSE put them.
use_package() {
	choose_release "$1"
	module_dir=$1/lib/modules/$release
	[ -d "$module_dir" ] || module_dir=$1/usr/lib/modules/$release
	kernel_config=$(first_of "$1/boot/config-$release" "$module_dir/config" "$module_dir/build/.config") ||
		die "${1:-/} has no configuration for $release"
	check_arch
	image=$(first_of "$1/boot/vmlinuz-$release" "$module_dir"/vmlinuz "$module_dir"/vmlinuz.unsigned \
		"$1/boot/vmlinux-$release" "$module_dir"/vmlinux "$module_dir"/vmlinux.unsigned) ||
		die "${1:-/} has no vmlinuz for $release"
	[ -r "$image" ] || die "cannot read $image"
	debug=$1/usr/lib/debug
	vmlinux=$(first_of "$debug/boot/vmlinux-$release" "$debug/boot/vmlinux-$release.debug" \
		"$debug/lib/modules/$release/vmlinux" "$debug/usr/lib/modules/$release/vmlinux.debug" \
		"$module_dir/build/vmlinux") || :
	# The link to the headers may name their installed path.
	headers=$(first_of "$1/usr/src/linux-headers-$release" "$1/usr/src/kernels/$release" \
		"$1$(readlink "$module_dir/build")/.config" "$module_dir/build") || headers=/lib/modules/$release/build
	headers=${headers%/.config}
	if [ -n "$1" ] && grep -qs '^include /usr/src/' "$headers/Makefile"; then
		cached "headers-$(echo "$headers $(cksum <"$kernel_config")" | cksum | tr ' ' -)" \
			relocate_headers "$1"
		headers=$entry
	fi
}

# Debian's headers name their other half by its installed path. This twin names the unpacked one.
relocate_headers() {
	find "$headers" -mindepth 1 -maxdepth 1 ! -name Makefile -exec ln -s -t "$1" {} +
	# shellcheck disable=SC2016 # it is make's variable
	sed -n 's/^KBUILD_OUTPUT *=.*/KBUILD_OUTPUT=$(CURDIR)/p' "$headers/Makefile" >"$1/Makefile"
	printf 'include %s%s\n' "$2" "$(sed -n 's/^include //p' "$headers/Makefile")" >>"$1/Makefile"
}

check_arch() {
	grep -qx "CONFIG_$kconfig=y" "$kernel_config" ||
		die "that kernel is not for $arch; name its architecture with --arch"
}

# lacking HEADING: the options that the kernel lacks, of the paragraphs whose heading starts with that
# regular expression. A heading with "on ARCH...:" is for those architectures only.
lacking() {
	awk -v start="^# ($1)" -v arch="$arch" -F = '
	NR == FNR { if ($2 ~ /^[ym]$/) done[$1]; next }
	/^#/ { wanted = $0 ~ start && ($0 !~ /[Oo]n [a-z0-9 ]*:/ || index($0, " " arch)) }
	wanted && /^CONFIG_/ && !($1 in done) { printf " %s", $1; done[$1] }
	' "$kernel_config" "$parts/guest.config" "$checkout/config"
}

check_config() {
	choose_transport
	needed=$(lacking "Needed to start|For $transport") wanted=$(lacking "[^F]|For $transport")
	[ "$wanted" = "$needed" ] || say "this kernel lacks$wanted; cases may skip or fail for that"
	[ -z "$needed" ] ||
		die "the guest cannot start without$needed; merge config and tools/guest/guest.config"
}

# module_files NAME...: each module's file, after those of the modules that it needs.
# A module that has no file is built in.
module_files() (
	for name; do
		file=$(find "$module_dir" -name "$name.ko" -o -name "$name.ko.[gxz]*" 2>/dev/null |
			head -n 1)
		[ -n "$file" ] || continue
		# shellcheck disable=SC2046 # a list of names
		module_files $(PATH=$PATH:/usr/sbin:/sbin modinfo -F depends "$file" | tr , ' ')
		printf '%s\n' "$file"
	done
)

# boot_modules TRANSPORT...: those that the guest needs to reach its shares, in loading order.
boot_modules() {
	pairs='VIRTIO_PCI:virtio_pci IPV6:ipv6'
	case $* in *9p*) pairs="$pairs NET_9P_VIRTIO:9pnet_virtio 9P_FS:9p" ;; esac
	case $* in *virtiofs*) pairs="$pairs VIRTIO_FS:virtiofs" ;; esac
	for pair in $pairs; do
		! grep -qx "CONFIG_${pair%:*}=m" "$kernel_config" || module_files "${pair#*:}"
	done | awk '!seen[$0]++'
}

# The releases of the series $1 that Debian's $from has, newest first. Without a series, those of its
# usual one.
releases_of() {
	series=${1:-$(dependencies "$arch" "linux-headers-$flavour" 'linux-headers-[0-9].*' |
		sed 's/^linux-headers-\([0-9]*\.[0-9]*\).*/\1/')}
	private_apt "$arch" apt-cache pkgnames "linux-headers-$series." |
		sed -n "s/^linux-headers-\([0-9.+deb-]*-$flavour\)\$/\1/p" | sort -rV
}

# unpack_kernel DIR: for $release. The image may come in parts, with the release in their names.
unpack_kernel() {
	package=linux-headers-$release
	# shellcheck disable=SC2046 # lists of names
	unpack "$1" "$arch" "linux-image-$release" "$package" \
		$(dependencies "$arch" "linux-image-$release" "linux-.*-$release") \
		$(dependencies "$arch" "$package" 'linux-headers-.*-common') &&
		unpack "$1" "$host_arch" "$(dependencies "$arch" "$package" 'linux-kbuild-.*')"
}

# fetch_kernel DIR SERIES
fetch_kernel() {
	need_apt "Debian's kernel"
	for from in "${debian:-$(host_release)}" ${2:+$kernel_archives}; do
		! candidates=$(releases_of "$2" | head -n 2 | grep .) || break
	done
	[ -n "$candidates" ] || apt_failed "Debian has no Linux ${2:-in $from} for $arch"
	echo "${from%-backports}" >"$1/from"
	# A mirror's index may be ahead of its files. Then the series' previous kernel will do.
	for release in $candidates ''; do
		[ -n "$release" ] || exit 2
		! unpack_kernel "$1" || break
		say "Linux $release could not be had"
	done

	# The other modules take 400 MB, and the guest has no use for them.
	module_dir=$(find "$1" -type d -path "*/lib/modules/$release")
	kernel_config=$(first_of "$1/boot/config-$release" "$module_dir/config")
	boot_modules 9p virtiofs | while read -r file; do
		mv "$file" "$module_dir"
	done
	rm -rf "$module_dir/kernel"
}
