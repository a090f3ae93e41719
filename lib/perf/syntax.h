/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What one line of `perf script` or `perf trace` is. Indentation is no guide, since mail loses it,
 * and neither are columns, since comms, paths and C++ names all hold spaces.
 */
#ifndef PERF_SYNTAX_H
#define PERF_SYNTAX_H

#include "frames/frame.h"

enum line_kind {
	/* Anything else, such as what the traced program printed. */
	LINE_OTHER,
	LINE_BLANK,
	/* A comment or a side-band record. */
	LINE_IGNORED,
	/* Starts a sample. Without a call graph, its one frame may be on the same line. */
	LINE_HEADER,
	LINE_FRAME,
	/* More on the frame before: its source line, or an object that a mailer has wrapped. */
	LINE_SEQUEL,
	/* perf says that it lost records. */
	LINE_LOSS,
};

struct line {
	enum line_kind kind;
	/* For a header; its chain stays empty. */
	struct sample sample;
	bool has_frame;
	struct frame frame;
};

/* @text has no white space at its ends. */
struct line line_parse(struct pool *pool, const char *text);

#endif
