// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe in a module fires exactly when the module says that it passed that point, and its chain
 * holds the return addresses that the module saw.
 *
 *	script.*  perf probe -m MODULE -a 'NAME=POINT value=FETCH:s32'
 *		  perf record --call-graph fp -e NAME cat /proc/MODULE; perf script
 *	native.*  we find the point in the DWARF, and set and record the kprobe without perf
 *
 * That file runs the module's workload, and prints each call, line and return that it passed, with
 * its value and its callers. perf script must also show that value.
 */
#include <string.h>

#include "kernel_chain.h"
#include "module_probes.h"
#include "probetest.h"

struct subject {
	const char *name, *point;
	/* What perf fetches, which must be the reported value; or NULL. */
	const char *fetch;
	/* Return probes change the stack, so they are recorded apart from the rest. */
	bool returns;
	/* For a refusal. */
	const char *tags;
};

static const struct subject subjects[] = {
	{ "entry", .point = "kfix_leaf", .fetch = "value" },
	{ "entry_cold", .point = "kfix_cold" },
	{ "line", .point = "kfix_leaf:3" },
	{ "line_conditional", .point = "kfix_leaf:5" },
	{ "inline", .point = "kfix_inlined" },
	{ "inline_line", .point = "kfix_inlined:5" },
	{ "inline_scattered", .point = "kfix_scattered", .tags = "init-code" },
	{ "clone_isra", .point = "kfix_isra", .fetch = "value" },
	{ "clone_constprop", .point = "kfix_constprop" },
	{ "clone_line", .point = "kfix_isra:5" },
	{ "return", .point = "kfix_middle%return", .fetch = "$retval", .returns = true },
	{ "return_nested", .point = "kfix_leaf%return", .fetch = "$retval", .returns = true },
	{ "return_clone", .point = "kfix_isra%return", .fetch = "$retval", .returns = true,
	  .tags = "no-symbol" },
	{ "beneath_return", .point = "kfix_constprop:3", .returns = true },
};

/* The probes of one recording. */
struct probe_set {
	const struct probe **probes;
	size_t count;
	/* For each subject, its probe or NULL; and perf's call that added it. */
	const struct probe *of[ARRAY_SIZE(subjects)];
	const struct outcome *added[ARRAY_SIZE(subjects)];
};

static void add_natively(struct test *t, const struct fixture_module *module,
			 const struct subject *s)
{
	const struct resolution *resolved = resolve(t->pool, module->loaded->object, s->point);

	for (size_t i = 0; resolved && i < resolved->count; i++) {
		const struct location *location = &resolved->locations[i];

		if (location->required &&
		    module_address_of(module->loaded, location->addresses[0]) &&
		    module_probe_add(t, module, s->name, location->addresses[0],
				     resolved->point.form == POINT_RETURN))
			note(t, "%s", error_text());
	}
}

static const struct outcome *add_with_perf(struct test *t, const struct fixture_module *module,
					   const struct subject *s)
{
	const struct perf *perf = test_perf(t);
	const char *fetch = s->fetch ? pool_printf(t->pool, " value=%s:s32", s->fetch) : "";
	const char *what = pool_printf(t->pool, "%s:%s=%s%s", t->group, s->name, s->point, fetch);

	return perf ? perf_run(t->pool, perf,
			       LIST("probe", "-m", module->loaded->object->path, "-a", what)) :
		      NULL;
}

static const struct probe_set *add_probes(struct test *t, const struct fixture_module *module,
					  bool returns)
{
	const void **known = memo(t, "probes %d %d", t->route->source == NATIVE, returns);
	struct probe_set *set;

	if (*known)
		return *known;
	*known = set = pool_alloc(t->pool, sizeof(*set));
	for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
		const struct subject *s = &subjects[i];
		const char *suffix =
			t->route->source != NATIVE && strchr(s->point, '%') ? "__return" : "";

		if (s->returns != returns || module_point_is_on_branch(t, module, s->point))
			continue;
		if (t->route->source == NATIVE)
			add_natively(t, module, s);
		else
			set->added[i] = add_with_perf(t, module, s);
		if (!set->added[i] || !set->added[i]->status)
			set->of[i] = probe_find(t->pool, t->group,
						pool_printf(t->pool, "%s%s", s->name, suffix));
		if (set->of[i])
			*PUSH(t->pool, set->probes, set->count) = set->of[i];
	}
	return set;
}

