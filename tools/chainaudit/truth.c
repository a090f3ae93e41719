// SPDX-License-Identifier: GPL-2.0
#include "truth.h"

#include <inttypes.h>

#include "binary/symbols.h"
#include "callchain/frame_pointer.h"
#include "request.h"

/* The few instructions at a file's entry point need no CFI: nothing has called them. */
#define ENTRY_CODE_SIZE 64

const char *function_text(struct pool *pool, const struct pc *pc)
{
	struct chain chain = { 0 };

	pc_symbolise(pool, pc, false, &chain);
	if (chain.frames->symbol)
		return pool_printf(pool, "%.200s()", chain.frames->symbol);
	return pool_printf(pool, "%s+0x%" PRIx64, base_name(pc->path ?: UNKNOWN), pc->offset);
}

static bool is_outermost(const struct pc *pc)
{
	struct cfi_row row;

	return pc->outermost || (pc_cfi_row(pc, &row) && row.outermost);
}

static bool is_at_entry_point(const struct pc *pc)
{
	uint64_t address;

	return pc->after_call && pc_locate(pc, &address) && pc->object->header.e_entry &&
	       address - pc->object->header.e_entry < ENTRY_CODE_SIZE;
}

/* Each goroutine's stack ends in this function, though Go's CFI for x86 does not say so. */
static bool ends_goroutine(const struct pc *pc)
{
	uint64_t address;
	const struct symbol *symbol =
		pc_locate(pc, &address) ? symbol_at(pc->object, address) : NULL;

	return symbol && list_has(LIST("runtime.goexit", "runtime.goexit.abi0"), symbol->name);
}

/* A return address that no call has left shows a made-up stack, or CFI that has misled us. */
static bool can_be_caller(const struct pc *pc)
{
	const struct arch *arch = pc->object->arch;
	const uint8_t *code = object_bytes(pc->object, pc->offset - LONGEST_CALL, LONGEST_CALL);

	return !pc->after_call || !arch || !arch->follows_call ||
	       (code && arch->follows_call(code + LONGEST_CALL)) || is_outermost(pc);
}

static struct cause doubt_at_end(struct pool *pool, const struct stack *stack)
{
	const struct pc *last = &stack->pcs[stack->count - 1];
	const char *file = base_name(last->path ?: UNKNOWN);
	struct cause doubt = { .verdict = UNSURE };

	if (stack->end == STACK_WHOLE || (stack->end == STACK_NO_CFI && is_at_entry_point(last)))
		return doubt;
	doubt.id = pool_printf(pool, "end %d %s", stack->end, file);
	doubt.text = pool_printf(pool, "the callers of %s%s%s are not known: %s",
				 last->object ? function_text(pool, last) : "a frame",
				 last->path ? " in " : "", last->path ? file : "",
				 stack_end_text(stack->end));
	if (stack->end == STACK_GENERATED)
		doubt.text = "the callers of generated code are not known, since it has no CFI";
	if (stack->end == STACK_NO_CFI)
		doubt.remedy = pool_printf(
			pool,
			"rebuild %s with -fasynchronous-unwind-tables, or give its assembly .cfi directives",
			file);
	return doubt;
}

static size_t first_on_other_stack(const struct stack *stack)
{
	for (size_t i = 1; i < stack->count; i++) {
		const struct pc *pc = &stack->pcs[i];
		const bool interrupted = i > 1 && !pc->after_call && !pc[-1].after_call;

		if (pc->stack_pointer < pc[-1].stack_pointer ||
		    (interrupted && pc->stack_pointer - pc[-1].stack_pointer > LARGEST_DUMP))
			return i;
	}
	return 0;
}

struct sure_stack sure_stack_of(struct pool *pool, const struct live_hit *hit)
{
	const struct stack *all = &hit->stack;
	struct sure_stack sure = { .stack = *all, .doubt.verdict = UNSURE };
	size_t count = !!all->count;

	while (count < all->count && all->pcs[count].object &&
	       (all->pcs[count].address == all->pcs[count - 1].address ||
		can_be_caller(&all->pcs[count])))
		count++;
	if (count < all->count && ends_goroutine(&all->pcs[count])) {
		count++;
	} else if (!count) {
		sure.doubt.text = "the kernel gave us neither registers nor a chain";
	} else if (count < all->count && (all->pcs[count].object || !all->pcs[count].path)) {
		sure.doubt.id = "no call";
		sure.doubt.text = pool_printf(
			pool,
			"the callers of %s are not known: no call has left its return address, so the program has switched stacks or its CFI is wrong",
			function_text(pool, &all->pcs[count - 1]));
	} else {
		sure.doubt = doubt_at_end(pool, all);
	}
	sure.stack.count = count;
	sure.switched = first_on_other_stack(&sure.stack);
	return sure;
}

