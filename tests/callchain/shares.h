/* SPDX-License-Identifier: GPL-2.0 */
/* The probes for fixtures/shares.c, and its recording. NULL has failed or skipped the case. */
#ifndef SHARES_H
#define SHARES_H

#include "probetest.h"

/* The one build of that fixture. */
#define IN_SHARES_BUILD .needs = NEED_OWN_DEBUG_FILES, .in_build = "gcc-O0-nopie-dwarf4"

/* The event GROUP:both, on target() and on aside(). */
const struct probe *probe_shares(struct test *t);
/* Runs perf record on the fixture, with that event. */
const struct observation *record_shares(struct test *t, const struct route *route);
/* A case whose data is a struct view of the recording by its route. */
void view_shares(struct test *t);

#endif
