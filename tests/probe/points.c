// SPDX-License-Identifier: GPL-2.0
#include "points.h"

#include <string.h>

const char *const *symbols_like(const struct probe_session *s, const char *const *prefixes)
{
	struct strings names = { .pool = s ? s->t->pool : NULL };

	for (; s && *prefixes; prefixes++) {
		const struct symbol *const *symbol =
			symbols_starting(names.pool, s->object, *prefixes);

		/* The compiler chooses the mangling, and may inline a function everywhere. */
		if (!*symbol && **prefixes != '_')
			check_spelling(s, "function", *prefixes);
		for (; *symbol; symbol++)
			strings_add(&names, (*symbol)->name);
	}
	return names.items;
}

const char *const *all_points(const struct probe_session *s, const char *source)
{
	struct strings points = { .pool = s ? s->t->pool : NULL }, functions = points;

	if (s)
		functions = enumerate_functions(points.pool, s->object,
						(struct function_filter){ .source = source });
	for (size_t i = 0; i < functions.count; i++) {
		const char *name = functions.items[i];
		const struct resolution *function =
			strchr(name, '.') ? NULL : resolve_point(s, name);
		const unsigned int last = function ? function_last_line(function) : 0;

		for (unsigned int line = 0; function && line <= last; line++) {
			const char *point =
				line ? pool_printf(points.pool, "%s:%u", name, line) : name;
			const struct resolution *resolved = resolve_point(s, point);

			if (resolved && resolved->acceptance == MUST_ACCEPT && !resolved->shared)
				strings_add(&points, point);
		}
	}
	if (s)
		check_as(s->t, points.count, HARNESS_ERROR, "%s has no probe point", source);
	return points.items;
}
