// SPDX-License-Identifier: GPL-2.0
#include "callchain/frame_pointer.h"

#include <string.h>

#include "binary/cfi.h"
#include "fixture/features.h"

/* Nothing is mapped this low, so a frame pointer with such a value ends the walk. */
#define FIRST_PAGE_END 4096

/* The kernel's walk, as we predict it over the true frames from @top to @last. */
struct prediction {
	struct test *t;
	const struct pc *top, *last;
	struct expected_stack *expected;
	struct text *why;
};

/* Without a @pc, it adds a stale entry. */
static struct entry_rule *add_entry(struct pool *pool, struct expected_stack *chain,
				    const struct pc *pc)
{
	size_t count = chain->stack.count;
	struct entry_rule *rule = PUSH(pool, chain->rules, count);

	*PUSH(pool, chain->stack.pcs, chain->stack.count) = pc ? *pc : (struct pc){ 0 };
	rule->stale = !pc;
	return rule;
}

static struct entry_rule *show(const struct prediction *p, const struct pc *pc)
{
	return add_entry(p->t->pool, p->expected, pc);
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

static void hide_caller(const struct prediction *p, const struct pc *pc)
{
	if (p->why)
		text_printf(p->why,
			    "the kernel cannot see %s: its callee %s has no frame record there\n",
			    name_of(p->t->pool, pc + 1), name_of(p->t->pool, pc));
}

/* Whether the kernel adds the probed function's caller by itself; -1 after failing the case. */
static int adds_caller(const struct prediction *p, const struct cfi_row *row)
{
	const struct entry_repair *repair = repair_at(p->top);

	if (repair && !row->frameless)
		p->expected->cause = "like-entry";
	return repair && row->frameless ? kernel_repairs(p->t, repair) : 0;
}

/* The CFI does not always say whether the frame pointer is on the record yet; its value does. */
static bool is_on_record(const struct pc *pc, const struct cfi_row *row)
{
	return row->has_record &&
	       (!pc[0].knows_frame_pointer || !pc[1].stack_pointer ||
		pc[0].frame_pointer == pc[1].stack_pointer + (uint64_t)row->record_at);
}

static bool keeps_frame_pointer(const struct pc *pc, const struct cfi_row *row)
{
	return !row->saves_frame_pointer ||
	       (pc[0].knows_frame_pointer && pc[1].knows_frame_pointer &&
		pc[0].frame_pointer == pc[1].frame_pointer);
}

/* A frame shows because its callee has a record, not because it has one itself. */
static bool walk_records(const struct prediction *p)
{
	const struct pc *pc;
	struct cfi_row row;

	for (pc = p->top; pc < p->last; pc++) {
		int shows;

		/* The kernel has made a record of the interrupted code's registers. */
		if (pc->signal_return) {
			show(p, pc + 1 < p->last && pc[1].caller_in_link ? pc + 2 : NULL);
			continue;
		}
		if (!pc_cfi_row(pc, &row) ||
		    (!is_on_record(pc, &row) && !keeps_frame_pointer(pc, &row)))
			break;
		shows = pc == p->top ? adds_caller(p, &row) : 0;
		if (shows < 0)
			return false;
		if (shows || is_on_record(pc, &row))
			show(p, pc + 1);
		else
			hide_caller(p, pc);
	}
	p->expected->open_ended = !pc->knows_frame_pointer || pc->frame_pointer >= FIRST_PAGE_END;
	return true;
}

/* The same, but only the stack can tell which functions keep a back chain. */
static void walk_back_chain(const struct prediction *p)
{
	struct cfi_row row;

	for (const struct pc *pc = p->top;
	     pc < p->last && !pc->signal_return && pc_cfi_row(pc, &row); pc++) {
		if (row.frameless)
			hide_caller(p, pc);
		else if (pc->chained && row.saves_return)
			show(p, pc + 1);
		else
			break;
	}
	p->expected->open_ended = true;
}

/*
 * Code that is not in a call may have its return address in the link register, in its caller's
 * frame, or in both. The kernel copies the first, and the second if the code has a frame. At a
 * signal it starts over with the interrupted code.
 */
static void walk_link_first(const struct prediction *p)
{
	struct expected_stack *expected = p->expected;
	const struct pc *pc;
	struct cfi_row row;

	for (pc = p->top; pc < p->last; pc++) {
		if (pc->after_call) {
			show(p, pc + 1);
		} else if (!pc_cfi_row(pc, &row)) {
			break;
		} else if (row.signal_frame) {
			expected->rules[expected->stack.count - 1].optional = true;
			expected->cause = "signal-frame";
			show(p, pc + 1);
		} else {
			show(p, pc->caller_in_link ? pc + 1 : NULL);
			if (!row.frameless)
				show(p, row.saves_return ? pc + 1 : NULL);
		}
	}
	expected->open_ended = !pc->outermost;
	/* The last frame's return address, which is 0. */
	if (pc->outermost)
		show(p, NULL)->optional = true;
}

/* Which of the entries that walk_link_first() gives for the probed function is spare; 0 if none. */
static size_t spare_entry(const struct pc *top, const struct cfi_row *row)
{
	if (row->frameless)
		return !top->caller_in_link;
	return row->saves_return ? 1 : 2;
}

/* perf record samples the link register only if an option, not an event's term, asks for chains. */
static bool samples_link(const struct route *route)
{
	return route->source == SCRIPT && (!route->options || list_has(route->options, "-g") ||
					   list_has(route->options, "--call-graph"));
}

/* Makes of the kernel's @chain what perf should show of it by @route. */
static void amend_as_perf(struct pool *pool, const struct route *route, const struct stack *whole,
			  struct expected_stack *chain)
{
	const struct expected_stack kernel = *chain;
	const struct pc *top = whole->pcs;
	struct cfi_row row;
	size_t spare = 0;
	bool adds;

