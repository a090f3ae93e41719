# SPDX-License-Identifier: GPL-2.0
# Speeds, each as a ratio within one run: docs/figures.md.
BENCHES ?= $(filter-out bench/common.sh,$(sort $(wildcard bench/*.sh)))

bench: all $(OUT)/self/resolve
	@status=0; for script in $(BENCHES); do \
		BUILD=$(call quote,$(abspath $(OUT))) sh $$script || status=1; done; exit $$status

profile: all
	@bench/profile.py $(OUT) $(ARGS)

.PHONY: bench profile
