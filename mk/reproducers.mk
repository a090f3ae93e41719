# SPDX-License-Identifier: GPL-2.0
# What --reproducer needs, which is installed with the fixtures; and the check of all reproducers.
REPRODUCER := $(OUT)/fixtures/reproducer

all: $(addprefix $(REPRODUCER)/,compilers.sh functions.sh $(notdir $(wildcard tools/reproducer/*.py)))

$(REPRODUCER)/compilers.sh: $(REPRODUCER)/%: fixtures/% | output
	$(copy)

$(REPRODUCER)/%: tools/reproducer/% | output
	$(copy)

# Unless PERF names another, it takes the perf that `make repairs` has built.
REPAIRED_PERF ?= $(if $(PERF),,$(wildcard $(OUT)/mutants/repairs/*-repairs))

check-reproducers: all
	@REPAIRED_PERF=$(call quote,$(REPAIRED_PERF)) tools/reproducer/check.sh $(OUT) $(FAULTS)

.PHONY: check-reproducers
