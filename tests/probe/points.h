/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of probe points that depend on the compiler, and so are read from the file. */
#ifndef POINTS_H
#define POINTS_H

#include "probetest.h"

/* The symbols that start with any of the @prefixes, such as a function's clones. */
const char *const *symbols_like(const struct probe_session *s, const char *const *prefixes);
/* Each function that the @source file declares, and each of its lines with code of its own. */
const char *const *all_points(const struct probe_session *s, const char *source);

#endif
