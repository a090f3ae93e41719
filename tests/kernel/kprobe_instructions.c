// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe leaves the registers, flags and memory as they are without it, fires once at its exact
 * address, and reports the true registers, whether it is stepped, emulated or has become a jump.
 * The classes are those of fixtures/module/instructions_x86.S.
 */
#include "kernel/module_snippets.h"
#include "probetest.h"

static void survives(struct test *t)
{
	expect_module_snippets(t, t->data);
}

static void is_not_written(struct test *t)
{
	skip(t, "the instructions are x86-64's", "use tools/guest.sh --arch amd64");
}

void generate_cases(struct suite *suite)
{
	static const char *const classes[] = { "conditional", "loop",	   "jump",	 "call",
					       "return",      "flags",	   "relative",	 "plain",
					       "fault",	      "optimised", "unoptimised" };
	const bool on_x86 = arch_host() == &arch_x86_64;

	for (size_t i = 0; i < ARRAY_SIZE(classes); i++)
		add_case(suite,
			 (struct test_case){
				 .run = on_x86 ? survives : is_not_written,
				 .data = pool_printf(suite_pool(suite), "%s.*", classes[i]),
				 .needs = on_x86 ? NEED_MODULES : 0,
				 .batch = "module" },
			 "%s", classes[i]);
}
