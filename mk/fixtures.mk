# SPDX-License-Identifier: GPL-2.0
PACKAGES += clang lld musl-tools dwz xz-utils

FIXTURES := $(OUT)/fixtures
FIXTURE_ROWS := $(shell awk '/^[a-z]/ { print $$1 }' fixtures/builds)
FIXTURE_SOURCES := $(patsubst fixtures/%,$(FIXTURES)/src/%, \
	$(wildcard fixtures/*.[chS] fixtures/*.map fixtures/*.programs))
FIXTURE_ENV := CROSS_COMPILE=$(call quote,$(CROSS_COMPILE)) ROWS=$(call quote,$(ROWS)) \
	CLANG=$(call quote,$(CLANG) $(CLANG_TARGET)) TARGET_FLAGS=$(call quote,$(TARGET_FLAGS)) \
	USER_CC=$(call quote,$(CC)) USER_FLAGS=$(call quote,$(USERCFLAGS) $(USERLDFLAGS))

all: $(FIXTURE_ROWS:%=$(OUT)/obj/rows/%) $(FIXTURES)/builds

# Fixtures are compiled from these copies, which are installed with them for perf probe -L.
$(FIXTURES)/src/%: fixtures/%
	@mkdir -p $(@D)
	$(Q)cp $< $@

$(FIXTURES)/builds: fixtures/builds
	@mkdir -p $(@D)
	$(Q)cp $< $@

$(OUT)/obj/fixture-settings: FORCE | $(AFTER_SETUP)
	@$(call remember,$(FIXTURE_ENV))

# A row that lacks a tool gets no stamp, so the next make tries it again.
$(OUT)/obj/rows/%: $(FIXTURES)/builds fixtures/build.sh $(FIXTURE_SOURCES) \
		$(OUT)/obj/fixture-settings
	$(say) FIXTURE $*
	@mkdir -p $(@D) && rm -f $@
	$(Q)$(FIXTURE_ENV) sh $(if $(Q),,-x) fixtures/build.sh $(FIXTURES) $*
	@[ -e $(FIXTURES)/$*/missing ] || touch $@

# Programs that the harness itself uses. A system without a static C library goes without linger.
all: $(FIXTURES)/support/entry $(FIXTURES)/support/step $(FIXTURES)/support/linger

$(FIXTURES)/support/entry $(FIXTURES)/support/step: $(FIXTURES)/support/%: fixtures/%.c $(SETTINGS)
	$(say) FIXTURE $(@F)
	@mkdir -p $(@D)
	$(Q)$(CC) $(TARGET_FLAGS) -O0 -fno-omit-frame-pointer -o $@ $<

$(FIXTURES)/support/linger: fixtures/linger.c $(SETTINGS)
	$(say) FIXTURE $(@F)
	@mkdir -p $(@D)
	$(Q)$(CC) $(TARGET_FLAGS) -O2 -c -o $(OUT)/obj/linger.o $<
	$(Q)$(CC) $(TARGET_FLAGS) -static -s -o $@ $(OUT)/obj/linger.o 2>/dev/null || :
