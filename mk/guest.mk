# SPDX-License-Identifier: GPL-2.0
# The suite in QEMU guests: docs/guests.md.
MACHINE_amd64 := x86_64
MACHINE_arm64 := aarch64
MACHINE_s390x := s390x
MACHINE_ppc64el := powerpc64le
GUEST_MACHINES := $(MACHINE_amd64) $(MACHINE_arm64) $(MACHINE_s390x) $(MACHINE_ppc64el)
HOST_ARCH := $(strip $(foreach arch,amd64 arm64 s390x ppc64el,$(if $(filter $(HOST_MACHINE),$(MACHINE_$(arch))),$(arch))))

GUEST_ARCHES ?= $(filter-out $(HOST_ARCH),amd64 arm64 s390x ppc64el)
GUEST_ROWS ?= gcc-O0 gcc-O2 gcc-O2-fp
GUEST := OUTPUT=$(OUT) tools/guest.sh

# Apart from `setup`, because Debian's cross compilers displace gcc-multilib.
setup-cross: | $(AFTER_SETUP)
	$(Q)tools/setup.sh $(foreach arch,$(GUEST_ARCHES),qemu-$(MACHINE_$(arch)) \
		$(addprefix $(MACHINE_$(arch))-linux-gnu-,gcc g++))

AFTER_ANY_SETUP := $(filter setup setup-cross,$(MAKECMDGOALS))

# As for run_tests, a run that skipped everything is no failure.
run_guest: | $(AFTER_ANY_SETUP)
	@$(GUEST) $(if $(KERNEL),--kernel $(call quote,$(KERNEL))) $(GUEST_ARGS) -- $(ARGS) || [ $$? = 4 ]

check-guests: | output $(AFTER_ANY_SETUP)
	@OUTPUT=$(OUT) ROWS=$(call quote,$(GUEST_ROWS)) tools/matrix.sh guest \
		$(or $(GUESTS),$(HOST_ARCH):6.1 $(HOST_ARCH):6.12 $(GUEST_ARCHES:%=%:6.1)) -- $(ARGS)

check-guest-script: | $(AFTER_ANY_SETUP)
	@OUTPUT=$(OUT) bats $(BATS_ARGS) tests/self/guest

INNER_OUTPUTS += guest/*
.PHONY: setup-cross run_guest check-guests check-guest-script
