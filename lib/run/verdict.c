// SPDX-License-Identifier: GPL-2.0
#include "run/verdict.h"

#include <stdlib.h>
#include <string.h>

/* Without -v. */
#define MAX_SHOWN 3

/*
 * What --fault asks for is looked for in every version, but not in a finding that another entry
 * explains. An entry of another file may be a second account of the same fault, and does not count.
 */
static const struct fault *wanted_fault(const struct rules *rules, const char *name,
					const struct finding *finding)
{
	const struct platform any = { .arch = rules->platform.arch };
	const struct fault *wanted =
		faults_find(&rules->wanted, &any, name, finding->key, finding->line);

	for (size_t i = 0; wanted && i < rules->others.count; i++) {
		const struct fault *other = &rules->others.items[i];

		if (equal(other->file, wanted->file) && fault_has_case(other, name) &&
		    fault_applies(other, &rules->platform) &&
		    fault_describes(other, finding->key, finding->line))
			return NULL;
	}
	return wanted;
}

/* How many findings have the @key; with @earlier, as far as that baseline can tell keys apart. */
static size_t count_of(const struct planned *c, const struct earlier_case *earlier, const char *key)
{
	size_t count = 0;

	for (const struct finding *f = c->findings; f < c->findings + c->nr_findings; f++)
		count += earlier ? same_finding(earlier, f->key, key) : equal(f->key, key);
	return count;
}

static bool is_worse(struct planned *c, const struct earlier_case *earlier, const struct finding *f)
{
	const size_t now = count_of(c, earlier, f->key), before = baseline_count(earlier, f->key);
	const char *note =
		pool_printf(c->notes.pool, "%zu failures, where the baseline has %zu: %s\n", now,
			    before, f->key);

	if (before && now > before && !strstr(text_string(&c->notes), note))
		text_printf(&c->notes, "%s", note);
	return now > before;
}

/* The option by which the case had to run, or NULL. */
static const char *forbids_skip(const struct planned *c, const struct earlier_case *earlier,
				const struct options *options)
{
	if (list_has(options->required.items, c->unmet))
		return "--require";
	if (options->no_skip)
		return "--no-skip";
	return earlier && !c->nr_findings ? "--baseline, where it ran" : NULL;
}

void verdict_decide(struct planned *c, const struct rules *rules)
{
	const struct earlier_case *earlier =
		rules->baseline ? baseline_find(rules->baseline, c->name) : NULL;
	const char *option = c->skip_reason ? forbids_skip(c, earlier, rules->options) : NULL;

	if (option)
		plan_fail(c, "skipped under %s: %s; %s", option, c->skip_reason, c->remedy ?: "")
			->key = HARNESS_SKIPPED;
	c->verdict = c->nr_findings ? KNOWN : c->skip_reason ? SKIPPED : PASSED;
	for (struct finding *f = c->findings; f < c->findings + c->nr_findings; f++) {
		const struct fault *other =
			faults_find(&rules->others, &rules->platform, c->name, f->key, f->line);
		const struct fault *wanted = wanted_fault(rules, c->name, f);

		f->fault = wanted ?: other;
		f->wanted = wanted;
		f->fails = wanted || (earlier ? is_worse(c, earlier, f) : !other) ||
			   (other && rules->options->strict);
		if (f->fails)
			c->verdict = FAILED;
	}
}

/* The diagnostics of one case, as they grow. */
struct diagnostics {
	struct text text;
	const struct planned *c;
	bool verbose;
	/* What has been printed. */
	struct strings findings, keys, ids;
	size_t shown, hidden;
};

static void add_entry(struct diagnostics *d, const struct fault *fault)
{
	if (list_has(d->ids.items, fault->id))
		return;
	strings_add(&d->ids, fault->id);
	text_printf(&d->text, "known fault %s: %s\n", fault->id, fault->symptom);
	if (fault->right)
		text_printf(&d->text, "right: %s\n", fault->right);
	if (fault->shows)
		text_printf(&d->text, "shown by: %s\n", fault->shows);
	if (fault->upstream)
		text_printf(&d->text, "upstream: %s\n", fault->upstream);
	d->shown = 0;
}

static const char *key_line(const struct diagnostics *d, const char *key)
{
	const size_t count = count_of(d->c, NULL, key);

	return count > 1 ? pool_printf(d->text.pool, KEY_MARK "%s (%zu in all)\n", key, count) :
			   pool_printf(d->text.pool, KEY_MARK "%s\n", key);
}

