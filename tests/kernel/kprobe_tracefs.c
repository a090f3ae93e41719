// SPDX-License-Identifier: GPL-2.0
/*
 * What kprobe_events must refuse, and a filter on what a kprobe has fetched from a symbol. A type
 * and a place, such as "p" and "kfix_nest $arg1", make the line
 *
 *	p:GROUP/EVENT probetest_kmod:kfix_nest $arg1
 *
 * The functions are those of fixtures/module/subjects.c.
 */
#include <sys/ioctl.h>

#include "kprobes.h"
#include "probetest.h"

/* An instruction that is no function's first. */
static const char *inner_location(struct test *t)
{
	for (int offset = 32; offset < 64; offset++) {
		const char *location = pool_printf(t->pool, "subjects_show+%d", offset);

		if (kprobe_add(t->pool, t->group, "inner", "p", location))
			return location;
	}
	must_as(t, false, "kernel.refused");
	return NULL;
}

static void expect_refusal(struct test *t, const char *type, const char *place)
{
	static int number;
	const char *name = pool_printf(t->pool, "refused%d", number++);

	check_as(t, !kprobe_add(t->pool, t->group, name, type, place), "kernel.accepted",
		 "the kernel accepts '%s %s'", type, place);
}

/* Without it, a probe on the function would be refused for the wrong reason. */
static bool has_function(struct test *t, const struct fixture_module *module, const char *name)
{
	return function_address(module, name) ||
	       fail_as(t, HARNESS_ERROR, "the module has no function called '%s'", name);
}

static void refusals(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	const char *inner = module ? inner_location(t) : NULL;
	const char *at_entry = readme_has(t, "$arg<N>") ? "kfix_nest $arg1" : "kfix_nest $stack0";
	struct counted_kprobe control;

	/* These are accepted. */
	if (!inner || !counted_define(t, &control, "p", at_entry) ||
	    !counted_define(t, &control, "r8", "kfix_nest $retval"))
		return;
	/* It is marked NOKPROBE_SYMBOL(). */
	if (has_function(t, module, "kfix_forbidden"))
		expect_refusal(t, "p", "kfix_forbidden");
	expect_refusal(t, "p", "kfix_no_such_function");
	expect_refusal(t, "r", inner);
	expect_refusal(t, "p", "kfix_nest $retval");
	expect_refusal(t, "p", pool_printf(t->pool, "%s $arg1", inner));
	expect_refusal(t, "r5000", "kfix_nest");
	/* Inside an instruction. */
	if (arch_host() == &arch_x86_64 && has_function(t, module, "subjects_show.load"))
		expect_refusal(t, "p", "subjects_show.load+2");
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
	counted_disable(&c);
}

const struct test_case cases[] = {
	{ "refusals", refusals, .needs = NEED_MODULES, .batch = "module" },
	{ "filter-on-symbol", filter, .needs = NEED_MODULES, .batch = "module" },
	{},
};
