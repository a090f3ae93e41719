// SPDX-License-Identifier: GPL-2.0
#include "command/command.h"

#include "base/file.h"
#include "base/isolate.h"

struct perf_use *perf_use(struct test *t)
{
	const void **known = memo(t, "perf");

	if (!*known)
		*known = pool_copy(t->pool, &(struct perf_use){ .log.pool = t->pool },
				   sizeof(struct perf_use));
	return (struct perf_use *)*known;
}

int hide_kernel_symbols(struct test *t)
{
	const void **hidden = memo(t, "kallsyms");

	if (!*hidden && file_exists("/proc/kallsyms") && !isolate_mounts() &&
	    isolate_bind("/dev/null", "/proc/kallsyms"))
		return -1;
	*hidden = t;
	return 0;
}

const struct perf *test_perf(struct test *t)
{
	struct perf *perf = perf_new(t->pool, t->scratch);

	if (perf && t->reproducing)
		perf->log = &perf_use(t)->log;
	return must(t, perf) ? perf : NULL;
}

const struct perf_features *test_perf_features(struct test *t)
{
	return perf_use(t)->features;
}

void note_perf(struct test *t, const struct outcome *outcome)
{
	perf_use(t)->latest = outcome;
	note(t, "ran: %s", outcome->line);
}

bool check_perf(struct test *t, const struct outcome *outcome, const char *who, const char *tags)
{
	const char *kind = perf_defect(outcome, who);

	note_perf(t, outcome);
	if (kind)
		must_as(t, false, tagged(t, kind, tags));
	return outcome->status >= 0;
}

const struct outcome *run_perf(struct test *t, const struct perf *perf, const char *const *args)
{
	const struct outcome *outcome = perf ? perf_run(t->pool, perf, args) : NULL;

	if (!perf || !must(t, outcome))
		return NULL;
	return check_perf(t, outcome, pool_printf(t->pool, "perf %s", args[0]), NULL) ? outcome :
											NULL;
}

bool perf_succeeded(struct test *t, const struct outcome *outcome, const char *who)
{
	return outcome && must_as(t, !outcome_check(outcome, who), "perf.failed");
}

const struct outcome *run_program(struct test *t, const char *const *argv)
{
	const struct outcome *outcome;

	note(t, "ran: %s", shell_words(t->pool, argv));
	outcome = child_run(t->pool, &(struct command){ .argv = argv });
	return must(t, !outcome_check(outcome, base_name(argv[0]))) ? outcome : NULL;
}
