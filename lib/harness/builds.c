// SPDX-License-Identifier: GPL-2.0
#include "harness/builds.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/self.h"
#include "base/text.h"

const char *suite_file(struct pool *pool, const char *name)
{
	const char *self = self_path(pool);
	const char *top = dir_name(pool, self ? self : ".");

	if (getenv(FIXTURES_PARENT) && starts_with(name, "fixtures"))
		return pool_printf(pool, "%s/%s", getenv(FIXTURES_PARENT), name);
	/* Installed tests lie at the top; all other programs are one folder down. */
	if (!file_exists(pool_printf(pool, "%s/programs", top)))
		top = dir_name(pool, top);
	return pool_printf(pool, "%s/%s", top, name);
}

static const struct build *parse_row(struct pool *pool, const char *fixtures, const char *line)
{
	const struct strings words = split(pool, line, " \t");
	struct build *build = pool_alloc(pool, sizeof(*build));
	char *missing;

	if (words.count < 4) {
		error_set(0, "a row needs a name, a compiler, a layout and flags");
		return NULL;
	}
	build->name = words.items[0];
	build->compiler = words.items[1];
	build->layout = words.items[2];
	build->flags = shell_words(pool, words.items + 3);
	build->dir = pool_printf(pool, "%s/%s", fixtures, build->name);
	missing = file_read(pool, pool_printf(pool, "%s/missing", build->dir), NULL);
	build->missing = missing ? trim(missing) : NULL;
	return build;
}

const struct build *const *builds_load(struct pool *pool)
{
	const char *fixtures = suite_file(pool, "fixtures");
	struct lines *lines = lines_open(pool, pool_printf(pool, "%s/builds", fixtures));
	const struct build **builds = NULL;
	size_t count = 0;
	int ret = -1;
	char *line;

	while (lines && (ret = lines_next(lines, &line)) > 0) {
		if (!islower((unsigned char)*line))
			continue;
		*PUSH(pool, builds, count) = parse_row(pool, fixtures, line);
		if (!builds[count - 1]) {
			lines_blame(lines);
			return NULL;
		}
	}
	*PUSH(pool, builds, count) = NULL;
	return ret ? NULL : builds;
}

const char *const *build_names(struct pool *pool)
{
	const char *table = file_read(pool, suite_file(pool, "fixtures/builds"), NULL);
	const struct strings lines = split(pool, table ?: "", "\n");
	struct strings names = { .pool = pool };

	for (size_t i = 0; i < lines.count; i++) {
		const char *row = lines.items[i] + (*lines.items[i] == '-');

		if (islower((unsigned char)*row))
			strings_add(&names, pool_strndup(pool, row, strcspn(row, " \t")));
	}
	return names.items;
}
