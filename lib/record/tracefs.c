// SPDX-License-Identifier: GPL-2.0
#include "record/tracefs.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/isolate.h"
#include "base/lock.h"

#define OURS "probetest"
#define ID_DIGITS 8

static const char *const event_files[] = { UPROBE_EVENTS, KPROBE_EVENTS, DYNAMIC_EVENTS };

bool tracefs_mounted(void)
{
	struct statfs fs;

	return !statfs(TRACEFS, &fs) && fs.f_type == TRACEFS_MAGIC;
}

int tracefs_ready(void)
{
	if (access(TRACEFS, F_OK))
		return error_set(errno, TRACEFS);
	if (!tracefs_mounted() && isolate_mount("tracefs", TRACEFS))
		return -1;
	return access(UPROBE_EVENTS, W_OK) ? error_set(errno, UPROBE_EVENTS) : 0;
}

int tracefs_lock(struct pool *pool, bool alone)
{
	const int fd = pool_fd(pool, open(UPROBE_EVENTS, O_RDONLY | O_CLOEXEC));

	/* Whoever cannot open the file cannot list or delete either. */
	return fd < 0 ? 0 : lock_take(fd, alone ? LOCK_EX : LOCK_SH, UPROBE_EVENTS);
}

static int append_in_turn(const char *file, const char *text, bool alone)
{
	struct pool *locked = pool_new(NULL);
	const int ret = tracefs_lock(locked, alone) ?: file_append(file, text);

	pool_free(locked);
	return ret;
}

int tracefs_define(const char *file, const char *text)
{
	return append_in_turn(file, text, false);
}

int tracefs_try(const char *file, const char *text)
{
	return append_in_turn(file, text, true);
}

/* Adds to @found. For the holder of a turn. */
static int read_events(struct strings *found, const char *file, tracefs_filter *filter,
		       const char *arg)
{
	const char *text = file_read(found->pool, file, NULL);
	const struct strings lines = split(found->pool, text, "\n");

	if (!text)
		return error_number() == ENOENT && tracefs_mounted() ? 0 : -1;
	/* Fprobes, tprobes and eprobes have no file of their own. */
	for (size_t i = 0; i < lines.count; i++)
		if ((!equal(file, DYNAMIC_EVENTS) || strchr("fte", *lines.items[i])) &&
		    (!filter || filter(lines.items[i], arg)))
			strings_add(found, lines.items[i]);
	return 0;
}

const struct strings *tracefs_list_if(struct pool *pool, tracefs_filter *filter, const char *arg)
{
	struct strings found = { .pool = pool };
	struct pool *locked = pool_new(pool);
	int ret = tracefs_lock(locked, false);

	for (size_t i = 0; !ret && i < ARRAY_SIZE(event_files); i++)
		ret = read_events(&found, event_files[i], filter, arg);
	pool_free(locked);
	return ret ? NULL : pool_copy(pool, &found, sizeof(found));
}

/* What follows @prefix in the group of "p:GROUP/NAME ...", or NULL if it is not in there. */
static const char *after_prefix(const char *definition, const char *prefix)
{
	const char *group = strchr(definition, ':');

	if (!group++)
		return NULL;
	if (starts_with(group, "probe_"))
		group += strlen("probe_");
	else if (starts_with(group, "sdt_"))
		group += strlen("sdt_");
	if (!starts_with(group, prefix))
		return NULL;
	group += strlen(prefix);
	return *group == '_' || *group == '/' ? group : NULL;
}

static bool in_groups(const char *definition, const char *prefix)
{
	return after_prefix(definition, prefix);
}

const struct strings *tracefs_list(struct pool *pool, const char *prefix)
{
	return tracefs_list_if(pool, in_groups, prefix);
}

