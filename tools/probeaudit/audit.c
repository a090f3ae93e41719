// SPDX-License-Identifier: GPL-2.0
#include "audit.h"

#include <stdlib.h>
#include <string.h>

#include "binary/demangle.h"
#include "harness/kinds.h"
#include "harness/tap.h"

#define MISMATCHES_SHOWN 3

struct tally {
	const char *cause;
	/* How many points have it, and the number of the last one. */
	size_t count, last;
};

/* Returns whether it is new for this point. */
static bool count_cause(struct audit *audit, const char *cause)
{
	struct tally *tally = audit->tallies;

	while (tally && tally->cause && !equal(tally->cause, cause))
		tally++;
	if (!tally || !tally->cause) {
		tally = PUSH(audit->asker->pool, audit->tallies, audit->nr_tallies);
		tally->cause = pool_strdup(audit->asker->pool, cause);
	}
	if (tally->last == audit->count)
		return false;
	tally->last = audit->count;
	tally->count++;
	return true;
}

/* The first few, and the first of each cause. */
static void print_mismatches(struct audit *audit, struct pool *pool, const struct answer *answer)
{
	const struct mismatches *found = &answer->found;
	struct strings keys = { .pool = pool };
	size_t shown = 0;

	for (const struct mismatch *at = found->items; at < found->items + found->count; at++) {
		struct cause cause;
		bool first = false;

		/* Thousands of inlined copies have a few keys between them. */
		if (!list_has(keys.items, at->key)) {
			strings_add(&keys, at->key);
			cause = cause_of(audit->causes, pool, answer->resolved, answer->defined,
					 found, at);
			first = count_cause(audit, cause.text);
		}
		if (!first && shown >= MISMATCHES_SHOWN)
			continue;
		shown++;
		tap_diagnose(stdout, pool_printf(pool, "%s\nkey: %s", at->text,
						 key_normalise(pool, at->key)));
		if (first)
			tap_diagnose(stdout, pool_printf(pool, "%s\n%s", cause.text, cause.detail));
	}
	if (shown < found->count)
		tap_diagnose(stdout, pool_printf(pool, "and %zu more", found->count - shown));
}

static const char *command_for(struct pool *pool, const struct asker *asker, const char *point)
{
	struct strings words = { .pool = pool };

	strings_extend(&words, LIST(asker->perf->path, "probe"));
	strings_extend(&words, file_options(pool, asker->object).items);
	strings_extend(&words, define_options(point));
	strings_extend(&words, LIST("-D", pool_printf(pool, "event=%s", point)));
	return shell_line(pool, words.items);
}

/* Why perf's answer is neither right nor wrong; or NULL. */
static const char *why_unjudged(const struct answer *answer)
{
	const struct resolution *resolved = answer->resolved;
	const bool refused = answer->defined->outcome->status > 0;

	if (strpbrk(resolved->point.text, " \t\r\n") && answer->defined->outcome->status >= 0)
		return "perf's syntax has no way to write a blank in a name";
	if (refused && resolved->demangled && resolved->acceptance != MUST_REFUSE)
		return "perf may demangle the name otherwise; perf probe -F shows how";
	if (refused && resolved->point.quoted)
		return "perf 6.12 and older do not read quotes; use backslashes";
	return NULL;
}

static void print_as_typed(struct audit *audit, struct pool *pool, const struct answer *answer,
			   const char *command)
{
	const char *how = answer->cut_short ? "cut short as typed" : "refused as typed";
	const char *need = "it needs an event name or an option";

	if (!answer->cut_short && answer->as_typed->outcome->status <= 0)
		return;
	count_cause(audit, pool_printf(pool, "%s: %s", how, need));
	tap_diagnose(stdout,
		     pool_printf(pool, "%s, saying \"%s\"\n%s: %s", how,
				 perf_complaint(pool, answer->as_typed->outcome), need, command));
}

static bool is_right(struct audit *audit, struct pool *pool, const struct answer *answer)
{
	const struct definitions *defined = answer->defined, *typed = answer->as_typed;
	const char *command = command_for(pool, audit->asker, answer->resolved->point.text);
	const bool defect =
		(defined->outcome->status >= 0 && perf_defect(defined->outcome, "perf probe")) ||
		(typed && perf_defect(typed->outcome, "as typed, perf probe"));

	if (defect) {
		tap_diagnose(stdout, error_text());
		count_cause(audit, "no known fault: perf itself went wrong");
	}
	print_mismatches(audit, pool, answer);
	tap_diagnose(stdout,
		     definitions_diff(pool, audit->asker->object, answer->resolved, defined));
	if (typed)
		print_as_typed(audit, pool, answer, command);
	if (answer->found.count || defect)
		tap_diagnose(stdout,
			     pool_printf(pool, "again: %s",
					 defined->bad_batch ? defined->bad_batch->line : command));
	return !answer->found.count && !defect;
}

static void print_remedy(struct audit *audit, struct pool *pool, const struct remedy *remedy)
{
	if (remedy->command) {
		audit->with_remedy++;
		tap_diagnose(stdout,
			     pool_printf(pool, "remedy: %s\nthen:  %s COMMAND\n%s", remedy->command,
					 remedy->record, remedy->note ?: ""));
	} else if (remedy->note) {
		audit->without_remedy++;
		tap_diagnose(stdout, pool_printf(pool, "no remedy: %s", remedy->note));
	}
}

void audit_report(struct audit *audit, const struct answer *answer)
{
	struct pool *pool = pool_new(NULL);
	const struct probe_point *point = &answer->resolved->point;
	const char *unjudged = answer->defined ? why_unjudged(answer) : NULL;
	bool right = unjudged;

	audit->count++;
	if (point->function && is_mangled(point->function))
		tap_diagnose(stdout, pool_printf(pool, "name:  %.1000s",
						 demangle(pool, point->function, SPELLING_FULL)));
	if (!answer->defined)
		tap_diagnose(stdout, answer->error);
	else if (unjudged)
		count_cause(audit, pool_printf(pool, "not judged: %s", unjudged));
	else
		right = is_right(audit, pool, answer);
	print_remedy(audit, pool, &answer->remedy);
	audit->wrong += !right;
	audit->unjudged += !!unjudged;
	tap_result(stdout, audit->count, right, point->text, unjudged ? "SKIP" : NULL, unjudged);
	pool_free(pool);
}

static int by_count(const void *left, const void *right)
{
	const struct tally *a = left, *b = right;

	return (a->count < b->count) - (a->count > b->count) ?: strcmp(a->cause, b->cause);
}

void audit_summarise(struct audit *audit)
{
	if (audit->nr_tallies)
		qsort(audit->tallies, audit->nr_tallies, sizeof(*audit->tallies), by_count);
	for (size_t i = 0; i < audit->nr_tallies; i++)
		fprintf(stderr, "%6zu %s\n", audit->tallies[i].count, audit->tallies[i].cause);
	if (audit->with_remedy || audit->without_remedy)
		fprintf(stderr, "probeaudit: a remedy is shown for %zu of the %zu that need one\n",
			audit->with_remedy, audit->with_remedy + audit->without_remedy);
	fprintf(stderr, "probeaudit: perf %s is wrong about %zu of %zu points", audit->perf_version,
		audit->wrong, audit->count - audit->unjudged);
	if (audit->unjudged)
		fprintf(stderr, "; %zu more could not be judged", audit->unjudged);
	fputc('\n', stderr);
}
