// SPDX-License-Identifier: GPL-2.0
/*
 * Kprobes count exactly: several on one address, when they run out of instances, and across the
 * unloading and loading of their module. counted_define(t, c, "r8", "kfix_nest") writes
 *
 *	r8:GROUP/EVENT probetest_kmod:kfix_nest
 *
 * to kprobe_events, and counted_enable() opens a perf event on it. run_subjects() reads
 * /proc/probetest_kmod_subjects, which calls kfix_fetch() once and kfix_nest() five deep.
 */
#include <inttypes.h>

#include "raw_fields.h"
#include "kprobes.h"
#include "probetest.h"

static void one_address(struct test *t)
{
	/* Each step switches one probe and runs the subjects. The hits are kprobe_profile's. */
	static const struct {
		bool enabled[3];
		int hits[3];
	} steps[] = {
		{ .enabled = { true, false, false }, .hits = { 5, 0, 0 } },
		{ .enabled = { true, true, false }, .hits = { 10, 5, 0 } },
		{ .enabled = { true, true, true }, .hits = { 15, 10, 5 } },
		{ .enabled = { true, true, false }, .hits = { 20, 15, 5 } },
		{ .enabled = { false, true, false }, .hits = { 20, 20, 5 } },
		{ .enabled = { true, true, false }, .hits = { 25, 25, 5 } },
		{ .enabled = { true, false, false }, .hits = { 30, 25, 5 } },
		{ .enabled = { false, false, false }, .hits = { 30, 25, 5 } },
	};
	struct counted_kprobe probes[3] = { 0 };
	bool ok = test_module(t) && counted_define(t, &probes[0], "p", "kfix_nest") &&
		  counted_define(t, &probes[1], "p", "kfix_nest") &&
		  counted_define(t, &probes[2], "r8", "kfix_nest");

	for (size_t i = 0; ok && i < ARRAY_SIZE(steps); i++) {
		for (size_t p = 0; ok && p < ARRAY_SIZE(probes); p++) {
			if (!steps[i].enabled[p])
				counted_disable(&probes[p]);
			else if (!probes[p].pool)
				ok = counted_enable(t, &probes[p]);
		}
		ok = ok && run_subjects(t);
		for (size_t p = 0; ok && p < ARRAY_SIZE(probes); p++)
			ok = expect_kprobe_profile(t, &probes[p], steps[i].hits[p], 0);
	}
}

/* In each of two runs, the two outermost calls get the instances, and three are missed. */
static void out_of_instances(struct test *t)
{
	static const uint64_t levels[] = { 4, 5, 4, 5 };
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

		check_as(t, level == levels[i], "kernel.value",
			 "hit %zu is the return from level %" PRIu64, i + 1, level);
	}
	expect_kprobe_profile(t, &few, 4, 6);
}

/* perf_event_open() with kprobe_func = "kfix_fetch" or with kprobe_addr, for an entry and for a
 * return. */
static void pmu(struct test *t)
{
	const long type = file_number("/sys/bus/event_source/devices/kprobe/type");

	for (unsigned int i = 0; i < 4 && test_module(t) && must(t, type >= 0); i++) {
		const bool on_return = i & 1, by_name = i & 2;
		const struct probe probe = {
			"the kprobe PMU", (uint32_t)type, on_return,
			by_name ? (uintptr_t) "kfix_fetch" : 0,
			by_name ? 0 : function_address(test_module(t), "kfix_fetch")
		};
		struct counted_kprobe c = { .probe = &probe,
					    .description = on_return ? "a return probe" :
								       "an entry probe" };

		if (counted_enable(t, &c) && run_subjects(t))
			expect_kprobe_hits(t, &c, 1, "on the PMU");
		counted_disable(&c);
	}
}

/* One probe is set before rmmod, and two between that and insmod. */
static void reload(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	struct counted_kprobe before = { 0 }, meanwhile = { 0 }, init = { 0 };

	if (!module || !counted_define(t, &before, "p", "kfix_nest") ||
	    !counted_enable(t, &before) || !run_subjects(t) || !must(t, !module_remove()))
		return;
	if (counted_define(t, &meanwhile, "r8", "kfix_nest") && counted_enable(t, &meanwhile) &&
	    counted_define(t, &init, "p", "subjects_start") && counted_enable(t, &init) &&
	    must(t, !module_insert(t->pool, module->loaded->object->path)) && run_subjects(t)) {
		expect_kprobe_hits(t, &before, 10, "after its module was loaded again");
		expect_kprobe_hits(t, &meanwhile, 5, "set before its module was loaded");
		expect_kprobe_hits(t, &init, 1, "while its module starts");
	}
}

const struct test_case cases[] = {
	{ "one-address", one_address, .needs = NEED_MODULES, .batch = "module" },
	{ "out-of-instances", out_of_instances, .needs = NEED_MODULES, .batch = "module" },
	{ "pmu", pmu, .needs = NEED_MODULES, .batch = "module" },
	/* It moves the module, so it is a batch by itself. */
	{ "reload", reload, .needs = NEED_MODULES },
	{},
};
