// SPDX-License-Identifier: GPL-2.0
/*
 * Through a uprobe's whole life, each consumer (a perf event, or an instance of the trace) counts
 * the calls in its scope and no others, and only processes in some scope have a breakpoint and a
 * raised semaphore.
 *
 * A to D are tasks of fixtures/remote.c. In expect_round(), each calls subject() once in each of
 * its mappings and second() once, and then compares its code with the file. .probed has the tasks
 * that must find a breakpoint, and .hits the new hits of each open consumer, the oldest first.
 *
 * The steps are in lifecycle_*.c. perf's events stay registered for the batch, with sites in every
 * copy of the program, and come and go through their filter of tasks. Those of the trace, the PMU
 * and BPF's links register and unregister the uprobe itself, which takes far longer.
 *
 * The cases optimised.* take the same steps where subject() starts with a nop, of which the kernel
 * makes a call at its first hit.
 */
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lifecycle_bpf.h"
#include "lifecycle_memory.h"
#include "lifecycle_perf.h"
#include "lifecycle_trace.h"
#include "probetest.h"

static void unmount(void *path)
{
	umount2(path, MNT_DETACH);
}

/* The program, as the folder "top" shows it once that is mounted. NULL if it cannot be. */
static struct object *copy_in_mount(struct test *t, const char *type)
{
	const char *base = test_folder(t), *from = fixture_path(t, "remote");
	char *top = pool_printf(t->pool, "%s/top", base);
	const char *path = pool_printf(t->pool, "%s/remote", top);
	const bool overlay = equal(type, "overlay");

	mkdir(top, 0700);
	/* In a user namespace, the batch would lose the right to trace. */
	if (geteuid() || isolate_mounts() ||
	    (overlay && !test_copy(t, from, pool_printf(t->pool, "%s/lower/remote", base))) ||
	    mount(type, top, type, 0,
		  overlay ? pool_printf(t->pool, "lowerdir=%s/lower:%s", base, test_folder(t)) :
			    "huge=always"))
		return NULL;
	pool_defer(t->pool, unmount, top);
	if (!overlay && !must(t, !file_copy(from, path) && !truncate(path, 2 << 20)))
		return NULL;
	return test_object(t, path);
}

/* By enum remote_copy, with NULL for each that this machine cannot have. */
static struct object *const *batch_copies(struct test *t, const char *batch)
{
	const void **known = memo(t, "copies");
	struct object **copies = *known ? NULL : pool_alloc(t->pool, NR_COPIES * sizeof(void *));

	if (!copies)
		return *known;
	copies[PLAIN] = private_object(t, "remote");
	if (!batch) {
		copies[OPTIMISED] = optimised_remote(t);
		copies[ON_HUGE_PAGES] = copy_in_mount(t, "tmpfs");
		copies[ON_OVERLAY] = copy_in_mount(t, "overlay");
	}
	return *known = copies;
}

/* NULL if it skipped or failed the case. */
static struct scenario *start(struct test *t, const struct lifecycle *row, enum remote_copy copy)
{
	struct object *const *copies = batch_copies(t, row->batch);
	const char *unprobed = pool_printf(t->pool, "%s/unprobed", t->scratch);
	struct scenario *s = NULL;

	if (!need_features(t, row->features) || (copy == OPTIMISED && !optimised_nop(t)))
		return NULL;
	if (copy == UNPROBED && test_copy(t, fixture_path(t, "remote"), unprobed))
		s = scenario_new(t, test_object(t, unprobed), copies);
	else if (copies[copy])
		s = scenario_new(t, copies[copy], copies);
	else if (copy == ON_HUGE_PAGES || copy == ON_OVERLAY)
		skip(t, "that file system cannot be mounted here",
		     "as root, boot with CONFIG_OVERLAY_FS and CONFIG_TRANSPARENT_HUGEPAGE, and use a plain TMPDIR");
	if (s && copy == OPTIMISED)
		expect_optimised(s);
	return s;
}

/* Takes the steps of the rows that it continues too, unless their own cases have done so. */
static struct scenario *take_steps(struct test *t, const struct lifecycle *row,
				   enum remote_copy copy)
{
	struct scenario *s;

	if (!row->continues)
		s = start(t, row, copy);
	else
		s = (void *)*memo(t, "after %s", row[-1].name) ?: take_steps(t, row - 1, copy);
	if (s && row->continues && !scenario_goes_on(s))
		fail(t, "this case continues %s, which has failed", row[-1].name);
	else if (s)
		row->steps(s);
	if (row[1].continues)
		*memo(t, "after %s", row->name) = s;
	else if (s)
		scenario_free(s);
	return s;
}

static void run_steps(struct test *t)
{
	take_steps(t, t->data, ((const struct lifecycle *)t->data)->copy);
}

static void run_optimised(struct test *t)
{
	take_steps(t, t->data, OPTIMISED);
}

static void add_rows(struct suite *suite, const struct lifecycle *row)
{
	for (const char *batch = NULL; row->name; row++) {
		struct test_case c = { .run = run_steps,
				       .data = row,
				       .needs = NEED_UPROBES | row->needs,
				       .build = suite_build(suite, "gcc-O2") };

		c.batch = batch = row->continues ? batch : row->batch;
		add_case(suite, c, "%s", row->name);
		c.run = run_optimised;
		if (row->optimised && arch_host() == &arch_x86_64)
			add_case(suite, c, "optimised.%s", row->name);
	}
}

void generate_cases(struct suite *suite)
{
	add_rows(suite, perf_lifecycles);
	add_rows(suite, memory_lifecycles);
	add_rows(suite, bpf_lifecycles);
	add_rows(suite, trace_lifecycles);
}
