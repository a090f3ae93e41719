// SPDX-License-Identifier: GPL-2.0
#include "run/summary.h"

#include <stdlib.h>
#include <string.h>

#include "harness/tap.h"
#include "run/verdict.h"

#define WIDTH 96
#define MAX_NEW_LISTED 10

/* The cases that have something in common: a cause, a known fault, a reason to skip. */
struct group {
	const char *title;
	struct strings cases;
	/* The first of them, and a line about it. */
	const struct planned *example;
	const char *detail;
	/* For a cause: the words that all its keys have, and the entry that describes them. */
	const char *key;
	const struct fault *fault;
};

/* Start with { .pool = pool }. */
struct groups {
	struct pool *pool;
	struct group *items;
	size_t count;
};

static struct group *group_add(struct groups *groups, const char *title, const struct planned *c,
			       const char *detail)
{
	struct strings *cases;
	size_t i = 0;

	while (i < groups->count && !equal(groups->items[i].title, title))
		i++;
	if (i == groups->count)
		*PUSH(groups->pool, groups->items, groups->count) = (struct group){
			.title = title, .cases.pool = groups->pool, .example = c, .detail = detail
		};
	cases = &groups->items[i].cases;
	if (!cases->count || cases->items[cases->count - 1] != c->name)
		strings_add(cases, c->name);
	return &groups->items[i];
}

/*
 * One bug shows under many keys, since most tags only happen to be there. So a cause is a kind, and
 * a known fault if there is one; the tags that all its findings have say what it depends on.
 */
static void cause_add(struct groups *causes, const struct planned *c, const struct finding *finding)
{
	struct pool *pool = causes->pool;
	const struct strings words = split(pool, finding->key, " ");
	const char *title = pool_printf(pool, "%s %s", words.count ? words.items[0] : "",
					finding->fault ? finding->fault->id : "");
	struct group *cause = group_add(causes, title, c, finding->line);
	struct text common = { .pool = pool };

	for (size_t i = 0; i < words.count; i++)
		if (!cause->key || key_has(cause->key, words.items[i]))
			text_printf(&common, "%s%s", i ? " " : "", words.items[i]);
	cause->key = text_string(&common);
	cause->fault = finding->fault;
}

static int by_title(const void *left, const void *right)
{
	return strverscmp(((const struct group *)left)->title,
			  ((const struct group *)right)->title);
}

static void groups_sort(const struct groups *groups)
{
	if (groups->count)
		qsort(groups->items, groups->count, sizeof(*groups->items), by_title);
}

static PRINTF(2, 3) void say(struct pool *pool, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	tap_comment(stderr, pool_vprintf(pool, format, args));
	va_end(args);
}

static void say_list(const char *title, const struct strings *items)
{
	const char *line = pool_printf(items->pool, "%s:", title);

	for (size_t i = 0; i < items->count; i++) {
		if (strlen(line) + strlen(items->items[i]) > WIDTH) {
			tap_comment(stderr, line);
			line = " ";
		}
		line = pool_printf(items->pool, "%s %s%s", line, items->items[i],
				   i + 1 < items->count ? "," : "");
	}
	if (items->count)
		tap_comment(stderr, line);
}

static void say_cause(const char *what, const struct group *cause)
{
	say(cause->cases.pool, "%s %zu: %s%s%s", what, cause->cases.count, cause->key,
	    cause->fault ? "; known fault " : "", cause->fault ? cause->fault->id : "");
}

static void say_failures(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	struct groups causes = { .pool = pool };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if (f->fails)
				cause_add(&causes, c, f);
	groups_sort(&causes);
	for (const struct group *g = causes.items; g < causes.items + causes.count; g++) {
		say_cause(rules->baseline ? "newly broken" : "failed", g);
		say(pool, "  %s", g->detail);
		say(pool, "  again: %s", again_command(pool, g->example, rules->options));
	}
}

static bool still_has(const struct planned *c, const char *key)
{
	for (size_t i = 0; i < c->nr_findings; i++)
		if (same_finding(c->findings[i].key, key))
			return true;
	return false;
}

static void add_fixes(struct groups *fixed, const struct planned *c,
		      const struct earlier_case *earlier, const struct rules *rules)
{
	const struct platform any = { .arch = rules->platform.arch };

	for (size_t i = 0; i < earlier->keys.count; i++) {
		struct finding gone = { .key = earlier->keys.items[i] };

		if (still_has(c, gone.key))
			continue;
		gone.fault = faults_find(&rules->faults, &any, c->name, gone.key, "");
		cause_add(fixed, c, &gone);
	}
}

static void say_changes(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	struct groups fixed = { .pool = pool };
	struct strings names = { .pool = pool };
	size_t nr_new = 0;

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		const struct earlier_case *earlier = baseline_find(rules->baseline, c->name);

		/* A skip or a new failure may hide an old finding, so neither counts as a fix. */
		if (earlier && !c->skip_reason && c->verdict != FAILED)
			add_fixes(&fixed, c, earlier, rules);
		if (!earlier && !c->skip_reason && ++nr_new <= MAX_NEW_LISTED)
			strings_add(&names, c->name);
	}
	groups_sort(&fixed);
	for (const struct group *g = fixed.items; g < fixed.items + fixed.count; g++) {
		say_cause("newly fixed", g);
		say(pool, "  as in %s", g->example->name);
	}
	if (nr_new > MAX_NEW_LISTED)
		strings_add(&names, "...");
	say_list(pool_printf(pool, "new %zu, not run in the baseline", nr_new), &names);
}

