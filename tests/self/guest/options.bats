#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A bad call gives status 2 and its cause, before anything is downloaded, built or booted.
# shellcheck disable=SC2154 # common.bash and bats set them
load common

setup() {
	export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
	package="$BATS_TEST_TMPDIR/a package"
	fake_package "$package"
}

# refused CAUSE ARG...
refused() {
	run -2 --separate-stderr "$guest" "${@:2}"
	[ -z "$output" ]
	[[ $stderr == *"$1"* ]]
	[ ! -e "$XDG_CACHE_HOME" ]
}

@test "under --bisect, a guest that cannot be prepared gives 125" {
	run -125 "$guest" --kernel "$BATS_TEST_TMPDIR/none" -- --bisect
	run -125 "$guest" --arch vax -- --bisect inet_pton
}

@test "bad options are named" {
	refused "go after --" 'inet_pton.*'
	refused "--kernel needs a value" --kernel
	refused "'latest' is neither" --kernel=latest
	refused "unknown release 'buster'" --release buster
	refused "unknown architecture 'vax'" --arch vax
	refused "tcg or kvm" --accel xen
	refused "positive number, not '0'" --cpus 0
	refused "positive number, not '1,maxmem=1T'" --memory 1,maxmem=1T
}

@test "bad settings are named" {
	PERF=/nowhere/perf refused "PERF names '/nowhere/perf'"
	PROBETEST_TIMEOUT_MULTIPLIER=slow refused "must be a positive number"
	XDG_CACHE_HOME="$BATS_TEST_TMPDIR/a cache" refused "set XDG_CACHE_HOME"
}

@test "a folder that holds no kernel is refused" {
	refused "has neither" --kernel "$BATS_TEST_TMPDIR"
	cp "$package/boot/config-0.0" "$BATS_TEST_TMPDIR/.config"
	refused "build the kernel first" --kernel "$BATS_TEST_TMPDIR"
}

@test "a package may keep its kernel beside the modules" {
	modules=$package/usr/lib/modules/0.0
	mkdir -p "$modules"
	grep -v -e 9P_FS -e VIRTIO_FS "$package/boot/config-0.0" >"$modules/config"
	rm "$package"/boot/*
	refused "has no vmlinuz for 0.0" --kernel "$package"
	touch "$modules/vmlinuz"
	refused "without CONFIG_9P_FS;" --kernel "$package"
}

@test "a package may have its configuration among its headers, as on Arch" {
	mkdir -p "$package/usr/lib/modules/0.0/build"
	mv "$package/boot/config-0.0" "$package/usr/lib/modules/0.0/build/.config"
	rm "$package"/boot/*
	refused "has no vmlinuz for 0.0" --kernel "$package"
}

@test "of several kernels in a folder, the running one is taken" {
	touch "$package/boot/config-0.1"
	refused "more than one kernel" --kernel "$package"
	cp "$package/boot/config-0.0" "$package/boot/config-$(uname -r)"
	refused "has no vmlinuz for $(uname -r)" --kernel "$package"
}

@test "a QEMU without 9p needs virtiofs in the kernel" {
	qemu_without_9p
	sed -i /VIRTIO_FS/d "$package/boot/config-0.0"
	refused "without CONFIG_VIRTIO_FS;" --kernel "$package"
}

@test "a kernel that could not start is refused" {
	sed -i '/9P_FS/d; /VIRTIO_FS/d' "$package/boot/config-0.0"
	refused "without CONFIG_9P_FS;" --kernel "$package"
	sed -i /SECCOMP_FILTER/d "$package/boot/config-0.0"
	refused "lacks CONFIG_9P_FS CONFIG_SECCOMP_FILTER;" --kernel "$package"
	echo CONFIG_MIPS=y >"$package/boot/config-0.0"
	refused "name its architecture" --kernel "$package"
}

@test "a missing cross compiler names the target that installs it" {
	mkdir "$BATS_TEST_TMPDIR/bin"
	ln -s /usr/bin/{dirname,readlink,uname} "$BATS_TEST_TMPDIR/bin"
	run -2 env PATH="$BATS_TEST_TMPDIR/bin" "$guest" --arch s390x
	[[ $output == *"s390x-linux-gnu-gcc is not installed; run: sudo make setup-cross" ]]
}
