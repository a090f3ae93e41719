// SPDX-License-Identifier: GPL-2.0
#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

/* With our own names added, it still fits the 256 bytes that perf has for some paths. */
#define PLAIN_LENGTH 128

char *file_read(struct pool *pool, const char *path, size_t *size)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct text text = { .pool = pool };
	char piece[65536];
	ssize_t len = -1;

	if (fd >= 0)
		while ((len = TEMP_FAILURE_RETRY(read(fd, piece, sizeof(piece)))) > 0)
			text_append(&text, piece, (size_t)len);
	if (len < 0)
		error_set(errno, "cannot read %s", path);
	if (fd >= 0)
		close(fd);
	if (size)
		*size = text.len;
	text_append(&text, "", 0);
	return len < 0 ? NULL : text.data;
}

int file_append(const char *path, const char *string)
{
	const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
	size_t left = strlen(string);
	ssize_t len = fd < 0 ? -1 : 0;

	for (; len >= 0 && left; string += len, left -= (size_t)len)
		if ((len = TEMP_FAILURE_RETRY(write(fd, string, left))) < 0)
			break;
	if (len < 0)
		error_set(errno, "cannot write %s", path);
	if (fd >= 0)
		close(fd);
	return len < 0 ? -1 : 0;
}

int file_copy(const char *from, const char *to)
{
	struct pool *pool = pool_new(NULL);
	const int in = pool_fd(pool, open(from, O_RDONLY | O_CLOEXEC));
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	const int out = in < 0 ? -1 : pool_fd(pool, open(to, flags, 0755));
	ssize_t len = out < 0 ? -1 : 1;

	while (len > 0)
		len = sendfile(out, in, NULL, 1 << 30);
	if (len < 0)
		error_set(errno, "cannot copy %s to %s", from, to);
	pool_free(pool);
	return len < 0 ? -1 : 0;
}

static int copy_entry(const FTSENT *entry, const char *to)
{
	if (entry->fts_info == FTS_F)
		return file_copy(entry->fts_path, to);
	if (entry->fts_info == FTS_D)
		return mkdir(to, 0755) ? error_set(errno, "cannot make %s", to) : 0;
	if (entry->fts_info == FTS_DP)
		return 0;
	return error_set(entry->fts_errno, "cannot copy %s", entry->fts_path);
}

int copy_tree(const char *from, const char *to)
{
	FTS *walk = fts_open((char *const *)LIST(from), FTS_LOGICAL, NULL);
	int ret = walk ? 0 : error_set(errno, "cannot copy %s", from);
	struct pool *pool = pool_new(NULL);
	const FTSENT *entry;

	while (!ret && (entry = fts_read(walk)))
		ret = copy_entry(entry,
				 pool_printf(pool, "%s%s", to, entry->fts_path + strlen(from)));
	if (walk)
		fts_close(walk);
	pool_free(pool);
	return ret;
}

long file_number(const char *path)
{
	struct pool *pool = pool_new(NULL);
	const char *text = file_read(pool, path, NULL);
	const long number = text ? strtol(text, NULL, 10) : -1;

	pool_free(pool);
	return number;
}

bool file_exists(const char *path)
{
	return !access(path, F_OK);
}

bool path_is_plain(const char *path)
{
	for (const char *c = path; *c; c++)
		if (!isalnum((unsigned char)*c) && !strchr("/._-", *c))
			return false;
	/* Older perfs take any file with this start for a JIT compiler's map. */
	return strlen(path) <= PLAIN_LENGTH && !starts_with(path, "/tmp/perf-");
}

const char *real_path(struct pool *pool, const char *path)
{
	char *real = realpath(path, NULL);

	if (real)
		pool_defer(pool, free, real);
	else
		error_set(errno, "%s", path);
	return real;
}

const char *dir_name(struct pool *pool, const char *path)
{
	return dirname(pool_strdup(pool, path));
}

/* Only a folder is tested for being a mount: on an overlay, files have other device numbers. */
int remove_tree(const char *path)
{
	FTS *walk =
		fts_open((char *const *)LIST(path), FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
	int ret = walk ? 0 : error_set(errno, "cannot remove %s", path);
	const FTSENT *entry;

	while (!ret && (entry = fts_read(walk)))
		if (entry->fts_info != FTS_D && remove(entry->fts_path) && errno != ENOENT)
			ret = error_set(errno, "cannot remove %s", entry->fts_path);
	if (walk)
		fts_close(walk);
	return ret;
}

/* Links are kept: a program may look at the name that it was called by. */
static const char *runnable(struct pool *pool, const char *path)
{
	const char *cwd;
	struct stat st;

	if (stat(path, &st) || access(path, X_OK)) {
		error_set(errno, "cannot run %s", path);
		return NULL;
	}
	if (!S_ISREG(st.st_mode)) {
		error_set(0, "cannot run %s: it is not a file", path);
		return NULL;
	}
	if (*path == '/')
		return pool_strdup(pool, path);
	cwd = real_path(pool, ".");
	return cwd ? pool_printf(pool, "%s/%s", cwd, path) : NULL;
}

const char *program_find(struct pool *pool, const char *name)
{
	const char *path = getenv("PATH");
	struct strings dirs;

	if (strchr(name, '/'))
		return runnable(pool, name);
	dirs = split(pool, path ? path : "/usr/bin:/bin", ":");
	for (size_t i = 0; i < dirs.count; i++) {
		const char *found = runnable(pool, pool_printf(pool, "%s/%s", dirs.items[i], name));

		if (found)
			return found;
	}
	error_set(0, "cannot run %s: it is not in PATH", name);
	return NULL;
}
