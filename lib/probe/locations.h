/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the locations that perf probe -D gives with the symbols and the DWARF. Sets no probe. */
#ifndef PROBE_LOCATIONS_H
#define PROBE_LOCATIONS_H

#include "probe/definitions.h"
#include "probe/session.h"

/*
 * perf is right about each of the @points, of which the file must have at least one. It must refuse
 * those that the file lacks. "TEXT means POINT..." gives perf a TEXT that the resolver does not
 * read, such as a wildcard.
 */
void expect_locations_in(const struct probe_session *s, const char *const *points);
/* The same for a @program of the case's build. */
void expect_locations(struct test *t, const char *program, const char *const *points);
/* The file lacks the @points, and perf refuses them, but accepts the @control if there is one. */
void expect_refusals(const struct probe_session *s, const char *control, const char *const *points);

/* The locations of several @points, with blanks between, as those of the first. */
struct resolution *resolve_all(const struct probe_session *s, const char *points);
/* Checks what perf made of one point. */
bool check_definitions(const struct probe_session *s, const struct resolution *resolved,
		       const struct definitions *defined);

/* These write a FUNC:LINE that has code in other ways: FILE:LINE, and FUNC+OFFSET. */
const char *as_file_line(const struct probe_session *s, const char *point);
const char *as_offset(const struct probe_session *s, const char *point);
/* The symbols that start with any of the @prefixes, such as a function's clones. */
const char *const *symbols_like(const struct probe_session *s, const char *const *prefixes);
/* Each function that the @source file declares, and each line of theirs that has code of its own.
 */
const char *const *all_points(const struct probe_session *s, const char *source);

#endif