	if (route->source == NATIVE || whole->count < 2 || !pc_cfi_row(top, &row))
		return;
	adds = top->object->arch->perf_adds_caller && !row.saves_return;
	if (adds && route->source == SCRIPT && route->max_stack)
		chain->cause = "added-caller";
	if (top->object->arch->walk == WALK_LINK_FIRST) {
		spare = spare_entry(top, &row);
		if (!spare && row.saves_return)
			chain->cause = "saved-without-frame";
	}
	chain->surplus = adds - !!spare;
	chain->stack = (struct stack){ 0 };
	chain->rules = NULL;
	for (size_t i = 0; i < kernel.stack.count; i++) {
		if (!spare || i != spare)
			*add_entry(pool, chain, &kernel.stack.pcs[i]) =
				kernel.rules ? kernel.rules[i] : (struct entry_rule){ 0 };
		if (adds && !i)
			*add_entry(pool, chain, top + 1) =
				(struct entry_rule){ .optional = !samples_link(route) };
	}
}

const struct expected_stack *predict_chain(struct test *t, const struct route *route,
					   const struct expected_stack *whole, struct text *why)
{
	struct prediction p = { .t = t, .top = whole->stack.pcs, .why = why };
	enum walk walk;

	if (route->unwinder == DWARF || !whole->stack.count)
		return whole;
	walk = arch_host()->walk;
	p.last = p.top + whole->stack.count - 1;
	p.expected = pool_copy(t->pool, whole, sizeof(*whole));
	p.expected->stack = (struct stack){ 0 };
	p.expected->must_go_on = false;
	show(&p, p.top);
	if (walk == WALK_LINK_FIRST)
		walk_link_first(&p);
	else if (walk == WALK_BACK_CHAIN)
		walk_back_chain(&p);
	else if (!walk_records(&p))
		return NULL;
	amend_as_perf(t->pool, route, &whole->stack, p.expected);
	return p.expected;
}
