/* SPDX-License-Identifier: GPL-2.0 */
/* Patterns over chains; docs/patterns.md has the rules. */
#ifndef FRAMES_PATTERN_H
#define FRAMES_PATTERN_H

#include "frames/frame.h"

#define PATTERN_LIMIT 256
#define PATTERN_FRAME_LIMIT 4096

struct pattern_frame {
	const char *text, *symbol;
	/* NULL for any. */
	const char *object;
	bool optional;
};

struct pattern {
	struct pattern_frame *frames;
	size_t count;
	/* No other frames between those of the pattern. */
	bool exact;
};

/* @frames ends in NULL; each is SYMBOL or SYMBOL@OBJECT, with a last `?` if optional. */
const struct pattern *pattern_parse(struct pool *pool, const char *const *frames, bool exact);
bool pattern_frame_fits(const struct pattern_frame *want, const struct frame *frame);
bool pattern_match(const struct pattern *pattern, const struct chain *chain);
/* For a chain that does not match: a line that says why, then the aligned diff. */
const char *pattern_diff(struct pool *pool, const struct pattern *pattern,
			 const struct chain *chain, const char *source);

#endif
