// SPDX-License-Identifier: GPL-2.0
#include "probe/functions.h"

#include <fnmatch.h>
#include <string.h>

#include "binary/demangle.h"
#include "binary/enumerate.h"
#include "command/recipe.h"
#include "probe/locations.h"

/* What perf may call @symbol. */
static struct strings spellings_of(struct pool *pool, const char *symbol)
{
	struct strings names = { .pool = pool };

	add_spellings(&names, symbol);
	if (!names.count)
		strings_add(&names, symbol);
	return names;
}

static const char *without_version(struct pool *pool, const char *name)
{
	return pool_strndup(pool, name, strcspn(name, "@"));
}

/* perf lists data too, NAME@plt for what the file imports, and a section of stubs as a whole. */
static bool file_has(struct pool *pool, const struct object *object, const char *name)
{
	for (int i = dwfl_module_getsymtab(object->module); i-- > 0;) {
		GElf_Word section;
		GElf_Sym symbol;
		const char *known = dwfl_module_getsym(object->module, i, &symbol, &section);

		/* libdw has -1 for a section that is not loaded. */
		if (known && section != (GElf_Word)-1 &&
		    list_has(spellings_of(pool, without_version(pool, known)).items, name))
			return true;
	}
	return object_section(object, name);
}

/* The name by which @listed has @symbol; or NULL after a failure. */
static const char *check_listed(const struct probe_session *s, struct strings listed,
				const char *symbol)
{
	const struct strings names = spellings_of(listed.pool, symbol);
	const char *name = NULL;

	for (size_t i = 0; i < names.count; i++)
		if (list_has(listed.items, names.items[i]))
			name = names.items[i];
	if (!name && list_has(listed.items, symbol))
		fail_as(s->t,
			tagged(s->t, "funcs.omitted",
			       starts_with(symbol, "_R") ? "mangled rust-v0" : "mangled"),
			"-F does not demangle %s", symbol);
	else if (!check_as(s->t, name, "funcs.omitted", "-F leaves out %s", symbol) &&
		 !is_mangled(symbol))
		reproduce(s->t, (struct recipe){ .right = symbol,
						 .tests = { at_least(s->t, 1, "%s|%s@*", symbol,
								     symbol) } });
	return name;
}

void expect_functions(const struct probe_session *s, const char *filter, const char *glob)
{
	const struct outcome *outcome = perf_probe(s, LIST("-F", filter));
	const struct symbol_table *table;
	struct strings listed;
	size_t passed = 0;

	if (!outcome || !perf_succeeded(s->t, outcome, "perf probe -F"))
		return;
	listed = split(s->t->pool, outcome->out, "\n");
	for (size_t i = 0; i < listed.count; i++) {
		const char *name = listed.items[i] = without_version(listed.pool, listed.items[i]);

		if (!check_as(s->t, file_has(listed.pool, s->object, name), "funcs.extra",
			      "-F lists %s, which the file does not have", name) ||
		    !check_as(s->t, !fnmatch(glob, name, FNM_EXTMATCH), "funcs.extra",
			      "-F lists %s against its filter", name))
			reproduce(s->t,
				  (struct recipe){
					  .right = pool_printf(listed.pool, "no %s", name),
					  .tests = { at_most(s->t, 0, "%s|%s@*", name, name) } });
	}
	table = object_symbols(s->object);
	for (const struct symbol *at = table->symbols; at < table->symbols + table->count; at++) {
		if (at->type != STT_FUNC || fnmatch(glob, at->name, FNM_EXTMATCH))
			continue;
		check_listed(s, listed, at->name);
		passed++;
	}
	if (!passed)
		fail_as(s->t, HARNESS_ERROR, "no function matches '%s'%s", glob,
			nearest_name(listed.pool, glob,
				     enumerate_functions(listed.pool, s->object,
							 (struct function_filter){})
					     .items));
}

void expect_demangled(const struct probe_session *s, const char *const *symbols)
{
	const struct outcome *outcome = perf_probe(s, LIST("-F", "*"));
	struct strings listed, points;

	if (!outcome || !perf_succeeded(s->t, outcome, "perf probe -F"))
		return;
	listed = split(s->t->pool, outcome->out, "\n");
	points = (struct strings){ .pool = listed.pool };
	for (; symbols && *symbols; symbols++) {
		const char *name = NULL, *point;

		if (resolve_existing(s, point_escape(points.pool, *symbols)))
			name = check_listed(s, listed, *symbols);
		if (!name)
			continue;
		/* The syntax has no way to write a blank. */
		point = strchr(name, ' ') ? NULL : point_escape(points.pool, name);
		if (point)
			strings_extend(&points,
				       LIST(point, pool_printf(points.pool, "%s%%return", point)));
		if (point && perf_at_least(test_perf_features(s->t), "7.2"))
			strings_add(&points, pool_printf(points.pool, "\"%s\"", name));
	}
	if (points.count)
		expect_locations_in(s, points.items);
}
