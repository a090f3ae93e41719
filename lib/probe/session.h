/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A session of perf probe: one file, and a perf with a fresh home to ask about it.
 *
 * Throughout lib/probe, a function that returns NULL or false has failed or skipped the case, and
 * one that is given a NULL session does nothing more.
 */
#ifndef PROBE_SESSION_H
#define PROBE_SESSION_H

#include "binary/resolve.h"
#include "fixture/copy.h"
#include "command/command.h"
#include "harness/suite.h"
#include "perf/definition.h"

struct probe_session {
	struct test *t;
	struct object *object;
	struct perf perf;
	/* What names the file and its sources. */
	struct strings options;
	/* The folder of its sources, or NULL. */
	const char *sources;
	/* NULL unless the file is a private copy. All text then has "TAG" for its name. */
	const struct private_copy *copy;
	/* Text that the kernel's definitions of this session's events hold, and no others. */
	const char *own_events;
	/* See ask_ahead(). */
	const struct answers *ahead;
};

/* On the file at @path. @sources is a folder, or NULL. */
struct probe_session *probe_file(struct test *t, const char *path, const char *sources);
/* On a @program of the case's build. */
struct probe_session *probe_fixture(struct test *t, const char *program);
/* On a private copy of one, for cases that add events. */
struct probe_session *probe_copy(struct test *t, const char *program, const char *suffix);
/* The same session, in which a command has to name the file itself. */
struct probe_session *without_options(const struct probe_session *s);

/*
 * perf learns from tracefs's README that the kernel takes constants, semaphores and events with
 * several probes. If it may not read that, it does without them, even under -D and -V.
 */
bool perf_sees_tracefs(void);
/* Skips the case unless it does. */
bool need_tracefs_readme(struct test *t);

const struct resolution *resolve_point(const struct probe_session *s, const char *point);
/* The same for a point that the file must have. */
const struct resolution *resolve_existing(const struct probe_session *s, const char *point);

/* Whether perf probe with these @args goes by the kernel's events, and not only by the file. */
bool reads_events(const char *const *args);
/* The tags of a command with these @args, and those that the case has set. */
const char *command_tags(const struct probe_session *s, const char *const *args);
/* Runs perf probe on the file, with check_outcome(). NULL if perf died, but not if it refused. */
const struct outcome *perf_probe(const struct probe_session *s, const char *const *args);
/* Only runs it. NULL, with the error set and no failure, if perf could not be started. */
const struct outcome *perf_probe_unchecked(const struct probe_session *s, const char *const *args);
/*
 * check_perf(), but leaves a crash or a hang for the caller to describe. If perf refused, died or
 * printed nothing, it must accept a control: otherwise no verdict rests on that outcome.
 */
void check_outcome(const struct probe_session *s, const struct outcome *outcome, const char *tags);
/* If perf has defined a probe for any of these @count points, the file needs no control. */
void note_definitions(const struct probe_session *s, const struct definitions *defined,
		      size_t count);
/*
 * check_outcome() for a call that must succeed. A refusal has the @key, and a crash its tags. The
 * failure reads "@who exited with status 1@when, saying ...".
 */
bool expect_success(const struct probe_session *s, const struct outcome *outcome, const char *key,
		    const char *who, const char *when);

#endif
