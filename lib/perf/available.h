/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what `perf probe -V` prints: for each place its sites, and for each site its variables. */
#ifndef PERF_AVAILABLE_H
#define PERF_AVAILABLE_H

#include <stdint.h>

#include "base/pool.h"

struct offered_variable {
	const char *type, *name;
	/* Under --range: "[VAL]", "[INV]" or "[EXT]", and "@<FUNC+[0-4,9-12]>". Or NULL. */
	const char *state, *ranges;
};

struct offer {
	/* Counts the places that were asked about, from 0. */
	size_t place;
	const char *function;
	uint64_t offset;
	struct offered_variable *variables;
	size_t count;
};

struct offers {
	struct offer *items;
	size_t count;
};

/* An error if any line has another form, or is out of order. */
int offers_parse(struct pool *pool, const char *output, struct offers *offers);

#endif
