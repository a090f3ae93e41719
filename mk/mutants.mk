# SPDX-License-Identifier: GPL-2.0
# A perf and a kernel with switchable regressions, and the suite's score on them; a perf with
# switchable repairs: docs/mutants.md.
# Kernels that check themselves: docs/kernel.md.
# A perf and a kernel that count the lines which the suite reaches: docs/coverage.md.
MUTANT_TABLES ?= $(sort $(wildcard tools/mutants/perf*/*.table))
KERNEL_MUTANT_TABLES ?= $(sort $(wildcard tools/mutants/kernel/*.table))

setup-mutants: | $(AFTER_SETUP)
	$(Q)tools/setup.sh mutants g++ pkg-config python3

$(OUT)/mutants/perf/names: tools/mutants/build_perf.py $(MUTANT_TABLES)
KERNEL_MUTANTS := kernel$(KERNEL_ARCH:%=-%)
$(OUT)/mutants/$(KERNEL_MUTANTS)/names: tools/mutants/build_kernel.py $(KERNEL_MUTANT_TABLES) config \
	tools/guest/guest.config tools/mutants/kernel/config
$(OUT)/mutants/repairs/names: tools/mutants/build_perf.py tools/mutants/patches.py tests/repairs \
	$(wildcard tests/repairs/*.patch)
BUILD_perf = build_perf.py $(@D) $(MUTANT_TABLES)
BUILD_repairs = build_perf.py $(@D) tests/repairs
BUILD_$(KERNEL_MUTANTS) = build_kernel.py $(@D) $(KERNEL_MUTANT_TABLES)

$(OUT)/mutants/%/names: tools/mutants/mutation.py | output $(filter setup-mutants,$(MAKECMDGOALS))
	$(say) BUILD $(@D)
	@$(claim)
	$(Q)$(OWN) track mutants/$* tools/mutants/$(BUILD_$*)

mutants: $(OUT)/mutants/perf/names all
	@OUTPUT=$(OUT) ROWS=$(call quote,$(GUEST_ROWS)) GUEST_ARGS=$(call quote,$(GUEST_ARGS)) \
		tools/mutants/score.sh $(if $(WHOLE),--whole) perf $(OUT) $(<D) $(MUTANTS)

repairs: $(OUT)/mutants/repairs/names all
	@tools/mutants/check_repairs.py $(OUT) $(<D)/*-repairs $(REPAIRS)

kernel-mutants: $(OUT)/mutants/$(KERNEL_MUTANTS)/names
	@OUTPUT=$(OUT) ROWS=$(call quote,$(GUEST_ROWS)) \
		GUEST_ARGS=$(call quote,--arch $(or $(KERNEL_ARCH),amd64) $(GUEST_ARGS)) \
		tools/mutants/score_kernel.sh $(if $(WHOLE),--whole) $(<D) $(MUTANTS)

STRICT_KERNELS := $(notdir $(basename $(wildcard tools/mutants/kernel/*.config)))

# kbuild knows when there is nothing to do.
check-kernels: | output $(filter setup-mutants,$(MAKECMDGOALS))
	$(Q)$(OWN) mkdir strict
	$(Q)for kernel in $(STRICT_KERNELS); do $(SAY) BUILD $(OUT)/strict/$$kernel; \
		$(OWN) track strict tools/mutants/build_strict.py $(OUT)/strict $$kernel || exit; done
	@OUTPUT=$(OUT) ROWS=$(call quote,$(GUEST_ROWS)) MATRIX_GUEST_ARGS='--cpus 2 --append panic_on_warn=1' \
		tools/matrix.sh guest $(STRICT_KERNELS:%=amd64:$(OUT)/strict/%) -- --only kernel \
		--require modules,uprobes $(ARGS)

$(OUT)/coverage/perf: tools/mutants/coverage.py tools/mutants/build_perf.py | output \
		$(filter setup-mutants,$(MAKECMDGOALS))
	$(say) BUILD $(@D)
	@$(claim)
	$(Q)$(OWN) track coverage $< build perf $(@D)

# A run that ARGS narrows adds to the counts. The lines are printed even if a case fails.
coverage: $(OUT)/coverage/perf all
	$(if $(ARGS),,@find $(<D) -name '*.gcda' -delete)
	-@PERF=$(abspath $<) $(OWN) track coverage $(OUT)/run_tests.sh $(ARGS) >/dev/null
	$(if $(ARGS),,@OUTPUT=$(OUT) ROWS=$(call quote,$(GUEST_ROWS)) $(OWN) track coverage \
		tools/mutants/coverage.py guest perf $(<D))
	@tools/mutants/coverage.py report perf $(<D)

KERNEL_COVERAGE = $(OUT)/kernel-coverage

kernel-coverage: | output $(filter setup-mutants,$(MAKECMDGOALS))
	$(say) BUILD $(KERNEL_COVERAGE) >&2
	$(Q)$(OWN) mkdir kernel-coverage
	$(Q)$(OWN) track kernel-coverage tools/mutants/coverage.py build kernel $(KERNEL_COVERAGE)
	$(if $(ARGS),,@find $(KERNEL_COVERAGE)/obj -name '*.gcda' -delete)
	@OUTPUT=$(OUT) ROWS=$(call quote,$(GUEST_ROWS)) GUEST_ARGS=$(call quote,$(GUEST_ARGS)) \
		$(OWN) track kernel-coverage tools/mutants/coverage.py guest kernel $(KERNEL_COVERAGE) $(ARGS)
	@tools/mutants/coverage.py report kernel $(KERNEL_COVERAGE)

.PHONY: setup-mutants mutants repairs kernel-mutants check-kernels coverage kernel-coverage
