// SPDX-License-Identifier: GPL-2.0
#include "harness/test.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

struct memo {
	struct memo *next;
	const char *key;
	const void *value;
};

void test_send(struct test *t, enum message first, enum message rest, const char *line)
{
	do {
		const size_t len = strcspn(line, "\n");

		fprintf(t->channel, "%c%.*s\n", first, (int)len, line);
		first = rest;
		line += len + (line[len] != '\0');
	} while (*line);
	fflush(t->channel);
}

/* A case says each thing once, however many samples give it reason to. */
static void say(struct test *t, enum message kind, const char *text)
{
	struct strings *said = &t->said;

	if (list_has(said->items, text))
		return;
	strings_add(said, text);
	test_send(t, kind, kind, text);
}

static void name_back_ends(struct test *t, struct pool *pool, const char *key)
{
	for (const char *const *tag = split(pool, key, " ").items; *tag; tag++)
		if (is_back_end(*tag))
			say(t, MESSAGE_BACK_END, term_find(finding_tags, *tag)->name);
}

/* A key is read even if the check holds, so that a mistyped one shows at once. */
static PRINTF(4, 0) void conclude(struct test *t, bool ok, const char *key, const char *format,
				  va_list args)
{
	const char *message, *normal;
	struct pool *pool;

	t->concluded = true;
	if (ok && list_has(t->keys.items, key))
		return;
	pool = pool_new(NULL);
	message = ok ? NULL : pool_vprintf(pool, format, args);
	normal = key_normalise(pool, key);
	if (normal) {
		name_back_ends(t, pool, normal);
		if (ok)
			strings_add(&t->keys, pool_strdup(t->pool, key));
	} else {
		message = pool_printf(pool, "the test has a wrong key: %s\n%s", error_text(),
				      message ?: "");
	}
	if (message) {
		test_send(t, MESSAGE_FINDING, MESSAGE_EVIDENCE, message);
		test_send(t, MESSAGE_KEY, MESSAGE_KEY, normal ?: HARNESS_ERROR);
		if (t->on_finding)
			t->on_finding(t, pool_strndup(pool, key, strcspn(key, " ")));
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
	t->concluded = true;
	fprintf(t->channel, "%c%s\n%c%s\n", MESSAGE_SKIP, reason, MESSAGE_REMEDY, remedy);
	test_send(t, MESSAGE_UNMET, MESSAGE_UNMET, t->need);
	return false;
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
	struct memo **link = &t->memos;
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

static const char *const *names_in(struct pool *pool, const char *folder)
{
	struct strings names = { .pool = pool };
	DIR *dir = opendir(folder);

	for (const struct dirent *entry; dir && (entry = readdir(dir));)
		if (*entry->d_name != '.')
			strings_add(&names, pool_strdup(pool, entry->d_name));
	if (dir)
		closedir(dir);
	return names.items;
}

/* No caller could go on without the path. */
const char *fixture_path(struct test *t, const char *name)
{
	const char *path = t->build ? pool_printf(t->pool, "%s/%s", t->build->dir, name) : NULL;

	if (path && (file_exists(path) || file_exists(pool_printf(t->pool, "%s.missing", path))))
		return path;
	if (path)
		fail_as(t, HARNESS_ERROR, "the build %s has no fixture '%s'%s", t->build->name,
			name, nearest_name(t->pool, name, names_in(t->pool, t->build->dir)));
	else
		fail_as(t, HARNESS_ERROR, "the case needs .builds or .in_build to find %s", name);
	exit(1);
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
