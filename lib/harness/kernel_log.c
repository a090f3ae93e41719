// SPDX-License-Identifier: GPL-2.0
#include "harness/kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syslog.h>
#include <unistd.h>

#include "base/text.h"

#define MAX_EVIDENCE 4096

int kernel_log_open(struct pool *pool)
{
	const int log = pool_fd(pool, open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC));

	return log < 0 || lseek(log, 0, SEEK_END) < 0 ? -1 : log;
}

static bool is_warning(long priority, const char *message)
{
	static const char *const marks[] = {
		"WARNING: *", "BUG: *",	  "kernel BUG at *",	       "Oops*",
		"UBSAN: *",   "*: Oops*", "general protection fault*", "Unable to handle kernel *",
	};

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (LOG_PRI(priority) <= LOG_WARNING && wildcard_match(marks[i], message))
			return true;
	return false;
}

const char *kernel_log_warning(struct pool *pool, int log)
{
	struct text text = { .pool = pool };
	char record[8192];
	ssize_t len;

	/* A read gives "priority,...;message\n", or EPIPE if older ones were overwritten. */
	while ((len = read(log, record, sizeof(record) - 1)) > 0 || (len < 0 && errno == EPIPE)) {
		const char *message;

		record[len > 0 ? len : 0] = '\0';
		record[strcspn(record, "\n")] = '\0';
		message = strchr(record, ';');
		if (message && text.len < MAX_EVIDENCE &&
		    (text.len || is_warning(strtol(record, NULL, 10), message + 1)))
			text_printf(&text, "%s\n", message + 1);
	}
	return text.data;
}
