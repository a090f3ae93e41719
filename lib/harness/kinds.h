/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A finding's key says what went wrong, in a form that known faults can match: a kind, and then the
 * tags of the site or frame that failed, as in "probe.missed inlined cold-host pie".
 */
#ifndef HARNESS_KINDS_H
#define HARNESS_KINDS_H

#include "base/text.h"

/* No known fault can match a kind that starts so. */
#define HARNESS_KINDS "harness."
/* The suite itself could not do its work. */
#define HARNESS_ERROR HARNESS_KINDS "error"
#define HARNESS_SKIPPED HARNESS_KINDS "skipped"
#define HARNESS_MEMORY HARNESS_KINDS "memory"
#define HARNESS_CONTROL HARNESS_KINDS "control"

struct term {
	const char *name, *meaning;
};

/* Each ends in an empty one. */
extern const struct term finding_kinds[], finding_tags[];
/* Tags that no key has any more. The meaning of each is the "+TAG -TAG..." that it stands for. */
extern const struct term replaced_tags[];

/* NULL if @table has no such name. */
const struct term *term_find(const struct term *table, const char *name);

/* The same key with each tag once, in the table's order. NULL for an unknown kind or tag. */
const char *key_normalise(struct pool *pool, const char *key);
/* Whether @word is the kind or one of the tags. */
bool key_has(const char *key, const char *word);
/* The same for one of the finding_tags, which may have been replaced by others. */
bool key_has_tag(const char *key, const char *tag);
/* Whether release 0.2 would have put the @tag on the finding with @key too. */
bool tag_is_as_in_0_2(const char *key, const char *tag);
/* Whether @tag names one of perf's unwinders or sources of lines. */
bool is_back_end(const char *tag);
/* The meaning of each of the @tags, in the table's order and each after @lead. */
const char *tags_text(struct pool *pool, const char *tags, const char *lead);

#endif
