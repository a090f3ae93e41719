# SPDX-License-Identifier: GPL-2.0
# A kselftest collection that needs no kernel tree. docs/building.md has the targets and variables.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules --no-print-directory

include mk/variables.mk
COLLECTION ?= probetest
ROWS ?= *

# The one-letter options, such as -s, are the first word of MAKEFLAGS.
ifeq ($(filter 1,$(V))$(findstring s,$(filter-out --%,$(firstword -$(MAKEFLAGS)))),)
SAY := printf '  %-7s %s\n'
else
SAY := :
endif
say := @$(SAY)
Q := $(if $(filter 1,$(V)),,@)

include mk/compiler.mk

LANGUAGE := -std=gnu11 -D_GNU_SOURCE -Ilib -Wall -Wextra -Wmissing-prototypes -Wstrict-prototypes \
	-Wshadow -Wwrite-strings -DPROBETEST_VERSION=\"$(shell cat VERSION)\"
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
# The libraries are looked up at their first use, which comes after `make setup`.
libraries = $(shell CROSS_COMPILE=$(CROSS_COMPILE) SYSROOT=$(call quote,$(SYSROOT)) \
	PKG_CONFIG=$(call quote,$(PKG_CONFIG)) mk/libraries.sh $(1) $(CC) $(TARGET_FLAGS) $(CFLAGS) \
	$(USERCFLAGS))$(if $(filter 0,$(.SHELLSTATUS)),,$(error the suite cannot be built without that))
INCLUDES = $(eval INCLUDES := $$(call libraries,--cflags))$(INCLUDES)
LIBS = $(eval LIBS := $$(call libraries,--libs) -liberty)$(LIBS)
COMPILE = $(CC) $(TARGET_FLAGS) $(LANGUAGE) -O2 -g $(SANITIZERS) $(KHDR_INCLUDES) $(CFLAGS) \
	$(USERCFLAGS) $(INCLUDES)
# Distributions ship no static libkmod, so -static is left to the fixture row `user`.
LINK := $(CC) $(TARGET_FLAGS) $(SANITIZERS) -pthread -Wl,--as-needed \
	$(filter-out -static -static-pie,$(CFLAGS) $(USERCFLAGS) $(LDFLAGS) $(USERLDFLAGS))

