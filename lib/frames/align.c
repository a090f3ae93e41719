// SPDX-License-Identifier: GPL-2.0
#include "frames/align.h"

#include <string.h>
#include <sys/param.h>

#include "base/text.h"

#define CONTEXT_ROWS 8
#define MAX_COLUMN 60

struct alignment align(struct pool *pool, size_t nr_expected, size_t nr_seen, likeness_fn *likeness,
		       const void *arg)
{
	struct pool *work = pool_new(NULL);
	/* best[e][s] is the greatest total for the items from e and from s on. */
	unsigned int(*best)[nr_seen + 1] = pool_alloc(work, (nr_expected + 1) * sizeof(*best));
	struct alignment alignment = { 0 };

	for (size_t e = nr_expected; e--;) {
		for (size_t s = nr_seen; s--;) {
			const unsigned int pair = likeness(e, s, arg);

			best[e][s] = MAX(best[e + 1][s], best[e][s + 1]);
			if (pair)
				best[e][s] = MAX(best[e][s], pair + best[e + 1][s + 1]);
		}
	}
	for (size_t e = 0, s = 0; e < nr_expected || s < nr_seen;) {
		const unsigned int pair = e < nr_expected && s < nr_seen ? likeness(e, s, arg) : 0;
		struct pairing *row = PUSH(pool, alignment.rows, alignment.count);

		if (pair && best[e][s] == pair + best[e + 1][s + 1])
			*row = (struct pairing){ .expected = e++, .seen = s++ };
		else if (e < nr_expected && best[e][s] == best[e + 1][s])
			*row = (struct pairing){ .expected = e++, .seen = ABSENT };
		else
			*row = (struct pairing){ .expected = ABSENT, .seen = s++ };
	}
	pool_free(work);
	return alignment;
}

static bool worth_showing(const struct alignment *alignment, size_t row)
{
	const size_t end = MIN(alignment->count, row + CONTEXT_ROWS + 1);

	for (size_t i = row > CONTEXT_ROWS ? row - CONTEXT_ROWS : 0; i < end; i++)
		if (alignment->rows[i].mark)
			return true;
	return row < CONTEXT_ROWS;
}

const char *alignment_text(struct pool *pool, const struct alignment *alignment,
			   const struct chain *seen, const char *source)
{
	struct text text = { .pool = pool };
	size_t width = strlen("expected");
	bool folded = false;

	for (size_t i = 0; i < alignment->count; i++)
		if (alignment->rows[i].label)
			width = MAX(width, MIN(strlen(alignment->rows[i].label), MAX_COLUMN));
	text_printf(&text, "    %-*s   %s\n", (int)width, "expected", source);
	for (size_t i = 0; i < alignment->count; i++) {
		const struct pairing *row = &alignment->rows[i];
		const char *label = row->label ? row->label : "";
		const int mark = row->mark ? row->mark : ' ';
		const bool show = worth_showing(alignment, i);

		if (show && row->seen == ABSENT)
			text_printf(&text, "  %c %s\n", mark, label);
		else if (show)
			text_printf(&text, "  %c %-*s   %s\n", mark, (int)width, label,
				    frame_text(pool, &seen->frames[row->seen]));
		else if (!folded)
			text_printf(&text, "    ...\n");
		folded = !show;
	}
	return text_string(&text);
}
