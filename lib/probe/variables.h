/* SPDX-License-Identifier: GPL-2.0 */
/* Compares perf probe --vars with the DWARF. */
#ifndef PROBE_VARIABLES_H
#define PROBE_VARIABLES_H

#include "perf/probe_vars.h"
#include "probe/session.h"

struct vars_options {
	bool externs, ranges;
	/* For --filter, or NULL; and the names that it or the default lets through, or NULL for
	 * all. */
	const char *filter;
	const char *const *passes;
};

/*
 * At each location of each of the @points, -V shows with its type every variable of the function
 * that is in scope and can be fetched, and none that is out of scope or has no location there.
 * Constants need not be shown unless perf_sees_tracefs().
 */
void expect_variables(const struct probe_session *s, const char *const *points,
		      struct vars_options options);

#endif
