/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the snippets of fixtures/module/instructions_x86.S before, with and after their kprobes. */
#ifndef KERNEL_MODULE_SNIPPETS_H
#define KERNEL_MODULE_SNIPPETS_H

#include "command/command.h"

/* Those whose CLASS.NAME fits the @glob end in the same state each time, and their probes fire. */
void expect_module_snippets(struct test *t, const char *glob);

#endif
