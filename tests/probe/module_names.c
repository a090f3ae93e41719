// SPDX-License-Identifier: GPL-2.0
/*
 * "perf probe -m MODULE --add POINT" finds a loaded module by its name and by its path, puts the
 * probes where the module's DWARF says either way, and gives them the documented names. --list and
 * --del agree.
 *
 * These events are in perf's own group, since the default names are under test. They go with the
 * module.
 *
 * EVENTS() is all that -D prints, or else all that kprobe_events then has of the file. A refusal is
 * an exit status other than 0, with a message and no change of events.
 */
#include "probetest.h"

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

/* The rows of these two give the probe point, and the name that perf must choose for it. */
static void by_name(struct test *t)
{
	const char *const *data = t->data;

	expect_added(probe_module(t, true), data[0], data[1], NAME_BY_DEFAULT);
}

static void by_path(struct test *t)
{
	const char *const *data = t->data;

	expect_added(probe_module(t, false), data[0], data[1], NAME_BY_DEFAULT);
}

/* As in "kfix_isra.isra.0". */
static void clone_by_symbol(struct test *t)
{
	const struct probe_session *s = probe_module(t, true);
	const struct resolution *clone = resolve_existing(s, "kfix_isra");

	if (clone)
		expect_added(s, symbol_at(s->object, *clone->locations->addresses)->name,
			     "probe:kfix_isra", NAME_BY_DEFAULT);
}

static void is_listed(struct test *t)
{
	const struct probe_session *s = probe_module(t, true);

	if (expect_added(s, "kfix_leaf:3", "probe:kfix_leaf_L3", NAME_BY_DEFAULT))
		expect_listed(s, "probe:kfix_leaf_L3", "kfix_leaf:3");
}

static void duplicate_needs_force(struct test *t)
{
	const struct wanted_event first = { .name = "probe:kfix_leaf_L3" };
	const struct wanted_event second = { .name = "probe:kfix_leaf_L3_1" };
	const struct probe_session *s = probe_module(t, true);

	if (!expect_added(s, "kfix_leaf:3", first.name, NAME_BY_DEFAULT))
		return;
	expect_refused(s, LIST("kfix_leaf:3"));
	expect_events(s, LIST("-f", "kfix_leaf:3"), EVENTS(first, second));
	expect_events(s, LIST("--del", "probe:kfix_leaf_L3"), EVENTS(second));
}

const struct test_case cases[] = {
	{ "by_name.entry", by_name, LIST("kfix_leaf", "probe:kfix_leaf"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_name.line", by_name, LIST("kfix_leaf:3", "probe:kfix_leaf_L3"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_name.inline_line", by_name, LIST("kfix_inlined:5", "probe:kfix_inlined_L5"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_name.cold", by_name, LIST("kfix_cold", "probe:kfix_cold"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_name.clone", by_name, LIST("kfix_isra", "probe:kfix_isra"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_name.return", by_name, LIST("kfix_leaf%return", "probe:kfix_leaf__return"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_path.line", by_path, LIST("kfix_leaf:3", "probe:kfix_leaf_L3"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_path.inline_line", by_path, LIST("kfix_inlined:5", "probe:kfix_inlined_L5"),
	  .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "by_name.clone_symbol", clone_by_symbol, .needs = NEED_MODULES | NEED_PERF_DWARF,
	  .batch = "all" },
	{ "list", is_listed, .needs = NEED_MODULES | NEED_PERF_DWARF, .batch = "all" },
	{ "force_and_delete", duplicate_needs_force, .needs = NEED_MODULES | NEED_PERF_DWARF,
	  .batch = "all" },
	{},
};
