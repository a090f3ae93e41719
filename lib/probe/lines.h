/* SPDX-License-Identifier: GPL-2.0 */
/* Compares perf probe --line with the source, the line table and perf probe -D. */
#ifndef PROBE_LINES_H
#define PROBE_LINES_H

#include "perf/probe_line.h"
#include "probe/session.h"

/*
 * For each line of @function, which may be FUNC@FILE: -L shows the source's text, and offers the
 * line if and only if -D accepts it, and -D is right. Of a program's lines that the DWARF does not
 * mention, -L must offer none, and -D is asked about the first.
 */
void expect_lines(const struct probe_session *s, const char *function);
/* Runs "-L @range", which must succeed, and reads what it shows. A refusal gets the @tags. */
const struct outcome *show_lines(const struct probe_session *s, const char *range, const char *tags,
				 struct line_output *shown);

#endif
