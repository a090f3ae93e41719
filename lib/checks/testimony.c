// SPDX-License-Identifier: GPL-2.0
#include "checks/testimony.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* "ADDRESS OFFSET PATH" */
static struct pc read_place(struct objects *objects, const char *text, bool after_call)
{
	struct pc pc = { .after_call = after_call };
	char *rest;

	pc.address = strtoull(text, &rest, 16);
	pc.offset = strtoull(rest, &rest, 16);
	pc.path = rest + (*rest == ' ');
	pc.object = *pc.path == '/' ? objects_get(objects, pc.path) : NULL;
	return pc;
}

static int read_line(struct objects *objects, struct testimony *testimony, char *line)
{
	struct pool *pool = objects->pool;
	const char *kind = strsep(&line, " "), *name = strsep(&line, " ");
	struct call *call = testimony->count ? &testimony->calls[testimony->count - 1] : NULL;

	if (equal(kind, "call") && line) {
		call = PUSH(pool, testimony->calls, testimony->count);
		call->label = name;
		call->pid = (pid_t)strtol(line, &line, 10);
		call->tid = (pid_t)strtol(line, NULL, 10);
	} else if (call && equal(kind, "site") && line) {
		*PUSH(pool, call->sites.pcs, call->sites.count) = read_place(objects, line, false);
	} else if (call && equal(kind, "return") && line) {
		*PUSH(pool, call->witnesses, call->count) =
			(struct witness){ name, false, read_place(objects, line, true) };
	} else if (call && (equal(kind, "inlined") || equal(kind, "foreign"))) {
		*PUSH(pool, call->witnesses, call->count) =
			(struct witness){ .name = name, .inlined = name };
	} else {
		return error_set(0, "the fixture's output has a line that starts with '%s'", kind);
	}
	return 0;
}

const struct testimony *testimony_read(struct objects *objects, const char *text)
{
	struct testimony *testimony = pool_alloc(objects->pool, sizeof(*testimony));
	const struct strings lines = split(objects->pool, text, "\n");

	for (size_t i = 0; i < lines.count; i++)
		if (read_line(objects, testimony, (char *)lines.items[i]))
			return NULL;
	for (size_t i = 0; i < testimony->count; i++) {
		if (!testimony->calls[i].count || !testimony->calls[i].sites.count) {
			error_set(0, "the fixture's testimony is cut short");
			return NULL;
		}
	}
	if (!testimony->count)
		error_set(0, "the fixture did not testify");
	return testimony->count ? testimony : NULL;
}

const struct call *testimony_call(const struct testimony *testimony, const char *label)
{
	for (size_t i = 0; i < testimony->count; i++)
		if (equal(testimony->calls[i].label, label))
			return &testimony->calls[i];
	error_set(0, "the fixture did not testify to %s", label);
	return NULL;
}
