// SPDX-License-Identifier: GPL-2.0
#include "probe/fetches.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "binary/variables.h"
#include "command/recipe.h"
#include "probe/definitions.h"
#include "probe/typos.h"

/* As tracefs has it; NULL if we do not know it. */
static const char *register_name(struct pool *pool, const struct arch *arch, int dwarf)
{
	const struct strings names = split(pool, arch ? arch->sets->by_perf ?: "" : "", " ");

	for (const struct register_run *run = arch ? arch->registers : NULL; run && run->count;
	     run++) {
		const size_t perf = run->perf + (size_t)(dwarf - run->dwarf);

		if (dwarf >= run->dwarf && dwarf < run->dwarf + run->count && perf < names.count &&
		    !equal(names.items[perf], "-"))
			return names.items[perf];
	}
	return NULL;
}

/*
 * @name is VARIABLE or VARIABLE+BYTES. "*" if the DWARF gives it no register or place in a frame.
 */
static const char *place_of(const struct probe_session *s, const struct variables *scope,
			    const char *name)
{
	struct pool *pool = s->t->pool;
	const char *plus = strchrnul(name, '+');
	const char *stem = pool_strndup(pool, name, (size_t)(plus - name));
	const struct variable *variable = variable_named(scope, stem);
	const char *base = variable ? register_name(pool, s->object->arch, variable->base) : NULL;

	if (!variable)
		check_spelling(s, "variable", stem);
	if (base && variable->storage == IN_REGISTER)
		return pool_printf(pool, "%%%s", base);
	if (base && variable->storage == IN_FRAME)
		return pool_printf(pool, "%+" PRId64 "(%%%s)",
				   variable->offset + (int64_t)strtol(plus, NULL, 10), base);
	return "*";
}

static struct variables scope_of(const struct probe_session *s, const struct resolution *resolved,
				 const struct definition *definition)
{
	const struct location *location = NULL;
	uint64_t address;

	if (!definition_address(s->t->pool, s->object, definition, &address))
		location = location_at(resolved, address);
	if (!location || !location->instance)
		return (struct variables){ 0 };
	return variables_at(s->t->pool, location->instance, address);
}

/* Puts the place of each <VARIABLE> into the @arguments. */
static const char *with_places(const struct probe_session *s, const struct variables *scope,
			       const char *arguments)
{
	struct text text = { .pool = s->t->pool };
	char *rest = pool_strdup(text.pool, arguments);

	while (rest) {
		text_printf(&text, "%s", strsep(&rest, "<"));
		if (rest)
			text_printf(&text, "%s", place_of(s, scope, strsep(&rest, ">")));
	}
	return text_string(&text);
}

/* One without a name may be given the name that the kernel would give it. */
static bool is_argument(struct pool *pool, const char *right, struct strings got, size_t index)
{
	return wildcard_match(right, got.items[index]) ||
	       (!strchr(right, '=') &&
		wildcard_match(pool_printf(pool, "arg%zu=%s", index + 1, right), got.items[index]));
}

static const char *extra_key(struct pool *pool, const struct variables *scope, const char *argument)
{
	for (size_t i = 0; i < scope->count; i++)
		if (scope->items[i].owner == OF_NEIGHBOUR &&
		    starts_with(argument, pool_printf(pool, "%s=", scope->items[i].name)))
			return "arg.extra of-neighbour";
	return "arg.extra";
}

static void reproduce_unnamed(struct test *t, const char *fetch)
{
	const bool offline = strstr(perf_use(t)->latest->line, " -D ");

	reproduce(t, (struct recipe){ .right = fetch,
				      .parts = { offline ? NULL : LIST("kernel_definitions") },
				      .tests = { at_least(t, 1, "* %s|* %s *|* arg*=%s*", fetch,
							  fetch, fetch) } });
}

bool check_fetches(const struct probe_session *s, const struct resolution *resolved,
		   const struct definition *definition, const struct wanted_event *wanted)
{
	struct test *t = s->t;
	const struct variables scope =
		wanted->arguments ? scope_of(s, resolved, definition) : (struct variables){ 0 };
	const char *arguments = with_places(s, &scope, wanted->arguments ?: "");
	const struct strings got = split(t->pool, definition->arguments, " ");
	const struct strings right = split(t->pool, arguments, " ");
	const char *counts = pool_printf(
		t->pool, "%s has %zu arguments, not %zu\nperf:  %s\nright: %s",
		event_of(s, definition), got.count, right.count, definition->arguments, arguments);
	bool *taken = pool_alloc(t->pool, got.count + 1), ok = true;

	for (size_t i = 0; i < right.count && i < got.count; i++) {
		const char *fetch = strchr(right.items[i], '=') ?: right.items[i];
		size_t j = wanted->any_order ? 0 : i;

		while (wanted->any_order && j < got.count &&
		       (taken[j] || !is_argument(t->pool, right.items[i], got, j)))
			j++;
		taken[j] = true;
		if (check_as(t, j < got.count && is_argument(t->pool, right.items[i], got, j),
			     ends_with(got.items[i], fetch) ? "arg.fetch misnamed" : "arg.fetch",
			     "%s has the argument %s, not %s", event_of(s, definition),
			     got.items[i], right.items[i]))
			continue;
		ok = false;
		/* Any other has a register or a slot in it, which is the compiler's choice. */
		if (*right.items[i] == '$')
			reproduce_unnamed(t, right.items[i]);
	}
	for (size_t i = got.count; i < right.count; i++)
		ok = fail_as(t, "arg.missing", "%s", counts);
	for (size_t j = 0; got.count > right.count && j < got.count; j++)
		ok &= check_as(t, taken[j], extra_key(t->pool, &scope, got.items[j]), "%s", counts);
	return ok;
}
