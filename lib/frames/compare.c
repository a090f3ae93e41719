// SPDX-License-Identifier: GPL-2.0
/*
 * The ordered-subsequence matcher. It pairs expected frames with frames of the chain, in order.
 * What is left over on either side is a difference, unless it is an optional frame or lies in an
 * allowed gap. The top of the chain lies in no gap.
 *
 * A pattern's optional frame that is in the chain must be in its place. It counts as being there
 * unless some match without it gives every frame that fits it to other expected frames, which is
 * what recursion needs.
 *
 * Each question is one pass over a table of m expected frames by n seen ones, so a pattern takes
 * O(m * m * n) steps at worst.
 */
#include "frames/compare.h"

#include <string.h>
#include <sys/param.h>

#define NONE SIZE_MAX

struct matcher {
	const struct expected_frames *expected;
	size_t depth;
	bool *required;
	/* Rows of @depth + 1: what each pair costs, and the least cost of all from there on. */
	uint8_t *pair;
	unsigned int *rest;
	/* An optional frame that is left out, while all that fits it must be paired; or NONE. */
	size_t without;
};

static size_t cell(const struct matcher *m, size_t e, size_t s)
{
	return e * (m->depth + 1) + s;
}

static bool is_in_chain(const struct matcher *m, size_t e)
{
	return memchr(&m->pair[cell(m, e, 0)], FITS, m->depth);
}

static unsigned int cost_of_lost(const struct matcher *m, size_t e, size_t s)
{
	return m->required[e] && (s < m->depth || e < m->expected->reach) ? LOST_OR_FALSE : 0;
}

static unsigned int cost_of_extra(const struct matcher *m, size_t e, size_t s)
{
	const bool allowed = e < m->expected->count ? m->expected->gaps : m->expected->open_ended;

	if (m->without != NONE && m->pair[cell(m, m->without, s)] == FITS)
		return LOST_OR_FALSE;
	return s && allowed ? 0 : LOST_OR_FALSE;
}

/* The cheapest way on from expected frame @e and seen frame @s. Of equals, a pair comes first. */
static unsigned int best_step(const struct matcher *m, size_t e, size_t s, size_t *de, size_t *ds)
{
	const bool expects = e < m->expected->count, sees = s < m->depth;
	const unsigned int paired =
		expects && sees && e != m->without ?
			m->pair[cell(m, e, s)] + m->rest[cell(m, e + 1, s + 1)] :
			UINT32_MAX;
	const unsigned int lost =
		expects ? cost_of_lost(m, e, s) + m->rest[cell(m, e + 1, s)] : UINT32_MAX;
	const unsigned int extra =
		sees ? cost_of_extra(m, e, s) + m->rest[cell(m, e, s + 1)] : UINT32_MAX;
	const unsigned int best = MIN(paired, MIN(lost, extra));

	*de = best == paired || best == lost;
	*ds = best == paired || best != lost;
	return expects || sees ? best : 0;
}

static unsigned int least_cost(struct matcher *m, size_t without)
{
	size_t de, ds;

	m->without = without;
	for (size_t e = m->expected->count + 1; e--;)
		for (size_t s = m->depth + 1; s--;)
			m->rest[cell(m, e, s)] = best_step(m, e, s, &de, &ds);
	return m->rest[0];
}

static struct matcher matcher_new(struct pool *pool, const struct expected_frames *expected,
				  const struct chain *chain)
{
	const size_t cells = (expected->count + 1) * (chain->count + 1);
	bool *present = pool_alloc(pool, expected->count);
	struct matcher m = {
		.expected = expected,
		.depth = chain->count,
		.required = pool_alloc(pool, expected->count),
		.pair = pool_alloc(pool, cells),
		.rest = pool_alloc(pool, cells * sizeof(*m.rest)),
	};

	for (size_t e = 0; e < expected->count; e++) {
		m.required[e] = !expected->items[e].optional;
		for (size_t s = 0; s < chain->count; s++)
			m.pair[cell(&m, e, s)] = frame_cost(&expected->items[e], &chain->frames[s]);
	}
	for (size_t e = 0; e < expected->count; e++)
		present[e] = m.required[e] ||
			     (expected->items[e].symbol && is_in_chain(&m, e) && least_cost(&m, e));
	m.required = present;
	return m;
}

static struct diff find_diff(struct pool *pool, const struct expected_frames *expected,
			     const struct chain *chain)
{
	struct pool *work = pool_new(NULL);
	struct matcher m = matcher_new(work, expected, chain);
	struct diff diff = { .matches = !least_cost(&m, NONE) && chain->count };

	for (size_t e = 0, s = 0, de, ds; e < expected->count || s < chain->count;
	     e += de, s += ds) {
		struct diff_row *row = PUSH(pool, diff.rows, diff.count);
		const unsigned int cost = best_step(&m, e, s, &de, &ds);

		row->expected = de ? &expected->items[e] : NULL;
		row->seen = ds ? &chain->frames[s] : NULL;
		if (cost > m.rest[cell(&m, e + de, s + ds)])
			row->mark = !ds ? MARK_LOST : !de ? MARK_FALSE : MARK_WRONG;
		row->misplaced = !ds && is_in_chain(&m, e);
	}
	pool_free(work);
	return diff;
}

/* Most chains are right frame for frame, and need no table. */
struct diff frames_compare(struct pool *pool, const struct expected_frames *expected,
			   const struct chain *chain)
{
	struct diff diff = { .matches = chain->count && chain->count == expected->count };

	for (size_t i = 0; diff.matches && i < chain->count; i++) {
		diff.matches = frame_cost(&expected->items[i], &chain->frames[i]) == FITS;
		*PUSH(pool, diff.rows, diff.count) =
			(struct diff_row){ .expected = &expected->items[i],
					   .seen = &chain->frames[i] };
	}
	return diff.matches ? diff : find_diff(pool, expected, chain);
}
