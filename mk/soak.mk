# SPDX-License-Identifier: GPL-2.0
# Looks for verdicts that vary: docs/building.md.
RUNS ?= 20
SOAK_GUEST := $(if $(KERNEL),--kernel $(call quote,$(KERNEL))) $(GUEST_ARGS)

soak: $(if $(KERNEL)$(GUEST_ARGS),,all) | $(AFTER_ANY_SETUP)
	@OUTPUT=$(OUT) exec tools/soak.sh $(call quote,$(RUNS)) $(SOAK_GUEST) -- $(ARGS)

.PHONY: soak