/* A refusal is about this probe point only if perf has accepted others. */
static bool is_added(struct test *t, const struct probe_set *set, const struct subject *s)
{
	const struct outcome *added = set->added[s - subjects];

	if (added && !check_perf(t, added, "perf probe", NULL))
		return false;
	if (added && added->status)
		return fail_as(t, set->count ? tagged(t, "probe.refused", s->tags) : "perf.failed",
			       "perf probe refused %s: %s", s->point, added->err);
	return check_as(t, set->of[s - subjects], "sample.missing", "there is no event for %s",
			s->point);
}

static void check_sample(struct test *t, const struct fixture_module *module,
			 const struct resolution *resolved, const struct reported_hit *reported,
			 const struct sample *sample)
{
	const struct subject *s = t->data;
	const char *value = pool_printf(t->pool, " value=%d", reported->value);
	struct kprobe_hit hit = { .reported = reported, .beneath_return_probe = s->returns };
	uint64_t *sites = NULL;

	for (size_t i = 0; resolved->point.form != POINT_RETURN && i < resolved->count; i++)
		for (size_t j = 0; j < resolved->locations[i].count; j++)
			*PUSH(t->pool, sites, hit.nr_sites) = resolved->locations[i].addresses[j];
	hit.sites = sites;
	expect_kernel_chain(t, module, &hit, &sample->chain);
	if (s->fetch && t->route->source != NATIVE)
		check_as(t, ends_with(sample->details ?: "", value), "sample.value",
			 "perf script lacks%s\nit has %s", value, sample->details ?: "nothing");
}

/* A mistyped point must not pass for a fault of perf's. */
static bool is_in_module(struct test *t, const struct fixture_module *module,
			 const struct resolution *resolved)
{
	struct strings functions = { .pool = t->pool };

	if (resolved->count)
		return true;
	for (size_t i = 0; i < module->hits.count; i++)
		strings_add(&functions, module->hits.items[i].function);
	return fail_as(t, HARNESS_ERROR, "the module has no point '%s'%s", resolved->point.text,
		       nearest_name(t->pool, resolved->point.text, functions.items));
}

static void hits_are_reported(struct test *t)
{
	const struct subject *s = t->data;
	const struct fixture_module *module = test_module(t);
	const struct probe_set *set;
	const struct observation *seen;
	const struct resolution *resolved;
	const struct sample **hits = NULL;
	struct reported_hits reported;
	size_t count = 0;

	if (!module || (t->route->source != NATIVE && !module_install(t, module)))
		return;
	if (module_point_is_on_branch(t, module, s->point)) {
		skip(t, "the probe would be on a branch, which QEMU single-steps wrongly for s390x",
		     "build the module with another compiler");
		return;
	}
	resolved = resolve(t->pool, module->loaded->object, s->point);
	if (!must(t, resolved) || !is_in_module(t, module, resolved))
		return;
	set = add_probes(t, module, s->returns);
	seen = is_added(t, set, s) ? module_observe(t, module, set->probes) : NULL;
	if (!seen)
		return;
	/* A return probe puts its trampoline among the addresses that the module sees. */
	check_as(t, s->returns || equal(seen->output, module->text), "program.failed",
		 "the probes changed what the module does\n%s", seen->output);
	for (size_t i = 0; i < seen->count; i++)
		if (equal(seen->samples[i].event, set->of[s - subjects]->event))
			*PUSH(t->pool, hits, count) = &seen->samples[i];
	reported = module_hits_at(t->pool, module, resolved);
	if (check_as(t, count && count == reported.count, route_key(t, t->route, "sample.count"),
		     "%s has %zu samples for %zu hits of %s", route_author(t->route), count,
		     reported.count, s->point))
		for (size_t i = 0; i < count; i++)
			check_sample(t, module, resolved, &reported.items[i], hits[i]);
}

void generate_cases(struct suite *suite)
{
	for (size_t r = 0; r < ARRAY_SIZE(kernel_routes); r++) {
		const struct route *route = &kernel_routes[r];
		struct test_case c = {
			.run = hits_are_reported,
			.needs = route_needs(route) | NEED_MODULES,
			.batch = route->name,
			.route = route,
		};

		for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
			c.data = &subjects[i];
			add_case(suite, c, "%s.%s", route->name, subjects[i].name);
		}
	}
}
