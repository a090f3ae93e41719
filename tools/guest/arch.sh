# SPDX-License-Identifier: GPL-2.0
# The architectures that a guest can have.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

# Sets, for the architecture $1 under any of its names:
#   arch       Debian's name             flavour   the name of its kernel packages
#   triplet    the compiler's prefix     boot_file the image in a kernel build tree
#   qemu       the emulator              machine   its options
#   tcg_cpu    the CPU to emulate        bus, tty  where shares and the console are
#   kconfig    the option that marks its kernels   tcg_machine  further options for emulation
# Each CPU has every protection that QEMU can emulate, since a lenient one hides what real ones refuse.
describe_arch() {
	tcg_machine=
	case $1 in
	amd64 | x86_64)
		arch=amd64 flavour=amd64 triplet=x86_64-linux-gnu kconfig=X86_64
		qemu=qemu-system-x86_64 machine=q35 bus=pci tty=ttyS0
		# x86-64-v3. A real model would bring its slow mitigations. Linux hangs without xsaveopt.
		tcg_cpu=qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt,+avx,+avx2,+fma,+f16c,+bmi1,+bmi2
		tcg_cpu=$tcg_cpu,+abm,+movbe,+xsave,+xsaveopt,+fsgsbase,+smap,+smep,+umip,+pku
		boot_file=arch/x86/boot/bzImage
		;;
	arm64 | aarch64)
		arch=arm64 flavour=arm64 triplet=aarch64-linux-gnu kconfig=ARM64
		qemu=qemu-system-aarch64 machine=virt,gic-version=max bus=pci tty=ttyAMA0
		# PAN, BTI, MTE, and pointer authentication by an algorithm that is quick to emulate.
		# Without SVE, with which perf records no DWARF chain of a probe: see sve-register.
		tcg_cpu=max,sve=off,pauth-impdef=on tcg_machine=,mte=on boot_file=arch/arm64/boot/Image
		;;
	s390x)
		arch=s390x flavour=s390x triplet=s390x-linux-gnu kconfig=S390
		qemu=qemu-system-s390x machine=s390-ccw-virtio bus=ccw tty=ttysclp0
		# With QEMU 7.2's vector instructions, Linux 6.12 drops its own pings.
		tcg_cpu=qemu,iep=on,vx=off,vxeh=off boot_file=arch/s390/boot/bzImage
		;;
	ppc64el | ppc64le)
		arch=ppc64el flavour=powerpc64le triplet=powerpc64le-linux-gnu kconfig=PPC64
		qemu=qemu-system-ppc64 machine=pseries,x-vof=on tcg_cpu=power10 bus=pci tty=hvc0
		boot_file=vmlinux
		;;
	*) die "unknown architecture '$1'; there are amd64, arm64, s390x and ppc64el" ;;
	esac
}

# Also sets host_arch, and cross to the compiler's prefix or, for this machine's own, to nothing.
choose_arch() {
	describe_arch "$(uname -m)"
	host_arch=$arch
	describe_arch "$1"
	if [ "$arch" = "$host_arch" ]; then
		cross=
		# RHEL keeps its QEMU out of PATH.
		command -v "$qemu" >/dev/null || [ ! -x /usr/libexec/qemu-kvm ] || qemu=/usr/libexec/qemu-kvm
		need_package "$qemu" "qemu-${triplet%%-*}"
	else
		cross=$triplet-
		[ -n "$debian" ] || need "${cross}gcc" "run: sudo make setup-cross"
		need "$qemu" "run: sudo make setup-cross"
	fi
	need_package cpio
}