/* Beyond the first few, a finding shows only if its key is new, and without its evidence. */
static void add_finding(struct diagnostics *d, const struct finding *finding)
{
	const char *head =
		pool_printf(d->text.pool, "%s\n%s", finding->line, key_line(d, finding->key));
	const char *evidence = text_string(&finding->evidence);

	if (list_has(d->findings.items, head))
		return;
	strings_add(&d->findings, head);
	if (finding->fault)
		add_entry(d, finding->fault);
	if (++d->shown <= MAX_SHOWN || d->verbose) {
		/* Findings in one chain have the same diff, which follows the last of them. */
		if (ends_with(text_string(&d->text), evidence))
			d->text.len -= strlen(evidence);
		text_printf(&d->text, "%s%s", head, evidence);
	} else if (!list_has(d->keys.items, finding->key)) {
		text_printf(&d->text, "%s", head);
	} else {
		d->hidden++;
	}
	strings_add(&d->keys, finding->key);
}

static void add_findings(struct diagnostics *d, const struct planned *c)
{
	const struct finding *const end = c->findings + c->nr_findings;

	/* What is news comes before what is known. */
	for (const struct finding *f = c->findings; f < end; f++)
		if (f->fails && !f->fault)
			add_finding(d, f);
	for (const struct finding *f = c->findings; f < end; f++)
		if (f->fails || d->verbose)
			add_finding(d, f);
	if (d->hidden)
		text_printf(&d->text, "and %zu more, which -v shows\n", d->hidden);
	for (const struct finding *f = c->findings; f < end; f++) {
		if (list_has(d->keys.items, f->key))
			continue;
		if (c->verdict == FAILED)
			text_printf(&d->text, "also, excused by %s:\n",
				    f->fault ? f->fault->id : "the baseline");
		text_printf(&d->text, "%s", key_line(d, f->key));
		strings_add(&d->keys, f->key);
	}
}

static const char *excuses(struct pool *pool, const struct planned *c)
{
	struct strings ids = { .pool = pool };
	struct text text = { .pool = pool };

	for (size_t i = 0; i < c->nr_findings; i++) {
		const char *id = c->findings[i].fault ? c->findings[i].fault->id : "baseline";

		if (!list_has(ids.items, id))
			text_printf(&text, "%s%s", ids.count ? "," : "", id);
		strings_add(&ids, id);
	}
	return text_string(&text);
}

static void add_each(struct strings *words, const char *option, const struct strings *values)
{
	for (size_t i = 0; i < values->count; i++)
		strings_extend(words, LIST(option, values->items[i]));
}

const char *again_command(struct pool *pool, const struct planned *c, const struct options *options)
{
	const char *perf = getenv("PERF");
	struct strings words = { .pool = pool };

	strings_add(&words, "./run_tests.sh");
	strings_extend(&words, options->strict ? LIST("--strict") : NULL);
	strings_extend(&words, options->no_skip ? LIST("--no-skip") : NULL);
	strings_extend(&words, options->load_modules ? LIST("--load-modules") : NULL);
	strings_extend(&words, options->baseline ? LIST("--baseline", options->baseline) : NULL);
	add_each(&words, "--known-faults", &options->fault_files);
	add_each(&words, "--fault", &options->fault_ids);
	add_each(&words, "--require", &options->required);
	if (equal(c->name, RUN_CASE)) {
		strings_extend(&words, options->only ? LIST("--only", options->only) : NULL);
		strings_extend(&words, options->filters.items);
	} else {
		strings_add(&words, c->name);
	}
	if (!perf || !*perf)
		return shell_words(pool, words.items);
	return pool_printf(pool, "PERF=%s %s", shell_words(pool, LIST(perf)),
			   shell_words(pool, words.items));
}

const char *platform_text(struct pool *pool, const struct platform *platform)
{
	return pool_printf(pool, "probetest " PROBETEST_VERSION "; perf %s; Linux %s %s",
			   platform->perf ?: "unknown", platform->kernel, platform->arch);
}

struct wording verdict_word(struct pool *pool, const struct planned *c, const struct rules *rules)
{
	const struct strings none = { .pool = pool };
	struct diagnostics d = {
		{ .pool = pool }, c, rules->options->verbose, none, none, none, 0, 0
	};

	add_findings(&d, c);
	text_printf(&d.text, "%s", text_string(&c->explanations));
	if (c->verdict == FAILED || d.verbose)
		text_printf(&d.text, "%s", text_string(&c->notes));
	if (c->verdict == FAILED)
		text_printf(&d.text, "on: %s\nagain: %s\n", platform_text(pool, &rules->platform),
			    again_command(pool, c, rules->options));
	return (struct wording){ c->verdict == KNOWN ? excuses(pool, c) : c->skip_reason,
				 text_string(&d.text) };
}
