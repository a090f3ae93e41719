// SPDX-License-Identifier: GPL-2.0
/* perf handles the kernel and a program at once: in one command of perf probe, and in one chain. */
#include "probetest.h"

#define BOTH "TAG:k_TAG TAG:u_TAG"

static void one_command(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	const struct probe_session *s = module ? without_options(probe_copy(t, "names", "")) : NULL;
	const char *const *kprobe =
		LIST("-m", s ? module->loaded->object->path : NULL, "-a", "TAG:k_TAG=kfix_leaf");
	const char *const *uprobe =
		LIST("-x", s ? s->copy->path : NULL, "-a", "TAG:u_TAG=walk_TAG");
	const bool uprobe_first = equal(t->data, "uprobe");
	struct strings args = { .pool = t->pool };

	strings_extend(&args, uprobe_first ? uprobe : kprobe);
	strings_extend(&args, uprobe_first ? kprobe : uprobe);
	if (!expect_steps(s, STEPS({ args.items, ACCEPTED, BOTH })))
		return;
	expect_filtered(s, "TAG:*", EVENTS({ .name = "TAG:k_TAG" }, { .name = "TAG:u_TAG" }));
	expect_steps(s, STEPS({ LIST("--del", "TAG:*TAG"), ACCEPTED, "" }));
}

/* The kernel walks its own stack, and perf unwinds that of the program that opens the file. */
static void one_chain(struct test *t)
{
	const char *const *order = t->data;
	const struct fixture_module *module = test_module(t);
	const struct symbol *leaf =
		module ? symbol_find(module->loaded->object, "kfix_leaf") : NULL;
	const struct probe *probe = module ? probe_find(t->pool, t->group, "leaf") : NULL;

	if (!module ||
	    (!probe && !must(t, leaf && !module_probe_add(t, module, "leaf", leaf->entry, false) &&
					(probe = probe_find(t->pool, t->group, "leaf")))))
		return;
	test_route(t)->kernel = true;
	expect_view(t,
		    test_recording(t, t->route,
				   &(struct workload){ .probes = PROBES(probe),
						       LIST(fixture_path(t, "launch"), "pipe",
							    (MODULE_REPORT), "/bin/true") }),
		    &(struct view){ .args = LIST("report", "--stdio", "-q", "--no-children",
						 "--no-inline", "-s", "comm", "-g", order[0]),
				    .lines = order + 1,
				    .among_others = true });
}

#define PROBE NEED_MODULES | NEED_PERF_DWARF | NEED_UPROBES, .in_build = "gcc-O0"
/* In a batch of their own, since a private copy hides the kernel's symbols from its batch. */
#define CHAIN                                                                                \
	NEED_MODULES | NEED_OWN_DEBUG_FILES, .routes = "script.dwarf", .in_build = "gcc-O0", \
					     .batch = "chains"

const struct test_case cases[] = {
	{ "kprobe-first", one_command, "kprobe", PROBE },
	{ "uprobe-first", one_command, "uprobe", PROBE },
	{},
};

static const struct test_case chains[] = {
	{ "callee", one_chain, LIST("folded,0,callee,count", "*;proc_reg_open;*;main;*"), CHAIN },
	{ "caller", one_chain, LIST("folded,0,caller,count", "*;main;*;proc_reg_open;*"), CHAIN },
	{},
};

/* Elsewhere, the C library may sign its return addresses, which ends perf's part at once. */
void generate_cases(struct suite *suite)
{
	if (arch_host() == &arch_x86_64)
		add_cases(suite, chains);
}
