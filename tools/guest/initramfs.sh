# SPDX-License-Identifier: GPL-2.0
# Packs $run/initramfs: busybox, init.sh, the modules that reach the shares, and the job to run.
# shellcheck shell=sh disable=SC2154 # the parts of guest.sh share their variables

# $1 as one word of a shell script.
quoted() {
	printf '%s\n' "$1" | sed "s/'/'\\\\''/g; 1s/^/'/; \$s/\$/'/"
}

# The variables and arguments that init.sh needs, as a script.
print_job() {
	for name in sysroot vmlinux kernel_config keep command cpus transport run PWD; do
		eval "value=\$$name"
		printf 'host_%s=%s\n' "$name" "$(quoted "$value")"
	done
	names=$(awk 'BEGIN { for (name in ENVIRON) if (name ~ /^(PERF|PROBETEST_|VMLINUX)/) print name }')
	for name in $names; do
		case $name in *[!A-Za-z0-9_]*) continue ;; esac
		eval "value=\$$name"
		printf 'export %s=%s\n' "$name" "$(quoted "$value")"
	done
	printf 'set --'
	for argument; do
		printf ' %s' "$(quoted "$argument")"
	done
	echo
}

# pack_initramfs RUN_TESTS_ARGS...
pack_initramfs() {
	stage=$run/stage
	mkdir -p "$stage/.guest/bin" "$stage/.guest/modules" "$stage/.guest/tmp"
	cp "$busybox" "$stage/.guest/bin/busybox"
	ln -s busybox "$stage/.guest/bin/sh"
	install -m 755 "$parts/init.sh" "$stage/init"
	print_job "$@" >"$stage/.guest/job"
	# Over 9p, listing a folder fails if a file in it is deleted meanwhile. So we list /tmp here.
	find /tmp/ -mindepth 1 -maxdepth 1 -printf '/.guest/host/tmp/%f\0' 2>/dev/null |
		xargs -0r ln -s -t "$stage/.guest/tmp"

	number=10
	boot_modules "$transport" | while read -r file; do
		case $file in
		*.xz) xz -dc "$file" ;;
		*.gz) gzip -dc "$file" ;;
		*.zst) zstd -dc "$file" ;;
		*) cat "$file" ;;
		esac >"$stage/.guest/modules/$number.ko" || die "cannot read $file"
		number=$((number + 1))
	done
	(cd "$stage" && find . -print0 | cpio -0 --quiet -o -H newc -R 0:0) >"$run/initramfs"
}
