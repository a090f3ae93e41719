#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds the suite for a kernel, boots that kernel in QEMU and runs the suite there.
# docs/guests.md is the manual; the parts are in tools/guest/.
set -eu

usage() {
	cat <<'END'
usage: tools/guest.sh [OPTION...] [-- RUN_TESTS_ARGS]

Runs the suite in a QEMU guest. Output and exit status are those of run_tests.sh. A panic, an oops
or a hang gives status 1; a guest that could not be prepared gives 2, or 125 under --bisect.

  --release NAME      Debian's bookworm, trixie or sid: its kernel, perf, libc and compilers
                      (default: this machine's programs, and the kernel of its release; without
                      apt, the kernel that it is running)
  --kernel SERIES     Debian's kernel of that series, such as 6.1 or 6.12
  --kernel PATH       a kernel build tree, or an unpacked kernel package
  --arch ARCH         amd64, arm64, s390x or ppc64el (default: this machine's)
  --accel tcg|kvm     software emulation (default), or KVM
  --cpus N            default: 1
  --memory MIB        default: 3072
  --append WORDS      add these to the kernel's command line
  --console FILE      save the guest's console
  --exec COMMAND      run this shell command instead of the suite, which is in /suite
  -h, --help, --version

Environment: PERF, ROWS, KDIR, OUTPUT, PROBETEST_TIMEOUT_MULTIPLIER, XDG_CACHE_HOME
END
}

checkout=$(dirname -- "$(dirname -- "$(readlink -f -- "$0")")")
parts=$checkout/tools/guest
# shellcheck source=tools/guest/common.sh
. "$parts/common.sh"
# shellcheck source=tools/guest/arch.sh
. "$parts/arch.sh"
# shellcheck source=tools/guest/cache.sh
. "$parts/cache.sh"
# shellcheck source=tools/guest/debian.sh
. "$parts/debian.sh"
# shellcheck source=tools/guest/toolchain.sh
. "$parts/toolchain.sh"
# shellcheck source=tools/guest/kernel.sh
. "$parts/kernel.sh"
# shellcheck source=tools/guest/suite.sh
. "$parts/suite.sh"
# shellcheck source=tools/guest/initramfs.sh
. "$parts/initramfs.sh"
# shellcheck source=tools/guest/shares.sh
. "$parts/shares.sh"
# shellcheck source=tools/guest/qemu.sh
. "$parts/qemu.sh"
# shellcheck source=tools/guest/tap.sh
. "$parts/tap.sh"

# The status if the guest cannot be prepared, which under --bisect says nothing about the commit.
case " $* " in *" --bisect "*) unprepared=125 ;; *) unprepared=2 ;; esac

debian='' kernel='' arch=$(uname -m) accel=tcg cpus=1 memory=3072
append='' saved_console='' command=''
while [ $# -gt 0 ]; do
	case $1 in
	--) shift && break ;;
	-h | --help) usage && exit 0 ;;
	--version) echo "guest.sh (probetest) $(cat "$checkout/VERSION")" && exit 0 ;;
	--*=*) option=${1%%=*} value=${1#*=} ;;
	--release | --kernel | --arch | --accel | --cpus | --memory | --append | --console | --exec)
		option=$1 value=${2:-}
		[ $# -lt 2 ] || shift
		;;
	*) die "unknown argument '$1'; arguments for run_tests.sh go after --" ;;
	esac
	shift
	case $option in
	--release) debian=$value ;;
	--kernel) kernel=$value ;;
	--arch) arch=$value ;;
	--accel) accel=$value ;;
	--cpus) cpus=$value ;;
	--memory) memory=$value ;;
	--append) append="$append $value" ;;
	--console) saved_console=$value ;;
	--exec) command=$value ;;
	*) die "unknown option '$option'" ;;
	esac
	[ -n "$value" ] || die "$option needs a value"
done

keep='' prepared=''
for argument; do
	[ "$argument" != --keep ] || keep=yes
done

clean_up() {
	status=$?
	stop_qemu
	if [ -n "$saved_console" ] && [ -f "$run/console" ]; then
		cat "$run/console" >"$saved_console"
	fi
	if [ -n "$keep" ] && [ -d "$run/share/kept" ]; then
		say "the guest's scratch files are in $run/share/kept"
	else
		rm -rf "$run"
	fi
	# Status 1 means a failed case, and a step of the preparation is none.
	[ -n "$prepared" ] || [ "$status" -gt 128 ] || exit "$unprepared"
}

[ -z "$debian" ] || check_release "$debian"
choose_arch "$arch"
check_machine_options
check_perf
[ -z "$saved_console" ] || touch -- "$saved_console" || die "cannot write $saved_console"

run=$(mktemp -d -t probetest-guest.XXXXXX) || die "cannot make a scratch folder"
run=$(readlink -f -- "$run")
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 141' PIPE
trap 'exit 143' TERM
mkdir "$run/share"

find_kernel "$kernel"
find_root
build_suite
pack_initramfs "$@"
start_shares
prepared=yes
say "booting Linux $release on $arch"
start_qemu
watch_guest
conclude
