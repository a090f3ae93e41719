// SPDX-License-Identifier: GPL-2.0
#include "run/summary.h"

#include <stdlib.h>
#include <string.h>

#include "harness/tap.h"
#include "run/answer.h"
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

static struct group *group_find(const struct groups *groups, const char *title)
{
	for (size_t i = 0; i < groups->count; i++)
		if (equal(groups->items[i].title, title))
			return &groups->items[i];
	return NULL;
}

static struct group *group_add(struct groups *groups, const char *title, const struct planned *c,
			       const char *detail)
{
	struct group *group = group_find(groups, title);
	struct strings *cases;

	if (!group) {
		group = PUSH(groups->pool, groups->items, groups->count);
		*group = (struct group){
			.title = title, .cases.pool = groups->pool, .example = c, .detail = detail
		};
	}
	cases = &group->cases;
	if (!cases->count || cases->items[cases->count - 1] != c->name)
		strings_add(cases, c->name);
	return group;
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

static bool still_has(const struct planned *c, const struct earlier_case *earlier, const char *key)
{
	for (size_t i = 0; i < c->nr_findings; i++)
		if (same_finding(earlier, c->findings[i].key, key))
			return true;
	return false;
}

/* Whether two keys are about the same thing, as "frame.lost" and "frame.line" are. */
static bool same_subject(const char *key, const char *other)
{
	return !strncmp(key, other, strcspn(key, ".") + 1);
}

/*
 * A failure also goes when perf stops doing the work in which it showed. The case cannot see that,
 * but other cases can, and so can the list of what is wrong with this version and not with that.
 */
static const char *doubt_of_fix(const struct plan *plan, const struct rules *rules,
				const struct planned *fixed, const struct finding *gone)
{
	const struct earlier_case *earlier = baseline_find(rules->baseline, fixed->name);
	struct platform then = rules->platform;
	const struct fault *newer;

	if (earlier->from_0_2 && earlier->excused && !gone->fault)
		return "a change in the suite, which no longer lists that fault there";
	then.perf = earlier->perf;
	newer = faults_only_in(&rules->faults, fixed->name, &rules->platform, &then);
	if (newer)
		return pool_printf(plan->pool, "%s, which is new in this perf", newer->id);
	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if (f->fails && !key_has(f->key, HARNESS_SKIPPED) &&
			    (equal(c->program, fixed->program) || same_subject(f->key, gone->key)))
				return pool_printf(plan->pool, "what fails in %s", c->name);
	return NULL;
}

static void add_fixes(struct groups *fixed, struct groups *unsure, const struct plan *plan,
		      const struct rules *rules, const struct planned *c)
{
	const struct earlier_case *earlier = baseline_find(rules->baseline, c->name);
	const struct platform then = { .perf = earlier ? earlier->perf : NULL,
				       .arch = rules->platform.arch };

	for (size_t i = 0; earlier && i < earlier->nr_keys; i++) {
		struct finding gone = { .key = earlier->keys[i].key };

		if (still_has(c, earlier, gone.key))
			continue;
		gone.fault = faults_find(&rules->faults, &then, c->name, gone.key, "");
		gone.line = doubt_of_fix(plan, rules, c, &gone);
		cause_add(gone.line ? unsure : fixed, c, &gone);
	}
}

static void say_changes(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	struct groups fixed = { .pool = pool }, unsure = { .pool = pool };
	struct strings names = { .pool = pool };
	size_t nr_new = 0;

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		/* A skip or a new failure may hide an old finding, so neither counts as a fix. */
		if (!c->skip_reason && c->verdict != FAILED)
			add_fixes(&fixed, &unsure, plan, rules, c);
		if (!baseline_find(rules->baseline, c->name) && !c->skip_reason &&
		    ++nr_new <= MAX_NEW_LISTED)
			strings_add(&names, c->name);
	}
	groups_sort(&fixed);
	groups_sort(&unsure);
	for (const struct group *g = fixed.items; g < fixed.items + fixed.count; g++) {
		if (group_find(&unsure, g->title))
			continue;
		say_cause("newly fixed", g);
		say(pool, "  as in %s", g->example->name);
	}
	for (const struct group *g = unsure.items; g < unsure.items + unsure.count; g++) {
		say_cause("gone, but cannot tell if fixed", g);
		say(pool, "  as in %s; it may be hidden by %s", g->example->name, g->detail);
	}
	if (nr_new > MAX_NEW_LISTED)
		strings_add(&names, "...");
	say_list(pool_printf(pool, "new %zu, not run in the baseline", nr_new), &names);
}