/* What is special about the hit, in the tags that known faults ask for. */
static const char *tags_of(struct test *t, const struct route *route, const struct live_hit *hit,
			   const struct stack *stack)
{
	struct history any = { 0 };
	bool context_value = false;

	for (size_t i = 0; i < stack->count && i < USUAL_MAX_STACK; i++) {
		const struct history history = maps_history(hit->mappings, &stack->pcs[i]);

		any.other_before |= history.other_before;
		any.other_before_exec |= history.other_before_exec;
		any.lower_before_exec |= history.lower_before_exec;
	}
	for (size_t i = 0; route->unwinder == FP && i < hit->fp.count; i++)
		context_value |= hit->fp.pcs[i].address >= PERF_CONTEXT_MAX;
	return pool_printf(t->pool, "%s%s%s%s%s", hit->tid != hit->pid ? " threads" : "",
			   any.other_before ? " after-dlclose" : "",
			   any.other_before_exec ? " second-program" : "",
			   any.lower_before_exec ? " after-exec" : "",
			   context_value ? " context-value" : "");
}

/* Where a stray frame pointer leads to no return address, perf may call the place what it likes. */
static void add_entry(struct pool *pool, struct expected_stack *chain, const struct pc *pc)
{
	size_t count = chain->stack.count;
	uint64_t address;
	const bool in_code = pc_locate(pc, &address) && object_is_code(pc->object, address);
	const bool stale = !in_code || !can_be_caller(pc);

	*PUSH(pool, chain->rules, count) = (struct entry_rule){
		.stale = stale,
		.optional = (stale && in_code) || pc->address >= PERF_CONTEXT_MAX,
	};
	*PUSH(pool, chain->stack.pcs, chain->stack.count) = *pc;
}

/*
 * The prediction from the CFI ends where a function has used the frame pointer for something else,
 * and it is wrong for code whose CFI does not mention its frame records, such as Go's. There, what
 * memory held at the hit says how the chain goes on.
 */
static struct expected_stack *with_records(struct pool *pool, const struct live_hit *hit,
					   const struct expected_stack *predicted)
{
	const struct stack *walked = &hit->fp;
	struct expected_stack *chain = pool_copy(pool, predicted, sizeof(*predicted));
	size_t agreed = 1, next = 1;

	if (arch_host()->walk == WALK_LINK_FIRST || !predicted->stack.count || !walked->count)
		return chain;
	for (; agreed < predicted->stack.count; agreed++) {
		const struct entry_rule *rule = &predicted->rules[agreed];

		if (agreed == 1 && predicted->surplus > 0)
			continue;
		if (next == walked->count)
			return chain;
		if (!rule->stale &&
		    predicted->stack.pcs[agreed].address != walked->pcs[next].address)
			break;
		next++;
	}
	if (next < walked->count && !hit->fp_is_in_memory)
		return chain;
	chain->stack.count = agreed;
	chain->open_ended = false;
	for (; next < walked->count; next++)
		add_entry(pool, chain, &walked->pcs[next]);
	return chain;
}

struct expected_stack *expected_of(struct test *t, const struct route *route,
				   const struct live_hit *hit, const struct sure_stack *sure,
				   struct expectation expect)
{
	struct expected_stack *whole = pool_alloc(t->pool, sizeof(*whole));
	const struct expected_stack *predicted;
	struct pc *pcs = pool_copy(t->pool, sure->stack.pcs, sure->stack.count * sizeof(*pcs));

	/* No dump reaches another stack, wherever that lies. */
	for (size_t i = sure->switched; i && route->unwinder == DWARF && i < sure->stack.count; i++)
		pcs[i].stack_pointer = INT64_MAX;
	*whole = (struct expected_stack){
		.stack = { pcs, sure->stack.count, STACK_WHOLE },
		.expect = expect,
		.open_ended = hit->stack.end != STACK_WHOLE || sure->stack.count < hit->stack.count,
		.tags = tags_of(t, route, hit, &sure->stack),
	};
	if (route->unwinder == DWARF)
		return whole;
	predicted = predict_chain(t, route, whole, NULL);
	return predicted ? with_records(t->pool, hit, predicted) : NULL;
}
