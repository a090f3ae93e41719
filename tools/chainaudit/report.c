// SPDX-License-Identifier: GPL-2.0
#include "report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "harness/tap.h"
#include "judge.h"
#include "pipeline.h"

#define FRAMES_IN_A_NAME 8
#define CAUSES_SHOWN 40

/* For the cause with the same index. */
struct tally {
	size_t index;
	enum verdict verdict;
	/* @last is the number of the last result that has it. */
	uint64_t paths, hits, last;
};

struct report {
	const struct request *request;
	const struct audit *audit;
	struct causes causes;
	struct tally *tallies;
	size_t nr_tallies, number;
	/* How many paths have each verdict. */
	size_t paths[WRONG + 1];
	bool failed, unsure;
};

static const char *const verdict_words[] = {
	[WHOLE] = "whole", [LIMIT] = "limit", [UNSURE] = "cannot tell", [WRONG] = "wrong"
};

static struct cause settled(struct pool *pool, const struct report *r, struct cause cause)
{
	if (cause.verdict >= MISSING && r->audit->lossy) {
		cause.verdict = UNSURE;
		cause.text =
			pool_printf(pool, "records were lost, which may be why: %s", cause.text);
		cause.remedy = "run it again with fewer threads, or on a machine that is less busy";
	}
	if (cause.verdict == MISSING)
		cause.verdict = WRONG;
	return cause;
}

static const char *cause_text(struct pool *pool, const struct cause *cause, const char *indent)
{
	return pool_printf(pool, "%s: %s\n%sremedy: %s", verdict_words[cause->verdict], cause->text,
			   indent, cause->remedy ?: "none is known");
}

static void count_cause(struct report *r, const struct cause *cause, uint64_t hits)
{
	const size_t index = causes_add(&r->causes, *cause);
	struct tally *tally = index < r->nr_tallies ?
				      &r->tallies[index] :
				      PUSH(r->causes.pool, r->tallies, r->nr_tallies);

	tally->index = index;
	tally->verdict = cause->verdict;
	tally->paths += hits && tally->last != r->number;
	tally->hits += hits;
	tally->last = r->number;
}

/* What one result of the TAP has come to. */
struct conclusion {
	enum verdict verdict;
	bool short_chain;
	const char *doubt;
};

static void print_causes(struct pool *pool, struct report *r, const struct causes *causes,
			 uint64_t hits, struct conclusion *conclusion)
{
	for (size_t i = 0; i < causes->count; i++) {
		const struct cause cause = settled(pool, r, causes->items[i]);

		tap_diagnose(stdout, cause_text(pool, &cause, ""));
		count_cause(r, &cause, hits);
		conclusion->verdict = MAX(conclusion->verdict, cause.verdict);
		conclusion->short_chain |= cause.verdict == LIMIT;
		if (cause.verdict == UNSURE && !conclusion->doubt)
			conclusion->doubt = pool_printf(pool, "cannot tell: %s", cause.text);
	}
}

static void conclude(struct report *r, const char *name, const struct conclusion *conclusion)
{
	const bool fails =
		conclusion->verdict == WRONG || (conclusion->short_chain && r->request->whole);

	r->failed |= fails;
	r->unsure |= !!conclusion->doubt;
	tap_result(stdout, r->number, !fails, name, !fails && conclusion->doubt ? "SKIP" : NULL,
		   conclusion->doubt);
}

/* The innermost frames. A hash of the others keeps the name of a longer path its own. */
static const char *name_of(struct pool *pool, const struct stack *stack)
{
	struct text name = { .pool = pool };
	struct chain chain = { 0 };
	uint64_t rest = 0;

	for (size_t i = 0; i < stack->count; i++) {
		const struct pc *pc = &stack->pcs[i];

		if (i >= FRAMES_IN_A_NAME) {
			rest = hash_mix(rest, pc->object ? pc->offset : 0);
			continue;
		}
		pc_symbolise(pool, pc, false, &chain);
		text_printf(&name, "%s%.60s", i ? "<" : "",
			    chain.frames[i].symbol ?: base_name(pc->path ?: UNKNOWN));
		if (pc->object && (!chain.frames[i].symbol || chain.frames[i].offset))
			text_printf(&name, "+0x%" PRIx64,
				    chain.frames[i].symbol ? chain.frames[i].offset : pc->offset);
	}
	if (stack->count > FRAMES_IN_A_NAME)
		text_printf(&name, "<%zu-more-%08" PRIx32, stack->count - FRAMES_IN_A_NAME,
			    (uint32_t)rest);
	return name.len ? name.data : UNKNOWN;
}

