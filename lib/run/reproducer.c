// SPDX-License-Identifier: GPL-2.0
#include "run/reproducer.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/version.h"
#include "base/scratch.h"
#include "command/recipe.h"
#include "harness/builds.h"
#include "harness/tap.h"

#define WRITE_SECONDS 600
/* So many findings are tried. */
#define TRIES 3

struct choice {
	const struct planned *c;
	const struct finding *finding;
	int merit;
};

int reproducer_check(struct pool *pool, const char *dir)
{
	DIR *stream = opendir(dir);
	unsigned int entries = 0;

	if (!stream && errno == ENOENT && file_exists(dir_name(pool, dir)))
		return 0;
	if (!stream)
		return error_set(errno, "--reproducer: cannot use %s", dir);
	for (const struct dirent *entry; (entry = readdir(stream));)
		entries += !list_has(LIST(".", ".."), entry->d_name);
	closedir(stream);
	return entries ? error_set(0, "--reproducer: %s is not empty", dir) : 0;
}

/* Each reason to prefer a finding outweighs all that follow it. */
static int merit_of(const struct planned *c, const struct finding *finding)
{
	const char *recipe = text_string(&finding->recipe);
	bool alone = true;
	int merit = 1;

	for (size_t i = 0; i < c->nr_findings; i++)
		alone &= c->findings[i].fault == finding->fault;
	const bool reasons[] = {
		finding->fails,
		*recipe != '\0',
		/* It is in a program of ours, not in one of the system's. */
		strstr(recipe, "/fixtures/") != NULL,
		!strstr(recipe, "\nneeds-perf "),
		alone,
		starts_with(c->row, "gcc-") && !strstr(c->row, "-lto"),
	};

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++)
		merit = 2 * merit + reasons[i];
	return merit;
}

/* The best finding whose case and key are not in @tried, to which they are added. */
static struct choice choose(const struct plan *plan, const struct rules *rules,
			    struct strings *tried)
{
	struct choice best = { 0 };
	const char *name = NULL;

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++) {
			const char *both = pool_printf(tried->pool, "%s %s", c->name, f->key);

			if ((f->wanted || !rules->wanted.count) && merit_of(c, f) > best.merit &&
			    !list_has(tried->items, both)) {
				best = (struct choice){ c, f, merit_of(c, f) };
				name = both;
			}
		}
	}
	strings_extend(tried, LIST(name));
	return best;
}

/* The finding's recipe, and what the mail says besides. */
static const char *records_of(struct pool *pool, struct choice choice, const struct rules *rules)
{
	const struct fault *fault = choice.finding->fault;
	const struct platform *on = &rules->platform;
	const struct earlier_case *earlier =
		rules->baseline ? baseline_find(rules->baseline, choice.c->name) : NULL;
	struct text text = { .pool = pool };

	text_printf(&text, "%s", choice.finding->recipe.data);
	recipe_put(&text, "key", LIST(choice.finding->key));
	recipe_put(&text, "finding", LIST(choice.finding->line));
	recipe_put(&text, "versions",
		   LIST(on->perf ?: "unknown", on->stable ?: on->kernel, on->arch));
	if (earlier && !earlier->skipped && !earlier->nr_keys && earlier->perf && on->perf &&
	    version_compare(earlier->perf, on->perf) < 0)
		recipe_put(&text, "baseline", LIST(earlier->perf));
	if (!fault)
		return text.data;
	recipe_put(&text, "symptom", LIST(fault->symptom));
	recipe_put(&text, "wanted", LIST(fault->right));
	recipe_put(&text, "upstream", LIST(fault->upstream));
	recipe_put(&text, "component", LIST(fault->component));
	recipe_put(&text, "perf-range", fault->perf.items);
	recipe_put(&text, "kernel-range", fault->kernel.items);
	recipe_put(&text, "patch",
		   LIST(suite_file(pool, pool_printf(pool, "repairs/%s.patch", fault->id))));
	return text.data;
}

static int write_for(struct pool *pool, struct choice choice, const struct rules *rules)
{
	const char *scratch = scratch_new(pool, rules->options->keep);
	const char *recipe = pool_printf(pool, "%s/recipe", scratch ?: "");
	const struct outcome *outcome;

	if (!scratch || file_append(recipe, records_of(pool, choice, rules)))
		return -1;
	outcome = child_run(
		pool, &(struct command){
			      .argv = LIST("python3", "-B",
					   suite_file(pool, "fixtures/reproducer/write.py"), recipe,
					   rules->options->reproducer),
			      .env = LIST(pool_printf(pool, "TMPDIR=%s", scratch), "LD_PRELOAD"),
			      .seconds = WRITE_SECONDS });
	if (outcome && outcome->status)
		return error_set(0, "%.3000s", *outcome->err ? outcome->err : outcome->how);
	return outcome ? 0 : -1;
}

int reproducer_write(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	const char *dir = rules->options->reproducer, *why = NULL;
	struct strings tried = { .pool = pool };
	const struct choice first = choose(plan, rules, &tried);

	if (!first.finding)
		return error_set(0, "no reproducer is written: the cases that ran found nothing");
	if (reproducer_check(pool, dir))
		return -1;
	for (struct choice next = first;
	     next.finding && next.finding->recipe.len &&
	     next.finding->fails == first.finding->fails && tried.count <= TRIES;
	     next = choose(plan, rules, &tried)) {
		if (!write_for(pool, next, rules)) {
			tap_comment(stderr, pool_printf(pool, "a reproducer for %s is in %s",
							next.c->name, dir));
			return 0;
		}
		why = why ?: pool_printf(pool, ": %s", error_text());
	}
	return error_set(0, "no reproducer can be written for '%s' in %s%s", first.finding->key,
			 first.c->name, why ?: "");
}
