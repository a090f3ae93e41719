// SPDX-License-Identifier: GPL-2.0
#include "probe/session.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "probe/definitions.h"
#include "probe/tags.h"
#include "probe/typos.h"
#include "record/tracefs.h"

struct probe_session *probe_file(struct test *t, const char *path, const char *sources)
{
	struct probe_session *s = pool_alloc(t->pool, sizeof(*s));
	const struct perf *perf = test_perf(t);

	s->object = test_object(t, path);
	if (!perf || !s->object)
		return NULL;
	s->t = t;
	s->perf = *perf;
	s->sources = sources;
	s->own_events = pool_printf(t->pool, ":%s/", t->group);
	s->options = file_options(t->pool, s->object);
	if (sources)
		strings_extend(&s->options, LIST("-s", sources));
	return s;
}

struct probe_session *probe_fixture(struct test *t, const char *program)
{
	struct probe_session *s = need_fixture(t, program) ?
					  probe_file(t, fixture_path(t, program),
						     suite_file(t->pool, "fixtures/src")) :
					  NULL;

	/* See docs/workarounds.md. */
	if (s && equal(t->build->layout, "debuglink"))
		s->perf.dir = t->build->dir;
	return s;
}

struct probe_session *probe_copy(struct test *t, const char *program, const char *suffix)
{
	const struct private_copy *copy =
		need_fixture(t, program) ? private_copy_new(t, program, suffix) : NULL;
	struct probe_session *s =
		copy && must(t, !hide_kernel_symbols(t)) ? probe_file(t, copy->path, NULL) : NULL;

	if (s) {
		s->copy = copy;
		s->sources = suite_file(t->pool, "fixtures/src");
		s->own_events = copy->name;
	}
	return s;
}

struct probe_session *without_options(const struct probe_session *s)
{
	struct probe_session *bare = s ? pool_copy(s->t->pool, s, sizeof(*s)) : NULL;

	if (bare)
		bare->options = (struct strings){ .pool = s->t->pool };
	return bare;
}

bool perf_sees_tracefs(void)
{
	return !access(TRACEFS "/README", R_OK) || !tracefs_ready();
}

bool need_tracefs_readme(struct test *t)
{
	return perf_sees_tracefs() ||
	       skip(t, "perf cannot read tracefs's README, and takes the kernel for an old one",
		    geteuid() ? "run with sudo" : "mount -t tracefs tracefs " TRACEFS);
}

const struct resolution *resolve_point(const struct probe_session *s, const char *point)
{
	const struct resolution *resolved;

	if (!s || !point)
		return NULL;
	resolved = resolve(s->t->pool, s->object, name_expand(s->copy, point));
	return must(s->t, resolved) ? resolved : NULL;
}

const struct resolution *resolve_existing(const struct probe_session *s, const char *point)
{
	const struct resolution *resolved = resolve_point(s, point);

	if (!resolved || resolved->count)
		return resolved;
	if (check_point_spelling(s, resolved))
		fail_as(s->t, HARNESS_ERROR, "%s has no %s", s->object->path, point);
	return NULL;
}

/* --list, --del and a cached SDT marker go by events, and need no file but the kernel's. */
static bool needs_file(const struct probe_session *s, const char *const *args)
{
	return list_has(s->options.items, "-k") ||
	       !(list_has(args, "--list") || list_has(args, "--del") || starts_with(*args, "sdt_"));
}

bool reads_events(const char *const *args)
{
	return !list_has(args, "-D") && !list_has(args, "-L") && !list_has(args, "-V") &&
	       !list_has(args, "-F");
}

const char *command_tags(const struct probe_session *s, const char *const *args)
{
	struct strings all = { .pool = s->t->pool };

	strings_extend(&all, s->options.items);
	strings_extend(&all, args);
	return tagged(s->t, request_tags(all.pool, all.items), s->t->tags);
}

const struct outcome *perf_probe_unchecked(const struct probe_session *s, const char *const *args)
{
	struct strings all = { .pool = s->t->pool };
	struct pool *locked = pool_new(NULL);
	const struct outcome *outcome = NULL;

	strings_add(&all, "probe");
	strings_extend(&all, needs_file(s, args) ? s->options.items : NULL);
	for (const char *const *arg = args; *arg; arg++)
		strings_add(&all, name_expand(s->copy, *arg));
	if (!reads_events(args) || !tracefs_lock(locked, list_has(args, "--del")))
		outcome = perf_run(all.pool, &s->perf, all.items);
	pool_free(locked);
	return outcome;
}

static const void **defined_in_file(const struct probe_session *s)
{
	return memo(s->t, "defined in %s", s->object->path);
}

void note_definitions(const struct probe_session *s, const struct definitions *defined,
		      size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!defined[i].outcome->status && defined[i].count)
			*defined_in_file(s) = s;
}

static void check_control(const struct probe_session *s)
{
	struct test *t = s->t;
	const char *point = control_point(t->pool, s->object);
	const void **known = memo(t, "control %d", object_is_kernel(s->object));
	const struct definitions *defined = *known;

	if (!defined && point)
		*known = defined =
			perf_define_as(t->pool, &s->perf, file_options(t->pool, s->object).items,
				       LIST("control"), &point, 1);
	if (point)
		must_as(t, !control_check(defined), HARNESS_CONTROL);
}

void check_outcome(const struct probe_session *s, const struct outcome *outcome, const char *tags)
{
	if (outcome->status >= 0)
		check_perf(s->t, outcome, "perf probe", tags);
	else
		note_perf(s->t, outcome);
	if (!*defined_in_file(s) && (outcome->status || !(*outcome->out || *outcome->err)))
		check_control(s);
}

const struct outcome *perf_probe(const struct probe_session *s, const char *const *args)
{
	const struct outcome *outcome = s ? perf_probe_unchecked(s, args) : NULL;

	if (!s || !must(s->t, outcome))
		return NULL;
	check_outcome(s, outcome, NULL);
	if (outcome->status < 0)
		check_perf(s->t, outcome, "perf probe", command_tags(s, args));
	return outcome->status < 0 ? NULL : outcome;
}

bool expect_success(const struct probe_session *s, const struct outcome *outcome, const char *key,
		    const char *who, const char *when)
{
	struct test *t = s->t;
	const char *tags = strchrnul(key, ' ');

	if (!must(t, outcome))
		return false;
	check_outcome(s, outcome, tags);
	if (outcome->status < 0)
		key = tagged(t, perf_defect(outcome, who), tags);
	return !outcome->status ||
	       fail_as(t, key, "%s %s%s, saying \"%s\"%s", who, outcome->how, when,
		       name_abbreviate(s->copy, perf_complaint(t->pool, outcome)),
		       location_words(t->pool, tags));
}
