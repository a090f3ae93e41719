#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Wall times side by side with `perf test inet_pton`, in alternating runs. Needs root.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

# That test fills ~/.debug and deletes any probe with the name of its own. perf would look for it in
# our tests folder.
upstream() {
	# shellcheck disable=SC2016 # for the inner shell
	measure upstream env -C "$work" HOME="$work" sh -c '
		mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
		! grep probe_libc/inet_pton /sys/kernel/tracing/uprobe_events || exit
		"$0" test inet_pton 2>&1 | grep -E "Ok|FAILED"' "${PERF:-perf}"
}

for _ in 1 2 3; do
	for _ in 1 2 3; do
		upstream
		# Most of this is one teardown, whose time varies by a factor of three.
		for _ in 1 2 3 4 5; do
			measure native "$BUILD/tests/inet_pton" --no-skip 'inet_pton.native.*'
		done
	done
	measure whole "$BUILD/run_tests.sh"
	sh -c 'mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing
		"$@"' - "${0%/*}/lock_time.py" "$BUILD/run_tests.sh" >>"$work/held"
done
target 'perf test inet_pton over the native inet_pton cases, seconds' \
	"$(median upstream)" "$(median native)" '>=' 15
target 'the default run over perf test inet_pton, seconds' "$(median whole)" "$(median upstream)" '<=' 10
# The columns of the profile's total are ours, fixtures, perf's start, its work and addr2line.
"${0%/*}/profile.py" "$BUILD" 2>/dev/null |
	awk -v cpu="$(median whole 3)" -v cores="$(nproc)" -v upstream="$(median upstream)" '$1 == "total" {
		share = ($4 + $5 + $6) / ($2 + $3 + $4 + $5 + $6)
		printf "the default run takes %s CPU seconds, %.0f%% of them in %d commands of perf\n", cpu,
			100 * share, $NF
		printf "those alone, on %d cores, over perf test inet_pton, seconds: %.3f / %s = %.2f\n", cores,
			cpu * share / cores, upstream, cpu * share / cores / upstream
	}'
target 'the time under the lock on events over perf test inet_pton, seconds' \
	"$(median held)" "$(median upstream)" '<=' 3.5
finish