static void print_stack(const struct stack *stack)
{
	for (size_t i = 0; i < stack->count; i++) {
		struct pool *pool = pool_new(NULL);
		struct chain chain = { 0 };

		pc_symbolise(pool, &stack->pcs[i], true, &chain);
		tap_diagnose(stdout, chain_text(pool, &chain));
		pool_free(pool);
	}
}

static void print_path(struct report *r, const struct path *path)
{
	struct pool *pool = pool_new(NULL);
	const struct stack stack = path_stack(pool, path);
	struct conclusion conclusion = { WHOLE, false, NULL };

	r->number++;
	tap_diagnose(stdout, pool_printf(pool, "%s, %s", counted(pool, path->hits, "hit"),
					 counted(pool, stack.count, "frame")));
	if (r->request->print)
		print_stack(&stack);
	for (const struct result *result = path->results; result; result = result->next) {
		if (result->causes.count && result->hits < path->hits)
			tap_diagnose(stdout, pool_printf(pool, "in %s of them:",
							 with_commas(pool, result->hits)));
		tap_diagnose(stdout, result->evidence ?: "");
		print_causes(pool, r, &result->causes, result->hits, &conclusion);
	}
	r->paths[conclusion.verdict]++;
	conclude(r, name_of(pool, &stack), &conclusion);
	pool_free(pool);
}

static int by_weight(const void *left, const void *right)
{
	const struct tally *a = left, *b = right;

	if (a->verdict != b->verdict)
		return a->verdict < b->verdict ? 1 : -1;
	return (a->paths < b->paths) - (a->paths > b->paths) ?:
		       (a->index > b->index) - (a->index < b->index);
}

static void print_summary(struct pool *pool, struct report *r)
{
	const struct audit *audit = r->audit;

	tap_comment(
		stdout,
		pool_printf(
			pool,
			"summary: %s on %s: %zu whole, %zu cut short by a limit, %zu wrong, %zu cannot tell",
			counted(pool, audit->paths.hits, "hit"),
			counted(pool, audit->paths.count, "path"), r->paths[WHOLE], r->paths[LIMIT],
			r->paths[WRONG], r->paths[UNSURE]));
	if (r->nr_tallies)
		qsort(r->tallies, r->nr_tallies, sizeof(*r->tallies), by_weight);
	for (size_t i = 0; i < r->nr_tallies && i < CAUSES_SHOWN; i++) {
		const struct tally *tally = &r->tallies[i];

		tap_diagnose(stdout,
			     pool_printf(pool, "%s: %s",
					 tally->hits ?
						 pool_printf(pool, "%s, %s",
							     counted(pool, tally->paths, "path"),
							     counted(pool, tally->hits, "hit")) :
						 "the run",
					 cause_text(pool, &r->causes.items[tally->index], "    ")));
	}
	if (r->nr_tallies > CAUSES_SHOWN)
		tap_diagnose(stdout, pool_printf(pool, "and %zu more causes",
						 r->nr_tallies - CAUSES_SHOWN));
	if (audit->left_processes)
		tap_diagnose(
			stdout,
			"the command left processes running, whose later hits were not compared");
	for (size_t i = 0; i < audit->notes.count; i++)
		tap_diagnose(stdout, audit->notes.items[i]);
}

int report(const struct request *request, const struct audit *audit)
{
	struct pool *pool = pool_new(NULL);
	struct report r = { .request = request, .audit = audit, .causes.pool = pool };

	tap_plan(stdout, audit->paths.count + !!audit->causes.count);
	tap_diagnose(stdout, pool_printf(pool, "%s, by perf %s: %s", request->point,
					 audit->perf_version ?: "of no version",
					 pipeline_text(pool, request)));
	for (size_t i = 0; i < audit->paths.count; i++)
		print_path(&r, audit->paths.items[i]);
	if (audit->causes.count) {
		struct conclusion conclusion = { WHOLE, false, NULL };

		r.number++;
		print_causes(pool, &r, &audit->causes, 0, &conclusion);
		conclude(&r, "the-run", &conclusion);
	}
	print_summary(pool, &r);
	pool_free(pool);
	if (!audit->paths.count)
		fprintf(stderr,
			"chainaudit: the probe at %s was never hit during the recording%s\n",
			request->point,
			audit->left_processes ?
				"; the command left processes running, so make it wait for them" :
				"");
	return !audit->paths.count ? CANNOT_TELL :
	       r.failed		   ? PERF_IS_WRONG :
	       r.unsure		   ? CANNOT_TELL :
				     PERF_IS_RIGHT;
}
