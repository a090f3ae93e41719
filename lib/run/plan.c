// SPDX-License-Identifier: GPL-2.0
#include "run/plan.h"

#include <fnmatch.h>
#include <string.h>

#include "base/child.h"
#include "base/file.h"

struct planned *plan_add(struct plan *plan, const char *program, const char *name,
			 const char *subject, const char *batch)
{
	*PUSH(plan->pool, plan->cases, plan->count) = (struct planned){
		.program = program,
		.name = name,
		.subject = subject,
		.batch = batch,
		.back_ends.pool = plan->pool,
		.notes.pool = plan->pool,
		.explanations.pool = plan->pool,
	};
	return &plan->cases[plan->count - 1];
}

bool plan_needs_perf(const struct plan *plan)
{
	for (size_t i = 0; i < plan->count; i++)
		if (equal(plan->cases[i].subject, SUBJECT_PERF))
			return true;
	return false;
}

static int add_listed(struct plan *plan, const char *path, char *listing)
{
	const size_t before = plan->count;

	for (char *rest; (rest = strsep(&listing, "\n")) && *rest;) {
		const char *name = strsep(&rest, " "), *subject = strsep(&rest, " ");
		const char *probing = strsep(&rest, " "), *row = strsep(&rest, " ");
		struct planned *c = plan_add(plan, path, name, subject, rest);

		c->probing = probing ? (enum probing)(*probing - '0') : NO_PROBES;
		c->row = row;
	}
	return plan->count > before ? 0 : error_set(0, "%s has no cases", path);
}

int plan_add_program(struct plan *plan, const char *path, const char *list)
{
	char *listing = file_read(plan->pool, list, NULL);

	if (!listing || !*listing) {
		const struct command command = { .argv = LIST(path, BATCHES_OPTION) };
		const struct outcome *outcome = child_run(plan->pool, &command);

		if (outcome_check(outcome, path))
			return -1;
		listing = pool_strdup(plan->pool, outcome->out);
	}
	return add_listed(plan, path, listing);
}

bool same_batch(const struct planned *a, const struct planned *b)
{
	return equal(a->batch, b->batch) && equal(a->program, b->program);
}

struct finding *plan_fail(struct planned *c, const char *format, ...)
{
	struct pool *pool = c->notes.pool;
	va_list args;

	va_start(args, format);
	*PUSH(pool, c->findings, c->nr_findings) =
		(struct finding){ .key = HARNESS_ERROR,
				  .line = pool_vprintf(pool, format, args),
				  .evidence.pool = pool };
	va_end(args);
	return &c->findings[c->nr_findings - 1];
}

const char *plan_glob(const struct plan *plan, const char *filter)
{
	const char *const globs[] = { filter, pool_printf(plan->pool, "%s.*", filter) };
	const size_t plain = strcspn(filter, "*?[\\");

	for (size_t g = 0; g < ARRAY_SIZE(globs); g++)
		for (size_t i = 0; i < plan->count; i++)
			if (!strncmp(filter, plan->cases[i].name, plain) &&
			    !fnmatch(globs[g], plan->cases[i].name, 0))
				return globs[g];
	return NULL;
}

bool filter_may_select(const char *filter, const char *program)
{
	const size_t len = strcspn(filter, ".*?[\\");

	return !strncmp(filter, program, len) &&
	       (!program[len] || (filter[len] && filter[len] != '.'));
}

bool plan_may_lack(const struct plan *plan, const char *filter)
{
	for (size_t i = 0; i < plan->unlisted.count; i++)
		if (filter_may_select(filter, plan->unlisted.items[i]))
			return true;
	return false;
}

static void mark(const struct plan *plan, const char *glob, bool *chosen)
{
	size_t count = 0, last = 0;

	for (size_t i = 0; i < plan->count; i++) {
		if (fnmatch(glob, plan->cases[i].name, 0))
			continue;
		chosen[i] = true;
		last = i;
		count++;
	}
	if (count == 1)
		plan->cases[last].named = true;
}

static bool keep_faults(const struct plan *plan, const struct faults *wanted, bool *chosen)
{
	bool any = false;

	for (size_t i = 0; i < plan->count; i++) {
		bool has = false;

		for (size_t f = 0; f < wanted->count; f++)
			has |= fault_has_case(&wanted->items[f], plan->cases[i].name);
		chosen[i] &= has;
		any |= chosen[i];
	}
	return any;
}

static bool keep_subject(const struct plan *plan, const char *subject, bool *chosen)
{
	bool any = false;

	for (size_t i = 0; i < plan->count; i++) {
		chosen[i] &= equal(plan->cases[i].subject, subject);
		any |= chosen[i];
	}
	return any;
}

/* Whole batches are dealt out in turn, so that no recording is made on two machines. */
static void mark_shard(const struct plan *plan, const struct options *options, bool *chosen)
{
	size_t *turn = pool_alloc(plan->pool, plan->count * sizeof(*turn)), next = 0;

	for (size_t i = 0; i < plan->count; i++) {
		size_t first = 0;

		if (!chosen[i])
			continue;
		while (!chosen[first] || !same_batch(&plan->cases[first], &plan->cases[i]))
			first++;
		turn[i] = first == i ? next++ : turn[first];
	}
	for (size_t i = 0; i < plan->count; i++)
		chosen[i] &= turn[i] % options->nr_shards == options->shard - 1;
}

int plan_select(struct plan *plan, const struct options *options, const struct faults *wanted)
{
	bool *chosen = pool_alloc(plan->pool, plan->count);
	struct planned last = { 0 };
	size_t kept = 0;

	if (!options->filters.count)
		mark(plan, "*", chosen);
	for (size_t i = 0; i < options->filters.count; i++) {
		const char *filter = options->filters.items[i], *glob = plan_glob(plan, filter);

		if (!glob)
			return error_set(0, "no case matches '%s'; -l lists them", filter);
		mark(plan, glob, chosen);
	}
	if (wanted->count && !keep_faults(plan, wanted, chosen))
		return error_set(0, "--fault leaves no case; -l lists them");
	if (options->only && !keep_subject(plan, options->only, chosen))
		return error_set(0, "--only %s leaves no case; -l lists them", options->only);
	if (options->nr_shards)
		mark_shard(plan, options, chosen);
	plan->left_out.pool = plan->pool;
	for (size_t i = 0; i < plan->count; i++) {
		if (!chosen[i])
			strings_add(&plan->left_out, plan->cases[i].name);
		else if (equal(plan->cases[i].name, RUN_CASE))
			last = plan->cases[i];
		else
			plan->cases[kept++] = plan->cases[i];
	}
	if (last.name)
		plan->cases[kept++] = last;
	plan->count = kept;
	return 0;
}
