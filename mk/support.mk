# SPDX-License-Identifier: GPL-2.0
# Programs that the harness itself uses.
SUPPORT := $(addprefix $(FIXTURES)/support/,addr2line entry in_turn step)
all: $(SUPPORT) $(FIXTURES)/support/linger $(FIXTURES)/support/lookups.so

# As for the rows, neither the compiler's defaults nor the user's flags have a say.
SUPPORT_CC := $(CC) $(if $(findstring clang,$(CC)),-Qunused-arguments) $(TARGET_FLAGS) -std=gnu11 \
	$(shell MACHINE=$(MACHINE) && . fixtures/compilers.sh && base_flags)
$(SUPPORT) $(FIXTURES)/support/linger $(FIXTURES)/support/lookups.so: fixtures/compilers.sh

$(SUPPORT): $(FIXTURES)/support/%: fixtures/%.c fixtures/parent.h $(SETTINGS)
	$(say) FIXTURE $(@F)
	@$(claim)
	$(Q)$(SUPPORT_CC) -D_GNU_SOURCE -O0 -pie -o $@ $<

$(FIXTURES)/support/linger: fixtures/linger.c $(SETTINGS)
	$(say) FIXTURE $(@F)
	@$(claim)
	$(Q)$(SUPPORT_CC) -O2 -fno-stack-protector -fno-pie -static -nostdlib -s -o $@ $<

$(FIXTURES)/support/lookups.so: fixtures/lookups.c $(wildcard fixtures/self_report.[ch]) $(SETTINGS)
	$(say) FIXTURE $(@F)
	@$(claim)
	$(Q)$(SUPPORT_CC) -D_GNU_SOURCE -O2 -shared -fPIC -static-libgcc -pthread -o $@ \
		$(filter %.c,$^) -ldl
