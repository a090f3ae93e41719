// SPDX-License-Identifier: GPL-2.0
#include "harness/kernel_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syslog.h>
#include <unistd.h>

#include "base/file.h"

#define MAX_EVIDENCE 4096
#define RECORD_SIZE 8192

static int open_log(struct pool *pool)
{
	return pool_fd(pool, open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
}

/* A read gives "priority,...;message\n", or EPIPE if older ones were overwritten. */
static bool read_record(int log, char record[RECORD_SIZE])
{
	ssize_t len;

	while ((len = read(log, record, RECORD_SIZE - 1)) < 0 && errno == EPIPE)
		;
	record[len > 0 ? len : 0] = '\0';
	record[strcspn(record, "\n")] = '\0';
	return len > 0;
}

int kernel_log_check(void)
{
	struct pool *pool = pool_new(NULL);
	const int log = open_log(pool);
	char record[RECORD_SIZE];
	int ret = 0;

	if (log < 0)
		ret = error_set(errno == EACCES ? EPERM : errno, "cannot open /dev/kmsg");
	else if (!read_record(log, record) || !wildcard_match("*,*,*;*", record))
		ret = error_set(0, "/dev/kmsg holds no record");
	pool_free(pool);
	return ret;
}

int kernel_log_open(struct pool *pool)
{
	const int log = open_log(pool);

	return log < 0 || lseek(log, 0, SEEK_END) < 0 ? -1 : log;
}

static bool is_warning(long priority, const char *message)
{
	static const char *const marks[] = {
		"WARNING: *",
		"BUG: *",
		"kernel BUG at *",
		"Oops*",
		"*: Oops*",
		"UBSAN: *",
		"INFO: task * blocked for *",
		"*INFO: rcu_* stall*",
		"general protection fault*",
		"Unable to handle kernel *",
		"watchdog: BUG: soft lockup*",
		"*hard LOCKUP*",
		/* The probes' own, which come without a backtrace. */
		"uprobe: * failed to *",
		"ref_ctr going negative*",
		"ref_ctr * failed for inode*",
		"*return address clobbered*",
		"*kretprobe: Return address not found*",
	};

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (LOG_PRI(priority) <= LOG_WARNING && wildcard_match(marks[i], message))
			return true;
	return false;
}

bool kernel_log_read(int log, struct text *warning)
{
	char record[RECORD_SIZE];
	bool any = false;

	while (read_record(log, record)) {
		const char *message = strchr(record, ';');

		any |= message && is_warning(strtol(record, NULL, 10), message + 1);
		if (message && (any || warning->len) && warning->len < MAX_EVIDENCE)
			text_printf(warning, "%s\n", message + 1);
	}
	return any;
}

void kernel_log_rearm(void)
{
	/* Without debugfs, such a warning just does not come again. */
	file_append("/sys/kernel/debug/clear_warn_once", "1\n");
}
