// SPDX-License-Identifier: GPL-2.0
/*
 * The matcher. A placing gives each frame of the pattern, but for any optional ones, a frame of
 * the chain that fits it, in order and starting at the top.
 *
 * An optional frame that is in the chain must be in its place. It counts as being there unless
 * some placing without it gives every frame that fits it to other frames of the pattern, which
 * is what recursion needs. The chain matches if one placing has all the frames that are there.
 *
 * Each question is one pass over a table of pattern by chain, so m frames against n take
 * O(m * m * n) steps at worst.
 */
#include <string.h>

#include "base/text.h"
#include "frames/align.h"
#include "frames/pattern.h"

struct matcher {
	const struct pattern *pattern;
	size_t depth;
	/* A row of @depth for each frame of the pattern. */
	bool *fits;
	bool required[PATTERN_LIMIT];
};

static const bool *fits_of(const struct matcher *m, size_t want)
{
	return m->fits + want * m->depth;
}

/* Whether there is a placing; if @without is a frame, one without it that covers all its fits. */
static bool can_place(const struct matcher *m, const bool *required, size_t without)
{
	const size_t count = m->pattern->count;
	/* ready[j]: the chain so far is dealt with, and frame j of the pattern is next. */
	bool ready[PATTERN_LIMIT + 1] = { true };

	for (size_t i = 0; i < m->depth; i++) {
		const bool may_pass = i && (without == ABSENT || !fits_of(m, without)[i]);

		for (size_t j = 0; j < count; j++)
			ready[j + 1] |= ready[j] && !required[j];
		for (size_t j = count + 1; j--;) {
			ready[j] &= may_pass && (!m->pattern->exact || j == count);
			if (j && j - 1 != without)
				ready[j] |= ready[j - 1] && fits_of(m, j - 1)[i];
		}
	}
	for (size_t j = 0; j < count; j++)
		ready[j + 1] |= ready[j] && !required[j];
	return m->depth && ready[count];
}

static void matcher_init(struct pool *pool, struct matcher *m, const struct pattern *pattern,
			 const struct chain *chain)
{
	bool mandatory[PATTERN_LIMIT] = { false };

	*m = (struct matcher){ .pattern = pattern, .depth = chain->count };
	m->fits = pool_alloc(pool, pattern->count * chain->count);
	for (size_t j = 0; j < pattern->count; j++) {
		mandatory[j] = !pattern->frames[j].optional;
		for (size_t i = 0; i < chain->count; i++)
			m->fits[j * m->depth + i] =
				pattern_frame_fits(&pattern->frames[j], &chain->frames[i]);
	}
	for (size_t j = 0; j < pattern->count; j++)
		m->required[j] = mandatory[j] || (memchr(fits_of(m, j), true, m->depth) &&
						  !can_place(m, mandatory, j));
}

bool pattern_match(const struct pattern *pattern, const struct chain *chain)
{
	struct pool *pool = pool_new(NULL);
	struct matcher m;
	bool matched;

	matcher_init(pool, &m, pattern, chain);
	matched = can_place(&m, m.required, ABSENT);
	pool_free(pool);
	return matched;
}

static unsigned int likeness(size_t want, size_t seen, const void *arg)
{
	const struct matcher *m = arg;

	if (!fits_of(m, want)[seen])
		return 0;
	return m->pattern->frames[want].optional ? 1 : PATTERN_LIMIT;
}

/* Says what is wrong with a row, if anything. @inside: a later row is paired. */
static const char *blame(struct pool *pool, const struct matcher *m, const struct chain *chain,
			 const struct pairing *row, bool inside)
{
	if (row->seen == ABSENT) {
		const char *text = m->pattern->frames[row->expected].text;

		if (!m->required[row->expected])
			return NULL;
		if (memchr(fits_of(m, row->expected), true, m->depth))
			return pool_printf(pool, "%s is not in its place", text);
		return pool_printf(pool, "no frame matches %s", text);
	}
	if (row->expected == ABSENT && (!row->seen || (m->pattern->exact && inside)))
		return pool_printf(pool, "%s is %s", frame_text(pool, &chain->frames[row->seen]),
				   row->seen ? "an extra frame" : "at the top of the chain");
	return NULL;
}

const char *pattern_diff(struct pool *pool, const struct pattern *pattern,
			 const struct chain *chain, const char *source)
{
	const char *reason = "the frames are not where the pattern has them";
	struct alignment rows;
	bool inside = false;
	struct matcher m;

	matcher_init(pool, &m, pattern, chain);
	rows = align(pool, pattern->count, chain->count, likeness, &m);
	for (size_t i = rows.count; i--;) {
		struct pairing *row = &rows.rows[i];
		const char *wrong = blame(pool, &m, chain, row, inside);

		if (row->expected != ABSENT)
			row->label = pattern->frames[row->expected].text;
		if (wrong) {
			row->mark = row->seen == ABSENT ? '-' : '+';
			reason = wrong;
		}
		inside |= row->expected != ABSENT && row->seen != ABSENT;
	}
	return pool_printf(pool, "%s\n%s", chain->count ? reason : "the sample has no frames",
			   alignment_text(pool, &rows, chain, source));
}
