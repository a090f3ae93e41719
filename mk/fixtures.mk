# SPDX-License-Identifier: GPL-2.0
FIXTURES := $(OUT)/fixtures
# The table, with a - before the rows for other architectures.
OUR_BUILDS := awk '{ sub(/[ \t]arch=$(MACHINE)$$/, ""); print (/^[a-z].*[ \t]arch=/ ? "-" : "") $$0 }' \
	fixtures/builds
FIXTURE_ROWS := $(shell $(OUR_BUILDS) | awk '/^[a-z]/ { print $$1 }')
FIXTURE_SOURCES := $(patsubst fixtures/%,$(FIXTURES)/src/%, \
	$(wildcard $(addprefix fixtures/*.,c h cc cpp S s rs map ld programs)))
FIXTURE_ENV := CROSS_COMPILE=$(CROSS_COMPILE) MACHINE=$(MACHINE) ROWS=$(call quote,$(ROWS)) \
	CLANG=$(call quote,$(CLANG) $(CLANG_TARGET)) TARGET_FLAGS=$(call quote,$(TARGET_FLAGS)) \
	USER_CC=$(call quote,$(CC)) USER_FLAGS=$(call quote,$(USERCFLAGS) $(USERLDFLAGS))

all: $(FIXTURE_ROWS:%=$(OUT)/obj/fixtures/%/.done) $(FIXTURES)/builds $(FIXTURES)/packages

# Fixtures are compiled from these copies, which are installed with them for perf probe -L.
$(FIXTURES)/src/%: fixtures/% | output
	$(copy)

# So that an installed suite's remedies can name packages too.
$(FIXTURES)/packages: tools/packages | output
	$(copy)

$(FIXTURES)/builds: FORCE | output
	@$(call remember,"$$($(OUR_BUILDS))")

$(OUT)/obj/fixture-settings: FORCE | output
	@$(call remember,$(FIXTURE_ENV) $(notdir $(FIXTURE_SOURCES)))

# The script builds only the programs that have changed. It leaves no .done if a tool was missing,
# so that the next make tries again.
$(OUT)/obj/fixtures/%/.done: $(FIXTURES)/builds $(wildcard fixtures/*.sh) $(FIXTURE_SOURCES) \
		$(OUT)/obj/fixture-settings
	@$(claim)
	$(Q)$(FIXTURE_ENV) SAY=$(call quote,$(SAY)) $(OWN) track fixtures/$* \
		sh $(if $(Q),,-x) fixtures/build.sh $(OUT) $*
