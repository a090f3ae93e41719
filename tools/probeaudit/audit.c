// SPDX-License-Identifier: GPL-2.0
#include "audit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "binary/demangle.h"
#include "harness/builds.h"
#include "harness/kinds.h"
#include "harness/tap.h"

#define MISMATCHES_SHOWN 3
#define ORDINARY_TAGS                                                                    \
	"entry line offset return line-0 in-file file-line function inlined plain-line " \
	"inlined-line own-line at-entry same-function other-function abstract-origin pie"

struct cause {
	const char *text;
	/* How many points it has, and the number of the last one. */
	size_t count, last;
};

struct audit *audit_new(struct pool *pool, struct object *object, const char *perf_version)
{
	struct audit *audit = pool_alloc(pool, sizeof(*audit));
	struct utsname *names = pool_alloc(pool, sizeof(*names));
	struct lines *lines = lines_open(pool, suite_file(pool, "known-faults"));

	uname(names);
	audit->pool = audit->faults.pool = pool;
	audit->object = object;
	audit->platform = (struct platform){ .perf = perf_version, .arch = names->machine };
	if (!lines || faults_read(&audit->faults, lines))
		fprintf(stderr, "probeaudit: known faults will not be named: %s\n", error_text());
	return audit;
}

/* Returns whether it is new for this point. */
static bool count_cause(struct audit *audit, const char *text)
{
	struct cause *cause = audit->causes;

	while (cause && cause->text && !equal(cause->text, text))
		cause++;
	if (!cause || !cause->text) {
		cause = PUSH(audit->pool, audit->causes, audit->nr_causes);
		cause->text = pool_strdup(audit->pool, text);
	}
	if (cause->last == audit->count)
		return false;
	cause->last = audit->count;
	cause->count++;
	return true;
}

static bool is_about_placement(const struct fault *fault)
{
	for (const char *const *glob = fault->cases.items; glob && *glob; glob++)
		if (starts_with(*glob, "placement") || starts_with(*glob, "lines") ||
		    starts_with(*glob, "module_offline"))
			return true;
	return false;
}

/* The kind of @key, with only those of its tags that any program's functions and lines have. */
static const char *ordinary_key(struct pool *pool, const char *key)
{
	const struct strings words = split(pool, key, " ");
	struct text ordinary = { .pool = pool };

	for (size_t i = 0; i < words.count; i++)
		if (!i || key_has(ORDINARY_TAGS, words.items[i]))
			text_printf(&ordinary, "%s%s", i ? " " : "", words.items[i]);
	return text_string(&ordinary);
}

/* An entry that fits the ordinary key too is about what its cases do, and explains nothing here. */
static const char *cause_of(const struct audit *audit, struct pool *pool,
			    const struct mismatch *mismatch)
{
	const char *ordinary = ordinary_key(pool, mismatch->key);
	const char *kind = split(pool, mismatch->key, " ").items[0];

	for (size_t i = 0; i < audit->faults.count; i++) {
		const struct fault *fault = &audit->faults.items[i];

		if (is_about_placement(fault) && fault_applies(fault, &audit->platform) &&
		    fault_describes(fault, mismatch->key, mismatch->text) &&
		    !fault_describes(fault, ordinary, ""))
			return pool_printf(pool, "known fault %s: %s", fault->id, fault->symptom);
	}
	return pool_printf(pool, "no known fault: %s", term_find(finding_kinds, kind)->meaning);
}

/* The first few, and the first of each cause. */
static void print_mismatches(struct audit *audit, struct pool *pool, struct mismatches found)
{
	size_t shown = 0;

	for (const struct mismatch *at = found.items; at < found.items + found.count; at++) {
		const char *cause = cause_of(audit, pool, at);
		const bool first = count_cause(audit, cause);

		if (!first && shown >= MISMATCHES_SHOWN)
			continue;
		shown++;
		tap_diagnose(stdout, pool_printf(pool, "%s\nkey: %s\n%s", at->text,
						 key_normalise(pool, at->key), first ? cause : ""));
	}
	if (shown < found.count)
		tap_diagnose(stdout, pool_printf(pool, "and %zu more", found.count - shown));
}

