// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe's pre_handler and post_handler run once a hit and only while it is enabled, and a hit
 * inside another probe's handler is counted as missed. Reading /proc/probetest_kmod_handlers makes
 * fixtures/module/handlers.c take the steps below with two kprobes of its own, and call the probed
 * function once after each. The cases differ in whether ftrace can reach that function.
 *
 * The cases interface.* each check a line from fixtures/module/interface.c, where the steps are.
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

static void interface(struct test *t)
{
	const void **known = memo(t, "interface");
	const struct strings expected = split(t->pool, t->data, " ");
	struct strings lines;

	if (!test_module(t) || !need_features(t, X86_64 | FIXED_GUEST))
		return;
	if (!*known)
		*known = file_read(t->pool, "/proc/" MODULE_NAME "_interface", NULL);
	if (!must(t, *known))
		return;
	lines = lines_with(t->pool, *known, pool_printf(t->pool, "%s ", *expected.items));
	if (equal(*known, ""))
		skip(t, "the kernel lacks jump labels, static calls or kprobes on ftrace",
		     "boot one with CONFIG_JUMP_LABEL and CONFIG_DYNAMIC_FTRACE");
	else
		check_as(t, lines.count == 1 && equal(*lines.items, t->data), "kernel.value",
			 "the steps have other results\nthey are: %s\nand not:  %s",
			 lines.count ? *lines.items : "missing", (const char *)t->data);
}

/* -7 is E2BIG, -16 EBUSY, and -22 EINVAL. */
#define INTERFACE(name, results)                                                       \
	{                                                                              \
		"interface." name, interface, name " " results, .needs = NEED_MODULES, \
								.batch = "module"      \
	}

const struct test_case cases[] = {
	INTERFACE("refusals",
		  "named_twice=-22 section=-22 padding=1 jump_label=-22 covered=0 "
		  "static_call=-22 called=77 one_of_two=1 left=0 enable=-22 first=0 again=-22 "
		  "hits=1"),
	INTERFACE("diverted-ftrace", "set=0 alone=77 set=0 shared=77 posts=0 after=11"),
	INTERFACE("diverted-breakpoint", "set=0 alone=77 set=0 shared=77 posts=0 after=12"),
	INTERFACE("returns", "too_big=-7 set=0 declined=6 changed=600 after_exit=1 jump=0 hits=1 "
			     "missed_inside=1 again=-22 hits=1"),
	INTERFACE("jumps", "jump=0 changed=1000 set=0 stepped=1000 posts=1 jump_again=0 next=0 "
			   "unblocked=0 gone=0 reused=1000 under_jump=1000 restored=0 restored=0 "
			   "ret=1128 posts=2"),
	INTERFACE("live-patch",
		  "patch=0 alone=-16 plain=0 shared=-16 hits=1 beside_disabled=-16 hits=1 "
		  "disabled=0 enable=-16 unpatched=1"),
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
