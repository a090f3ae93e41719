#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A known fault excuses nothing but itself. `make check-damage` tries all cases, with any perf.
# shellcheck source=tests/self/common.bash
source "$BATS_TEST_DIRNAME/common.bash"

@test "damage outside a known fault fails its case" {
	need_uprobes
	run -0 "$TOP/tests/self/damage/run.py" "$BUILD" sample
	printf '# %s\n' "${lines[@]}" >&3
}