static int by_size(const void *left, const void *right)
{
	const size_t a = ((const struct group *)left)->cases.count;
	const size_t b = ((const struct group *)right)->cases.count;

	return a == b ? by_title(left, right) : a < b ? 1 : -1;
}

/* One line, which names as many of the commonest faults with this @impact as fit. */
static void say_impact(const struct groups *seen, const char *impact)
{
	struct text names = { .pool = seen->pool };
	size_t count = 0, named = 0;

	for (const struct group *g = seen->items; g < seen->items + seen->count; g++) {
		if (!equal(g->fault->impact, impact))
			continue;
		if (count++ == named && (!named || names.len + strlen(g->title) < WIDTH - 40))
			text_printf(&names, "%s%s (%zu)", named++ ? ", " : "", g->title,
				    g->cases.count);
	}
	if (count)
		say(seen->pool, "  %s %zu: %s%s", impact ?: "other", count, text_string(&names),
		    named < count ? ", ..." : "");
}

static struct groups faults_seen(struct pool *pool, const struct plan *plan)
{
	struct groups seen = { .pool = pool };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
			if (f->fault)
				group_add(&seen, f->fault->id, c, NULL)->fault = f->fault;
	if (seen.count)
		qsort(seen.items, seen.count, sizeof(*seen.items), by_size);
	return seen;
}

static void say_seen(const struct groups *seen)
{
	if (seen->count)
		say(seen->pool, "known faults seen: %zu; --list-faults describes them",
		    seen->count);
	for (const char *const *impact = FAULT_IMPACTS; *impact; impact++)
		say_impact(seen, *impact);
	say_impact(seen, NULL);
}

static void say_new_faults(const struct groups *seen, const struct platform *platform)
{
	for (const struct group *g = seen->items; g < seen->items + seen->count; g++) {
		const bool in_perf = g->fault->perf.count;

		if (fault_is_new(g->fault, platform))
			say(seen->pool, "new in %s %s: %s (known fault %s, in %zu cases)",
			    in_perf ? "perf" : "Linux", in_perf ? platform->perf : platform->kernel,
			    g->fault->symptom, g->title, g->cases.count);
	}
}

/* Whether all the cases of the @fault ran, none shows it, and one has no failure at all. */
static bool is_gone(const struct fault *fault, const struct plan *plan, const struct rules *rules)
{
	bool passed = false;

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		if (!fault_has_case(fault, c->name))
			continue;
		if (c->skip_reason || c->verdict == FAILED)
			return false;
		passed |= c->verdict == PASSED;
	}
	for (size_t i = 0; passed && i < plan->left_out.count; i++)
		passed = !fault_has_case(fault, plan->left_out.items[i]);
	for (size_t i = 0; passed && i < fault->cases.count; i++)
		passed = !plan_may_lack(plan, fault->cases.items[i]);
	return passed && answer_for_fault(plan, rules, fault).value == GOOD;
}

static void say_gone(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	const struct faults *faults = &rules->others;

	for (const struct fault *f = faults->items; f < faults->items + faults->count; f++)
		if (fault_applies(f, &rules->platform) && is_gone(f, plan, rules))
			say(pool, "perhaps fixed: %s: %.*s", f->id, (int)strcspn(f->symptom, "\n"),
			    f->symptom);
}

void summary_print(struct pool *pool, const struct plan *plan, const struct rules *rules)
{
	const struct groups seen = faults_seen(pool, plan);
	struct groups skips = { .pool = pool };
	size_t counts[NR_VERDICTS] = { 0 };

	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++) {
		counts[c->verdict]++;
		if (c->skip_reason)
			group_add(&skips, c->skip_reason, c, c->remedy ?: "");
	}
	say(pool, "%zu cases: %zu passed, %zu failed, %zu known faults, %zu skipped", plan->count,
	    counts[PASSED], counts[FAILED], counts[KNOWN], counts[SKIPPED]);
	say_seen(&seen);
	say_gone(pool, plan, rules);
	for (const struct group *g = skips.items; g < skips.items + skips.count; g++)
		say(pool, "skipped %zu: %s (%s)", g->cases.count, g->title, g->detail);
	if (rules->baseline)
		say_changes(pool, plan, rules);
	/* Last, so that they stay on the screen. */
	say_new_faults(&seen, &rules->platform);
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