/* Returns how many events it deleted. */
static int delete_listed(struct pool *pool, const char *file, tracefs_filter *filter,
			 const char *arg)
{
	struct strings found = { .pool = pool }, commands = { .pool = pool };
	int ret = read_events(&found, file, filter, arg);

	for (size_t i = 0; i < found.count; i++) {
		const char *name = strchr(found.items[i], ':');
		const char *command = pool_printf(pool, "-%.*s\n", (int)strcspn(name, " "), name);

		if (list_has(commands.items, command))
			continue;
		strings_add(&commands, command);
		if (file_append(file, command) && error_number() != ENOENT)
			ret = error_wrap("cannot delete %s", found.items[i]);
	}
	return ret ? ret : (int)commands.count;
}

int tracefs_delete_if(tracefs_filter *filter, const char *arg)
{
	struct pool *pool = pool_new(NULL);
	const struct strings *found = tracefs_list_if(pool, filter, arg);
	const bool any = !found || found->count;
	int ret = 0;

	/* Rather out of turn than not at all. */
	if (found && any)
		tracefs_lock(pool, true);
	for (size_t i = 0; any && i < ARRAY_SIZE(event_files); i++) {
		int deleted;

		/* A listing can miss lines while others delete theirs. */
		while ((deleted = delete_listed(pool, event_files[i], filter, arg)) > 0)
			;
		ret |= deleted;
	}
	pool_free(pool);
	return ret;
}

/* An event cannot be deleted while an instance has it enabled. */
static void remove_instances(const char *prefix)
{
	struct pool *pool = pool_new(NULL);
	glob_t found;

	if (!glob(pool_printf(pool, INSTANCES "/%s_*", prefix), 0, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			rmdir(found.gl_pathv[i]);
		globfree(&found);
	}
	pool_free(pool);
}

int tracefs_delete(const char *prefix)
{
	remove_instances(prefix);
	return tracefs_delete_if(in_groups, prefix);
}

/*
 * A live run holds a lock on the byte of UPROBE_EVENTS at its id. That file is one inode in every
 * mount and namespace, so the lock is seen wherever the events are, and the kernel drops it when
 * the run dies.
 */
static struct flock run_lock(short type, uint32_t id)
{
	return (struct flock){ .l_type = type, .l_start = id, .l_len = 1 };
}

static const char *run_prefix(struct pool *pool, uint32_t id)
{
	return pool_printf(pool, OURS "_%0*" PRIx32, ID_DIGITS, id);
}

static int sweep(struct pool *pool, int fd)
{
	const struct strings *found = tracefs_list(pool, OURS);

	for (size_t i = 0; found && i < found->count; i++) {
		const char *digits = after_prefix(found->items[i], OURS);
		const uint32_t id = (uint32_t)strtoul(digits + 1, NULL, 16);
		const char *prefix = run_prefix(pool, id);
		struct flock lock = run_lock(F_WRLCK, id);

		if (after_prefix(found->items[i], prefix) && !fcntl(fd, F_OFD_GETLK, &lock) &&
		    lock.l_type == F_UNLCK)
			tracefs_delete(prefix);
	}
	return found ? 0 : -1;
}

static void release(void *prefix)
{
	tracefs_delete(prefix);
}

const char *tracefs_claim(struct pool *pool)
{
	const char *prefix;
	struct flock lock;
	uint32_t id = 0;
	int fd;

	if (tracefs_ready())
		return NULL;
	fd = pool_fd(pool, open(UPROBE_EVENTS, O_RDONLY | O_CLOEXEC));
	if (fd >= 0 && getrandom(&id, sizeof(id), GRND_INSECURE) < 0)
		fd = -1;
	id &= INT32_MAX;
	lock = run_lock(F_RDLCK, id);
	if (fd < 0 || fcntl(fd, F_OFD_SETLK, &lock)) {
		error_set(errno, "cannot lock " UPROBE_EVENTS);
		return NULL;
	}
	if (sweep(pool, fd))
		return NULL;
	prefix = run_prefix(pool, id);
	pool_defer(pool, release, (void *)prefix);
	return prefix;
}
