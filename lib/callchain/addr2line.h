/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf gets its inlined frames and lines from addr2line. When one of those is wrong, asking
 * addr2line ourselves says which of the two is at fault. It is never a source of expected values.
 */
#ifndef CALLCHAIN_ADDR2LINE_H
#define CALLCHAIN_ADDR2LINE_H

#include "binary/stack.h"
#include "command/command.h"

/* Whether it answers for @pc, but leaves out the function that @frame names. */
bool addr2line_omits(struct test *t, const struct pc *pc, const struct frame *frame);
/* Whether its answer for @pc holds the file and line that @frame has. */
bool addr2line_agrees(struct test *t, const struct pc *pc, const struct frame *frame);

#endif
