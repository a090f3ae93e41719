/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tags of probe locations, variables and files, as harness/kinds.c lists them. Several tags are
 * one string, with blanks between.
 */
#ifndef PROBE_TAGS_H
#define PROBE_TAGS_H

#include "binary/resolve.h"
#include "binary/variables.h"

/* Of one location: how its point is written, what it is, and what is unusual about it. */
const char *location_tags(struct pool *pool, struct object *object,
			  const struct resolution *resolved, const struct location *location);
/* Those of all its locations, for a failure of the point as a whole. */
const char *point_tags(struct pool *pool, struct object *object, const struct resolution *resolved);
/* What is unusual in the words of a command of perf probe. */
const char *request_tags(struct pool *pool, const char *const *args);
/* What is unusual about the file's support for fetching values. */
const char *fetch_tags(struct pool *pool, struct object *object);
/* Where @variable is, which is one of @scope or NULL. */
const char *variable_tags(struct pool *pool, const struct variables *scope,
			  const struct variable *variable);

/* As in "an inlined copy". */
const char *code_text(enum code_kind kind);
/* The words for the @tags of a location and its file, each after "; ". */
const char *location_words(struct pool *pool, const char *tags);
/* Those for the @tags of variables, as in " [in a register; a constant]"; or "". */
const char *variable_words(struct pool *pool, const char *tags);

#endif
