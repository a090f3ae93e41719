// SPDX-License-Identifier: GPL-2.0
/*
 * perf handles the kernel and a program at once: in one command of perf probe, and in one chain.
 * TAG stands for a name that no other run has.
 */
#include "module_probes.h"
#include "probetest.h"

/* perf probe adds both events in either order, lists them, and deletes them. */
static void one_command(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	const struct probe_session *s = module ? without_options(probe_copy(t, "names", "")) : NULL;
	const char *const *kprobe =
		LIST("-m", s ? module->loaded->object->path : NULL, "-a", "TAG:k_TAG=kfix_leaf");
	const char *const *uprobe =
		LIST("-x", s ? s->copy->path : NULL, "-a", "TAG:u_TAG=walk_TAG");
	const struct wanted_event *both = EVENTS({ .name = "TAG:k_TAG" }, { .name = "TAG:u_TAG" });
	const bool uprobe_first = equal(t->data, "uprobe");
	struct strings args = { .pool = t->pool };

	strings_extend(&args, uprobe_first ? uprobe : kprobe);
	strings_extend(&args, uprobe_first ? kprobe : uprobe);
	if (!expect_events(s, args.items, both))
		return;
	expect_filtered(s, "TAG:*", both);
	expect_events(s, LIST("--del", "TAG:*TAG"), no_events);
}

static const struct probe *probe_leaf(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	const struct symbol *leaf =
		module ? test_function(t, module->loaded->object, "kfix_leaf") : NULL;
	const struct probe *probe = leaf ? probe_find(t->pool, t->group, "leaf") : NULL;

	if (!leaf || probe)
		return probe;
	if (!module_probe_add(t, module, "leaf", leaf->entry, false))
		probe = probe_find(t->pool, t->group, "leaf");
	return must(t, probe) ? probe : NULL;
}

/*
 * perf record --call-graph dwarf, with a kprobe in the module and a program whose main() opens the
 * module's file in /proc. The kernel walks its own stack, and perf unwinds that of the program.
 */
static void one_chain(struct test *t)
{
	const struct workload workload = {
		.probes = PROBES(probe_leaf(t)),
		.argv = LIST(fixture_path(t, "launch"), "pipe", (MODULE_REPORT), "/bin/true"),
	};
	struct route route = *t->route;

	route.kernel = true;
	expect_view(t, record_by_route(t, &route, &workload), t->data);
}

static const struct view callee = {
	.command = "report --stdio -q --no-children --no-inline -s comm -g folded,0,callee,count",
	.among_others = true,
	.lines = LIST("*;proc_reg_open;*;main;*"),
};

static const struct view caller = {
	.command = "report --stdio -q --no-children --no-inline -s comm -g folded,0,caller,count",
	.among_others = true,
	.lines = LIST("*;main;*;proc_reg_open;*"),
};

const struct test_case cases[] = {
	{ "kprobe-first", one_command, "kprobe",
	  .needs = NEED_MODULES | NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{ "uprobe-first", one_command, "uprobe",
	  .needs = NEED_MODULES | NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0" },
	{},
};

/* In a batch of their own, since a private copy hides the kernel's symbols from its batch. */
static const struct test_case chains[] = {
	{ "callee", one_chain, &callee, .needs = NEED_MODULES | NEED_OWN_DEBUG_FILES,
	  .routes = "script.dwarf", .in_build = "gcc-O0", .batch = "chains" },
	{ "caller", one_chain, &caller, .needs = NEED_MODULES | NEED_OWN_DEBUG_FILES,
	  .routes = "script.dwarf", .in_build = "gcc-O0", .batch = "chains" },
	{},
};

/* Elsewhere, the C library may sign its return addresses, which ends perf's part at once. */
void generate_cases(struct suite *suite)
{
	if (arch_host() == &arch_x86_64)
		add_cases(suite, chains);
}
