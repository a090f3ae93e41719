# SPDX-License-Identifier: GPL-2.0
# Installing and packing: docs/building.md.
FORMAT ?= .gz

install: all
	$(if $(INSTALL_PATH),,$(error set INSTALL_PATH to the folder to install into))
	$(say) INSTALL $(call quote,$(INSTALL_PATH))
	$(Q)mk/install.sh $(OUT) install $(call quote,$(INSTALL_PATH))

ARCHIVE_HOME := $(or $(INSTALL_PATH),$(KSFT_INSTALL_PATH))
ARCHIVE_DIR := $(or $(ARCHIVE_HOME),$(OUT)/kselftest_install)/kselftest-packages

gen_tar: all
	$(Q)$(if $(ARCHIVE_HOME),,$(OWN) track kselftest_install/kselftest-packages) mk/install.sh $(OUT) \
		gen_tar $(call quote,$(ARCHIVE_DIR)) $(COLLECTION) kselftest.tar$(FORMAT)
	@$(OWN) give
	@printf 'Created %s\n' $(call quote,$(ARCHIVE_DIR)/kselftest.tar$(FORMAT))

.PHONY: install gen_tar