static const char *command_for(struct pool *pool, const struct object *object, const char *point)
{
	struct strings words = { .pool = pool };

	strings_extend(&words, LIST(perf_find(pool) ?: "perf", "probe"));
	strings_extend(&words, file_options(pool, object).items);
	strings_extend(&words, define_options(point));
	strings_extend(&words, LIST("-D", pool_printf(pool, "event=%s", point)));
	return shell_words(pool, words.items);
}

/* Why perf's answer is neither right nor wrong; or NULL. */
static const char *why_unjudged(const struct queue_result *result)
{
	const struct resolution *resolved = result->resolved;
	const bool refused = result->defined->outcome->status > 0;

	if (strpbrk(resolved->point.text, " \t\r\n") && result->defined->outcome->status >= 0)
		return "perf's syntax has no way to write a blank in a name";
	if (refused && resolved->demangled && resolved->acceptance != MUST_REFUSE)
		return "perf may demangle the name otherwise; perf probe -F shows how";
	if (refused && resolved->point.quoted)
		return "perf 6.12 and older do not read quotes; use backslashes";
	return NULL;
}

static bool is_right(struct audit *audit, struct pool *pool, const struct queue_result *result)
{
	const struct definitions *defined = result->defined;
	const struct outcome *typed = result->as_typed;
	const struct mismatches found =
		compare_definitions(pool, audit->object, result->resolved, defined);
	const char *command = command_for(pool, audit->object, result->resolved->point.text);
	const bool defect =
		(defined->outcome->status >= 0 && perf_defect(defined->outcome, "perf probe")) ||
		(typed && perf_defect(typed, "as typed, perf probe"));

	if (defect) {
		tap_diagnose(stdout, error_text());
		count_cause(audit, "no known fault: perf itself went wrong");
	}
	print_mismatches(audit, pool, found);
	tap_diagnose(stdout, definitions_diff(pool, audit->object, result->resolved, defined));
	if (typed && typed->status > 0) {
		count_cause(audit, "refused as typed: it needs an event name or an option");
		tap_diagnose(
			stdout,
			pool_printf(
				pool,
				"refused as typed, saying \"%s\"\nit needs an event name or an option: %s",
				perf_complaint(pool, typed), command));
	}
	if (found.count || defect)
		tap_diagnose(stdout, pool_printf(pool, "again: %s", command));
	return !found.count && !defect;
}

void audit_report(struct audit *audit, const struct queue_result *result)
{
	struct pool *pool = pool_new(NULL);
	const struct probe_point *point = &result->resolved->point;
	const char *unjudged = result->defined ? why_unjudged(result) : NULL;
	bool right = unjudged;

	audit->count++;
	if (point->function && is_mangled(point->function))
		tap_diagnose(stdout, pool_printf(pool, "name:  %.1000s",
						 demangle(pool, point->function, SPELLING_FULL)));
	if (!result->defined)
		tap_diagnose(stdout, error_text());
	else if (unjudged)
		count_cause(audit, pool_printf(pool, "not judged: %s", unjudged));
	else
		right = is_right(audit, pool, result);
	audit->wrong += !right;
	audit->unjudged += !!unjudged;
	tap_result(stdout, audit->count, right, point->text, unjudged ? "SKIP" : NULL, unjudged);
	pool_free(pool);
}

static int by_count(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;

	return (a->count < b->count) - (a->count > b->count) ?: strcmp(a->text, b->text);
}

void audit_summarise(struct audit *audit)
{
	if (audit->nr_causes)
		qsort(audit->causes, audit->nr_causes, sizeof(*audit->causes), by_count);
	for (size_t i = 0; i < audit->nr_causes; i++)
		fprintf(stderr, "%6zu %s\n", audit->causes[i].count, audit->causes[i].text);
	fprintf(stderr, "probeaudit: perf %s is wrong about %zu of %zu points",
		audit->platform.perf, audit->wrong, audit->count - audit->unjudged);
	if (audit->unjudged)
		fprintf(stderr, "; %zu more could not be judged", audit->unjudged);
	fputc('\n', stderr);
}
