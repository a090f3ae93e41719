/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what `perf probe -L` prints: source text, with a number on each line that it offers. */
#ifndef PERF_LISTING_H
#define PERF_LISTING_H

#include <stdbool.h>

#include "base/pool.h"

struct listed_line {
	/* Counted from the function's line if a function was asked for. */
	unsigned int number;
	bool offered;
	const char *text;
};

struct listing {
	/* NULL if a file was asked for. */
	const char *function;
	const char *path;
	struct listed_line *lines;
	size_t count;
};

/* An error if there is no heading, or if a line's number is not its place in the text. */
int listing_parse(struct pool *pool, const char *output, struct listing *listing);
bool listing_offers(const struct listing *listing, unsigned int number);

#endif
