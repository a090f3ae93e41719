// SPDX-License-Identifier: GPL-2.0
#include "run/machine.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/isolate.h"
#include "base/scratch.h"
#include "harness/builds.h"

/* What stays missing is the reason for which cases skip: see needs.c. */
static void mount_missing(void)
{
	if (!file_exists("/proc/self"))
		isolate_mount("proc", "/proc");
	if (!file_exists("/sys/kernel"))
		isolate_mount("sysfs", "/sys");
	if (!file_exists("/dev/zero"))
		isolate_mount("devtmpfs", "/dev");
}

static int make_fixtures_plain(struct pool *pool, const char *scratch)
{
	const char *fixtures = suite_file(pool, "fixtures");
	const char *copy = pool_printf(pool, "%s/fixtures", scratch);

	if (path_is_plain(fixtures))
		return 0;
	if (copy_tree(fixtures, copy))
		return -1;
	return setenv(FIXTURES_PARENT, scratch, 1);
}

const char *machine_prepare(struct pool *pool, bool keep)
{
	const char *scratch;

	umask(022);
	mount_missing();
	scratch = scratch_new(pool, keep);
	return scratch && !make_fixtures_plain(pool, scratch) ? scratch : NULL;
}
