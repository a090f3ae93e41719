/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the arguments of probe events from `perf script -F event,trace` and from `perf trace`. */
#ifndef PROBE_FIELDS_H
#define PROBE_FIELDS_H

#include "probetest.h"

struct field {
	/* A string keeps its quotes. */
	const char *name, *value;
};

/* GROUP:EVENT: (ADDRESS[ <- ADDRESS]) NAME=VALUE... */
struct fetched {
	const char *event;
	struct field *fields;
	size_t count;
};

/* An error if @line has another form. */
int fields_parse(struct pool *pool, const char *line, struct fetched *fetched);
/* The same for perf trace's [PREFIX ]GROUP:EVENT(NAME: VALUE, ...). */
int fields_parse_traced(struct pool *pool, const char *line, struct fetched *fetched);
/* NULL if there is none of that name. */
const char *field_value(const struct fetched *fetched, const char *name);

#endif
