// SPDX-License-Identifier: GPL-2.0
/*
 * usage: unwind FILE ADDRESS... -- COMMAND...
 *
 * Prints our unwinder's stack at each hit of each ADDRESS: a line "hit ADDRESS", a line "pc OFFSET
 * LINE,... PATH" for each physical frame, with the lines of its inlined frames and its own, and
 * "end whole" or "end WHY". An ADDRESS that is not recorded gets "skip ADDRESS WHY".
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "record/entries.h"
#include "record/recorder.h"
#include "record/tracefs.h"

/* A first run only counts, since unwinding every hit in a hot loop would take minutes. */
#define MAX_HITS 300

struct counts {
	struct sites sites;
	size_t *hits;
};

static void count_hit(struct pool *pool, const struct hit *hit, void *context)
{
	const struct counts *counts = context;

	(void)pool;
	for (size_t i = 0; hit->fp.count && i < counts->sites.count; i++)
		counts->hits[i] += counts->sites.items[i].offset == hit->fp.pcs->offset;
}

static void print_hit(struct pool *pool, const struct hit *hit, void *context)
{
	const struct stack *stack = &hit->dwarf;
	uint64_t address = 0;

	(void)context;
	pc_locate(stack->pcs, &address);
	printf("hit %" PRIx64 "\n", address);
	for (const struct pc *pc = stack->pcs; pc < stack->pcs + stack->count; pc++) {
		struct chain chain = { 0 };

		pc_symbolise(pool, pc, true, &chain);
		printf("pc %" PRIx64, pc->path ? pc->offset : pc->address);
		for (size_t i = 0; i < chain.count; i++)
			printf("%c%u", i ? ',' : ' ', chain.frames[i].line);
		printf(" %s\n", pc->path ?: UNKNOWN);
	}
	printf("end %s\n", stack->end == STACK_WHOLE ? "whole" : stack_end_text(stack->end));
}

static int record_at(struct objects *objects, const struct sites *sites,
		     struct record_options options)
{
	struct pool *pool = pool_new(objects->pool);
	const char *group = tracefs_claim(pool);
	const struct probe *const probes[] = {
		group ? probe_add(pool, group, "unwind", sites, false) : NULL, NULL
	};
	const struct recording *recording;
	int ret;

	options.probes = probes;
	recording = *probes ? record(pool, objects, &options) : NULL;
	ret = recording ? recording_check(recording) : -1;
	pool_free(pool);
	return ret;
}

static bool is_refused(struct pool *pool, struct object *object, struct site *site)
{
	const struct probe *probe = probe_on_pmu(pool, site, false);

	return probe && entries_check(object, &(struct sites){ site, 1 }, probe);
}

static int run(struct pool *pool, const char *const *argv)
{
	struct objects objects = { .pool = pool };
	struct object *object = objects_get(&objects, *argv);
	const char *const *addresses = argv + 1;
	struct counts counts = { 0 };
	struct sites cool = { 0 };
	struct command command;

	for (argv++; object && !equal(*argv, "--"); argv++)
		if (sites_add(pool, &counts.sites, object, strtoull(*argv, NULL, 16)))
			return -1;
	command = (struct command){ .argv = argv + 1, .foreground = true };
	counts.hits = pool_alloc(pool, counts.sites.count * sizeof(*counts.hits));
	if (!object || record_at(&objects, &counts.sites,
				 (struct record_options){ .command = command,
							  .max_stack = 1,
							  .on_hit = count_hit,
							  .context = &counts }))
		return -1;
	for (size_t i = 0; i < counts.sites.count; i++) {
		if (counts.hits[i] > MAX_HITS)
			printf("skip %s it is hit more than %d times\n", addresses[i], MAX_HITS);
		else if (!counts.hits[i] && is_refused(pool, object, &counts.sites.items[i]))
			printf("skip %s the kernel cannot probe its instruction\n", addresses[i]);
		else
			*PUSH(pool, cool.items, cool.count) = counts.sites.items[i];
	}
	if (!cool.count)
		return 0;
	return record_at(
		&objects, &cool,
		(struct record_options){ .command = command, .dwarf = true, .on_hit = print_hit });
}

int main(int argc, char **argv)
{
	const char *const *words = (const char *const *)argv + 1;
	struct pool *pool = pool_new(NULL);
	const int ret = argc < 5 || !list_has(words + 2, "--") || equal(argv[argc - 1], "--") ?
				error_set(0, "usage: unwind FILE ADDRESS... -- COMMAND...") :
				run(pool, words);

	if (ret)
		fprintf(stderr, "unwind: %s\n", error_text());
	pool_free(pool);
	return ret ? 2 : 0;
}
