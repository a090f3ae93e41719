/* SPDX-License-Identifier: GPL-2.0 */
/* The command that sets the right probes for a point, with the perf under test. */
#ifndef REMEDY_H
#define REMEDY_H

#include "ask.h"

/* All NULL if none is needed. */
struct remedy {
	/* Lines for a shell: what adds the events, and what records them. */
	const char *command, *record;
	/* Why there is no command, or what its user should know; or NULL. */
	const char *note;
};

/* Tries other ways to write the point's locations. An error only if perf could not be run. */
int remedy_find(const struct asker *asker, const struct resolution *resolved,
		struct remedy *remedy);
/* For a point that ask_alone() has @defined rightly. */
struct remedy remedy_as_asked(const struct asker *asker, const struct probe_point *point,
			      const struct definitions *defined);
/* shell_words() in printable ASCII, which TAP leaves as it is. */
const char *shell_line(struct pool *pool, const char *const *argv);

#endif
