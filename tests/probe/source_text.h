/* SPDX-License-Identifier: GPL-2.0 */
/* Writes the files that fixtures/sources.c names, and compares perf probe -L with them. */
#ifndef SOURCE_TEXT_H
#define SOURCE_TEXT_H

#include "probetest.h"

/* Returns its path. Each line is "line N ... in PATH", and some are long. */
const char *write_source(struct test *t, const char *folder, const char *name, int lines);

struct source_range {
	const char *path;
	unsigned int first, last;
	/* The line that is numbered 0. */
	unsigned int base;
};

/* "-L @range" shows those lines, and numbers the ones that have code, and no others. */
void expect_text(const struct probe_session *s, const char *range, struct source_range wanted);
/* For lines that are numbered from the top of the file. */
void expect_file_text(const struct probe_session *s, const char *range, const char *path,
		      unsigned int first, unsigned int last);
/* For a whole function: lines 10 to 15, numbered from 0. */
void expect_function_text(const struct probe_session *s, const char *range, const char *path);

#endif
