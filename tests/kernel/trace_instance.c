// SPDX-License-Identifier: GPL-2.0
#include "trace_instance.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "record/tracefs.h"

const char *event_file(struct pool *pool, const char *top, const struct probe *probe,
		       const char *name)
{
	char *path = pool_printf(pool, "%s/events/%s/%s", top, probe->event, name);

	*strrchr(path, ':') = '/';
	return path;
}

static void remove_instance(void *path)
{
	/* This disables its events. If it fails, so does the deletion of the batch's group. */
	rmdir(path);
}

const struct trace_instance *test_instance(struct test *t, int number)
{
	const void **known = memo(t, "instance %d", number);
	char *path = pool_printf(t->pool, INSTANCES "/%s_%d", t->group, number);
	struct trace_instance instance = { path };

	if (*known)
		return *known;
	if (!must(t, !mkdir(path, 0700) || !error_set(errno, "cannot make %s", path)))
		return NULL;
	pool_defer(t->pool, remove_instance, path);
	/* It starts with the machine's options. Old kernels lack some of these. */
	for (const char *const *option =
		     LIST("nostacktrace", "nouserstacktrace", "nofields", "noraw", "nohex", "nobin",
			  "nolatency-format", "nosym-offset", "nosym-addr", "context-info",
			  "function-trace");
	     *option; option++)
		file_append(pool_printf(t->pool, "%s/trace_options", path), *option);
	return *known = pool_copy(t->pool, &instance, sizeof(instance));
}

int instance_enable(const struct trace_instance *instance, const struct probe *probe, bool on)
{
	struct pool *pool = pool_new(NULL);
	const int ret =
		file_append(event_file(pool, instance->path, probe, "enable"), on ? "1" : "0");

	pool_free(pool);
	return ret;
}

struct strings instance_read(struct pool *pool, const struct trace_instance *instance)
{
	struct text text = { .pool = pool };
	/* While this is open, the instance cannot change its tracer. */
	const int fd = open(pool_printf(pool, "%s/trace_pipe", instance->path),
			    O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct strings lines;
	char piece[8192];
	ssize_t len;

	while (fd >= 0 && (len = read(fd, piece, sizeof(piece))) > 0)
		text_append(&text, piece, (size_t)len);
	if (fd >= 0)
		close(fd);
	lines = split(pool, text_string(&text), "\n");
	/* COMM-PID [CPU] FLAGS TIME: EVENT: ... */
	for (size_t i = 0; i < lines.count; i++)
		if (strstr(lines.items[i], ": "))
			lines.items[i] = strstr(lines.items[i], ": ") + strlen(": ");
	return lines;
}

bool is_line_of(const char *line, const struct probe *probe)
{
	const char *name = strchr(probe->event, ':') + 1;

	return starts_with(line, name) && line[strlen(name)] == ':';
}

const char *trace_value(struct pool *pool, const char *line, const char *name)
{
	const char *found = strstr(line, pool_printf(pool, " %s=", name));

	if (!found)
		return NULL;
	found += strlen(" =") + strlen(name);
	return pool_strndup(pool, found, strcspn(found, " "));
}
