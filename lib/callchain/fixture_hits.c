// SPDX-License-Identifier: GPL-2.0
#include "callchain/fixture_hits.h"

#include <stdlib.h>

#include "binary/symbols.h"
#include "fixture/features.h"

struct object *unstripped_fixture(struct test *t, const char *path)
{
	return test_object(t, pool_printf(t->pool, "%s.full", path));
}

static int by_offset(const void *left, const void *right)
{
	const struct pc *a = left, *b = right;

	return (a->offset > b->offset) - (a->offset < b->offset);
}

static void add_site(struct pool *pool, struct stack *sites, struct pc pc, uint64_t distance)
{
	pc.address += distance;
	pc.offset += distance;
	for (size_t i = 0; i < sites->count; i++)
		if (pc_equal(&sites->pcs[i], &pc))
			return;
	*PUSH(pool, sites->pcs, sites->count) = pc;
}

/* The places where one call is sampled, in the order in which it passes them; or none. */
static struct stack call_sites(struct test *t, const struct reported_call *call)
{
	const struct pc *start = &call->sites.pcs[0];
	struct object *full = unstripped_fixture(t, start->path);
	const struct symbol *function = NULL;
	struct stack sites = { 0 };
	struct cfi_row row;
	uint64_t address = 0;

	if (full && pc_locate(start, &address))
		function = symbol_at(full, address);
	if (!function || function->address != address) {
		fail_as(t, HARNESS_ERROR,
			"the function that the fixture names for %s has no symbol", call->label);
		return sites;
	}
	add_site(t->pool, &sites, *start, function->entry - address);
	for (size_t i = 1; i < call->sites.count; i++)
		if (can_be_probed(t, start->object,
				  address + call->sites.pcs[i].offset - start->offset))
			add_site(t->pool, &sites, call->sites.pcs[i], 0);
	for (uint64_t at = function->entry; call->sites.count > 1 && cfi_row_at(full, at, &row) &&
					    row.end > at && row.end < address + function->size;
	     at = row.end)
		if (can_be_probed(t, start->object, row.end))
			add_site(t->pool, &sites, *start, row.end - address);
	qsort(sites.pcs, sites.count, sizeof(*sites.pcs), by_offset);
	return sites;
}

/* A run without probes says where they go, so this works on stripped files too. */
static const struct probe *probe_all_sites(struct test *t, const char *const *argv)
{
	const struct outcome *unprobed = run_program(t, argv);
	const struct reported_calls *calls = unprobed ? test_calls(t, unprobed->out) : NULL;
	struct stack all = { 0 };
	struct sites sites = { 0 };

	if (!calls)
		return NULL;
	for (size_t i = 0; i < calls->count; i++) {
		const struct stack own = call_sites(t, &calls->items[i]);

		if (!own.count)
			return NULL;
		for (size_t j = 0; j < own.count; j++)
			add_site(t->pool, &all, own.pcs[j], 0);
	}
	for (size_t i = 0; i < all.count; i++)
		*PUSH(t->pool, sites.items, sites.count) =
			(struct site){ .path = all.pcs[i].path, .offset = all.pcs[i].offset };
	return test_shared_probe(t, "sites", &sites, false);
}

static const struct hit *take_hit(const struct recording *recording, bool *taken, pid_t tid)
{
	for (size_t i = 0; i < recording->count; i++) {
		if (!taken[i] && recording->hits[i].tid == tid) {
			taken[i] = true;
			return &recording->hits[i];
		}
	}
	return NULL;
}

static const struct fixture_hits *record_hits(struct test *t, const char *const *argv)
{
	struct fixture_hits *hits = pool_alloc(t->pool, sizeof(*hits));
	const struct workload workload = { .probes = PROBES(probe_all_sites(t, argv)), argv };
	const struct recording *recording = test_record(t, &workload, 0, 0);
	const struct reported_calls *calls =
		recording ? test_calls(t, recording->outcome->out) : NULL;
	bool *taken;

	if (!calls)
		return NULL;
	hits->probe = workload.probes[0];
	taken = pool_alloc(t->pool, recording->count);
	for (const struct reported_call *call = calls->items; call < calls->items + calls->count;
	     call++) {
		const struct stack sites = call_sites(t, call);

		for (size_t i = 0; i < sites.count; i++) {
			const struct hit *hit = take_hit(recording, taken, call->tid);

			if (!hit) {
				fail_as(t, "sample.missing recorder",
					"the kernel gave too few samples of %s", call->label);
				return NULL;
			}
			*PUSH(t->pool, hits->items, hits->count) = (struct fixture_hit){
				call, !i, expected_stack_of(t->pool, call, &sites.pcs[i], hit)
			};
		}
	}
	return hits;
}

const struct fixture_hits *fixture_hits(struct test *t, const char *const *argv)
{
	const void **known = memo(t, "hits of %s", shell_words(t->pool, argv));

	if (!*known)
		*known = record_hits(t, argv);
	return *known;
}
