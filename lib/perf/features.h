/* SPDX-License-Identifier: GPL-2.0 */
/* What the perf under test says that it is, and what it was built with. */
#ifndef PERF_FEATURES_H
#define PERF_FEATURES_H

#include "base/text.h"
#include "perf/perf.h"

struct perf_features {
	/* Why perf cannot start, or NULL. */
	const char *problem;
	/* As in "6.1.187"; NULL if it gives none. */
	const char *version;
	/*
	 * Some of libelf, dwarf, libtraceevent and trace, and of the settings unwind.style and
	 * addr2line.style. What perf does not deny of the first four counts as built in.
	 */
	struct strings built_in;
	/* Tags, such as unwind-libdw and lines-addr2line. The default is first. */
	struct strings unwinders, line_sources;
};

/* Runs perf a few times. Returns its answers as one string, which can be handed to a worker. */
const char *perf_features_ask(struct pool *pool, const struct perf *perf, bool version_only);
const struct perf_features *perf_features_read(struct pool *pool, const char *answers);

/*
 * The text for ~/.perfconfig that leaves perf only the unwinder or source of lines called @tag.
 * NULL if this perf has no such setting or no such back end.
 */
const char *perf_pin(struct pool *pool, const struct perf_features *features, const char *tag);
/* False if perf gives no version. A vendor only adds to the release whose number it keeps. */
bool perf_at_least(const struct perf_features *features, const char *release);

#endif
