/* SPDX-License-Identifier: GPL-2.0 */
/* Holds what perf's probes fetch to a fixture's own account of its values (ledger.h). */
#ifndef CHECKS_VALUES_H
#define CHECKS_VALUES_H

#include "harness/test.h"

/* A topic of a fixture, and the rows of the fixture table that it is checked on. */
struct topic {
	const char *name;
	const char *const *rows;
};

/*
 * Adds a case ROW.TOPIC for each row of the @topics, which end in an empty one. It has perf add the
 * probe that the @program asks for; then there must be a sample for each hit, and in it every value
 * with its name, width and sign. One recording serves all the topics of a row.
 * With @traced, perf trace prints the values, and the cases are called trace.ROW.TOPIC.
 */
void add_value_cases(struct suite *suite, const char *program, const struct topic *topics,
		     bool traced);

#endif
