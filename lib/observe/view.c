// SPDX-License-Identifier: GPL-2.0
#include "observe/view.h"

#include <string.h>

#include "command/recipe.h"

/*
 * Returns the first line that does not belong, or NULL. *@right is then the next that should come.
 */
static const char *first_misfit(const struct view *view, const struct strings *lines,
				const char *const **right)
{
	for (size_t i = 0; i < lines->count; i++) {
		const char *line = lines->items[i];
		const bool barred = view->never && strstr(line, view->never);

		if (!barred && **right && wildcard_match(**right, line))
			++*right;
		else if (barred || (*line && view->lines && !view->among_others))
			return line;
	}
	return NULL;
}

static bool fits(const struct view *view, const struct strings *lines)
{
	const char *const *right = view->lines ?: LIST(NULL);

	return !first_misfit(view, lines, &right) && !*right;
}

/* For a finding that no line is like @right, or else that @extra is there. */
static void reproduce_line(struct test *t, const char *right, const char *extra)
{
	reproduce(t, (struct recipe){ .right = pool_printf(t->pool, "%s line like: %s",
							   right ? "a" : "no", right ?: extra),
				      .tests = { right ? LIST("at_least", "1", right) :
							 LIST("at_most", "0", extra) } });
}

void expect_view(struct test *t, const struct observation *recorded, const struct view *view)
{
	const char *const *args = view->args ?: split(t->pool, view->command, " ").items;
	const char *const *right = view->lines ?: LIST(NULL);
	const struct outcome *call = run_on_recording(t, recorded, args);
	struct strings lines = { .pool = t->pool };
	const char *extra, *key = "frame.report";

	if (!*right && !view->never) {
		fail_as(t, HARNESS_ERROR, "a view needs .lines or .never");
		return;
	}
	/* This has a key of its own, which no known fault about a line excuses. */
	if (!call || !check_as(t, *call->out, route_key(t, &recorded->route, "perf.output"),
			       "perf %s prints nothing", *args))
		return;
	for (const char *const *line = split(t->pool, call->out, "\n").items; line && *line; line++)
		strings_add(&lines, squeeze(t->pool, *line));
	extra = first_misfit(view, &lines, &right);
	if (view->known_wrong && fits(view->known_wrong, &lines))
		key = tagged(t, "frame.report as-described", view->known_wrong->tags);
	key = route_key(t, &recorded->route, key);
	if (!check_as(t, !extra && !*right, key, "perf %s shows %s where %s belongs\n%.3000s",
		      *args, extra ?: "no line", *right ?: "no line", call->out))
		reproduce_line(t, *right, extra);
	while (*right && *++right)
		check_as(
			t,
			fits(&(struct view){ .lines = LIST(*right), .among_others = true }, &lines),
			tagged(t, key, "beside"), "perf %s shows no line where %s belongs", *args,
			*right);
}
