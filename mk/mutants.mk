# SPDX-License-Identifier: GPL-2.0
# A perf with switchable regressions, and the suite's score on them: docs/mutants.md.
MUTANT_TABLES ?= $(sort $(wildcard tools/mutants/*.table))

setup-mutants: | $(AFTER_SETUP)
	$(Q)tools/setup.sh python3 g++ flex bison pkg-config libunwind-dev liblzma-dev \
		libtraceevent-dev systemtap-sdt-dev

$(OUT)/mutants/perf: tools/mutants/build.py $(MUTANT_TABLES) | $(filter setup-mutants,$(MAKECMDGOALS))
	$(say) BUILD $@
	$(Q)tools/mutants/build.py $(@D) $(MUTANT_TABLES)

mutants: all $(OUT)/mutants/perf
	@tools/mutants/score.sh $(if $(WHOLE),--whole) $(OUT) $(MUTANTS)

CLEAN += mutants
.PHONY: setup-mutants mutants
