// SPDX-License-Identifier: GPL-2.0
/* perf_defect() of perf.h. */
#include <fnmatch.h>
#include <signal.h>

#include "base/text.h"
#include "perf/perf.h"

#define SANITIZER_REPORTS LIST("*: runtime error: *", "*[A-Za-z]Sanitizer:*")

/* What perf and the C library print only when perf has a bug, whatever else the line says. */
#define BUGS                                                                            \
	LIST("bug: *", "internal error*", "this program has a bug*", "*program error.", \
	     "chain comparison error*", "*assertion *failed*", "*segmentation fault*",  \
	     "*(): invalid *", "*(): corrupted *", "corrupted size *", "*double free*", \
	     "*stack smashing*", "*buffer overflow detected*")

/* How perf and its libraries begin an error, as against a warning or a notice. */
#define ERRORS                                                                                    \
	LIST("error[: ]*", "perf: error*", "fatal*", "semantic error*", "failed to *",            \
	     "0x* ?0x*?: failed to process *", "can't parse sample*", "problem processing *",     \
	     "corrupted *chain*", "found invalid callchains*", "perf file header corrupt*",       \
	     "invalid header_*", "out of memory*", "not enough memory*", "* on standard output*", \
	     "couldn't run the workload*")

/*
 * Errors about one of several ways, after which perf tries the next, and about parts of the machine
 * that no case asks for. The checks of perf's answer show whether it mattered.
 */
#define HARMLESS                                                                                  \
	LIST("failed to *continuing*", "failed to *ignor*", "failed to *using default*",          \
	     "failed to *kcore*", "failed to *kallsyms*", "failed to *vmlinux*",                  \
	     "failed to *kernel*", "failed to *bpf*", "failed to *btf*", "failed to *schedstat*", \
	     "failed to *_topology*", "failed to find *", "failed to get *", "* as a pid*",       \
	     "error: trying to write * without libbpf*", "error registering * disabling it")

/* What perf prints, with a status other than 0, when the machine has too little memory for it. */
#define NO_MEMORY                                                                  \
	LIST("*cannot allocate memory*", "*out of memory*", "*not enough memory*", \
	     "permission error mapping pages*", "*failed to map segment*")

static bool fits(const char *const *globs, const char *line)
{
	for (; globs && *globs; globs++)
		if (!fnmatch(*globs, line, FNM_CASEFOLD))
			return true;
	return false;
}

/* Whether a line of the error output fits @wanted and not @unwanted. If so, it sets the error. */
static bool printed(const struct outcome *outcome, const char *who, const char *const *wanted,
		    const char *const *unwanted)
{
	struct pool *pool = pool_new(NULL);
	const struct strings lines = split(pool, outcome->err, "\r\n");
	bool found = false;

	for (size_t i = 0; i < lines.count && !found; i++) {
		const char *line = trim(pool_strdup(pool, lines.items[i]));

		found = fits(wanted, line) && !fits(unwanted, line);
		if (found)
			error_set(0, "%s %s, and printed \"%.200s\"\n%.1000s", who, outcome->how,
				  line, outcome->err);
	}
	pool_free(pool);
	return found;
}

const char *perf_defect(const struct outcome *outcome, const char *who)
{
	if (printed(outcome, who, SANITIZER_REPORTS, NULL))
		return "perf.sanitizer";
	if (outcome->status && printed(outcome, who, NO_MEMORY, NULL))
		return "harness.memory";
	if (outcome->status < 0) {
		outcome_check(outcome, who);
		/* No bug of perf's raises SIGKILL, but the kernel's OOM killer does. */
		if (!outcome->stopped && outcome->signal == SIGKILL)
			return "harness.memory";
		return outcome->stopped ? "perf.hung" : "perf.crashed";
	}
	/* This "internal error" is an ordinary refusal. */
	if (printed(outcome, who, BUGS, outcome->status ? LIST("* invalid event name.") : NULL))
		return outcome->status ? "perf.crashed" : "perf.unreported";
	return !outcome->status && printed(outcome, who, ERRORS, HARMLESS) ? "perf.unreported" :
									     NULL;
}
