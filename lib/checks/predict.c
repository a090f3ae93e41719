// SPDX-License-Identifier: GPL-2.0
#include "checks/predict.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/cfi.h"
#include "binary/symbols.h"
#include "checks/observe.h"

/* Nothing is mapped this low, so a frame pointer with such a value ends the walk. */
#define FIRST_PAGE_END 4096

/* The example has no frame record, so only the repair can put main() second in its chain. */
static int try_repair(struct test *t, const struct entry_repair *repair)
{
	const char *path = suite_file(t->pool, "fixtures/support/entry");
	const struct workload workload = {
		PROBES(test_probe_function(t, repair->example, path, repair->example, false)),
		LIST(path),
	};
	const struct recording *recording = observe_hits(t, NULL, &workload);
	const struct stack *fp = recording ? &recording->hits[0].fp : NULL;
	const struct symbol *caller;
	uint64_t address;

	if (!fp)
		return -1;
	if (fp->count < 2 || !pc_locate(&fp->pcs[1], &address))
		return 0;
	caller = symbol_at(fp->pcs[1].object, address);
	return caller && equal(caller->name, "main");
}

/* The answer serves the whole run. It is kept as a link's target, which appears all at once. */
int kernel_repairs(struct test *t, const struct entry_repair *repair)
{
	const char *link = pool_printf(t->pool, "%s/../%s", t->scratch, repair->example);
	char answer;
	int repairs;

	if (readlink(link, &answer, 1) == 1)
		return answer == 'y';
	repairs = try_repair(t, repair);
	if (repairs >= 0 && symlink(repairs ? "yes" : "no", link))
		note(t, "another batch has tried %s too", repair->example);
	return repairs;
}

static const struct entry_repair *repair_at(const struct pc *pc)
{
	for (const struct entry_repair *r = pc->object->arch->repairs; r && r->bytes; r++) {
		const void *bytes = object_bytes(pc->object, pc->offset, strlen(r->bytes));

		if (bytes && !memcmp(bytes, r->bytes, strlen(r->bytes)))
			return r;
	}
	return NULL;
}

static const char *name_of(struct pool *pool, const struct pc *pc)
{
	struct chain chain = { 0 };

	pc_symbolise(pool, pc, false, &chain);
	return frame_text(pool, chain.frames);
}

/* Whether the kernel adds the probed function's caller by itself; -1 after failing the case. */
static int adds_caller(struct test *t, const struct pc *pc, const struct cfi_row *row,
		       struct expectation *expected)
{
	const struct entry_repair *repair = repair_at(pc);

	if (repair && !row->return_on_top)
		expected->circumstance = "the probed instruction looks like a function's first";
	return repair && row->return_on_top ? kernel_repairs(t, repair) : 0;
}

static bool keeps_frame_pointer(const struct pc *pc, const struct cfi_row *row)
{
	return !row->saves_frame_pointer ||
	       (pc[0].knows_frame_pointer && pc[1].knows_frame_pointer &&
		pc[0].frame_pointer == pc[1].frame_pointer);
}

const struct expectation *predict(struct test *t, const struct route *route,
				  const struct expectation *truth, struct text *why)
{
	const struct pc *pc = truth->stack.pcs, *last = pc + truth->stack.count - 1;
	struct expectation *expected;

	if (route->unwinder == DWARF || !truth->stack.count)
		return truth;
	expected = pool_copy(t->pool, truth, sizeof(*truth));
	expected->stack = (struct stack){ 0 };
	expected->must_go_on = false;
	*PUSH(t->pool, expected->stack.pcs, expected->stack.count) = *pc;
	/* A frame shows because its callee has a record, not because it has one itself. */
	for (; pc < last; pc++) {
		struct cfi_row row;
		uint64_t address;
		int shows;

		if (!pc_locate(pc, &address) || !cfi_row_at(pc->object, address, &row) ||
		    (!row.has_record && !keeps_frame_pointer(pc, &row)))
			break;
		shows = pc == truth->stack.pcs ? adds_caller(t, pc, &row, expected) : 0;
		if (shows < 0)
			return NULL;
		if (shows || row.has_record)
			*PUSH(t->pool, expected->stack.pcs, expected->stack.count) = pc[1];
		else if (why)
			text_printf(why,
				    "%s cannot show: its callee %s has no frame record there\n",
				    name_of(t->pool, pc + 1), name_of(t->pool, pc));
	}
	expected->open_ended = !pc->knows_frame_pointer || pc->frame_pointer >= FIRST_PAGE_END;
	return expected;
}
