// SPDX-License-Identifier: GPL-2.0
#include "run/answer.h"

#include <stdarg.h>

#include "harness/tap.h"

/*
 * A commit, or a slip in the call, can take these away. Other needs are the same at every commit.
 */
#define CHANGING_NEEDS LIST("uprobes", "perf")
/* Cases that lack one of these repeat none of the others, so a fault may show in them alone. */
#define USUAL_NEEDS LIST("uprobes", "perf", "fixtures", "namespaces", "ping")

static PRINTF(2, 3) struct answer cannot_tell(const struct plan *plan, const char *format, ...)
{
	struct answer answer = { .value = CANNOT_TELL };
	va_list args;

	va_start(args, format);
	answer.why = pool_vprintf(plan->pool, format, args);
	va_end(args);
	return answer;
}

static const struct finding *find_kind(const struct planned *c, const char *kind)
{
	for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
		if (key_has(f->key, kind))
			return f;
	return NULL;
}

/* Cases share their recordings, so a want of memory puts every failure in doubt. */
static const struct planned *short_of_memory(const struct plan *plan)
{
	for (const struct planned *c = plan->cases; c < plan->cases + plan->count; c++)
		if (find_kind(c, HARNESS_MEMORY))
			return c;
	return NULL;
}

/* Why the case may have failed for no fault of perf or the kernel, or NULL. */
static const char *own_error(const struct planned *c, bool for_fault)
{
	const struct finding *error = find_kind(c, HARNESS_ERROR);

	/* A perf that fails a control is bad, but shows no particular fault. */
	if (!error && for_fault)
		error = find_kind(c, HARNESS_CONTROL);
	return error ? error->line : NULL;
}

static bool shows_fault(const struct planned *c, const struct fault *fault)
{
	for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
		if (f->fault && equal(f->fault->id, fault->id))
			return true;
	return false;
}

/* A failure in the case that may be the @fault, or that it may lie behind; or NULL. */
static const struct finding *in_the_way(const struct planned *c, const struct rules *rules,
					const struct fault *fault)
{
	const bool applies = fault_applies(fault, &rules->platform);

	for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
		if ((f->fails && (!f->fault || rules->baseline)) ||
		    (fault_describes(fault, f->key, f->line) ?
			     applies :
			     fault_may_be_behind(fault, f->key, true)))
			return f;
	return NULL;
}

/* A failure of the case that ended a check before it came to what the @fault is about, or NULL. */
static const struct finding *cut_short_by(const struct planned *c, const struct fault *fault)
{
	for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
		if (fault_may_be_behind(fault, f->key, false))
			return f;
	return NULL;
}

static struct answer hidden_by(const struct plan *plan, const struct planned *c,
			       const struct finding *f)
{
	return cannot_tell(plan, "%s has another failure in the way: %s", c->name,
			   f->fault ? f->fault->id : f->key);
}

static struct answer skipped(const struct plan *plan, const struct planned *c)
{
	return cannot_tell(plan, "%s was skipped: %s", c->name, c->skip_reason);
}

static struct answer erred(const struct plan *plan, const struct planned *c, const char *error)
{
	return cannot_tell(plan, "%s could not be judged: %s", c->name, error);
}

struct answer answer_for_fault(const struct plan *plan, const struct rules *rules,
			       const struct fault *fault)
{
	/* The first stands whatever the other cases say, the second until one has run through. */
	struct answer doubt = { GOOD, NULL }, unseen = cannot_tell(plan, "none of its cases ran");
	const bool applies = fault_applies(fault, &rules->platform);
	const struct planned *c = short_of_memory(plan);

	if (c)
		return erred(plan, c, find_kind(c, HARNESS_MEMORY)->line);
	for (c = plan->cases; c < plan->cases + plan->count; c++) {
		const char *error = own_error(c, true);
		const struct finding *f;

		if (!fault_has_case(fault, c->name))
			continue;
		if (!error && shows_fault(c, fault))
			return (struct answer){ BAD, NULL };
		if (error)
			doubt = erred(plan, c, error);
		else if (c->skip_reason && (c->named || list_has(USUAL_NEEDS, c->unmet)))
			doubt = skipped(plan, c);
		else if (c->skip_reason)
			unseen = unseen.value == GOOD ? unseen : skipped(plan, c);
		else if ((f = in_the_way(c, rules, fault)))
			doubt = hidden_by(plan, c, f);
		else if ((f = cut_short_by(c, fault)))
			unseen = unseen.value == GOOD ? unseen : hidden_by(plan, c, f);
		else if (applies && !fault_could_use(fault, c->back_ends.items))
			unseen = unseen.value == GOOD ?
					 unseen :
					 cannot_tell(plan,
						     "%s does not use the back end that has it",
						     c->name);
		else
			unseen.value = GOOD;
	}
	if (!fault_applies(fault, &(struct platform){ .arch = rules->platform.arch }))
		return cannot_tell(plan, "it does not show on %s", rules->platform.arch);
	if (fault->shows_by)
		return cannot_tell(plan, "it shows only by chance");
	if (plan->stray_warning)
		return cannot_tell(plan, STRAY_WARNING);
	return doubt.value == GOOD ? unseen : doubt;
}

