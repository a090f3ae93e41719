/* SPDX-License-Identifier: GPL-2.0 */
/* A place in the syntax of perf-probe(1): FUNC[@FILE][:LINE|+OFFSET|%return] or FILE:LINE. */
#ifndef BINARY_PLACE_H
#define BINARY_PLACE_H

#include <stdint.h>

#include "base/pool.h"

#define PLACE_LIMIT 4096

enum place_form {
	PLACE_ENTRY,
	PLACE_LINE,
	PLACE_OFFSET,
	PLACE_RETURN,
};

struct place {
	const char *text;
	enum place_form form;
	/* Without escapes. Either may be NULL; @function may end in a symbol version. */
	const char *function, *file;
	/* The offset, or the line: counted from the function's if there is one. */
	uint64_t number;
};

/* Refuses wildcards, lazy patterns, event names and arguments. */
int place_parse(struct pool *pool, const char *text, struct place *place);
/* @name with a backslash before each character that the syntax gives a meaning. */
const char *place_escape(struct pool *pool, const char *name);

#endif
