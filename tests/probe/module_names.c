// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe finds a loaded module by its name and by its path, puts the probes in the same right
 * locations either way, and gives them the documented names. --list and --del agree.
 *
 * These events are in perf's own group, since the default names are under test. They go with the
 * module.
 */
#include "fixture/module.h"
#include "probetest.h"
#include "record/kprobe.h"

#define LINE "kfix_leaf:3"
#define EVENT "probe:kfix_leaf_L3"

/* Starts with no probe in the module. */
static const struct probe_session *probe_module(struct test *t, bool by_name)
{
	const struct fixture_module *module = test_module(t);
	struct probe_session *s;

	if (!module || !module_install(t, module) || !must(t, !kprobes_delete_in(MODULE_NAME)))
		return NULL;
	s = probe_file(t, module->loaded->object->path, NULL);
	if (s)
		s->own_events = " " MODULE_NAME ":";
	if (s && by_name)
		s->options.items[1] = MODULE_NAME;
	return s;
}

/* The data of these two is a probe point and its event. */
static void by_name(struct test *t)
{
	const char *const *data = t->data;

	expect_added(probe_module(t, true), data[0], data[1], true);
}

static void by_path(struct test *t)
{
	const char *const *data = t->data;

	expect_added(probe_module(t, false), data[0], data[1], true);
}

static void clone_by_symbol(struct test *t)
{
	const struct probe_session *s = probe_module(t, true);
	const struct resolution *clone = resolve_existing(s, "kfix_isra");

	if (clone)
		expect_added(s, symbol_at(s->object, *clone->locations->addresses)->name,
			     "probe:kfix_isra", true);
}

static void is_listed(struct test *t)
{
	const struct probe_session *s = probe_module(t, true);

	if (expect_added(s, LINE, EVENT, true))
		expect_listed(s, EVENT, LINE);
}

static void duplicate_needs_force(struct test *t)
{
	const struct probe_session *s = probe_module(t, true);

	if (expect_added(s, LINE, EVENT, true))
		expect_steps(s, STEPS({ LIST(LINE), REFUSED, NULL },
				      { LIST("-f", LINE), ACCEPTED, EVENT " " EVENT "_1" },
				      { LIST("--del", EVENT), ACCEPTED, EVENT "_1" }));
}

#define LOADED .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all"

const struct test_case cases[] = {
	{ "by_name.entry", by_name, LIST("kfix_leaf", "probe:kfix_leaf"), LOADED },
	{ "by_name.line", by_name, LIST(LINE, EVENT), LOADED },
	{ "by_name.inline_line", by_name, LIST("kfix_inlined:5", "probe:kfix_inlined_L5"), LOADED },
	{ "by_name.cold", by_name, LIST("kfix_cold", "probe:kfix_cold"), LOADED },
	{ "by_name.clone", by_name, LIST("kfix_isra", "probe:kfix_isra"), LOADED },
	{ "by_name.return", by_name, LIST("kfix_leaf%return", "probe:kfix_leaf__return"), LOADED },
	{ "by_path.line", by_path, LIST(LINE, EVENT), LOADED },
	{ "by_path.inline_line", by_path, LIST("kfix_inlined:5", "probe:kfix_inlined_L5"), LOADED },
	{ "by_name.clone_symbol", clone_by_symbol, LOADED },
	{ "list", is_listed, LOADED },
	{ "force_and_delete", duplicate_needs_force, LOADED },
	{}
};
