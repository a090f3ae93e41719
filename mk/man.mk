# SPDX-License-Identifier: GPL-2.0
# Manual pages, from the text of each command's -h. That is read from its source, since a cross build
# cannot run the command.

MAN := $(OUT)/man/man1
man: $(addprefix $(MAN)/,probetest.1 framecheck.1 probeaudit.1 chainaudit.1)
	@$(OWN) give

$(MAN)/probetest.1: lib/run/options.c
$(MAN)/framecheck.1: tools/framecheck.c
$(MAN)/probeaudit.1: tools/probeaudit.c
$(MAN)/chainaudit.1: tools/chainaudit.c

PURPOSE_probetest := test dynamic probes, perf and their backtraces
PURPOSE_framecheck := check backtraces against a pattern
PURPOSE_probeaudit := check where perf probe would put probes in a file
PURPOSE_chainaudit := check whether the backtraces that perf gives of a program are true

$(MAN)/%.1: mk/man.sh $(wildcard lib/*/*.h) $(SETTINGS)
	$(say) MAN $@
	@$(claim)
	$(Q)$(COMPILE) -E -P $(filter %.c,$^) | mk/man.sh $* '$(PURPOSE_$*)' >$@

.PHONY: man
