// SPDX-License-Identifier: GPL-2.0
/* perf handles the kernel and a program at once: in one command of perf probe, and in one chain. */
#include "probetest.h"

#define BOTH "TAG:k_TAG TAG:u_TAG"

static void one_command(struct test *t)
{
	const struct fixture_module *module = test_module(t);
	const struct probe_session *s = module ? probe_copy(t, "names", "") : NULL;

	if (s &&
	    expect_steps(s, STEPS({ LIST("-a", "TAG:u_TAG=walk_TAG", "-m",
					 module->loaded->object->path, "-a", "TAG:k_TAG=kfix_leaf"),
				    ACCEPTED, BOTH }))) {
		expect_filtered(s, "TAG:*", BOTH);
		expect_steps(s, STEPS({ LIST("--del", "TAG:*TAG"), ACCEPTED, "" }));
	}
}

/* The kernel walks its own stack, and perf unwinds the program's. */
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
	expect_view(
		t,
		test_recording(t, &(struct workload){ PROBES(probe), LIST("cat", MODULE_REPORT) }),
		&(struct view){ .args = LIST("report", "--stdio", "-q", "--no-children", "-s",
					     "comm", "-g", order[0]),
				.lines = order + 1,
				.among_others = true });
}

const struct test_case cases[] = {
	{ "one-command", one_command, .needs = NEED_MODULES | NEED_PERF_DWARF | NEED_UPROBES,
	  .in_build = "gcc-O0", .batch = "probe" },
	{},
};

static const struct test_case chains[] = {
	{ "callee", one_chain, LIST("folded,0,callee,count", "*;vfs_read;*;__libc_start_main*"),
	  NEED_MODULES, .routes = "script.dwarf", .batch = "chains" },
	{ "caller", one_chain, LIST("folded,0,caller,count", "*__libc_start_main*;vfs_read;*"),
	  NEED_MODULES, .routes = "script.dwarf", .batch = "chains" },
	{},
};

/* Elsewhere, the C library may sign its return addresses, which ends perf's part at once. */
void generate_cases(struct suite *suite)
{
	if (arch_host() == &arch_x86_64)
		add_cases(suite, chains);
}
