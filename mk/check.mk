# SPDX-License-Identifier: GPL-2.0
# The suite's own tests: tests/self/*_test.c for lib/, and tests/self/*.bats for the commands.

SELF_PROGRAMS := $(patsubst tests/self/%.c,$(OUT)/self/%,$(sort $(wildcard tests/self/*.c)))
CHECKS ?= $(filter %_test,$(SELF_PROGRAMS)) $(OUT)/self/example $(sort $(wildcard tests/self/*.bats))

$(OUT)/self/%: $(OUT)/obj/tests/self/%.o $(OUT)/obj/libhelpers.a $(LIBRARY)
	$(link)

$(OUT)/self/example: $(OUT)/obj/docs/example.o $(LIBRARY)
	$(link)

# One after the other, if both are asked for.
check: all $(SELF_PROGRAMS) $(OUT)/self/example | $(filter run_tests,$(MAKECMDGOALS))
	@OUTPUT=$(OUT) BUILD=$(call quote,$(abspath $(OUT))) tests/self/run.sh $(CHECKS)

# `make check` does this with the system's perf, in some of the cases.
check-damage: all
	@tests/self/damage/run.py $(OUT) all $(ARGS)

.PHONY: check check-damage

# kselftest starts programs under stdbuf, whose preloaded library comes before the sanitizer's.
check-sanitized: | output
	@$(OWN) mkdir sanitized
	@ASAN_OPTIONS=verify_asan_link_order=0 $(MAKE) OUTPUT=$(OUT)/sanitized SANITIZE=address,undefined check

check-kselftest: | $(AFTER_SETUP)
	$(if $(LINUX),,$(error set LINUX to a kernel source tree))
	$(Q)tools/setup.sh rsync
	@LINUX=$(call quote,$(LINUX)) tests/self/run.sh tests/self/kselftest/tree.bats

FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= transcript pattern faults baseline ring
FUZZ_SEEDS_transcript := tests/self/data/transcripts
FUZZ_SEEDS_baseline := tests/self/data/baselines

$(OUT)/fuzz/parsers: tests/self/fuzz/parsers.c $(wildcard lib/*/*.[ch]) | output
	$(say) LINK $@
	@$(claim)
	$(Q)$(CLANG) $(LANGUAGE) $(INCLUDES) -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-o $@ $< $(wildcard lib/frames/*.c) lib/base/error.c lib/base/lines.c lib/base/pool.c \
		lib/base/text.c lib/base/version.c $(wildcard lib/harness/faults*.c) lib/harness/baseline.c lib/harness/key.c lib/harness/kinds.c lib/harness/tags_0_2.c $(addprefix lib/perf/,frame_line.c header.c syntax.c transcript.c) \
		lib/record/decode.c

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-%: $(OUT)/fuzz/parsers
	@$(OWN) mkdir fuzz/$*
	$(Q)$(if $(filter faults,$*),$(OWN) claim fuzz/$*/seed && head -n 30 tests/known-faults >$(OUT)/fuzz/$*/seed)
	$(Q)FUZZ_TARGET=$* $(OWN) track fuzz $< -max_total_time=$(FUZZ_SECONDS) -timeout=5 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix=$(OUT)/fuzz/$*- $(OUT)/fuzz/$* $(FUZZ_SEEDS_$*)

INNER_OUTPUTS += sanitized
.PHONY: check-sanitized check-kselftest fuzz
