// SPDX-License-Identifier: GPL-2.0
/* Finds out, by trying, whether a case's declared requirements are met. */
#include "command/needs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/file.h"
#include "base/isolate.h"
#include "base/self.h"
#include "binary/debugfile.h"
#include "command/command.h"
#include "harness/packages.h"
#include "record/probe.h"
#include "record/ring.h"
#include "record/tracefs.h"

#define RECONFIGURE "boot a kernel built with the suite's config fragment"

#define MOUNT_ALL "in the chroot or container, mount /proc, /sys and /dev"

static bool skip_locked_down(struct test *t)
{
	return skip(t, "the kernel is locked down", "boot without lockdown=confidentiality");
}

static bool have_tracefs(struct test *t)
{
	/* Lockdown leaves the file's mode alone and refuses to open it. */
	if (!tracefs_ready())
		return !file_append(UPROBE_EVENTS, "") || skip_locked_down(t);
	if (geteuid())
		return skip(t, "needs root", "run with sudo");
	if (!file_exists("/sys/kernel"))
		return skip(t, "/sys is not mounted", MOUNT_ALL);
	if (error_number() != ENOENT && error_number() != ENODEV)
		return skip(t, "tracefs is not mounted for writing, and we may not mount it",
			    "mount -t tracefs tracefs " TRACEFS ", or run with CAP_SYS_ADMIN");
	/* A kernel that was locked down from the start has made no file there at all. */
	if (tracefs_mounted() && !file_exists(TRACEFS "/README"))
		return skip_locked_down(t);
	return skip(t, "the kernel has no uprobe events", RECONFIGURE);
}

/* Perf events, with room for the rings of perf record. */
static int try_events(struct pool *pool)
{
	const struct perf_event_attr attr = { .disabled = 1 };
	const int nr_rings = self_can_lock_rings(PERF_RING) ? 0 : get_nprocs();

	for (int i = 0; i < nr_rings; i++) {
		const int fd = probe_open(pool, NULL, attr, 0, -1);

		if (fd < 0 || !ring_map(pool, fd, PERF_RING, 0))
			return -1;
	}
	return probe_open(pool, NULL, attr, 0, -1) < 0 ? -1 : 0;
}

static bool have_tracing(struct test *t)
{
	const void **known = memo(t, "tracing");
	struct pool *pool;

	if (*known)
		return true;
	if (!have_tracefs(t))
		return false;
	pool = pool_new(NULL);
	*known = try_events(pool) ? NULL : t;
	pool_free(pool);
	if (*known)
		return true;
	if (error_number() == ENOBUFS)
		return skip(
			t, "too little memory may be locked for perf's rings",
			"raise ulimit -l, run with CAP_IPC_LOCK, or end this user's other recordings");
	if (error_number() == EACCES || error_number() == EPERM || error_number() == ENOSYS)
		return skip(t, "perf events are not available to us",
			    "run with CAP_PERFMON and CAP_SYS_ADMIN, outside any seccomp filter");
	return must(t, false);
}

static bool have_modules(struct test *t)
{
	if (!have_tracing(t))
		return false;
	if (!file_exists(KPROBE_EVENTS) || !file_exists("/proc/modules"))
		return skip(t, "the kernel has no kprobes or no modules", "use tools/guest.sh");
	if (!t->load_modules)
		return skip(t, "loading a module taints the kernel; needs --load-modules",
			    "pass --load-modules, or use tools/guest.sh");
	return (self_capable(CAP_SYS_MODULE) && self_capable(CAP_SYSLOG)) ||
	       skip(t, "needs CAP_SYS_MODULE and CAP_SYSLOG",
		    "run with them, or use tools/guest.sh");
}

static bool have_mounts(struct test *t)
{
	const char *for_root = "run with CAP_SYS_ADMIN, and in a chroot with CAP_SYS_CHROOT";

	return !isolate_mounts() ||
	       skip(t, "needs a private mount namespace", geteuid() ? "run with sudo" : for_root);
}

static bool has_debug_files(struct test *t, const char *root)
{
	return file_exists(pool_printf(t->pool, "%s/.build-id", root));
}

static bool have_own_debug_files(struct test *t, unsigned int needs)
{
	const void **bound = memo(t, "debug files");
	const char *own = t->build ? pool_printf(t->pool, "%s/debug", t->build->dir) : "";

	if (*bound)
		return true;
	if (!has_debug_files(t, own)) {
		/*
		 * With nothing to show, it is only perf that the machine's debug files would sway.
		 */
		if (isolate_mounts() && !(needs & NEED_PERF && has_debug_files(t, DEBUG_ROOT)))
			return true;
		own = pool_printf(t->pool, "%s/no-debug-files", t->scratch);
		mkdir(own, 0755);
	}
	if (have_mounts(t) && must(t, !isolate_bind(own, DEBUG_ROOT)))
		*bound = t;
	return *bound;
}