static void say_seen(struct pool *pool, const struct plan *plan)
{
	struct groups seen = { .pool = pool };
	struct strings items = { .pool = pool };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if (f->fault)
				group_add(&seen, f->fault->id, c, NULL);
	groups_sort(&seen);
	for (const struct group *g = seen.items; g < seen.items + seen.count; g++)
		strings_add(&items, pool_printf(pool, "%s (%zu)", g->title, g->cases.count));
	say_list("known faults seen", &items);
}

static bool is_in_use(const struct strings *back_ends, const char *name, bool pinned)
{
	return pinned ? list_has(back_ends->items, name) :
			back_ends->count && equal(back_ends->items[0], name);
}

/* False if every `match` of the entry wants a back end that this perf did not use. */
static bool has_back_ends(struct pool *pool, const struct fault *fault,
			  const struct perf_features *perf)
{
	bool any = fault->fails.count;

	for (size_t i = 0; i < fault->matches.count; i++) {
		const char *const *words =
			split(pool, fault->matches.items[i], FAULT_SEPARATORS).items;
		const bool pinned = list_has(words, "+pinned");
		bool all = true;

		for (const char *const *word = words; *word; word++)
			all &= **word != '+' || !is_back_end(*word + 1) ||
			       is_in_use(&perf->unwinders, *word + 1, pinned) ||
			       is_in_use(&perf->line_sources, *word + 1, pinned);
		any |= all;
	}
	return any;
}

enum absence {
	/* It was needed, or none of its cases passed. */
	NOT_ABSENT,
	/* It may be in a case that was left out, skipped or failed in another way. */
	ABSENT_IN_PART,
	ABSENT
};

static enum absence absence_of(const struct fault *fault, const struct plan *plan)
{
	bool passed = false, hidden = false;

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		if (!fault_has_case(fault, c->name))
			continue;
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if (fault_describes(fault, f->key, f->line))
				return NOT_ABSENT;
		passed |= c->verdict == PASSED;
		hidden |= c->verdict == FAILED || c->skip_reason;
	}
	for (size_t i = 0; passed && !hidden && i < plan->left_out.count; i++)
		hidden = fault_has_case(fault, plan->left_out.items[i]);
	for (size_t i = 0; passed && !hidden && i < fault->cases.count; i++)
		hidden = plan_may_lack(plan, fault->cases.items[i]);
	return !passed ? NOT_ABSENT : hidden ? ABSENT_IN_PART : ABSENT;
}

static void say_absent(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	const struct faults *faults = &rules->faults;
	struct strings in_part = { .pool = pool };

	for (const struct fault *f = faults->items; f < faults->items + faults->count; f++) {
		const enum absence absence =
			fault_applies(f, &rules->platform) && has_back_ends(pool, f, rules->perf) ?
				absence_of(f, plan) :
				NOT_ABSENT;

		if (absence == ABSENT)
			say(pool, "perhaps fixed: %s: %.*s", f->id, (int)strcspn(f->symptom, "\n"),
			    f->symptom);
		if (absence == ABSENT_IN_PART)
			strings_add(&in_part, f->id);
	}
	say_list("not seen, though some of their cases failed or did not run", &in_part);
}

void summary_print(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	struct groups skips = { .pool = pool };
	size_t counts[NR_VERDICTS] = { 0 };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		counts[c->verdict]++;
		if (c->skip_reason)
			group_add(&skips, c->skip_reason, c, c->remedy ?: "");
	}
	say(pool, "%zu cases: %zu passed, %zu failed, %zu known faults, %zu skipped", plan->count,
	    counts[PASSED], counts[FAILED], counts[KNOWN], counts[SKIPPED]);
	say_seen(pool, plan);
	say_absent(pool, plan, rules);
	for (const struct group *g = skips.items; g < skips.items + skips.count; g++)
		say(pool, "skipped %zu: %s (%s)", g->cases.count, g->title, g->detail);
	if (rules->baseline)
		say_changes(pool, plan, rules);
	/* Last, so that they stay on the screen. */
	say_failures(pool, plan, rules);
	if (plan->stray_warning)
		say(pool, "failed: " STRAY_WARNING);
}

void summary_suggest(struct pool *pool, const struct plan *plan)
{
	struct groups groups = { .pool = pool };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if (f->fails && !f->fault && !starts_with(f->key, HARNESS_KINDS))
				group_add(&groups, f->key, c, f->line);
	groups_sort(&groups);
	for (const struct group *g = groups.items; g < groups.items + groups.count; g++) {
		const struct strings words = split(pool, g->title, " ");

		fprintf(stderr, "\n[%s-%td]\nsymptom = ", g->example->name, g - groups.items + 1);
		tap_escape(stderr, *g->detail ? g->detail : g->title);
		for (size_t i = 0; i < g->cases.count; i++)
			fprintf(stderr, "\ncases = %s", g->cases.items[i]);
		fprintf(stderr, "\nmatch = %s", words.items[0]);
		for (size_t i = 1; i < words.count; i++)
			fprintf(stderr, " +%s", words.items[i]);
		fputc('\n', stderr);
	}
}
