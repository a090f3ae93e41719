/* SPDX-License-Identifier: GPL-2.0 */
/* Compares what perf's probes fetch with the values in a fixture's self-report. */
#ifndef PROBE_ARGUMENTS_H
#define PROBE_ARGUMENTS_H

#include "probetest.h"

enum printer {
	PRINT_SCRIPT,
	PRINT_TRACE,
	/* Without trace.show_zeros, so an argument that is 0 may be left out. */
	PRINT_TRACE_DEFAULTS,
};

/* A topic that some perf refuses would spoil the call that adds the others of its build. */
#define ADDED_ALONE "added alone"
/* perf records the very event that it has added, and not a copy: see merged.h. */
#define UNMERGED "unmerged"

/*
 * Each row of @topics has a .name, which the @program gives to a probe in its self-report, .builds,
 * and perhaps one of those two as its .data. It makes the cases BUILD.TOPIC, or for perf trace
 * trace.BUILD.TOPIC. perf adds that probe; then there must be a sample for each hit, and in it
 * every value with its name, width and sign. One recording serves all topics and builds.
 */
void add_argument_cases(struct suite *suite, const char *program, const struct test_case *topics,
			enum printer printer);

#endif
