// SPDX-License-Identifier: GPL-2.0
#include "perf/perf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/self.h"
#include "base/text.h"

const char *perf_find(struct pool *pool)
{
	const char *name = getenv("PERF");

	return program_find(pool, name && *name ? name : "perf");
}

int perf_configure(struct pool *pool, const struct perf *perf, const char *lines)
{
	return file_append(pool_printf(pool, "%s/.perfconfig", perf->home), lines);
}

struct perf *perf_new(struct pool *pool, const char *scratch)
{
	struct perf *perf = pool_alloc(pool, sizeof(*perf));
	char *dir = pool_printf(pool, "%s/perf.XXXXXX", scratch);
	struct strings env = { .pool = pool };

	perf->path = perf_find(pool);
	if (!perf->path)
		return NULL;
	perf->home = perf->dir = mkdtemp(dir);
	if (!perf->dir) {
		error_set(errno, "cannot make a folder in %s", scratch);
		return NULL;
	}
	/* The rest of the environment stays, for a wrapper script or a perf built in a tree. */
	strings_extend(&env, LIST(pool_printf(pool, "HOME=%s", dir), "PERF_CONFIG_NOSYSTEM=1",
				  "PERF_CONFIG", "PERF_CONFIG_NOGLOBAL", "PERF_BUILDID_DIR",
				  "PERF_PAGER=cat", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
				  "DEBUGINFOD_URLS=", "LD_PRELOAD", "LC_ALL=C", "LANGUAGE"));
	/*
	 * glibc then fills new memory with 0xfe and freed memory with 0x01, so a perf that reads
	 * either goes wrong in every run. What passes through the tcache would not be filled.
	 */
	strings_extend(&env,
		       LIST("MALLOC_PERTURB_=1", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"));
	perf->env = env.items;
	return perf;
}

static void log_call(const struct perf *perf, const char *const *argv,
		     const struct outcome *outcome)
{
	struct perf_log *log = perf->log;
	struct strings copy = { .pool = log->pool };

	for (; *argv; argv++)
		strings_add(&copy, pool_strdup(log->pool, *argv));
	*PUSH(log->pool, log->calls, log->count) =
		(struct perf_logged){ copy.items, perf->env, perf->home,
				      perf->dir,  outcome,   outcome->status };
}

/* A wrapper script tells of perf's crash as a shell does, by its exit status. */
static const struct outcome *with_crash(struct pool *pool, const struct outcome *outcome)
{
	static const int signals[] = { SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV };

	for (size_t i = 0; outcome && i < ARRAY_SIZE(signals); i++) {
		if (outcome->status == 128 + signals[i]) {
			struct outcome *crash = pool_copy(pool, outcome, sizeof(*outcome));

			crash->status = -1;
			crash->signal = signals[i];
			crash->how = wait_status_text(pool, W_EXITCODE(0, signals[i]));
			return crash;
		}
	}
	return outcome;
}

const struct outcome *perf_run(struct pool *pool, const struct perf *perf, const char *const *args)
{
	struct strings argv = { .pool = pool };
	const struct outcome *outcome;

	strings_extend(&argv, perf->launcher);
	strings_add(&argv, perf->path);
	/* For root, perf trace takes rings four times the usual size, or fails. */
	if (equal(*args, "trace") && !self_can_lock_rings(2u << 20)) {
		strings_extend(&argv, LIST("trace", "-m", "512K"));
		args++;
	}
	strings_extend(&argv, args);
	outcome = child_run(
		pool, &(struct command){ .argv = argv.items, .env = perf->env, .dir = perf->dir });
	outcome = with_crash(pool, outcome);
	if (outcome && perf->log)
		log_call(perf, argv.items, outcome);
	return outcome;
}

const char *perf_version(struct pool *pool, const struct perf *perf)
{
	static const char lead[] = "perf version ";
	const struct outcome *outcome = perf_run(pool, perf, LIST("--version"));
	const char *version;

	if (outcome_check(outcome, "perf --version"))
		return NULL;
	version = strstr(outcome->out, lead);
	if (!version)
		return "";
	version += strlen(lead);
	return pool_strndup(pool, version, strcspn(version, " \n"));
}
