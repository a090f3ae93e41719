// SPDX-License-Identifier: GPL-2.0
/*
 * Through the kernel's own interface, a kprobe's two handlers run once a hit and only while it is
 * enabled, and a hit inside another probe's handler is counted as missed. The steps are those of
 * fixtures/module/handlers.c, and each count is of its first probe and then of its second.
 */
#include "kernel/kprobes.h"
#include "probetest.h"

static const struct {
	const char *name, *handled, *missed;
} steps[] = {
	{ "alone", "1,0", "0,0" },
	{ "inside-handler", "0,1", "1,0" },
	{ "both", "1,1", "0,0" },
	{ "first-disabled", "0,1", "0,0" },
	{ "second-disabled", "1,0", "0,0" },
	{ "second-gone", "1,0", "0,0" },
	{ "both-gone", "0,0", "0,0" },
};

static void expect(struct test *t, const char *key, const struct report_line *line,
		   const char *name, const char *expected)
{
	check_as(t, equal(reported(line, name), expected), key,
		 "in the step %s, '%s' is %s, not %s", reported(line, "step"), name,
		 reported(line, name), expected);
}

static void handlers(struct test *t)
{
	const void **known = memo(t, "handlers");
	const struct self_report *report;
	size_t next = 0;

	if (!test_module(t))
		return;
	if (!*known)
		*known = file_read(t->pool, HANDLERS, NULL);
	report = must_as(t, *known, "kernel.refused") ? self_report_parse(t->pool, *known) : NULL;
	for (size_t i = 0; report && i < report->count && next < ARRAY_SIZE(steps); i++) {
		const struct report_line *line = &report->lines[i];

		if (!equal(line->kind, t->data) || !equal(reported(line, "step"), steps[next].name))
			continue;
		expect(t, "kernel.changed", line, "result", "11");
		expect(t, "kernel.count", line, "before", steps[next].handled);
		expect(t, "kernel.count", line, "after", steps[next].handled);
		expect(t, "kernel.count", line, "missed", steps[next].missed);
		/* Other architectures differ between the two kinds of probe. */
		if (!next++ && arch_host() == &arch_x86_64)
			expect(t, "kernel.value", line, "ip", "1");
	}
	if (*known)
		check_as(t, next == ARRAY_SIZE(steps), HARNESS_ERROR,
			 "the module reports only %zu steps", next);
}

const struct test_case cases[] = {
	{ "breakpoint", handlers, "breakpoint", .needs = NEED_MODULES, .batch = "module" },
	{ "ftraced", handlers, "ftraced", .needs = NEED_MODULES, .batch = "module" },
	{},
};
