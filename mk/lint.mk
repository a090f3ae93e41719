# SPDX-License-Identifier: GPL-2.0
LINT_FILES ?= $(shell find .ci bench docs fixtures lib mk tests tools run_tests.sh -type f \
	\( -name '*.[ch]' -o -name '*.sh' -o -name '*.bats' -o -name '*.bash' -o -name '*.py' \
	-o -name run \))
# The module's sources need a kernel's headers and flags, so kbuild checks those.
LINT_C = $(filter-out fixtures/module/%,$(filter %.c,$(LINT_FILES)))
each = printf '%s\n' $(1) | xargs -r -P "$$(nproc)" -n 8

lint: | $(AFTER_SETUP)
	$(Q)$(call each,$(filter %.c %.h,$(LINT_FILES))) clang-format --dry-run -Werror
	$(Q)$(call each,$(filter lib/%.c lib/%.h,$(LINT_FILES))) awk -f mk/includes.awk
	$(Q)$(call each,$(filter %.sh %.bats %.bash %/run,$(LINT_FILES))) shellcheck -x
	$(Q)$(call each,$(filter %.bats %.bash,$(LINT_FILES))) awk -f mk/assertions.awk
	$(Q)$(call each,$(filter %.py,$(LINT_FILES))) flake8 --max-line-length 100
	$(Q)$(call each,$(filter %.py,$(LINT_FILES))) mypy --strict --cache-dir /dev/null --no-error-summary
	$(Q)$(call each,$(LINT_C)) sh -c 'for file; do \
		gcc $(LANGUAGE) $(INCLUDES) -O2 -Werror -S -o /dev/null "$$file" || exit; done' -
	$(Q)$(call each,$(LINT_C)) clang $(LANGUAGE) $(INCLUDES) -Werror -fsyntax-only
	$(Q)$(call each,$(LINT_C)) sh -c 'report=$$(clang-tidy --quiet "$$@" -- $(LANGUAGE) $(INCLUDES) 2>&1) || \
		{ printf "%s\n" "$$report" | grep -v "warnings* generated"; exit 1; }' -

.PHONY: lint
