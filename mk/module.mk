# SPDX-License-Identifier: GPL-2.0
# The fixture module. Its script knows when there is nothing to do.

# In a kernel tree that is configured, the module is for that kernel, as in other collections.
ifneq ($(wildcard ../lib.mk),)
KDIR ?= $(patsubst %/.config,%,$(realpath $(or $(O),$(KBUILD_OUTPUT),../../../..)/.config))
endif

all: module
module: | output
	$(Q)KDIR=$(call quote,$(KDIR)) CROSS_COMPILE=$(CROSS_COMPILE) LLVM=$(LLVM) \
		fixtures/module/build.sh $(OUT)

.PHONY: module
