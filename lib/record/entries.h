/* SPDX-License-Identifier: GPL-2.0 */
/* The sites that catch each call of a function that a user has named. */
#ifndef RECORD_ENTRIES_H
#define RECORD_ENTRIES_H

#include "record/probe.h"

/* Opens the file of "FILE:FUNC", and gives the rest as @name. An error blames the @taker. */
struct object *entries_file(struct objects *objects, const char *taker, const char *point,
			    const char **name);
/*
 * Adds a site for every function and clone that perf would take @name for; at least one. Inlined
 * copies are left out without @inlined, unless there is nothing else. @name may be as it stands in
 * the file, or in the syntax of perf probe.
 */
int entries_find(struct pool *pool, struct sites *sites, struct object *object, const char *name,
		 bool inlined);
/* Adds the site at @start, or the entry of the function that starts there, unless it is there. */
int entries_add(struct pool *pool, struct sites *sites, struct object *object, uint64_t start);
/*
 * The kernel accepts any site, and passes in silence over one whose instruction it cannot probe
 * when a program maps it. This is an error if @probe, which has the @sites, would meet that fate.
 */
int entries_check(struct object *object, const struct sites *sites, const struct probe *probe);
/* If not, entries_check() finds nothing. */
bool entries_can_check(const struct object *object);

#endif
