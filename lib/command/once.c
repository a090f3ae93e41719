// SPDX-License-Identifier: GPL-2.0
/* An answer is kept as the target of a link in the run's folder, which appears all at once. */
#include "command/once.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/lock.h"

static bool read_answer(const char *link, int *answer)
{
	char text[16] = "";

	if (readlink(link, text, sizeof(text) - 1) < 0)
		return false;
	*answer = (int)strtol(text, NULL, 10);
	return true;
}

static int write_answer(struct pool *pool, const char *link, int answer)
{
	return symlink(pool_printf(pool, "%d", answer), link) ?
		       error_set(errno, "cannot make %s", link) :
		       0;
}

static int lock_answer(struct pool *pool, const char *link)
{
	const char *path = pool_printf(pool, "%s.lock", link);
	const int fd = pool_fd(pool, open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));

	return fd < 0 ? error_set(errno, "cannot make %s", path) : lock_take(fd, LOCK_EX, link);
}

int once_for_run(struct test *t, const char *name, trial *try, const void *arg)
{
	const char *link = pool_printf(t->pool, "%s/../answer-%s", t->scratch, name);
	struct pool *locked = pool_new(NULL);
	int answer = -1;
	const bool settled = read_answer(link, &answer) || must(t, !lock_answer(locked, link));
	const bool first = settled && !read_answer(link, &answer);

	if (first) {
		answer = try(t, arg);
		must(t, !write_answer(locked, link, answer));
	}
	pool_free(locked);
	return settled && !first && answer < 0 ? try(t, arg) : answer;
}
