// SPDX-License-Identifier: GPL-2.0
/* What kprobe_events must refuse, and a filter on what a kprobe has fetched from a symbol. */
#include <sys/ioctl.h>

#include "kernel/kprobes.h"
#include "probetest.h"

/* An instruction that is no function's first. */
static const char *inner_location(struct test *t)
{
	for (int offset = 32; offset < 64; offset++) {
		const char *location = pool_printf(t->pool, "subjects_show+%d", offset);

		if (module_probe(t, "p", "inner", location))
			return location;
	}
	must_as(t, false, "kernel.refused");
	return NULL;
}

static void refusals(struct test *t)
{
	const char *inner = test_module(t) ? inner_location(t) : NULL;
	const char *const commands[][2] = { { "p", "kfix_forbidden" },
					    { "p", "kfix_no_such_function" },
					    { "r", inner },
					    { "p", "kfix_nest $retval" },
					    { "p", pool_printf(t->pool, "%s $arg1", inner ?: "") },
					    { "r5000", "kfix_nest" },
					    /* Inside an instruction. Only x86 has the function. */
					    { "p", "subjects_show.load+2" } };
	struct counted_kprobe control;

	if (!inner || !counted_define(t, &control, "p", "kfix_nest $arg1"))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		check_as(t,
			 !module_probe(t, commands[i][0], pool_printf(t->pool, "refused%zu", i),
				       commands[i][1]),
			 "kernel.accepted", "the kernel accepts '%s %s'", commands[i][0],
			 commands[i][1]);
}

/* The count shows the value, since a filter lets only the right one through. */
static void filter(struct test *t)
{
	const struct self_report *report = test_module(t) ? run_subjects(t) : NULL;
	struct counted_kprobe c = { 0 };

	if (report && !reported_number(report->lines, "in_kallsyms"))
		skip(t, "the kernel has no symbols for data", "boot one with CONFIG_KALLSYMS_ALL");
	else if (report && counted_define(t, &c, "p", "kfix_fetch word=@kfix_fetched+8:s32") &&
		 counted_enable(t, &c) &&
		 check_as(t, !ioctl(c.fd, PERF_EVENT_IOC_SET_FILTER, "word == -305419896"),
			  "kernel.refused", "the kernel refuses a filter") &&
		 run_subjects(t))
		expect_kprobe_hits(t, &c, 1, "with a filter for the right value");
	pool_free(c.pool);
}

const struct test_case cases[] = {
	{ "refusals", refusals, .needs = NEED_MODULES, .batch = "module" },
	{ "filter-on-symbol", filter, .needs = NEED_MODULES, .batch = "module" },
	{},
};
