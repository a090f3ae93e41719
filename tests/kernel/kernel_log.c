// SPDX-License-Identifier: GPL-2.0
/*
 * The harness watches the kernel's log during the whole run. A warning fails the case that causes
 * it, or else `quiet`, which is reported last. Both cases skip where the log cannot be watched.
 */
#include <errno.h>

#include "harness/kernel_log.h"
#include "probetest.h"

static void readable(struct test *t)
{
	const int ret = kernel_log_check();

	if (ret && error_number() == EPERM)
		skip(t, "the kernel's log is closed to us, so its warnings fail no case",
		     "run as root with CAP_SYSLOG, and with access to the device /dev/kmsg");
	else if (ret)
		skip(t, "/dev/kmsg is not the kernel's log, so its warnings fail no case",
		     "mount the machine's /dev, or mknod /dev/kmsg c 1 11");
	else
		check(t, kernel_log_open(t->pool) >= 0, "cannot find the end of /dev/kmsg");
}

const struct test_case cases[] = {
	{ "readable", readable, .needs = NEED_UPROBES },
	{ "quiet", readable, .needs = NEED_UPROBES },
	{},
};
