/* SPDX-License-Identifier: GPL-2.0 */
/* All that perf is asked about a batch of points, in as few calls as give the same answers. */
#ifndef ANSWERS_H
#define ANSWERS_H

#include "cause.h"
#include "remedy.h"

struct answer {
	const struct resolution *resolved;
	/* Only such points share a call, as one that fails is asked again. */
	bool expected_right;
	/* NULL if perf could not be run, and then @error says why. */
	const struct definitions *defined;
	const char *error;
	struct mismatches found;
	/* To the point with no event name or option; NULL if that can be no different. */
	const struct definitions *as_typed;
	/* As typed, perf accepts it but runs into its limit on locations. */
	bool cut_short;
	struct remedy remedy;
};

/* How many points of @object should share a call. */
size_t sharing_for(struct object *object);
/*
 * Fills in the @answers, which have their points. Up to @sharing of those share a call; with 0, no
 * call at all is saved.
 */
int answers_get(const struct asker *asker, const struct causes *causes, size_t sharing,
		struct answer *answers, size_t count);

#endif
