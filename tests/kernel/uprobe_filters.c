// SPDX-License-Identifier: GPL-2.0
/*
 * A hit is recorded if the filter is true for it, and only then. The program `fetched` calls
 * subject() once, which returns the data of fixtures/fetched.h, and the probe is
 *
 *	r:GROUP/EVENT fetched:OFFSET s64=+0($retval):s64 ...
 *
 * with the arguments below. "perf" sets each filter with PERF_EVENT_IOC_SET_FILTER, and "trace"
 * writes to the event's file `filter`.
 */
#include <sys/ioctl.h>

#include "trace_instance.h"
#include "probetest.h"
#include "counts.h"

static const char arguments[] = "s64=+0($retval):s64 u64=+0($retval):u64 " /* 0xedcba98765432110 */
				"s32=+8($retval):s32 u32=+8($retval):u32 " /* 0xedcba988 */
				"s16=+12($retval):s16 u16=+12($retval):u16 " /* -4660, 0xedcc */
				"s8=+14($retval):s8 u8=+14($retval):u8 "     /* -18, 238 */
				"first=+0(+72($retval)):string "	     /* "first" */
				"text=+56($retval):string";		     /* "in-place" */

static const struct filter {
	const char *text;
	bool passes;
} filters[] = {
	{ "s64 < 0", true },
	{ "s32 < 0", true },
	{ "s16 < 0", true },
	{ "s8 < 0", true },
	{ "u64 < 5", false },
	{ "u32 < 5", false },
	{ "u16 < 5", false },
	{ "u8 < 5", false },
	{ "s64 == -1311768467463790320", true },
	{ "u64 == 0x65432110", false },
	{ "s32 != -305419896", false },
	{ "u32 != 0xa988", true },
	{ "s16 <= -4660", true },
	{ "s16 < -4660", false },
	{ "s16 <= -4661", false },
	{ "u8 >= 238", true },
	{ "u8 > 238", false },
	{ "u8 > 237", true },
	{ "u8 >= 239", false },
	{ "u16 & 0x14", true },
	{ "u16 & 0x33", false },
	{ "text == \"in-place\"", true },
	{ "text == \"in-plac\"", false },
	{ "text == \"in-places\"", false },
	{ "text != \"in-place\"", false },
	{ "first != \"in-place\"", true },
	{ "text ~ \"in*\"", true },
	{ "text ~ \"place*\"", false },
	{ "text ~ \"*ace\"", true },
	{ "text ~ \"*plac\"", false },
	{ "text ~ \"*-pl*\"", true },
	{ "text ~ \"*x*\"", false },
	{ "text ~ \"i?-[a-p]*e\"", true },
	{ "text ~ \"i?-[a-o]*e\"", false },
	{ "comm == \"fetched\"", true },
	{ "comm == \"other\"", false },
	{ "s8 < 0 && u8 < 5", false },
	{ "u8 < 5 || s8 < 0", true },
	{ "!(u8 < 5)", true },
	{ "s8 < 0 || s8 > 0 && u8 < 5", true },
	{ "(s8 < 0 || s8 > 0) && u8 < 5", false },
};

static bool find_site(struct test *t, struct sites *sites)
{
	struct object *program = private_object(t, "fetched");

	if (!program || !must(t, !sites_add_function(t->pool, sites, program, "subject")))
		return false;
	sites->items->arguments = arguments;
	return true;
}

static void expect(struct test *t, const struct filter *filter, uint64_t hits)
{
	check_as(t, hits == filter->passes, "kernel.count",
		 "the filter '%s' is %s, but lets %d hits of 1 through", filter->text,
		 filter->passes ? "true" : "false", (int)hits);
}

/* Each filter has a perf event of its own, on the one probe. */
static void perf_events(struct test *t)
{
	struct sites sites = { 0 };
	const struct probe *probe =
		find_site(t, &sites) ? test_probe(t, "counted", &sites, true) : NULL;
	struct child *child =
		probe ? child_start(t->pool, &(struct command){ .argv = LIST(sites.items->path) }) :
			NULL;
	int counters[ARRAY_SIZE(filters)];

	if (!probe || !must(t, child))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		counters[i] = counter_open(t->pool, probe, child_pid(child));
		if (!must(t, counters[i] >= 0) ||
		    !check_as(t, !ioctl(counters[i], PERF_EVENT_IOC_SET_FILTER, filters[i].text),
			      "kernel.refused", "the kernel refuses the filter '%s'",
			      filters[i].text))
			return;
	}
	if (must(t, !outcome_check(child_finish(child), "the program")))
		for (size_t i = 0; i < ARRAY_SIZE(filters); i++)
			expect(t, &filters[i], counter_read(counters[i]));
}

/* The trace shares the predicates, and each change of its filter is slow, so two will do. */
static void trace(struct test *t)
{
	static const struct filter two[] = { { "s8 < 0 && first == \"last\"", false },
					     { "s8 < 0 && first == \"first\"", true } };
	struct sites sites = { 0 };
	const struct probe *probe =
		find_site(t, &sites) ? probe_add(t->pool, t->group, "traced", &sites, true) : NULL;
	const struct trace_instance *instance =
		sites.count && must(t, probe) ? test_instance(t, 0) : NULL;

	if (!instance || !must_as(t, !instance_enable(instance, probe, true), "kernel.refused"))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(two); i++)
		if (must_as(t,
			    !file_append(event_file(t->pool, instance->path, probe, "filter"),
					 two[i].text),
			    "kernel.refused") &&
		    run_program(t, LIST(sites.items->path)))
			expect(t, &two[i], instance_read(t->pool, instance).count);
}

const struct test_case cases[] = {
	{ "perf", perf_events, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "trace", trace, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{},
};
