// SPDX-License-Identifier: GPL-2.0
/*
 * What module.h has for unloading. Every supervisor needs it, so it does without libkmod, whose own
 * libraries would double the time that each test program takes to start.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "record/kprobe.h"
#include "record/module.h"
#include "record/tracefs.h"

/* KPROBE_EVENTS is one inode in every namespace, and a lock on it ends with its holder. */
static int take_turn(struct pool *pool, int flags)
{
	const int fd = pool_fd(pool, open(KPROBE_EVENTS, O_RDONLY | O_CLOEXEC));

	if (fd < 0)
		return error_set(errno, "cannot open " KPROBE_EVENTS);
	return lock_take(fd, LOCK_EX | flags, KPROBE_EVENTS);
}

int module_remove(void)
{
	if (syscall(SYS_delete_module, MODULE_NAME, O_NONBLOCK))
		return error_set(errno, "cannot unload " MODULE_NAME);
	return 0;
}

/* For the holder of the turn. */
static int unload_ours(void)
{
	struct pool *pool = pool_new(NULL);
	const bool ours = equal(file_read(pool, MODULE_SYSFS "/parameters/sweep", NULL), "Y\n");

	pool_free(pool);
	return !ours ? 0 : kprobes_delete_in(MODULE_NAME) ?: module_remove();
}

static void unload(void *unused __attribute__((unused)))
{
	/* If this fails, so does the sweep that follows every batch, and that is reported. */
	unload_ours();
}

int module_take_turn(struct pool *pool)
{
	if (take_turn(pool, 0) || unload_ours())
		return -1;
	pool_defer(pool, unload, NULL);
	return 0;
}

int module_sweep(void)
{
	struct pool *pool;
	int ret;

	if (!file_exists(MODULE_SYSFS))
		return 0;
	pool = pool_new(NULL);
	ret = take_turn(pool, LOCK_NB) ? 0 : unload_ours();
	pool_free(pool);
	return ret;
}
