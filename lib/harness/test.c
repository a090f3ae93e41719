// SPDX-License-Identifier: GPL-2.0
/* What a running case calls. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/isolate.h"
#include "base/file.h"
#include "harness/recipe.h"
#include "harness/worker.h"

struct memo {
	struct memo *next;
	const char *key;
	const void *value;
};

void worker_send(struct test *t, enum message first, enum message rest, const char *line)
{
	do {
		const size_t len = strcspn(line, "\n");

		fprintf(worker_of(t)->channel, "%c%.*s\n", first, (int)len, line);
		first = rest;
		line += len + (line[len] != '\0');
	} while (*line);
}

/* A key is read even if the check holds, so that a mistyped one shows at once. */
static PRINTF(4, 0) void conclude(struct test *t, bool ok, const char *key, const char *format,
				  va_list args)
{
	struct pool *pool = pool_new(NULL);
	const char *message = ok ? NULL : pool_vprintf(pool, format, args);
	const char *normal = key_normalise(pool, key);

	worker_of(t)->concluded = true;
	if (!normal)
		message = pool_printf(pool, "the test has a wrong key: %s\n%s", error_text(),
				      message ?: "");
	if (message) {
		worker_send(t, MESSAGE_FINDING, MESSAGE_EVIDENCE, message);
		worker_send(t, MESSAGE_KEY, MESSAGE_KEY, normal ?: HARNESS_ERROR);
		reproduce_by_kind(t, pool_strndup(pool, key, strcspn(key, " ")));
	}
	pool_free(pool);
}

bool check_as(struct test *t, bool ok, const char *key, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	conclude(t, ok, key, format, args);
	va_end(args);
	return ok;
}

bool fail_as(struct test *t, const char *key, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	conclude(t, false, key, format, args);
	va_end(args);
	return false;
}

bool check(struct test *t, bool ok, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	conclude(t, ok, "check.failed", format, args);
	va_end(args);
	return ok;
}

bool fail(struct test *t, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	conclude(t, false, "check.failed", format, args);
	va_end(args);
	return false;
}

const char *tagged(struct test *t, const char *key, const char *more)
{
	return more ? pool_printf(t->pool, "%s %s", key, more) : key;
}

bool skip(struct test *t, const char *reason, const char *remedy)
{
	worker_of(t)->concluded = true;
	fprintf(worker_of(t)->channel, "%c%s\n%c%s\n", MESSAGE_SKIP, reason, MESSAGE_REMEDY,
		remedy);
	worker_send(t, MESSAGE_UNMET, MESSAGE_UNMET, worker_of(t)->need);
	return false;
}

/* A case says each thing once, however many samples give it reason to. */
static void say(struct test *t, enum message kind, const char *text)
{
	struct strings *said = &worker_of(t)->said;

	if (list_has(said->items, text))
		return;
	strings_add(said, text);
	worker_send(t, kind, kind, text);
}

void note(struct test *t, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(t, MESSAGE_NOTE, pool_vprintf(t->pool, format, args));
	va_end(args);
}

void explain(struct test *t, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(t, MESSAGE_EXPLANATION, pool_vprintf(t->pool, format, args));
	va_end(args);
}

const void **memo(struct test *t, const char *format, ...)
{
	struct memo **link = &worker_of(t)->memos;
	const char *key;
	va_list args;

	va_start(args, format);
	key = pool_vprintf(t->pool, format, args);
	va_end(args);
	while (*link && !equal((*link)->key, key))
		link = &(*link)->next;
	if (!*link)
		*link = pool_copy(t->pool, &(struct memo){ .key = key }, sizeof(**link));
	return &(*link)->value;
}

const char *fixture_path(struct test *t, const char *name)
{
	if (!t->build) {
		fail_as(t, HARNESS_ERROR, "the case needs .builds or .in_build to find %s", name);
		exit(1);
	}
	return pool_printf(t->pool, "%s/%s", t->build->dir, name);
}

bool need_fixture(struct test *t, const char *name)
{
	const char *path = pool_printf(t->pool, "%s.missing", fixture_path(t, name));
	char *reason = file_read(t->pool, path, NULL);

	return !reason || skip(t, trim(reason), "run make setup, and then make");
}

struct object *test_object(struct test *t, const char *path)
{
	struct object *object = objects_get(t->objects, path);

	return must(t, object) ? object : NULL;
}

int hide_kernel_symbols(struct test *t)
{
	const void **hidden = memo(t, "kallsyms");

	if (!*hidden && file_exists("/proc/kallsyms") && !isolate_mounts() &&
	    isolate_bind("/dev/null", "/proc/kallsyms"))
		return -1;
	*hidden = t;
	return 0;
}

const struct perf *test_perf(struct test *t)
{
	struct perf *perf = perf_new(t->pool, t->scratch);

	if (perf && t->reproducing)
		perf->log = &worker_of(t)->log;
	return must(t, perf) ? perf : NULL;
}

const struct perf_features *test_perf_features(struct test *t)
{
	return worker_of(t)->features;
}

void note_perf(struct test *t, const struct outcome *outcome)
{
	worker_of(t)->outcome = outcome;
	note(t, "ran: %s", outcome->line);
}

bool check_perf(struct test *t, const struct outcome *outcome, const char *who, const char *tags)
{
	const char *kind = perf_defect(outcome, who);

	note_perf(t, outcome);
	if (kind)
		must_as(t, false, tagged(t, kind, tags));
	return outcome->status >= 0;
}

const struct outcome *run_perf(struct test *t, const struct perf *perf, const char *const *args)
{
	const struct outcome *outcome = perf ? perf_run(t->pool, perf, args) : NULL;

	if (!perf || !must(t, outcome))
		return NULL;
	return check_perf(t, outcome, pool_printf(t->pool, "perf %s", args[0]), NULL) ? outcome :
											NULL;
}

bool perf_succeeded(struct test *t, const struct outcome *outcome, const char *who)
{
	return outcome && must_as(t, !outcome_check(outcome, who), "perf.failed");
}

const struct outcome *run_program(struct test *t, const char *const *argv)
{
	const struct outcome *outcome;

	note(t, "ran: %s", shell_words(t->pool, argv));
	outcome = child_run(t->pool, &(struct command){ .argv = argv });
	return must(t, !outcome_check(outcome, base_name(argv[0]))) ? outcome : NULL;
}
