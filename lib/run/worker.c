// SPDX-License-Identifier: GPL-2.0
#include "run/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/isolate.h"
#include "base/session.h"
#include "command/recipe.h"
#include "record/tracefs.h"

/* Also what the supervisor's death sends: nothing that we started may outlive it. */
static void terminate(int number)
{
	session_kill(getpid()); /* NOLINT(bugprone-signal-handler): it is safe there */
	signal(number, SIG_DFL);
	raise(number);
}

/*
 * perf does not say so when its output is cut short, and what is left may look like a known fault.
 */
static void check_room(struct test *t)
{
	struct statvfs disk;

	if (!statvfs(t->scratch, &disk) && disk.f_blocks &&
	    !(geteuid() ? disk.f_bavail : disk.f_bfree))
		fail_as(t, HARNESS_ERROR, "%s: %s", t->scratch, strerror(ENOSPC));
}

static void run_case(struct test *t, const struct test_case *c)
{
	t->build = c->build;
	t->route = c->route;
	t->data = c->data;
	t->needs = c->needs;
	t->tags = NULL;
	t->concluded = false;
	t->need = "";
	t->said = t->keys = (struct strings){ .pool = t->pool };
	perf_use(t)->latest = NULL;
	if (c->build)
		note(t, "fixture: %s (%s %s; %s)", c->build->name, c->build->compiler,
		     c->build->flags, c->build->layout);
	if (needs_meet(t, c->needs))
		c->run(t);
	if (!t->concluded)
		fail_as(t, HARNESS_ERROR, "the case checked nothing");
	check_room(t);
}

static const struct test_case *find_case(const struct suite *suite, const char *name)
{
	for (size_t i = 0; i < suite->count; i++)
		if (equal(suite->cases[i].name, name))
			return &suite->cases[i];
	return NULL;
}

static void rehearse(struct test *t, void (*last)(struct test *t, void *arg), void *arg)
{
	struct test real = *t;

	t->channel = fopen("/dev/null", "we");
	t->rehearsing = true;
	if (t->channel) {
		for (char *const *name = t->remaining; *name; name++) {
			const struct test_case *c = find_case(t->suite, *name);

			test_send(&real, MESSAGE_REHEARSAL, MESSAGE_REHEARSAL, *name);
			if (c)
				run_case(t, c);
		}
		test_send(&real, MESSAGE_REHEARSAL, MESSAGE_REHEARSAL, "");
		last(t, arg);
		fclose(t->channel);
		test_send(&real, MESSAGE_PROGRESS, MESSAGE_PROGRESS, "");
	}
	real.memos = t->memos;
	*t = real;
}

enum probing case_probing(const struct test_case *c)
{
	if (c->needs & NEED_MODULES)
		return MODULE_PROBES;
	if ((c->needs & NEED_SHARED_UPROBES) == NEED_SHARED_UPROBES)
		return SHARED_PROBES;
	return c->needs & NEED_UPROBES ? OWN_PROBES : NO_PROBES;
}

/*
 * perf makes a dozen folders in each new home, which is slow on a disk. The kernel's cases stay on
 * the machine's file system, whose page cache they probe. So do all if we may not mount.
 */
static void move_scratch_to_memory(const struct test *t, char *const *names)
{
	for (; *names; names++) {
		const struct test_case *c = find_case(t->suite, *names);

		if (!c || !(c->needs & NEED_PERF))
			return;
	}
	isolate_mount("tmpfs", t->scratch);
}

int worker_main(char *const *args, const struct suite *suite)
{
	struct pool *pool = pool_new(NULL);
	struct objects objects = { .pool = pool_new(pool) };
	struct test test = {
		.pool = objects.pool,
		.objects = &objects,
		.scratch = args[0],
		.group = args[1],
		.verbose = strchr(args[2], FLAG_VERBOSE),
		.load_modules = strchr(args[2], FLAG_LOAD_MODULES),
		.reproducing = strchr(args[2], FLAG_REPRODUCING),
		.one_job = strchr(args[2], FLAG_ONE_JOB),
		.channel = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w"),
		.rehearse = rehearse,
		.suite = suite,
		.on_finding = reproduce_by_kind,
	}, *t = &test;
	bool any_probes = false;

	/* A stray printf() must not pass for a message. */
	if (!t->channel || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return 1;
	/* kselftest preloads stdbuf's library, which a fixture on another C library cannot load. */
	unsetenv("LD_PRELOAD");
	setenv("LC_ALL", "C", 1);
	signal(SIGTERM, terminate);
	if (!strchr(args[2], FLAG_KEEP) && !getenv("TMPDIR"))
		move_scratch_to_memory(t, args + 4);
	perf_use(t)->features = perf_features_read(pool, args[3]);
	for (char *const *name = args + 4; *name; name++) {
		const struct test_case *c = find_case(suite, *name);

		any_probes |= c && case_probing(c) != NO_PROBES;
		t->remaining = name;
		if (c)
			run_case(t, c);
		else
			fail_as(t, HARNESS_ERROR, "the program has no such case");
		/* The kernel may complain as late as the teardown. */
		if (!name[1])
			pool_free(objects.pool);
		test_send(t, MESSAGE_END, MESSAGE_END, "");
	}
	/* This can wait long for the kernel, and the supervisor would start no job meanwhile. */
	if (!any_probes || (!tracefs_ready() && !tracefs_delete(t->group)))
		test_send(t, MESSAGE_NO_EVENTS, MESSAGE_NO_EVENTS, "");
	pool_free(pool);
	return fclose(t->channel) ? 1 : 0;
}
