# SPDX-License-Identifier: GPL-2.0
# Installing and packing: docs/building.md.
FORMAT ?= .gz

# Either variable may be in the environment for other reasons: conda and Termux set PREFIX, and the
# kernel's Makefile INSTALL_PATH. So PREFIX wins only if it alone is on the command line.
LAYOUT := $(if $(INSTALL_PATH),tree,prefix)
ifeq ($(filter PREFIX INSTALL_PATH,$(ON_COMMAND_LINE))$(if $(PREFIX),,empty),PREFIX)
LAYOUT := prefix
endif

# kselftest's Makefile ignores DESTDIR, and its runner must find us beside itself.
STAGE := $(if $(and $(wildcard ../lib.mk),$(filter-out 0,$(MAKELEVEL))),,$(DESTDIR))
# The path in the variable $(1), below DESTDIR.
staged = $(STAGE)$(if $(and $(STAGE),$(filter-out /%,$(firstword $($(1))))), \
	$(error with DESTDIR, $(1) must be an absolute path))$($(1))

INSTALL_DIR = $(call quote,$(call staged,$(if $(filter tree,$(LAYOUT)),INSTALL_PATH,PREFIX)))

install: all $(if $(and $(PREFIX),$(filter prefix,$(LAYOUT))),man)
	$(if $(INSTALL_PATH)$(PREFIX),,$(error set INSTALL_PATH to the folder to install into, or set PREFIX))
	$(say) INSTALL $(INSTALL_DIR)
	$(Q)mk/install.sh $(OUT) $(LAYOUT) $(INSTALL_DIR)

ARCHIVE_HOME = $(call staged,$(if $(INSTALL_PATH),INSTALL_PATH,KSFT_INSTALL_PATH))
HAS_ARCHIVE_HOME := $(INSTALL_PATH)$(KSFT_INSTALL_PATH)
ARCHIVE_DIR = $(if $(HAS_ARCHIVE_HOME),$(ARCHIVE_HOME),$(OUT)/kselftest_install)/kselftest-packages

gen_tar: all
	$(Q)$(if $(HAS_ARCHIVE_HOME),,$(OWN) track kselftest_install/kselftest-packages) mk/install.sh $(OUT) \
		archive $(call quote,$(ARCHIVE_DIR)) $(COLLECTION) kselftest.tar$(FORMAT)
	@$(OWN) give
	@printf 'Created %s\n' $(call quote,$(ARCHIVE_DIR)/kselftest.tar$(FORMAT))

.PHONY: install gen_tar
