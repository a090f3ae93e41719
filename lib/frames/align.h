/* SPDX-License-Identifier: GPL-2.0 */
/* Lines up what was expected with what was seen, and prints the two side by side. */
#ifndef FRAMES_ALIGN_H
#define FRAMES_ALIGN_H

#include "frames/frame.h"

#define ABSENT SIZE_MAX

/* One row: an index on each side, or ABSENT on one of them. */
struct pairing {
	size_t expected, seen;
	/* For the diff; the caller fills these in. */
	const char *label;
	char mark;
};

struct alignment {
	struct pairing *rows;
	size_t count;
};

/* How well two items go together; 0 if they do not. */
typedef unsigned int likeness_fn(size_t expected, size_t seen, const void *arg);

/* The order-keeping pairing with the greatest total likeness; of equals, the earliest. */
struct alignment align(struct pool *pool, size_t nr_expected, size_t nr_seen, likeness_fn *likeness,
		       const void *arg);
/* Two columns; long runs of unmarked rows are folded. @source heads the right column. */
const char *alignment_text(struct pool *pool, const struct alignment *alignment,
			   const struct chain *seen, const char *source);

#endif
