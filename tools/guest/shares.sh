# SPDX-License-Identifier: GPL-2.0
# The guest's two shares: the host's files, read-only, and a folder for the results. They go over 9p,
# or over virtiofs if QEMU or the kernel lacks that, as RHEL's do.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

daemons=

# Sets transport. If neither would do, it is the first that QEMU has.
choose_transport() {
	transport=9p
	devices=$(env -C / "$qemu" -device help 2>/dev/null </dev/null) || :
	case $devices in
	*virtio-9p* | '') [ -z "$(lacking 'For 9p')" ] || [ -n "$(lacking 'For virtiofs')" ] || transport=virtiofs ;;
	*vhost-user-fs*) transport=virtiofs ;;
	*) die "$qemu has neither 9p nor virtiofs, so it cannot show the guest any file" ;;
	esac
}

# Sets virtiofsd to a program. Debian 12's cannot keep a share read-only, so we fetch Debian 13's.
find_virtiofsd() {
	! virtiofsd=$(PATH=$PATH:/usr/libexec:/usr/lib command -v virtiofsd) || return 0
	command -v apt-get >/dev/null || need_package virtiofsd
	from=trixie
	cached_system virtiofsd "$host_arch" virtiofsd
	virtiofsd=$run/virtiofsd
	libraries=$(dirname "$entry"/usr/lib/*/libc.so.6)
	printf '#!/bin/sh\nexec %s --library-path %s %s "$@"\n' \
		"$(quoted "$(first_of "$libraries"/ld*.so.?)")" "$(quoted "$libraries")" \
		"$(quoted "$entry/usr/libexec/virtiofsd")" >"$virtiofsd"
	chmod +x "$virtiofsd"
}

# serve TAG FOLDER OPTION...: returns when the daemon listens.
serve() {
	tag=$1 folder=$2
	shift 2
	env -C "$run" setpriv --pdeathsig KILL "$virtiofsd" --sandbox none --socket-path "$tag.socket" \
		--shared-dir "$folder" "$@" </dev/null >"$run/$tag.log" 2>&1 &
	daemons="$daemons $!" tries=$(ticks 6)
	until [ -S "$run/$tag.socket" ]; do
		if ! kill -0 $! 2>/dev/null || [ $((tries -= 1)) -lt 0 ]; then
			cat "$run/$tag.log" >&2
			die "virtiofsd did not start; it must have --readonly, as 1.13 and later do"
		fi
		sleep 0.2
	done
	shares="$shares -chardev socket,id=$tag,path=$tag.socket"
	shares="$shares -device vhost-user-fs-$bus,chardev=$tag,tag=$tag"
}

# Sets shares to QEMU's options.
start_shares() {
	if [ "$transport" = 9p ]; then
		shares="-fsdev local,id=host,path=/,security_model=none,readonly=on,multidevs=remap
			-device virtio-9p-$bus,fsdev=host,mount_tag=host
			-fsdev local,id=share,path=share,security_model=none
			-device virtio-9p-$bus,fsdev=share,mount_tag=share"
		return
	fi
	shares="-object memory-backend-memfd,id=ram,size=${memory}M,share=on -M memory-backend=ram"
	find_virtiofsd
	serve host / --readonly --cache always
	serve share "$run/share" --cache never
}
