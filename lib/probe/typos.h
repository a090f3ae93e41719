/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tells a mistake in a test from what only this build lacks. A name that the fixture's source or
 * its unstripped file has is no mistake: a compiler may drop it, and strip may hide it. For any
 * other, these fail the case as harness.error, name the nearest that exists, and return false.
 */
#ifndef PROBE_TYPOS_H
#define PROBE_TYPOS_H

#include "probe/session.h"

/* The function, the file and the line of a point. */
bool check_point_spelling(const struct probe_session *s, const struct resolution *resolved);
/* A @name in the source, of a @kind such as "variable". */
bool check_spelling(const struct probe_session *s, const char *kind, const char *name);

#endif
