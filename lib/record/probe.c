// SPDX-License-Identifier: GPL-2.0
#include "record/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/symbols.h"
#include "record/tracefs.h"

int sites_add(struct pool *pool, struct sites *sites, const struct object *object, uint64_t address)
{
	struct site site = { .path = object->path };

	if (object_offset_of(object, address, &site.offset))
		return -1;
	*PUSH(pool, sites->items, sites->count) = site;
	return 0;
}

int sites_add_function(struct pool *pool, struct sites *sites, struct object *object,
		       const char *name)
{
	const struct symbol_table found = symbols_named(pool, object, name);

	if (!found.count)
		return error_set(0, "%s has no function called %s%s", object->path, name,
				 nearest_symbol(pool, object, name));
	for (size_t i = 0; i < found.count; i++) {
		if (found.symbols[i].type == STT_GNU_IFUNC)
			return error_set(0,
					 "%s in %s is an IFUNC: name the implementation to probe",
					 name, object->path);
		if (sites_add(pool, sites, object, found.symbols[i].entry))
			return -1;
	}
	return 0;
}

/* tracefs cannot quote a path, so it gets the name of the descriptor @fd. */
static int define_site(struct pool *pool, const char *event, const struct site *site, int fd)
{
	if (fd < 0)
		error_set(errno, "%s", site->path);
	else if (!tracefs_define(
			 UPROBE_EVENTS,
			 pool_printf(pool, "%s /proc/self/fd/%d:0x%" PRIx64 "(0x%" PRIx64 ") %s\n",
				     event, fd, site->offset, site->semaphore,
				     site->arguments ?: "")))
		return 0;
	return error_wrap("cannot probe %s at 0x%" PRIx64, site->path, site->offset);
}

const struct probe *probe_add(struct pool *pool, const char *group, const char *name,
			      const struct sites *sites, bool on_return)
{
	struct pool *files = pool_new(NULL);
	const char *event = pool_printf(files, "%c:%s/%s", on_return ? 'r' : 'p', group, name);
	int fd = -1, ret = 0;

	/*
	 * No two files share a number: two equal lines in the listing make every perf probe fail.
	 */
	for (size_t i = 0; !ret && i < sites->count; i++) {
		if (!i || !equal(sites->items[i].path, sites->items[i - 1].path))
			fd = pool_fd(files, open(sites->items[i].path, O_PATH | O_CLOEXEC));
		ret = define_site(files, event, &sites->items[i], fd);
	}
	pool_free(files);
	return ret ? NULL : probe_find(pool, group, name);
}

const struct probe *probe_find(struct pool *pool, const char *group, const char *name)
{
	const long id = file_number(pool_printf(pool, TRACEFS "/events/%s/%s/id", group, name));
	const struct probe probe = {
		.event = pool_printf(pool, "%s:%s", group, name),
		.type = PERF_TYPE_TRACEPOINT,
		.config = (uint64_t)id,
	};

	return id < 0 ? NULL : pool_copy(pool, &probe, sizeof(probe));
}

const struct probe *probe_on_pmu(struct pool *pool, const struct site *site, bool on_return)
{
	const long type = file_number("/sys/bus/event_source/devices/uprobe/type");
	const struct probe probe = {
		.event = on_return ? "uprobe:return" : "uprobe:entry",
		.type = (uint32_t)type,
		.config = on_return | site->semaphore << 32,
		.config1 = (uintptr_t)pool_strdup(pool, site->path),
		.config2 = site->offset,
	};

	return type < 0 ? NULL : pool_copy(pool, &probe, sizeof(probe));
}

int probe_open(struct pool *pool, const struct probe *probe, struct perf_event_attr attr, pid_t pid,
	       int cpu)
{
	static const struct probe dummy = {
		.event = "a perf event",
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
	};
	int fd;

	if (!probe)
		probe = &dummy;
	attr.size = sizeof(attr);
	attr.type = probe->type;
	attr.config = probe->config;
	attr.config1 = probe->config1;
	attr.config2 = probe->config2;
	fd = (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? error_set(errno, "cannot open %s", probe->event) : pool_fd(pool, fd);
}

struct hold {
	struct pool *pool;
	const struct probe *probe;
	const char *error;
};

static void *open_idle(void *arg)
{
	/* An event that waits for an exec does not put its breakpoints into us now. */
	const struct perf_event_attr idle = { .disabled = 1, .enable_on_exec = 1 };
	struct hold *hold = arg;

	if (probe_open(hold->pool, hold->probe, idle, 0, -1) < 0)
		hold->error = pool_strdup(hold->pool, error_text());
	return NULL;
}

/* To close the event of a task that has not exited, the kernel visits every site under its lock. */
int probe_hold(struct pool *pool, const struct probe *probe)
{
	struct hold hold = { .pool = pool, .probe = probe };
	pthread_t thread;
	const int err = pthread_create(&thread, NULL, open_idle, &hold);

	if (err)
		return error_set(err, "cannot start a thread to hold %s", probe->event);
	pthread_join(thread, NULL);
	return hold.error ? error_set(0, "%s", hold.error) : 0;
}
