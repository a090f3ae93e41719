// SPDX-License-Identifier: GPL-2.0
#include "checks/trials.h"

#include <unistd.h>

#include "binary/symbols.h"
#include "checks/observe.h"

#define LONGEST_BRANCH 6

/* The answer is kept as a link's target, which appears all at once. */
static int try_once(struct test *t, int (*trial)(struct test *t, const char *name),
		    const char *name)
{
	const char *link = pool_printf(t->pool, "%s/../trial-%s", t->scratch, name);
	char kept;
	int answer;

	if (readlink(link, &kept, 1) == 1)
		return kept == 'y';
	answer = trial(t, name);
	if (answer >= 0 && symlink(answer ? "yes" : "no", link))
		note(t, "another batch has tried %s too", name);
	return answer;
}

static const struct recording *hits_of(struct test *t, const char *function)
{
	const char *path = suite_file(t->pool, "fixtures/support/entry");
	const struct workload workload = {
		PROBES(test_probe_function(t, function, path, function, false)),
		LIST(path),
	};

	return observe_hits(t, NULL, &workload);
}

static const struct stack *chain_at(struct test *t, const char *function)
{
	const struct recording *recording = hits_of(t, function);

	return recording ? &recording->hits[0].fp : NULL;
}

/* The example has no frame record, so only the repair can put main() second in its chain. */
static int try_repair(struct test *t, const char *example)
{
	const struct stack *fp = chain_at(t, example);
	const struct symbol *caller;
	uint64_t address;

	if (!fp)
		return -1;
	if (fp->count < 2 || !pc_locate(&fp->pcs[1], &address))
		return 0;
	caller = symbol_at(fp->pcs[1].object, address);
	return caller && equal(caller->name, "main");
}

int kernel_repairs(struct test *t, const struct entry_repair *repair)
{
	return try_once(t, try_repair, repair->example);
}

/* Any walk, however broken, starts with the probed place. */
static int try_walk(struct test *t, const char *function)
{
	const struct stack *fp = chain_at(t, function);

	return fp ? fp->count > 0 : -1;
}

int kernel_walks(struct test *t)
{
	return try_once(t, try_walk, "main");
}

bool route_has_chains(struct test *t, const struct route *route)
{
	const struct arch *arch = arch_host();
	int walks;

	if (route->unwinder != FP || !arch || !arch->old_kernels_do_not_walk)
		return true;
	walks = kernel_walks(t);
	if (!walks)
		skip(t, "this kernel gives no user frame-pointer chain", "boot Linux 6.7 or later");
	return walks > 0;
}

static int try_write(struct test *t, const char *function)
{
	const struct recording *recording = hits_of(t, function);

	return recording ? equal(recording->outcome->out, "done\n") : -1;
}

int kernel_keeps_writes(struct test *t)
{
	return try_once(t, try_write, "writes_saved_register");
}

static int try_step(struct test *t, const char *what)
{
	const struct outcome *outcome =
		run_program(t, LIST(suite_file(t->pool, "fixtures/support/step"), what));

	return outcome ? !equal(outcome->out, "lost\n") : -1;
}

bool can_be_probed(struct test *t, const struct object *object, uint64_t address)
{
	const struct arch *arch = object->arch;
	const uint8_t *code = NULL;
	uint64_t offset;

	if (arch && !object_offset_of(object, address, &offset))
		code = object_bytes(object, offset, LONGEST_BRANCH);
	if (code && arch->is_branch && arch->is_branch(code) && !try_once(t, try_step, "branch"))
		note(t, "no probe is set on a branch, since this machine cannot single-step one");
	else if (code && arch->may_write_saved_register && arch->may_write_saved_register(code) &&
		 !kernel_keeps_writes(t))
		note(t,
		     "no probe is set on a write to a saved register: see kernel.saved-register");
	else
		return true;
	return false;
}

bool steps_comparisons(struct test *t)
{
	const struct arch *arch = arch_host();

	return !arch || !arch->is_branch || try_once(t, try_step, "condition") ||
	       skip(t, "this machine loses the condition code when it single-steps",
		    "use real hardware");
}
