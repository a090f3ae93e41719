// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe -F lists every function of a file that its filter lets through, and no name that the
 * filter holds back or that the file does not have.
 */
#include <fnmatch.h>
#include <string.h>

#include "checks/placement.h"
#include "probetest.h"

static const struct subject {
	const char *row, *file, *name;
	/* As perf takes it, or NULL for its default; and the same for fnmatch(). */
	const char *filter, *glob;
} subjects[] = {
	{ "gcc-O2", "place", "default", NULL, "[!_]*" },
	{ "gcc-O2", "place", "filter", "t* & !*.*", "t*([!.])" },
	{ "gcc-O2", "libplace.so", "library", "*", "*" },
	{ "gcc-O2-lld-dwarf4", "place_bare", "symbols-only", "*", "*" },
	{ "stripped", "libplace.so", "library", NULL, "[!_]*" },
	{ "buildid", "place", "default", NULL, "[!_]*" },
};

static const char *without_version(struct pool *pool, const char *name)
{
	return pool_strndup(pool, name, strcspn(name, "@"));
}

/* perf lists data too, NAME@plt for what the file imports, and a section of stubs as a whole. */
static bool file_has(struct pool *pool, const struct object *object, const char *name)
{
	for (int i = dwfl_module_getsymtab(object->module); i-- > 0;) {
		GElf_Sym symbol;
		const char *known = dwfl_module_getsym(object->module, i, &symbol, NULL);

		if (known && equal(without_version(pool, known), name))
			return true;
	}
	return object_section(object, name);
}

static void functions_are_listed(struct test *t)
{
	const struct subject *subject = t->data;
	const struct prober *prober = prober_of_fixture(t, subject->file);
	const struct outcome *outcome =
		prober ?
			run_perf(t, &prober->perf,
				 LIST("probe", "-x", prober->object->path, "-F", subject->filter)) :
			NULL;
	const struct symbol_table *table;
	struct strings listed;

	if (!outcome || !must(t, !outcome_check(outcome, "perf probe -F")))
		return;
	listed = split(t->pool, outcome->out, "\n");
	for (size_t i = 0; i < listed.count; i++) {
		const char *name = listed.items[i] = without_version(t->pool, listed.items[i]);

		check(t, file_has(t->pool, prober->object, name),
		      "-F lists %s, which the file does not have", name);
		check(t, !fnmatch(subject->glob, name, FNM_EXTMATCH),
		      "-F lists %s against its filter", name);
	}
	table = object_symbols(prober->object);
	for (const struct symbol *s = table->symbols; s < table->symbols + table->count; s++)
		if (s->type == STT_FUNC && !fnmatch(subject->glob, s->name, FNM_EXTMATCH))
			check(t, list_has(listed.items, s->name), "-F leaves out %s", s->name);
}

static void define(struct suite *suite)
{
	for (const struct subject *s = subjects; s < subjects + ARRAY_SIZE(subjects); s++) {
		const struct test_case c = { .run = functions_are_listed,
					     .needs = NEED_PERF,
					     .build = suite_build(suite, s->row),
					     .data = s };

		add_case(suite, c, "%s.%s", s->row, s->name);
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "functions", define);
}