static const char *build_with(struct test *t, const char *library, const char *rest)
{
	return pool_printf(t->pool, "build it with %s%s", package_for(t->pool, library), rest);
}

static bool skip_for_perf(struct test *t, const char *reason)
{
	return skip(t, reason,
		    pool_printf(t->pool, "run make setup, install %s, or name one in PERF",
				package_for(t->pool, "perf")));
}

/* Ubuntu's perf is a script that starts the perf which was packaged with the running kernel. */
static bool finds_no_perf(const char *problem)
{
	const char *named = getenv("PERF");

	return !(named && *named) && strstr(problem, "WARNING: perf not found for kernel");
}

static bool have_perf(struct test *t, unsigned int needs)
{
	const struct perf_features *features = test_perf_features(t);
	const char *const *has = features->built_in.items;
	const struct {
		unsigned int need;
		bool met;
		const char *reason, *library, *rest;
	} options[] = {
		{ NEED_PERF, list_has(has, "libelf"), "perf was built without libelf", "libelf",
		  ", and without NO_LIBELF" },
		{ NEED_PERF,
		  list_has(has, "lzma") || !t->build || !equal(t->build->layout, "minidebug"),
		  "perf was built without lzma", "liblzma", "" },
		{ NEED_PERF_DWARF, list_has(has, "dwarf"), "perf was built without dwarf", "libdw",
		  ", and without NO_LIBDW or NO_DWARF" },
		{ NEED_PERF_UNWIND, features->unwinders.count,
		  "perf was built without libdw-dwarf-unwind and libunwind", "libdw",
		  ", or with libunwind" },
		{ NEED_PERF_TRACEEVENT, list_has(has, "libtraceevent"),
		  "perf was built without libtraceevent", "libtraceevent",
		  ", and without NO_LIBTRACEEVENT" },
		{ NEED_PERF_TRACE, list_has(has, "trace"),
		  "perf was built without perf trace, which needs libtraceevent and syscall_table or libaudit",
		  "libaudit", ", and with libtraceevent" },
	};

	if (features->problem && !perf_find(t->pool))
		return skip_for_perf(t, "perf is not installed");
	if (features->problem && finds_no_perf(features->problem))
		return skip_for_perf(t, "perf is not installed for this kernel");
	if (features->problem)
		return fail_as(t, HARNESS_ERROR, "perf cannot start: %s", features->problem);
	if (needs & NEED_UPROBES)
		needs |= NEED_PERF_TRACEEVENT;
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if ((needs & options[i].need) == options[i].need && !options[i].met)
			return skip(t, options[i].reason,
				    build_with(t, options[i].library, options[i].rest));
	return true;
}

/* Says which of NEED_NAMES a skip from here on is for, so that --require can tell. */
static void checking(struct test *t, const char *name)
{
	t->need = name;
}

bool needs_meet(struct test *t, unsigned int needs)
{
	checking(t, needs & NEED_UPROBES ? "uprobes" : "");
	if (needs && !file_exists("/proc/self"))
		return skip(t, "/proc is not mounted", MOUNT_ALL);
	checking(t, "fixtures");
	if (t->build && t->build->missing)
		return skip(t, t->build->missing,
			    "install what is missing, or widen ROWS, and run make again");
	if (t->build && equal(t->build->layout, "buildid"))
		needs |= NEED_OWN_DEBUG_FILES;
	checking(t, "modules");
	if (needs & NEED_MODULES && !have_modules(t))
		return false;
	checking(t, "uprobes");
	if (needs & NEED_UPROBES && !have_tracing(t))
		return false;
	if (needs & NEED_UPROBE_PMU && !self_capable(CAP_SYS_ADMIN))
		return skip(t, "the uprobe PMU needs CAP_SYS_ADMIN", "run with it");
	checking(t, "perf");
	if (needs & NEED_PERF && !have_perf(t, needs))
		return false;
	checking(t, "ping");
	if (needs & NEED_PING && !program_find(t->pool, "ping"))
		return skip(t, "ping is not installed",
			    pool_printf(t->pool, "run make setup, or install %s",
					package_for(t->pool, "ping")));
	checking(t, "arch");
	if (needs & NEED_ARCH && !arch_host())
		return skip(t, "this architecture's registers are not known",
			    "describe it in a file in lib/arch");
	checking(t, "namespaces");
	/* perf is shown the module in /lib/modules. */
	if (needs & NEED_MODULES && needs & NEED_PERF)
		needs |= NEED_MOUNTS;
	if (needs & NEED_MOUNTS && !have_mounts(t))
		return false;
	if (needs & NEED_OWN_DEBUG_FILES && !have_own_debug_files(t, needs))
		return false;
	/* The case itself finds out whether the module can be loaded. */
	checking(t, needs & NEED_MODULES ? "modules" : "");
	return true;
}
