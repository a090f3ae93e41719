/* SPDX-License-Identifier: GPL-2.0 */
/* The cases of a run, in the order in which they are reported, and what became of each. */
#ifndef RUN_PLAN_H
#define RUN_PLAN_H

#include "harness/faults.h"
#include "harness/kinds.h"
#include "harness/protocol.h"
#include "run/options.h"

/* It stands for the run itself, and so comes last. */
#define RUN_CASE "kernel_log.quiet"
#define STRAY_WARNING "the kernel logged a warning that was traced to no case"

/* A failed check. */
struct finding {
	const char *key, *line;
	struct text evidence, recipe;
	/* Set with the verdict: the entry that describes it, and whether --fault names that. */
	const struct fault *fault;
	bool wanted, fails;
};

enum stage {
	WAITING,
	RUNNING,
	DONE
};

enum verdict {
	PASSED,
	SKIPPED,
	KNOWN,
	FAILED,
	NR_VERDICTS
};

struct planned {
	const char *program, *name, *subject, *batch;
	/* The fixture row that it uses, or "-". */
	const char *row;
	enum probing probing;
	/* A filter selects it and no other. */
	bool named;
	enum stage stage;
	/* When it was DONE, and whether it was running when the kernel warned. */
	double ended;
	bool suspect;
	enum verdict verdict;

	struct finding *findings;
	size_t nr_findings;
	struct text notes, explanations;
	/* Those of perf's whose answers it checked. */
	struct strings back_ends;
	const char *skip_reason, *remedy;
	/* The one of NEED_NAMES for want of which it skipped, if any. */
	const char *unmet;
};

/* Start with { .pool = pool }. */
struct plan {
	struct pool *pool;
	struct planned *cases;
	size_t count;
	/* The one program that it holds, or NULL if it holds all. */
	const char *only_program;
	/* The names of the cases that plan_select() left out. */
	struct strings left_out;
	/* The programs that were not asked for their cases, since none can be selected. */
	struct strings unlisted;
	/* The first warning of the kernel that is no case's, until the RUN_CASE takes it. */
	const char *stray_warning;
};

struct planned *plan_add(struct plan *plan, const char *program, const char *name,
			 const char *subject, const char *batch);
/*
 * Adds the cases in the file @list, or if that is empty, asks the test program at @path for them.
 */
int plan_add_program(struct plan *plan, const char *path, const char *list);
bool plan_needs_perf(const struct plan *plan);
/* The glob for the cases that @filter selects, or NULL if it selects none. */
const char *plan_glob(const struct plan *plan, const char *filter);
/* By the names alone: whether @filter may select a case of @program, or of an unlisted one. */
bool filter_may_select(const char *filter, const char *program);
bool plan_may_lack(const struct plan *plan, const char *filter);
/*
 * Keeps what the filters, --only and the shard select, among the cases of the entries in @wanted if
 * it has any. A filter that matches nothing is an error.
 */
int plan_select(struct plan *plan, const struct options *options, const struct faults *wanted);
bool same_batch(const struct planned *a, const struct planned *b);
/* Adds an error of the harness to a case. */
struct finding *plan_fail(struct planned *c, const char *format, ...) PRINTF(2, 3);

#endif
