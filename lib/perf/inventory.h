/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what `perf probe --list` prints: a line for each site of each event. */
#ifndef PERF_INVENTORY_H
#define PERF_INVENTORY_H

#include "base/pool.h"

/* GROUP:EVENT (on PLACE[@SOURCE][ in FILE][ with ARGUMENTS]) */
struct listed_site {
	const char *event, *place;
	/* NULL where perf left them out. */
	const char *source, *file, *arguments;
};

struct inventory {
	struct listed_site *sites;
	size_t count;
};

/* An error if any line has another form. */
int inventory_parse(struct pool *pool, const char *output, struct inventory *inventory);

#endif
