# SPDX-License-Identifier: GPL-2.0
# The fixture module. Its script knows when there is nothing to do.
PACKAGES += linux-headers-$(subst ppc64el,powerpc64le,$(shell dpkg --print-architecture 2>/dev/null))

all: module
module: | $(AFTER_SETUP)
	$(Q)KDIR=$(call quote,$(KDIR)) CROSS_COMPILE=$(call quote,$(CROSS_COMPILE)) LLVM='$(LLVM)' \
		fixtures/module/build.sh $(OUT)/fixtures/module $(OUT)/obj/module.stamp

.PHONY: module
