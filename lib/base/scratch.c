// SPDX-License-Identifier: GPL-2.0
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <dirent.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define PREFIX "probetest."
/* Made once the folder is locked. With it and no lock, the folder's maker is dead. */
#define DISPOSABLE ".disposable"

static int open_and_lock(struct pool *pool, const char *path, int how)
{
	const int fd = pool_fd(pool, open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));

	return fd < 0 || flock(fd, how) ? -1 : fd;
}

static void sweep(const char *parent)
{
	DIR *dir = opendir(parent);
	const struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		struct pool *pool;
		const char *path;
		struct stat st;
		int fd;

		if (!starts_with(entry->d_name, PREFIX))
			continue;
		pool = pool_new(NULL);
		path = pool_printf(pool, "%s/%s", parent, entry->d_name);
		fd = open_and_lock(pool, path, LOCK_EX | LOCK_NB);
		if (fd >= 0 && !fstat(fd, &st) && st.st_uid == geteuid() &&
		    !faccessat(fd, DISPOSABLE, F_OK, 0))
			remove_tree(path);
		pool_free(pool);
	}
	if (dir)
		closedir(dir);
}

static void release(void *path)
{
	remove_tree(path);
}

const char *scratch_new(struct pool *pool, bool keep)
{
	const char *tmpdir = getenv("TMPDIR");
	const char *parent = real_path(pool, tmpdir && *tmpdir ? tmpdir : "/tmp");
	char *path;
	int fd;

	if (!parent) {
		error_wrap("cannot make a scratch folder");
		return NULL;
	}
	sweep(parent);
	path = pool_printf(pool, "%s/" PREFIX "XXXXXX", parent);
	if (!mkdtemp(path)) {
		error_set(errno, "cannot make a scratch folder in %s", parent);
		return NULL;
	}
	if (keep)
		return path;
	fd = open_and_lock(pool, path, LOCK_EX);
	pool_defer(pool, release, path);
	if (fd < 0) {
		error_set(errno, "cannot lock %s", path);
		return NULL;
	}
	return file_append(pool_printf(pool, "%s/" DISPOSABLE, path), "") ? NULL : path;
}
