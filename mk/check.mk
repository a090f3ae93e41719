# SPDX-License-Identifier: GPL-2.0
# The suite's own tests: tests/self/*_test.c for lib/, and tests/self/*.bats for the commands.
PACKAGES += bats perl libtap-formatter-junit-perl bsdutils tappy gdb llvm libclang-rt-dev libc6-dbg util-linux procps

SELF_PROGRAMS := $(patsubst tests/self/%.c,$(OUT)/self/%,$(sort $(wildcard tests/self/*.c)))
CHECKS ?= $(filter %_test,$(SELF_PROGRAMS)) $(sort $(wildcard tests/self/*.bats))

$(OUT)/self/%: $(OUT)/obj/tests/self/%.o $(LIBRARY)
	$(link)

# One after the other, if both are asked for.
check: all $(SELF_PROGRAMS) | $(filter run_tests,$(MAKECMDGOALS))
	@BUILD=$(call quote,$(abspath $(OUT))) tests/self/run.sh $(CHECKS)

.PHONY: check
