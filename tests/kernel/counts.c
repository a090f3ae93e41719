// SPDX-License-Identifier: GPL-2.0
#include "counts.h"

#include <unistd.h>

#include "base/file.h"
#include "record/tracefs.h"

int counter_open(struct pool *pool, const struct probe *probe, pid_t pid)
{
	const struct perf_event_attr attr = { .disabled = 1, .enable_on_exec = 1 };

	return probe_open(pool, probe, attr, pid, -1);
}

uint64_t counter_read(int fd)
{
	uint64_t count;

	return read(fd, &count, sizeof(count)) == sizeof(count) ? count : UINT64_MAX;
}

struct strings profile_words(struct pool *pool, const char *profile, const char *name)
{
	struct pool *locked = pool_new(pool);
	const char *text = tracefs_lock(locked, false) ? NULL : file_read(pool, profile, NULL);
	const struct strings lines = split(pool, text ?: "", "\n");
	struct strings found = { .pool = pool };

	pool_free(locked);
	for (size_t i = 0; i < lines.count; i++) {
		const struct strings words = split(pool, lines.items[i], " ");

		if (list_has(words.items, name))
			strings_extend(&found, words.items);
	}
	return found;
}
