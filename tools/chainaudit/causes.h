/* SPDX-License-Identifier: GPL-2.0 */
/* Why a chain is not the whole and true one, and what to do about it. */
#ifndef CHAINAUDIT_CAUSES_H
#define CHAINAUDIT_CAUSES_H

#include <stdint.h>

#include "base/text.h"

/* In rising order of weight. */
enum verdict {
	WHOLE,
	/* The chain is all that the mode can give. */
	LIMIT,
	UNSURE,
	/* A hit has no sample: wrong, unless perf has said that it lost some. */
	MISSING,
	WRONG,
};

struct cause {
	enum verdict verdict;
	/* Causes with one id count as one, in the words of that with the greatest @need. */
	const char *id, *text, *remedy;
	uint64_t need;
};

/* Start with { .pool = pool }. */
struct causes {
	struct pool *pool;
	struct cause *items;
	size_t count;
};

/* Copies the strings, and returns the index. Without an id, the text is one. */
size_t causes_add(struct causes *causes, struct cause cause);
bool causes_equal(const struct causes *a, const struct causes *b);
/* As in "20,480". */
const char *with_commas(struct pool *pool, uint64_t number);
/* As in "1 hit" and "2,000 hits". */
const char *counted(struct pool *pool, uint64_t number, const char *noun);

#endif
