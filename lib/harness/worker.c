// SPDX-License-Identifier: GPL-2.0
#include "harness/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/session.h"
#include "harness/protocol.h"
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

static void run_case(struct worker *worker, const struct test_case *c)
{
	struct test *t = &worker->test;

	t->build = c->build;
	t->route = c->route;
	t->data = c->data;
	worker->concluded = false;
	worker->need = "";
	worker->needs = c->needs;
	worker->outcome = NULL;
	worker->said = (struct strings){ .pool = t->pool };
	if (c->build)
		note(t, "fixture: %s (%s %s; %s)", c->build->name, c->build->compiler,
		     c->build->flags, c->build->layout);
	if (needs_meet(t, c->needs))
		c->run(t);
	if (!worker->concluded)
		fail_as(t, HARNESS_ERROR, "the case checked nothing");
	check_room(t);
}

static const struct test_case *find_case(const struct named_case *cases, size_t count,
					 const char *name)
{
	for (size_t i = 0; i < count; i++)
		if (equal(cases[i].name, name))
			return &cases[i].c;
	return NULL;
}

bool case_sets_probes(const struct test_case *c)
{
	return c->needs & (NEED_UPROBES | NEED_MODULES);
}

int worker_main(char *const *args, const struct named_case *cases, size_t count)
{
	struct pool *pool = pool_new(NULL);
	struct objects objects = { .pool = pool_new(pool) };
	struct worker worker = {
		.test = { .pool = objects.pool,
			  .objects = &objects,
			  .scratch = args[0],
			  .group = args[1],
			  .verbose = strchr(args[2], FLAG_VERBOSE),
			  .load_modules = strchr(args[2], FLAG_LOAD_MODULES),
			  .reproducing = strchr(args[2], FLAG_REPRODUCING) },
		.log.pool = objects.pool,
		.channel = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w"),
		.features = perf_features_read(pool, args[3]),
	};
	struct test *t = &worker.test;
	bool any_probes = false;

	/* A stray printf() must not pass for a message. */
	if (!worker.channel || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return 1;
	/* kselftest preloads stdbuf's library, which a fixture on another C library cannot load. */
	unsetenv("LD_PRELOAD");
	setenv("LC_ALL", "C", 1);
	setlinebuf(worker.channel);
	signal(SIGTERM, terminate);
	for (char *const *name = args + 4; *name; name++) {
		const struct test_case *c = find_case(cases, count, *name);

		any_probes |= c && case_sets_probes(c);
		if (c)
			run_case(&worker, c);
		else
			fail_as(t, HARNESS_ERROR, "the program has no such case");
		/* The kernel may complain as late as the teardown. */
		if (!name[1])
			pool_free(objects.pool);
		fprintf(worker.channel, "%c\n", MESSAGE_END);
	}
	/* This can wait long for the kernel, and the supervisor would start no job meanwhile. */
	if (!any_probes || (!tracefs_ready() && !tracefs_delete(t->group)))
		fprintf(worker.channel, "%c\n", MESSAGE_NO_EVENTS);
	pool_free(pool);
	return fclose(worker.channel) ? 1 : 0;
}
