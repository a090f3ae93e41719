# SPDX-License-Identifier: GPL-2.0
# Starts, watches and stops QEMU.
# shellcheck shell=sh disable=SC2034,SC2154 # the parts of guest.sh share their variables

qemu_pid=
ticks_per_second=5

check_machine_options() {
	for number in "$cpus" "$memory"; do
		case $number in
		0* | *[!0-9]*) die "--cpus and --memory take a positive number, not '$number'" ;;
		esac
	done
	case $accel in
	tcg) cpu=$tcg_cpu machine=$machine$tcg_machine multiplier=10 ;;
	kvm)
		[ -z "$cross" ] || die "KVM cannot run an $arch guest on $host_arch"
		[ -w /dev/kvm ] || die "--accel kvm needs write access to /dev/kvm"
		cpu=host multiplier=2
		;;
	*) die "--accel takes tcg or kvm, not '$accel'" ;;
	esac
	export PROBETEST_TIMEOUT_MULTIPLIER="${PROBETEST_TIMEOUT_MULTIPLIER:-$multiplier}"
	awk 'BEGIN { m = ENVIRON["PROBETEST_TIMEOUT_MULTIPLIER"]; exit !(m ~ /^[0-9.]+$/ && m + 0) }' ||
		die "PROBETEST_TIMEOUT_MULTIPLIER must be a positive number"
}

# QEMU's option syntax gives a comma a meaning, so it gets only names relative to $run.
# On a busy host, x86's check of the timer can fail and panic; no_timer_check leaves it out.
start_qemu() {
	touch "$run/console" "$run/share/beat" "$run/share/out" "$run/share/err"
	ln -s "$image" "$run/image"
	# With a thread for each CPU, QEMU 7.2 can run code that another CPU has patched since, and
	# the kernel dies of an int3 that is no longer there.
	threads=
	[ "$accel" != tcg ] || [ "$cpus" = 1 ] || threads=,thread=single
	# shellcheck disable=SC2086 # a list of options
	env -C "$run" setpriv --pdeathsig KILL "$qemu" -M "$machine" -accel "$accel$threads" -cpu "$cpu" \
		-smp "$cpus" -m "$memory" -nodefaults -no-user-config -nic none -display none \
		-no-reboot -serial file:console -kernel image -initrd initramfs \
		-append "console=$tty oops=panic panic=-1 no_timer_check probetest.guest=1$append" \
		$shares </dev/null >"$run/qemu.log" 2>&1 &
	qemu_pid=$!
}

stop_qemu() {
	for pid in $qemu_pid $daemons; do
		kill -KILL "$pid" 2>/dev/null || :
		wait "$pid" 2>/dev/null || :
	done
	qemu_pid='' daemons=''
}

# $1 seconds, scaled by the multiplier.
ticks() {
	awk "BEGIN { printf \"%d\", $1 * $PROBETEST_TIMEOUT_MULTIPLIER * $ticks_per_second }"
}

# Relays the guest's output until it ends. If it had to be stopped, sets hang to the reason.
watch_guest() {
	exec 3<"$run/share/out" 4<"$run/share/err" 5<"$run/share/beat"
	beat_limit=$(ticks 6) output_limit=$(ticks 120)
	hang='' now=0 beat_due=$(ticks 30) output_due=$output_limit
	while [ -z "$hang" ] && kill -0 "$qemu_pid" 2>/dev/null; do
		sleep 0.2
		now=$((now + 1))
		while read -r _ <&5; do
			beat_due=$((now + beat_limit))
		done
		! relay_output || output_due=$((now + output_limit))
		if [ "$accel" = kvm ] && grep -q 'KVM internal error' "$run/qemu.log"; then
			# QEMU then pauses, which would look like a hang.
			die "KVM cannot run the guest on this machine; use --accel tcg"
		elif [ "$now" -gt "$beat_due" ]; then
			hang="the kernel stopped responding"
		elif [ "$now" -gt "$output_due" ]; then
			hang="no case ended for $((output_limit / ticks_per_second)) s"
		fi
	done
	stop_qemu
	relay_output || :
}
