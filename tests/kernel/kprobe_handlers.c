// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe's pre_handler and post_handler run once a hit and only while it is enabled, and a hit
 * inside another probe's handler is counted as missed. Reading /proc/probetest_kmod_handlers makes
 * fixtures/module/handlers.c take the steps below with two kprobes of its own, and call the probed
 * function once after each. The cases differ in whether ftrace can reach that function.
 */
#include "kernel_features.h"
#include "kprobes.h"
#include "probetest.h"

static const struct {
	const char *name;
	/* Of the first probe, and of the second. */
	int handled[2], missed[2];
} steps[] = {
	/* register_kprobe() for the first. */
	{ "alone", .handled = { 1, 0 } },
	/* The second is on another function, and its handler calls the first's. */
	{ "inside-handler", .handled = { 0, 1 }, .missed = { 1, 0 } },
	/* From here on, both are on one address. */
	{ "both", .handled = { 1, 1 } },
	{ "first-disabled", .handled = { 0, 1 } },
	{ "second-disabled", .handled = { 1, 0 } },
	{ "second-gone", .handled = { 1, 0 } },
	{ "both-gone", .handled = { 0, 0 } },
};

static const char *pair(struct test *t, const int *counts)
{
	return pool_printf(t->pool, "%d,%d", counts[0], counts[1]);
}

static void expect(struct test *t, const char *key, const struct report_line *line,
		   const char *name, const char *expected)
{
	check_as(t, equal(reported(line, name), expected), key,
		 "in the step %s, '%s' is %s, not %s", reported(line, "step"), name,
		 reported(line, name), expected);
}

struct variant {
	const char *function;
	/* The first probe has no post_handler, so the second brings one to the address. */
	bool mixed;
};

static void handlers(struct test *t)
{
	const struct variant *v = t->data;
	const char *file = v->mixed ? "/proc/" MODULE_NAME "_mixed_handlers" :
				      "/proc/" MODULE_NAME "_handlers";
	const void **known = memo(t, "%s", file);
	const struct self_report *report;
	size_t next = 0;

	if (!test_module(t) || !need_features(t, v->mixed ? FIXED_GUEST : 0))
		return;
	if (!*known)
		*known = file_read(t->pool, file, NULL);
	report = must_as(t, *known, "kernel.refused") ? self_report_parse(t->pool, *known) : NULL;
	for (size_t i = 0; report && i < report->count && next < ARRAY_SIZE(steps); i++) {
		const struct report_line *line = &report->lines[i];

		if (!equal(line->kind, v->function) ||
		    !equal(reported(line, "step"), steps[next].name))
			continue;
		/* The function makes 11 of 10. */
		expect(t, "kernel.changed", line, "result", "11");
		expect(t, "kernel.count", line, "before", pair(t, steps[next].handled));
		expect(t, "kernel.count", line, "after",
		       pair(t, (const int[]){ v->mixed ? 0 : steps[next].handled[0],
					      steps[next].handled[1] }));
		expect(t, "kernel.count", line, "missed", pair(t, steps[next].missed));
		/* On x86-64, the handler's ip is one byte past either kind of probe. */
		if (!next++ && arch_host() == &arch_x86_64)
			expect(t, "kernel.value", line, "ip", "1");
	}
	if (*known && next < ARRAY_SIZE(steps))
		fail_as(t, HARNESS_ERROR, "the module reports no step '%s' of the kind '%s'",
			steps[next].name, v->function);
}

const struct test_case cases[] = {
	{ "breakpoint", handlers, &(const struct variant){ "breakpoint", .mixed = false },
	  .needs = NEED_MODULES, .batch = "module" },
	{ "ftraced", handlers, &(const struct variant){ "ftraced", .mixed = false },
	  .needs = NEED_MODULES, .batch = "module" },
	{ "breakpoint-mixed", handlers, &(const struct variant){ "breakpoint", .mixed = true },
	  .needs = NEED_MODULES, .batch = "module" },
	{ "ftraced-mixed", handlers, &(const struct variant){ "ftraced", .mixed = true },
	  .needs = NEED_MODULES, .batch = "module" },
	{},
};
