# SPDX-License-Identifier: GPL-2.0
# Manual pages, from each command's own -h. It runs them, so it is no part of `all`.

man: $(addprefix $(OUT)/man/man1/,run_tests.sh.1 framecheck.1 probeaudit.1)

PURPOSE_run_tests.sh := test dynamic probes, perf and their backtraces
PURPOSE_framecheck := check backtraces against a pattern
PURPOSE_probeaudit := check where perf probe would put probes in a file

# help2man knows the synopsis only by "Usage:" and "or:".
$(OUT)/man/man1/%.1: all
	$(say) MAN $@
	@$(claim)
	$(Q)PATH=$(call quote,$(abspath $(OUT)):$(abspath $(OUT))/tools):$$PATH help2man --no-info \
		--name='$(PURPOSE_$*)' --help-option='-h | sed "1s/^u/U/; 2s/^       /  or:  /"' --output=$@ $*

.PHONY: man