/* For the entries that --fault names; with an @id, for those of that name. */
static struct answer answer_for_faults(const struct plan *plan, const struct rules *rules,
				       const char *id)
{
	struct answer all = { GOOD, NULL };

	for (size_t i = 0; i < rules->wanted.count && all.value != BAD; i++) {
		const struct fault *fault = &rules->wanted.items[i];
		const struct answer one =
			!id || equal(id, fault->id) ? answer_for_fault(plan, rules, fault) : all;

		if (one.value != GOOD)
			all = one;
	}
	return all;
}

/* A known fault that the baseline's perf had too, perhaps behind one that this perf has not. */
static bool was_hidden(const struct planned *c, const struct rules *rules, const struct finding *f)
{
	const struct earlier_case *earlier =
		rules->baseline ? baseline_find(rules->baseline, c->name) : NULL;
	struct platform then = rules->platform;

	if (!earlier || !earlier->perf || !f->fault || rules->options->strict)
		return false;
	then.perf = earlier->perf;
	return fault_applies(f->fault, &then) &&
	       faults_only_in(&rules->faults, c->name, &then, &rules->platform);
}

static bool has_failure(const struct planned *c, const struct rules *rules)
{
	for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
		if (f->fails && !key_has(f->key, HARNESS_SKIPPED) && !was_hidden(c, rules, f))
			return true;
	return false;
}

static struct answer excused(const struct plan *plan, const struct planned *c)
{
	return cannot_tell(plan, "%s fails, but by a known fault; %s --fault %s, %s", c->name,
			   "to look for that, add", c->findings->fault->id,
			   "and to look for anything worse, --baseline");
}

struct answer answer_for_run(const struct plan *plan, const struct rules *rules)
{
	struct answer doubt = { GOOD, NULL }, unseen = cannot_tell(plan, "no case ran");
	const struct planned *c = short_of_memory(plan);

	if (rules->wanted.count)
		return answer_for_faults(plan, rules, NULL);
	if (c)
		return erred(plan, c, find_kind(c, HARNESS_MEMORY)->line);
	if (plan->stray_warning)
		return (struct answer){ BAD, NULL };
	for (c = plan->cases; c < plan->cases + plan->count; c++) {
		const bool compared = rules->baseline && baseline_find(rules->baseline, c->name);
		const bool changing = !rules->baseline && list_has(CHANGING_NEEDS, c->unmet);
		const char *error = own_error(c, false);

		if (error)
			doubt = erred(plan, c, error);
		else if (has_failure(c, rules) && !equal(c->unmet, "perf"))
			return (struct answer){ BAD, NULL };
		else if (c->skip_reason && (c->named || changing || c->verdict == FAILED))
			doubt = skipped(plan, c);
		else if (c->skip_reason)
			unseen = unseen.value == GOOD ? unseen : skipped(plan, c);
		else if (c->verdict == FAILED)
			doubt = cannot_tell(
				plan,
				"%s has a known fault that another may have hidden in the baseline",
				c->name);
		else if (c->verdict == KNOWN && !compared && c->named)
			doubt = excused(plan, c);
		else if (c->verdict == KNOWN && !compared)
			unseen = unseen.value == GOOD ? unseen : excused(plan, c);
		else
			unseen.value = GOOD;
	}
	return doubt.value == GOOD ? unseen : doubt;
}

void answers_print(const struct plan *plan, const struct rules *rules)
{
	static const char *const words[] = {
		[GOOD] = "fixed", [BAD] = "still there", [CANNOT_TELL] = "cannot tell"
	};
	const struct options *options = rules->options;
	struct answer run = { GOOD, NULL };

	for (const char *const *id = options->fault_ids.items; id && *id; id++) {
		const struct answer answer = answer_for_faults(plan, rules, *id);
		const bool unsure = answer.value == CANNOT_TELL;

		tap_comment(stderr, pool_printf(plan->pool, "%s: %s%s%s", words[answer.value], *id,
						unsure ? ": " : "", unsure ? answer.why : ""));
	}
	if (options->bisect && !options->fault_ids.count)
		run = answer_for_run(plan, rules);
	if (run.value == CANNOT_TELL)
		tap_comment(stderr, pool_printf(plan->pool, "cannot tell: %s", run.why));
}
