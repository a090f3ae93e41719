// SPDX-License-Identifier: GPL-2.0
#include "callchain/view.h"

#include <string.h>

const struct perf_call *test_recording(struct test *t, const struct workload *workload)
{
	return *workload->probes && route_is_available(t, t->route) ?
		       record_with_perf(t, t->route, workload) :
		       NULL;
}

void expect_view(struct test *t, const struct perf_call *recorded, const struct view *view)
{
	const struct perf_call *call =
		recorded ? call_perf(t, t->route, recorded, view->args) : NULL;
	const char *const *right = view->lines, *extra = NULL;
	struct strings lines;

	/* This has a key of its own, which no known fault about a line excuses. */
	if (!call || !check_as(t, *call->outcome->out, route_key(t, t->route, "perf.output"),
			       "perf %s prints nothing", *view->args))
		return;
	lines = split(t->pool, call->outcome->out, "\n");
	for (size_t i = 0; i < lines.count && !extra; i++) {
		const char *line = squeeze(t->pool, lines.items[i]);
		const bool next = *right && starts_with(*right, NEXT);
		const bool barred = view->never && strstr(line, view->never);

		if (!barred && *right && wildcard_match(*right + next, line))
			right++;
		else if (barred || (*line && (next || !view->among_others)))
			extra = line;
	}
	check_as(t, !extra && !*right, route_key(t, t->route, "frame.report"),
		 "perf %s shows %s where %s belongs\n%.3000s", *view->args, extra ?: "no line",
		 *right ? *right + starts_with(*right, NEXT) : "no line", call->outcome->out);
}
