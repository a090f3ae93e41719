#!/.guest/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The guest's first process. It sees the host's files, read-only, at their usual paths, and talks to
# the host through the files of the one writable share:
#   beat  grows while the kernel runs      out, err  what run_tests.sh prints
#   cases the names of the planned cases   status    its exit status, written last
# If this script fails, the kernel panics and the host reports the console.
# shellcheck shell=sh disable=SC2154 # the job sets the host_ variables
set -eu
[ $$ = 1 ] || { echo "init.sh runs only as a guest's first process" >&2 && exit 2; }

export PATH=/.guest/bin
busybox mkdir -p /proc /sys /dev /tmp /run /root /boot /.guest/host /.guest/share /suite
/.guest/bin/busybox --install -s /.guest/bin
mount -t devtmpfs dev /dev
exec </dev/null >/dev/console 2>&1
mount -t proc proc /proc
mount -t sysfs sys /sys
ln -s /proc/self/fd /dev/fd
# shellcheck disable=SC1091 # initramfs.sh writes it
. /.guest/job

for module in /.guest/modules/*.ko; do
	[ ! -f "$module" ] || insmod "$module"
done
host=/.guest/host share=/.guest/share
if [ "$host_transport" = 9p ]; then
	options=trans=virtio,version=9p2000.L,msize=512000
	mount -t 9p -o $options,ro,cache=loose host $host
	mount -t 9p -o $options share $share
else
	mount -t virtiofs -o ro host $host
	mount -t virtiofs share $share
fi
while sleep 1; do echo; done >>$share/beat &
heart=$!

# A sysroot's programs and settings come first. The host has the rest, so that PERF is where it was.
rmdir /root
root=$host$host_sysroot
for path in "$root"/*bin "$root"/lib* "$root"/etc "$root"/usr "$host"/*; do
	name=/${path##*/}
	if [ -e "$name" ] || [ -L "$name" ]; then
		continue
	elif [ -L "$path" ]; then
		cp -P "$path" "$name"
	elif [ -d "$path" ] && mkdir "$name"; then
		mount -o bind "$path" "$name" || :
	fi
done
mount -o bind "$host$host_run/suite" /suite
mount -t tmpfs tmp /tmp
mount -t tmpfs run /run
cp -R -P /.guest/tmp/. /tmp
ln -s "$host$host_kernel_config" "/boot/config-$(uname -r)"
[ ! -f "$host$host_vmlinux" ] || ln -s "$host$host_vmlinux" "/boot/vmlinux-$(uname -r)"

# What this kernel lacks, the cases report.
mount -t tracefs tracefs /sys/kernel/tracing || :
mount -t debugfs debugfs /sys/kernel/debug || :
ip link set lo up || :

[ "$(nproc)" -ge "$host_cpus" ] ||
	echo "guest.sh: the guest has $(nproc) of the $host_cpus CPUs that were asked for" >>$share/err

mkdir -m 1777 /run/scratch
cd "$host_PWD" || cd /
export PATH=/usr/bin:/usr/sbin:/bin:/sbin:$PATH HOME=/run/scratch TMPDIR=/run/scratch
if [ -n "$host_command" ]; then
	echo guest.exec >$share/cases
	set -- /bin/sh -c "$host_command" sh "$@"
else
	/suite/run_tests.sh -l "$@" >$share/cases 2>/dev/null || :
	# An emulated CPU is never idle, so more jobs would only bring each case nearer its time limit.
	set -- /suite/run_tests.sh --load-modules -j $((2 * $(nproc))) "$@"
fi
status=0
"$@" >>$share/out 2>>$share/err || status=$?

[ -z "$host_keep" ] || cp -R /run/scratch $share/kept || :
kill $heart
echo $status >$share/status
# Not every kernel can power off. With QEMU's -no-reboot this ends the guest too.
/.guest/bin/reboot -f
