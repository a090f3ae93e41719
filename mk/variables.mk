# SPDX-License-Identifier: GPL-2.0
# Turns what the user gave into text that is safe in a recipe, or refuses it. It is read first.

define newline


endef
quote = '$(subst ','\'',$(1))'
# $(1) as words for the shell. Quotes and backslashes group; no other character is special.
split = $(shell words=$$(printf %s $(call quote,$(1)) | xargs printf '%s\n' 2>/dev/null) && \
	printf '%s\n' "$$words" | sed "/^[-+=,./:@%_[:alnum:]]\+$$/!{s/'/'\\\\''/g; s/.*/'&'/}")

# Each of these is one word, which a recipe must quote. In a path, a leading ~/ is the home folder.
PATH_VARIABLES := OUTPUT O INSTALL_PATH KSFT_INSTALL_PATH DESTDIR PREFIX SYSROOT KDIR KERNEL LINUX PERF PKG_CONFIG
TEXT_VARIABLES := ROWS GUEST_ROWS RUNS
# These can be neither quoted nor split, since they become part of a name.
NAME_VARIABLES := COLLECTION FORMAT CROSS_COMPILE LLVM ARCH SANITIZE FUZZ_SECONDS
# Lists of such names, which may have a * in them.
GLOB_VARIABLES := CHECKS BENCHES LINT_FILES MUTANT_TABLES KERNEL_MUTANT_TABLES \
	STRICT_KERNELS GUEST_ARCHES FUZZ_TARGETS
# Each is left as quoted words. In flags, $$ stands for $, as it does in any makefile.
LIST_VARIABLES := ARGS GUEST_ARGS BATS_ARGS GUESTS RELEASES STAND_INS MUTANTS FAULTS
FLAG_VARIABLES := CC AR CFLAGS LDFLAGS LDLIBS USERCFLAGS USERLDFLAGS KHDR_INCLUDES

given = $(foreach name,$(1),$(if $(filter command environment,$(origin $(name))),$(name)))
special := ! " \# $$ % & ' ( ) * : ; < = > ? [ \ ] ^ ` { | }
refuse_special = $(foreach char,$(special),$(if $(findstring $(char),$(2)), \
	$(error $(1) has a $(char) in it, which make cannot take)))

define as_text
override $(1) := $$(value $(1))
$$(if $$(findstring $$(newline),$$($(1))),$$(error $(1) has a line break in it))
endef

define as_path
ifneq ($$(filter ~/%,$$(firstword $$($(1)))),)
override $(1) := $$(value HOME)$$(subst $$(newline)~,,$$(newline)$$($(1)))
endif
endef

define as_words
ifneq ($$(strip $$($(1))),)
override $(1) := $$(or $$(call split,$$($(1))),$$(error $(1) has a quote that is not closed))
endif
endef

CC_IS_INHERITED := $(filter environment,$(origin CC))
ON_COMMAND_LINE := $(foreach name,$(PATH_VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
PATHS := $(call given,$(PATH_VARIABLES))
TEXTS := $(call given,$(TEXT_VARIABLES))
NAMES := $(call given,$(NAME_VARIABLES))
GLOBS := $(call given,$(GLOB_VARIABLES))
LISTS := $(call given,$(LIST_VARIABLES))
FLAGS := $(call given,$(FLAG_VARIABLES))
$(foreach name,$(PATHS) $(TEXTS) $(NAMES) $(GLOBS) $(LISTS) $(FLAGS),$(eval $(call as_text,$(name))))
$(foreach name,$(PATHS),$(eval $(call as_path,$(name))))
$(foreach name,$(NAMES),$(call refuse_special,$(name),$($(name))))
$(foreach name,$(GLOBS),$(call refuse_special,$(name),$(subst *,,$($(name)))))
$(foreach name,$(FLAGS),$(eval override $(name) := $$(subst $$$$$$$$,$$$$,$$($(name)))))
$(foreach name,$(LISTS) $(FLAGS),$(eval $(call as_words,$(name))))
$(foreach name,$(PATHS) $(TEXTS),$(eval export $(name)))

$(foreach name,$(NAMES), \
	$(if $(word 2,x$($(name))x),$(error $(name) has a space in it, which make cannot take)))
$(if $(findstring /,$(COLLECTION)$(FORMAT))$(filter . ..,$(COLLECTION)), \
	$(error COLLECTION and FORMAT are parts of a name, not paths))

# The build folder, spelt as make spells its targets. For a build in the tree, kselftest passes this
# folder as OUTPUT.
OUT := $(shell out=$(call quote,$(or $(OUTPUT),$(and $(O),$(O)/kselftest/probetest),build)); \
	[ ! "$$out" -ef . ] || out=build; [ -z "$${out%%/*}" ] && to=base || to=to; \
	realpath -sm --relative-$$to=. -- "$$out")
$(if $(word 2,x$(OUT)x),$(error OUTPUT or O has a space in it, which make cannot take))
$(call refuse_special,OUTPUT or O,$(OUT))
$(if $(filter -% +% @% ~% . /,$(OUT)),$(error make cannot build in $(OUT); choose another OUTPUT))
