/* SPDX-License-Identifier: GPL-2.0 */
/* Compares perf probe --list with what was asked for. */
#ifndef PROBE_LIST_H
#define PROBE_LIST_H

#include "probe/events.h"

/* "--list @filter" shows the probes of these events, and no others. */
void expect_filtered(const struct probe_session *s, const char *filter,
		     const struct wanted_event *wanted);
/*
 * The @event was added by @request: FUNC, FUNC%return or FUNC:LINE, perhaps with the names of
 * variables after it. Each of its probes is shown with that point, its source file, the probed file
 * and those names.
 */
void expect_listed(const struct probe_session *s, const char *event, const char *request);

enum adding {
	ADD_AS_LISTED,
	/* Lines are asked for as FILE:LINE. */
	ADD_BY_FILE
};

/*
 * Adds an event to a private copy for each of the @requests, and does the same for them all.
 */
void expect_round_trip(const struct probe_session *s, const char *const *requests,
		       enum adding adding);

#endif
