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
#include <sched.h>

#include "base/cpus.h"
#include "kernel_features.h"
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

/* The profile adds up all CPUs, and each CPU can take all of a return probe's instances. */
static void every_cpu(struct test *t)
{
	struct counted_kprobe c = { 0 };
	const struct cpus *cpus = cpus_online(t->pool);
	/* Room for as many CPUs as a kernel can have. */
	cpu_set_t allowed[8];
	int runs = 0;

	if (!test_module(t) || !must(t, cpus && !sched_getaffinity(0, sizeof(allowed), allowed)) ||
	    !counted_define(t, &c, "r4", "kfix_nest") || !counted_enable(t, &c))
		return;
	for (size_t i = 0; i < cpus->count && runs < 4; i++)
		if (cpus_pin_thread(pthread_self(), cpus->items[i]))
			runs += must_as(t, !file_append(CALLS, "nest 5"), "kernel.changed");
	sched_setaffinity(0, sizeof(allowed), allowed);
	expect_kprobe_profile(t, &c, 4 * runs, runs);
	counted_disable(&c);
}

/* The copies of their code fill more than a page. */
static void many_jumps(struct test *t)
{
	const char *group = pool_printf(t->pool, "%s_many", t->group);
	struct counted_kprobe c = { .description = "the event" };
	bool ok = test_module(t) && need_features(t, X86_64 | FIXED_GUEST);

	for (int offset = 8 + 39 * 6; ok && offset >= 8; offset -= 6) {
		c.probe = kprobe_add(t->pool, group, "a", "p",
				     pool_printf(t->pool, "calls_write.adds+%d", offset));
		ok = must_as(t, c.probe, "kernel.refused");
	}
	if (ok && counted_enable(t, &c) &&
	    must_as(t, !file_append(CALLS, "jump 8"), "kernel.memory") &&
	    must_as(t, !file_append(CALLS, "adds"), "kernel.changed"))
		expect_kprobe_hits(t, &c, 40, "with 40 jumps");
	counted_disable(&c);
	if (ok)
		must_as(t, !file_append(CALLS, "code 8"), "kernel.memory");
	tracefs_delete(group);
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

/* kprobe_func and probe_offset. The last is inside an instruction. */
static void pmu_refusals(struct test *t)
{
	static const struct {
		const char *function;
		uint64_t offset;
		bool on_return;
		unsigned int needs;
	} places[] = {
		{ .function = "kfix_no_such_function" },
		{ .function = "kfix_forbidden" },
		{ "kfix_twin", .needs = FIXED_GUEST },
		{ "subjects_show", 64, .on_return = true },
		{ "calls_write.adds", 9, .needs = X86_64 },
	};
	const long type = file_number("/sys/bus/event_source/devices/kprobe/type");

	for (size_t i = 0; i < ARRAY_SIZE(places) && test_module(t) && must(t, type >= 0); i++) {
		const struct probe probe = { "the kprobe PMU", (uint32_t)type, places[i].on_return,
					     (uintptr_t)places[i].function, places[i].offset };

		if (kernel_has(t, places[i].needs))
			check_as(t,
				 probe_open(t->pool, &probe, (struct perf_event_attr){ 0 }, 0, -1) <
					 0,
				 "kernel.accepted", "the PMU takes %s+%" PRIu64, places[i].function,
				 places[i].offset);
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
	{ "pmu-refusals", pmu_refusals, .needs = NEED_MODULES, .batch = "module" },
	{ "every-cpu", every_cpu, .needs = NEED_MODULES, .batch = "module" },
	{ "many-jumps", many_jumps, .needs = NEED_MODULES, .batch = "module" },
	/* It moves the module, so it is a batch by itself. */
	{ "reload", reload, .needs = NEED_MODULES },
	{},
};
