// SPDX-License-Identifier: GPL-2.0
#include "relay.h"

/* The first hit that the second thread makes under its own name. */
#define THREAD_HIT 4

const struct probe *probe_touch(struct test *t)
{
	struct sites sites = { 0 };

	if (!test_add_sites(t, &sites, fixture_path(t, "relay"), "touch"))
		return NULL;
	sites.items->arguments = "name=$comm:string";
	return test_shared_probe(t, "touch", &sites, false);
}

const struct outcome *run_relay(struct test *t, const char *const *command,
				const char *const *options, const char *const *args)
{
	const bool attach = list_has(options, "-p") || list_has(options, "-t");
	const char *const *launcher = LIST(fixture_path(t, "relay"));
	const char *who = pool_printf(t->pool, "perf %s", *command);
	const struct probe *probe = probe_touch(t);
	const struct perf *given = probe ? test_perf(t) : NULL;
	struct strings words = { .pool = t->pool };
	const struct outcome *outcome;
	struct perf perf;

	if (!given || !must(t, !hide_kernel_symbols(t)))
		return NULL;
	perf = *given;
	perf.launcher = attach ? launcher : NULL;
	strings_extend(&words, command);
	strings_extend(&words, LIST("-e", probe->event));
	strings_extend(&words, options);
	strings_extend(&words, LIST("--", *launcher, attach ? "--workload" : NULL));
	strings_extend(&words, args);
	outcome = run_perf(t, &perf, words.items);
	return perf_succeeded(t, outcome, who) ? outcome : NULL;
}

const char *relay_field(enum relay_hits which)
{
	static const char *const fields[] = {
		[FIRST_THREAD] = "tid",	  [SECOND_NAME] = "name", [SECOND_THREAD] = "tid",
		[SECOND_PROCESS] = "pid", [SECOND_CPU] = "cpu",
	};

	return fields[which];
}

struct self_report relay_hits(struct test *t, const struct outcome *run, enum relay_hits which)
{
	const struct self_report *all = run ? self_report_parse(t->pool, run->out) : NULL;
	const size_t like = which == FIRST_THREAD ? 0 : THREAD_HIT;
	const char *field = relay_field(which);
	struct self_report hits = { 0 };

	if (!run || !must(t, all) ||
	    !check_as(t, all->count > THREAD_HIT, HARNESS_ERROR, "relay prints too few hits"))
		return hits;
	note(t, "%s", run->out);
	for (size_t i = 0; i < all->count; i++)
		if (!field ||
		    equal(reported(&all->lines[i], field), reported(&all->lines[like], field)))
			*PUSH(t->pool, hits.lines, hits.count) = all->lines[i];
	return hits;
}

size_t count_hits_with(const struct self_report *hits, const char *field, const char *value)
{
	size_t count = 0;

	for (size_t i = 0; i < hits->count; i++)
		count += equal(reported(&hits->lines[i], field), value);
	return count;
}
