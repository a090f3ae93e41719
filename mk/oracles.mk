# SPDX-License-Identifier: GPL-2.0
# Compares our resolver, frames and unwinder with gdb and LLVM's tools: docs/oracles.md.

setup-oracles: | $(AFTER_SETUP)
	$(Q)tools/setup.sh build suite check oracles

check-oracles: all $(OUT)/self/resolve $(OUT)/self/unwind | $(filter setup-oracles,$(MAKECMDGOALS))
	@tools/oracles/check.py --build $(OUT) $(ARGS)

.PHONY: setup-oracles check-oracles
