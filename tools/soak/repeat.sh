# SPDX-License-Identifier: GPL-2.0
# The part of soak.sh that runs on the machine under test, which may be a guest.
# shellcheck shell=sh

# Keeps a CPU busy for as long as the script is its parent, so not even SIGKILL leaves it behind.
load() {
	while read -r _ _ _ parent _ </proc/self/stat && [ "$parent" = $$ ]; do :; done
}

# Puts the run's number before each line, so that guest.sh does not take the runs for one stream.
# Fails if the call was bad, which no further run would change.
label() {
	while IFS= read -r line && kill -0 $$ 2>/dev/null; do
		printf '%s %s\n' "$1" "$line"
		last=$line
	done
	[ "${last:-}" != "# exit status 2" ]
}

# repeat RUNS COMMAND...
repeat() {
	total=$1 loads=''
	shift
	for _ in $(seq "$(nproc)"); do
		load >/dev/null 2>&1 &
		loads="$loads $!"
	done
	for run in $(seq "$total"); do
		echo "soak: run $run of $total" >&2
		{
			ended=0
			"$@" 2>&1 </dev/null || ended=$?
			printf '\n# exit status %s\n' $ended
		} | label "$run" || break
	done
	# shellcheck disable=SC2086 # a list of numbers
	kill $loads
}
