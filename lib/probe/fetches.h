/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the arguments in a probe's definition with a test's, and with the DWARF. */
#ifndef PROBE_FETCHES_H
#define PROBE_FETCHES_H

#include "probe/events.h"

/* The @definition is one of the @wanted event, whose points are @resolved. */
bool check_fetches(const struct probe_session *s, const struct resolution *resolved,
		   const struct definition *definition, const struct wanted_event *wanted);

#endif
