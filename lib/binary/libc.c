// SPDX-License-Identifier: GPL-2.0
#include "binary/libc.h"

#include <string.h>

#include "base/child.h"
#include "base/file.h"
#include "base/text.h"

const char *libc_of(struct pool *pool, const struct object *program)
{
	const char *loader = object_interpreter(program);
	const struct outcome *outcome;
	struct strings lines;

	if (!loader)
		return program->path;
	outcome = child_run(pool, &(struct command){ .argv = LIST(loader, "--list", program->path),
						     .env = LIST("LD_PRELOAD") });
	if (outcome_check(outcome, loader))
		return NULL;
	lines = split(pool, outcome->out, "\n\t");
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i], *path;

		if (!wildcard_match("libc.* => * (0x*)", line))
			continue;
		path = strstr(line, " => ") + strlen(" => ");
		return real_path(pool,
				 pool_strndup(pool, path, (size_t)(strrchr(line, ' ') - path)));
	}
	error_set(0, "%s lists no C library for %s", loader, program->path);
	return NULL;
}
