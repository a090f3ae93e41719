// SPDX-License-Identifier: GPL-2.0
#include "kprobe_scripts.h"

#include <inttypes.h>

static const struct type {
	const char *name, *letter, *before, *after;
	unsigned int needs;
} types[] = {
	{ "kprobe", "p", "", "", 0 },	    { "kretprobe", "p", "", "%return", 0 },
	{ "fprobe", "f", "", "", FPROBES }, { "fretprobe", "f", "", "%return", FPROBES },
	{ "tprobe", "t", "", "", TPROBES }, { "eprobe", "e", MODULE_NAME ".", "", EPROBES },
};

struct variant {
	const struct script *script;
	const struct type *type;
};

static const char *inner_location(struct test *t)
{
	const void **known = memo(t, "inner");

	for (int offset = 32; !*known && offset < 64; offset++) {
		const char *location = pool_printf(t->pool, "subjects_show+%d", offset);

		if (kprobe_add(t->pool, t->group, "inner", "p", location))
			*known = location;
	}
	return must_as(t, *known, "kernel.refused") ? *known : NULL;
}

static void run_script(struct test *t)
{
	const struct variant *v = t->data;
	const struct type *type = v->type;
	const struct fixture_module *module = test_module(t);
	const char *inner = module ? inner_location(t) : NULL;

	if (!inner || !need_features(t, type->needs) || !need_features(t, v->script->needs))
		return;
	take_steps(t, *type->letter == 'p' ? KPROBE_EVENTS : DYNAMIC_EVENTS, v->script->steps,
		   LIST("TYPE", type->letter, "INNER", inner, "FIRST",
			pool_printf(t->pool, "%skfix_one%s", type->before, type->after), "SECOND",
			pool_printf(t->pool, "%skfix_two%s", type->before, type->after), "ADDRESS",
			pool_printf(t->pool, "%#" PRIx64, function_address(module, "kfix_two")),
			"FORBIDDEN",
			pool_printf(t->pool, "%016" PRIx64,
				    function_address(module, "kfix_forbidden"))));
	/* A case that has failed may have left these so. */
	file_append(CALLS, "leave");
	if (v->script->needs & GUEST)
		file_append(KPROBES_DEBUGFS "/enabled", "1");
}

void add_scripts(struct suite *suite, const struct script *scripts, size_t count)
{
	struct test_case c = { .run = run_script, .needs = NEED_MODULES, .batch = "module" };
	struct pool *pool = suite_pool(suite);

	for (const struct script *script = scripts; script < scripts + count; script++) {
		const struct strings names = split(pool, script->types, " ");

		for (const struct type *type = types; type < types + ARRAY_SIZE(types); type++) {
			if (!list_has(names.items, type->name))
				continue;
			c.data = pool_copy(pool, &(struct variant){ script, type },
					   sizeof(struct variant));
			if (*script->name == '.')
				add_case(suite, c, "%s", script->name + 1);
			else
				add_case(suite, c, "%s.%s", type->name, script->name);
		}
	}
}
