// SPDX-License-Identifier: GPL-2.0
#include "observe/view.h"

#include <string.h>

void expect_view(struct test *t, const struct observation *recorded, const struct view *view)
{
	const char *const *args = view->args ?: split(t->pool, view->command, " ").items;
	const char *const *right = view->lines ?: LIST(NULL);
	const struct outcome *call = run_on_recording(t, recorded, args);
	const char *extra = NULL;
	struct strings lines;

	if (!*right && !view->never) {
		fail_as(t, HARNESS_ERROR, "a view needs .lines or .never");
		return;
	}
	/* This has a key of its own, which no known fault about a line excuses. */
	if (!call || !check_as(t, *call->out, route_key(t, &recorded->route, "perf.output"),
			       "perf %s prints nothing", *args))
		return;
	lines = split(t->pool, call->out, "\n");
	for (size_t i = 0; i < lines.count && !extra; i++) {
		const char *line = squeeze(t->pool, lines.items[i]);
		const bool barred = view->never && strstr(line, view->never);

		if (!barred && *right && wildcard_match(*right, line))
			right++;
		else if (barred || (*line && view->lines && !view->among_others))
			extra = line;
	}
	check_as(t, !extra && !*right, route_key(t, &recorded->route, "frame.report"),
		 "perf %s shows %s where %s belongs\n%.3000s", *args, extra ?: "no line",
		 *right ?: "no line", call->out);
}