LIB_OBJECTS := $(patsubst %.c,$(OUT)/obj/%.o,$(sort $(wildcard lib/*.c lib/*/*.c)))
LIBRARY := $(OUT)/obj/libprobetest.a
# In a folder of tests, a source that has a header is a helper of the tests beside it.
HELPERS := $(filter-out tests/self/%,$(wildcard $(patsubst %.h,%.c,$(wildcard tests/*/*.h))))
HELPER_OBJECTS := $(patsubst %.c,$(OUT)/obj/%.o,$(sort $(HELPERS)))
TESTS := $(filter-out tests/self/% $(HELPERS),$(wildcard tests/*.c tests/*/*.c))
PROGRAMS := $(sort $(basename $(notdir $(TESTS))))
sources_of = $(filter %/$(1).c,$(TESTS))
$(foreach name,$(PROGRAMS),$(if $(word 2,$(call sources_of,$(name))), \
	$(error two tests have one name: $(call sources_of,$(name)))))
TOOLS := $(sort $(basename $(notdir $(wildcard tools/*.c))))

# Everything depends on these, so `make -j setup all` installs first and new flags rebuild.
AFTER_SETUP := $(filter setup setup-suite,$(MAKECMDGOALS))
SETTINGS := $(OUT)/obj/settings

# A recipe claims its target, and the files in $(1), before it writes them; clean removes only those.
OWN := mk/own.sh $(OUT)
claim = $(OWN) claim $(patsubst $(OUT)/%,%,$@ $(1))
# Rewrites the target only if the text differs.
remember = printf '%s\n' $(1) | cmp -s - $@ || { $(call claim) && printf '%s\n' $(1) >$@; }

all: $(PROGRAMS:%=$(OUT)/tests/%) $(TOOLS:%=$(OUT)/tools/%) $(OUT)/programs $(OUT)/known-faults \
	$(OUT)/run_tests.sh $(patsubst tests/%,$(OUT)/%,$(wildcard tests/repairs/*.patch))
	@$(OWN) give

# OUTPUT may hold the user's own files too, but not under these names when we first come.
TAKEN := obj tests tools self fixtures programs cases known-faults repairs run_tests.sh output.log
output: | $(AFTER_SETUP)
	@$(OWN) open $(TAKEN)

print-output: output
	@echo $(OUT)

$(SETTINGS): FORCE | output
	@$(call remember,$(call quote,$(COMPILE)) $(call quote,$(LINK) $(LIBS)))

$(OUT)/obj/members: FORCE | output
	@$(call remember,$(LIB_OBJECTS:$(OUT)/%=%) $(HELPERS))

$(OUT)/programs: FORCE | output
	@$(call remember,$(PROGRAMS))

$(OUT)/obj/%.o: %.c $(SETTINGS)
	$(say) CC $<
	@$(call claim,$(@:.o=.d))
	$(Q)$(COMPILE) -MMD -MP -c -o $@ $<

$(LIBRARY): $(LIB_OBJECTS)
$(OUT)/obj/libhelpers.a: $(HELPER_OBJECTS)
$(LIBRARY) $(OUT)/obj/libhelpers.a: $(OUT)/obj/members
	$(say) AR $@
	@$(claim)
	$(Q)$(AR) rcs $@ $(filter %.o,$^)

define link
	$(say) LINK $@
	@$(claim)
	$(Q)$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS) $(LDLIBS)
endef

copy = $(Q)$(claim) && cp $< $@

$(foreach test,$(TESTS:.c=),$(eval $(OUT)/tests/$(notdir $(test)): $(OUT)/obj/$(test).o))
$(OUT)/tests/%: $(OUT)/obj/libhelpers.a $(LIBRARY)
	@rm -f $(OUT)/cases/$*
	$(link)

$(foreach tool,$(TOOLS),$(eval $(OUT)/tools/$(tool): \
	$(patsubst %.c,$(OUT)/obj/%.o,$(sort $(wildcard tools/$(tool)/*.c)))))
$(OUT)/tools/%: $(OUT)/obj/tools/%.o $(LIBRARY)
	$(link)

$(OUT)/known-faults: tests/known-faults | output
	$(copy)

# Reports of a fault have its repair.
$(OUT)/repairs/%: tests/repairs/% | output
	$(copy)

$(OUT)/run_tests.sh: run_tests.sh | output
	$(copy)

# Status 4, everything skipped, is no failure to kselftest.
run_tests: all
	@$(if $(filter 1,$(summary)),$(OWN) claim output.log)
	@$(OUT)/run_tests.sh $(if $(filter 1,$(summary)),--log $(OUT)/output.log) $(ARGS) || [ $$? = 4 ]

emit_tests:
	@printf '%s\n' $(PROGRAMS:%=$(COLLECTION):%)

# INNER_OUTPUTS has globs of the build folders inside this one.
clean:
	$(Q)for inner in $(INNER_OUTPUTS:%=$(OUT)/%); do \
		[ ! -d "$$inner" ] || [ -L "$$inner" ] || mk/own.sh "$$inner" clean || exit; done
	$(Q)$(OWN) clean $(TAKEN)

include $(filter-out $(MAKEFILE_LIST),$(sort $(wildcard mk/*.mk)))

# The runner reads a program's cases from here, which saves it a process. If they cannot be listed,
# as in a cross build, the file is empty, and it asks the program.
all: $(PROGRAMS:%=$(OUT)/cases/%)
$(OUT)/cases/%: $(OUT)/tests/% $(FIXTURE_ROWS:%=$(OUT)/obj/fixtures/%/.done)
	@$(claim)
	$(Q)list=$$([ $(MACHINE) = $(HOST_MACHINE) ] && $< --list-batches 2>/dev/null) && \
		printf '%s\n' "$$list" >$@ || : >$@

# These are groups and needs of tools/packages.
setup:
	$(Q)tools/setup.sh build suite check guest $(filter $(GUEST_MACHINES:%=qemu-%),qemu-$(HOST_MACHINE))

setup-suite:
	$(Q)tools/setup.sh build suite

-include $(wildcard $(OUT)/obj/*/*.d $(OUT)/obj/*/*/*.d)

FORCE:
.PHONY: all output print-output run_tests emit_tests clean setup setup-suite FORCE
