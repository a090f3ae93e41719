/* SPDX-License-Identifier: GPL-2.0 */
/* Compares what perf's probes fetch with the values in a fixture's self-report. */
#ifndef PROBE_ARGUMENTS_H
#define PROBE_ARGUMENTS_H

#include "topics.h"

/*
 * Each row of @topics has only a .name, which the @program gives to a probe in its self-report, and
 * .builds. It makes the cases BUILD.TOPIC, or for perf trace trace.BUILD.TOPIC. perf adds that
 * probe; then there must be a sample for each hit, and in it every value with its name, width and
 * sign. One recording serves all the topics of a build.
 */
void add_argument_cases(struct suite *suite, const char *program, const struct test_case *topics,
			enum printer printer);

#endif
