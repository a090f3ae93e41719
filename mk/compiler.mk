# SPDX-License-Identifier: GPL-2.0
# Chooses the compiler and its target by the rules of kselftest's lib.mk.

CLANG := $(filter %/,$(LLVM))clang$(filter -%,$(LLVM))

TRIPLET_arm := arm-linux-gnueabi
TRIPLET_arm64 := aarch64-linux-gnu
TRIPLET_i386 := i386-linux-gnu
TRIPLET_powerpc := powerpc64le-linux-gnu
TRIPLET_riscv := riscv64-linux-gnu
TRIPLET_s390 := s390x-linux-gnu
TRIPLET_x86 := x86_64-linux-gnu
TRIPLET_x86_64 := x86_64-linux-gnu
machine_of = $(patsubst ppc64le,powerpc64le,$(firstword $(subst -, ,$(1))))

# With LLVM, ARCH alone names the target.
ifneq ($(and $(LLVM),$(ARCH),$(if $(CROSS_COMPILE),,alone)),)
$(if $(TRIPLET_$(ARCH)),,$(error the target for ARCH=$(ARCH) is not known; set CROSS_COMPILE))
ifneq ($(call machine_of,$(TRIPLET_$(ARCH))),$(call machine_of,$(shell $(CLANG) -dumpmachine)))
override CROSS_COMPILE := $(TRIPLET_$(ARCH))-
endif
endif

CLANG_TARGET := $(if $(CROSS_COMPILE),--target=$(notdir $(CROSS_COMPILE:%-=%)))
TARGET_FLAGS := $(if $(SYSROOT),--sysroot=$(call quote,$(SYSROOT)))

# A CC in the environment is the host's, so it gives way to LLVM and CROSS_COMPILE.
ifneq ($(filter default,$(origin CC))$(and $(CC_IS_INHERITED),$(LLVM)$(CROSS_COMPILE)),)
override CC := $(if $(LLVM),$(CLANG) $(CLANG_TARGET),$(CROSS_COMPILE)gcc)
else ifneq ($(findstring clang,$(CC)),)
override CC += $(if $(findstring -target,$(CC)),,$(CLANG_TARGET))
endif

# As the first part of a triplet: x86_64, aarch64, s390x, powerpc64le.
HOST_MACHINE := $(call machine_of,$(shell uname -m))
# Before `make setup`, there may be no compiler to ask.
MACHINE := $(or $(call machine_of,$(shell $(CC) -dumpmachine 2>/dev/null)),$(HOST_MACHINE))
