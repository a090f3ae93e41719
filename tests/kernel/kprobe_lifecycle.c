// SPDX-License-Identifier: GPL-2.0
/*
 * Kprobes count exactly: several on one address, when they run out of instances, and across the
 * unloading and loading of their module. Each run of the subjects calls kfix_nest() five deep.
 */
#include <inttypes.h>

#include "kernel/fields.h"
#include "kernel/kprobes.h"
#include "probetest.h"

#define DEPTH 5

/* The third is enabled last and disabled first, and the first goes before the second. */
static void one_address(struct test *t)
{
	static const struct {
		int toggle, runs_seen[3];
	} steps[] = { { 0, { 1, 0, 0 } }, { 1, { 2, 1, 0 } }, { 2, { 3, 2, 1 } },
		      { 2, { 4, 3, 1 } }, { 0, { 4, 4, 1 } }, { 0, { 5, 5, 1 } },
		      { 1, { 6, 5, 1 } }, { 0, { 6, 5, 1 } } };
	struct counted_kprobe probes[3] = { 0 };
	const char *location = t->data;
	bool ok = test_module(t) && counted_define(t, &probes[0], "p", location) &&
		  counted_define(t, &probes[1], "p", location) &&
		  counted_define(t, &probes[2], "r8", location);

	for (size_t i = 0; ok && i < ARRAY_SIZE(steps); i++) {
		struct counted_kprobe *c = &probes[steps[i].toggle];

		if (c->pool) {
			pool_free(c->pool);
			c->pool = NULL;
		} else {
			ok = counted_enable(t, c);
		}
		ok = ok && run_subjects(t);
		for (size_t p = 0; ok && p < ARRAY_SIZE(probes); p++)
			ok = expect_kprobe_profile(t, &probes[p], DEPTH * steps[i].runs_seen[p], 0);
	}
}

/* The outermost calls get the instances, and give them back. */
static void out_of_instances(struct test *t)
{
	struct counted_kprobe few = { 0 };
	const struct recording *got;

	if (!test_module(t) || !counted_define(t, &few, "r2", "kfix_nest level=$retval:s32"))
		return;
	got = record(t->pool, t->objects,
		     &(struct record_options){ .probes = PROBES(few.probe),
					       .command.argv = LIST("cat", SUBJECTS, SUBJECTS) });
	if (!must(t, got) || !check_as(t, got->count == 4, "kernel.count",
				       "two instances give %zu hits in two runs", got->count))
		return;
	for (size_t i = 0; i < got->count; i++) {
		const struct raw_sample raw = { event_format(t->pool, few.probe) ?: "",
						got->hits[i].raw, got->hits[i].raw_size };
		const uint64_t level = field_number(t->pool, &raw, "level");

		check_as(t, level == DEPTH - 1 + i % 2, "kernel.value",
			 "hit %zu is the return from level %" PRIu64, i + 1, level);
	}
	expect_kprobe_profile(t, &few, 4, 2 * (DEPTH - 2));
}

static void pmu(struct test *t)
{
	const long type = file_number("/sys/bus/event_source/devices/kprobe/type");

	for (uint64_t on_return = 0; on_return < 2 && test_module(t) && must(t, type >= 0);
	     on_return++) {
		const struct probe probe = { "the kprobe PMU", (uint32_t)type, on_return,
					     (uintptr_t) "kfix_fetch", 0 };
		struct counted_kprobe c = { .probe = &probe,
					    .description = on_return ? "a return probe" :
								       "an entry probe" };

		if (counted_enable(t, &c) && run_subjects(t))
			expect_kprobe_hits(t, &c, 1, "on the PMU");
		pool_free(c.pool);
	}
}

static void reload(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	struct counted_kprobe before = { 0 }, meanwhile = { 0 }, init = { 0 };

	if (!module || !counted_define(t, &before, "p", "kfix_nest") ||
	    !counted_enable(t, &before) || !run_subjects(t) || !must(t, !module_remove(t->pool)))
		return;
	if (counted_define(t, &meanwhile, "r8", "kfix_nest") && counted_enable(t, &meanwhile) &&
	    counted_define(t, &init, "p", "subjects_start") && counted_enable(t, &init) &&
	    must(t, !module_insert(t->pool, module->loaded->object->path)) && run_subjects(t)) {
		expect_kprobe_hits(t, &before, 2 * DEPTH, "after its module was loaded again");
		expect_kprobe_hits(t, &meanwhile, DEPTH, "set before its module was loaded");
		expect_kprobe_hits(t, &init, 1, "while its module starts");
	}
}

const struct test_case cases[] = {
	{ "one-address", one_address, "kfix_nest", .needs = NEED_MODULES, .batch = "module" },
	{ "out-of-instances", out_of_instances, .needs = NEED_MODULES, .batch = "module" },
	{ "pmu", pmu, .needs = NEED_MODULES, .batch = "module" },
	/* It moves the module, so it is a batch by itself. */
	{ "reload", reload, .needs = NEED_MODULES },
	{},
};
