// SPDX-License-Identifier: GPL-2.0
#include "probe/fetches.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "binary/variables.h"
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

/* @name is VARIABLE or VARIABLE+BYTES. "*" if the DWARF gives it no register or place in a frame.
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

/* Puts the place of each <VARIABLE> into the @arguments. */
static const char *with_places(const struct probe_session *s, const struct resolution *resolved,
			       const struct definition *definition, const char *arguments)
{
	struct text text = { .pool = s->t->pool };
	char *rest = pool_strdup(text.pool, arguments);
	const struct location *location = NULL;
	struct variables scope = { 0 };
	uint64_t address;

	if (strchr(rest, '<') && !definition_address(text.pool, s->object, definition, &address))
		location = location_at(resolved, address);
	if (location && location->instance)
		scope = variables_at(text.pool, location->instance, address);
	while (rest) {
		text_printf(&text, "%s", strsep(&rest, "<"));
		if (rest)
			text_printf(&text, "%s", place_of(s, &scope, strsep(&rest, ">")));
	}
	return text_string(&text);
}

bool check_fetches(const struct probe_session *s, const struct resolution *resolved,
		   const struct definition *definition, const struct wanted_event *wanted)
{
	struct test *t = s->t;
	const char *arguments = with_places(s, resolved, definition, wanted->arguments ?: "");
	const struct strings got = split(t->pool, definition->arguments, " ");
	const struct strings right = split(t->pool, arguments, " ");
	bool ok = true;

	for (size_t i = 0; i < right.count && i < got.count; i++) {
		bool found = wildcard_match(right.items[i], got.items[i]);

		for (size_t j = 0; wanted->any_order && j < got.count; j++)
			found |= wildcard_match(right.items[i], got.items[j]);
		ok &= check_as(t, found, "arg.fetch", "%s has the argument %s, not %s",
			       event_of(s, definition), got.items[i], right.items[i]);
	}
	return check_as(t, got.count == right.count,
			got.count < right.count ? "arg.missing" : "arg.extra",
			"%s has %zu arguments, not %zu\nperf:  %s\nright: %s",
			event_of(s, definition), got.count, right.count, definition->arguments,
			arguments) &&
	       ok;
}
