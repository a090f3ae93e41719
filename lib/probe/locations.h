/* SPDX-License-Identifier: GPL-2.0 */
/* Compares the locations that perf probe -D gives with the symbols and the DWARF. Sets no probe. */
#ifndef PROBE_LOCATIONS_H
#define PROBE_LOCATIONS_H

#include "probe/definitions.h"
#include "probe/session.h"

/*
 * "perf probe -x FILE -D POINT" is right about each of the @points, of which the file must have at
 * least one. perf must refuse those that this build lacks; one that the source lacks too is an
 * error.
 */
void expect_locations_in(const struct probe_session *s, const char *const *points);
/* The same for a @program of the case's build. */
void expect_locations(struct test *t, const char *program, const char *const *points);

/*
 * A text that perf reads and the resolver does not, such as "tw?n", and the points that it means.
 */
struct meaning {
	const char *text;
	const char *const *points;
};

/* The same for "-D TEXT". The @meanings end in an empty one. */
void expect_meanings(const struct probe_session *s, const struct meaning *meanings);
/* The file lacks the @points, and perf refuses them, but accepts the @control if there is one. */
void expect_refusals(const struct probe_session *s, const char *control, const char *const *points);

/*
 * Asks perf about the @points of several cases in one call, once for the batch. The checks above
 * then make no call of their own in this session if that one has the right answers for them.
 */
void ask_ahead(struct probe_session *s, const char *const *points);

/* The locations of several @points, as those of the first. */
struct resolution *resolve_all(const struct probe_session *s, const char *const *points);
/* Checks what perf made of one point. */
bool check_definitions(const struct probe_session *s, const struct resolution *resolved,
		       const struct definitions *defined);
/* The same with the command_tags() of a command that has another text for the point. */
bool check_definitions_of(const struct probe_session *s, const struct resolution *resolved,
			  const struct definitions *defined, const char *tags);
/* The calls of perf_define() for these @count points have printed no other definition. */
void check_all_asked_for(const struct probe_session *s, const struct definitions *defined,
			 size_t count);

/* Whether each of these FUNC:LINE has code. It fails no case. */
bool have_code(const struct probe_session *s, const char *const *points);
/* These write a FUNC:LINE that has code in other ways: FILE:LINE, and FUNC+OFFSET. */
const char *as_file_line(const struct probe_session *s, const char *point);
const char *as_offset(const struct probe_session *s, const char *point);

#endif
