// SPDX-License-Identifier: GPL-2.0
#include "mode_limits.h"

#include <inttypes.h>
#include <sys/param.h>

#include "binary/resolve.h"
#include "record/unwind.h"

/* A sample has at least this much besides its registers and its dump, and 65,535 bytes in all. */
#define SAMPLE_OVERHEAD 64
/* Remedies are rounded up to these, so that they still hold if the next run differs a little. */
#define DUMP_STEP 4096
#define DEPTH_STEP 16
#define WITH_FRAME_POINTERS "build with -fno-omit-frame-pointer and use --call-graph fp"

static uint32_t largest_dump(void)
{
	const int registers = __builtin_popcountll(unwind_register_mask(arch_host()));

	return LARGEST_DUMP - SAMPLE_OVERHEAD - (uint32_t)registers * (uint32_t)sizeof(uint64_t);
}

static uint32_t dumped_bytes(const struct request *request, const struct live_hit *hit)
{
	return (uint32_t)MIN(MIN(request->dump_size, largest_dump()), hit->resident);
}

/*
 * The comparison allows for return addresses in the caller's frame. Where calls push them there is
 * no need, and a chain must go on to within two words of the end of the dump.
 */
uint32_t dump_to_expect(const struct request *request, const struct live_hit *hit)
{
	const uint32_t bytes = dumped_bytes(request, hit);

	if (arch_host()->link_register || bytes + SAVE_AREA > largest_dump())
		return MAX(bytes, 1);
	return bytes + SAVE_AREA - 2 * (uint32_t)sizeof(uint64_t);
}

/* Up to the frame before @end. */
static uint64_t bytes_of(const struct stack *stack, size_t end)
{
	return stack->pcs[end - 1].stack_pointer - stack->pcs->stack_pointer;
}

static size_t depth_for(size_t frames)
{
	return roundup(frames + 1, DEPTH_STEP);
}

static bool dump_can_hold(const struct live_hit *hit, const struct sure_stack *sure)
{
	return !sure->switched && bytes_of(&sure->stack, sure->stack.count) <=
					  MIN(largest_dump() - SAVE_AREA, hit->resident);
}

/* The options that give the whole stack in DWARF mode, if dump_can_hold(). */
static const char *dwarf_options(struct pool *pool, const struct request *request,
				 const struct stack *stack)
{
	const uint64_t bytes = bytes_of(stack, stack->count) + SAVE_AREA;
	struct text options = { .pool = pool };

	if (bytes > (request->dump_size ?: USUAL_DUMP))
		text_printf(&options, " --call-graph dwarf,%" PRIu64,
			    MIN(roundup(bytes, DUMP_STEP), LARGEST_DUMP));
	else if (!request->dump_size)
		text_printf(&options, " --call-graph dwarf");
	if (stack->count > (request->max_stack ?: USUAL_MAX_STACK))
		text_printf(&options, " --max-stack %zu",
			    MIN(depth_for(stack->count), CHAIN_LIMIT));
	return pool_printf(pool, "use%s", text_string(&options));
}

static struct cause too_deep(struct pool *pool, const struct sure_stack *sure, size_t limit)
{
	return (struct cause){
		.verdict = LIMIT,
		.id = "depth",
		.text = pool_printf(pool, "the stack has %s%s, and the limit is %s",
				    sure->doubt.text ? "at least " : "",
				    counted(pool, sure->stack.count, "frame"),
				    with_commas(pool, limit)),
		.need = sure->stack.count,
	};
}

static const struct pc *frame_holding(const struct stack *stack, uint64_t bytes)
{
	size_t i = 0;

	while (i + 1 < stack->count && bytes_of(stack, i + 2) <= bytes)
		i++;
	return &stack->pcs[i];
}

static void add_dump_limit(struct causes *causes, const struct request *request,
			   const struct live_hit *hit, const struct sure_stack *sure)
{
	struct pool *pool = causes->pool;
	const struct stack *stack = &sure->stack;
	const uint64_t bytes = bytes_of(stack, sure->switched ?: stack->count);
	const char *needs = pool_printf(pool, "the stack needs %s%s",
					sure->doubt.text || sure->switched ? "at least " : "",
					counted(pool, bytes, "byte"));
	struct cause cause = { .verdict = LIMIT, .need = bytes };

	if (bytes + SAVE_AREA <= dumped_bytes(request, hit))
		return;
	if (bytes > largest_dump() - SAVE_AREA) {
		cause.id = "largest dump";
		cause.text = pool_printf(pool, "%s, more than the largest dump holds", needs);
		cause.remedy = "none in DWARF mode; " WITH_FRAME_POINTERS;
	} else if (bytes > hit->resident) {
		cause.id = "absent page";
		cause.text = pool_printf(
			pool,
			"%s, but the kernel ends every dump after %s, at a page in the frame of %s that is not in memory",
			needs, with_commas(pool, hit->resident),
			function_text(pool, frame_holding(stack, hit->resident)));
		cause.remedy =
			dump_can_hold(&(struct live_hit){ .resident = SIZE_MAX }, sure) ?
				"no size of dump helps until the program writes to each page of that frame, as it does if built with -fstack-clash-protection; or " WITH_FRAME_POINTERS :
				WITH_FRAME_POINTERS;
	} else {
		cause.id = "dump";
		cause.text = pool_printf(pool, "%s, and the dump has %s", needs,
					 with_commas(pool, request->dump_size));
		cause.remedy = dwarf_options(
			pool, request,
			&(struct stack){ stack->pcs, sure->switched ?: stack->count, STACK_WHOLE });
		/* The stack itself ends there, and the dump with it. */
		if (bytes + SAVE_AREA <= request->dump_size)
			return;
	}
	causes_add(causes, cause);
}

void add_dwarf_limits(struct causes *causes, const struct request *request,
		      const struct live_hit *hit, const struct sure_stack *sure)
{
	struct pool *pool = causes->pool;
	const size_t limit = request->max_stack ?: MIN(USUAL_MAX_STACK, kernel_max_stack());

	add_dump_limit(causes, request, hit, sure);
	if (sure->switched)
		causes_add(
			causes,
			(struct cause){
				LIMIT, "other stack",
				pool_printf(
					pool,
					"%s and its callers are on another stack than the hit, and perf dumps only one",
					function_text(pool, &sure->stack.pcs[sure->switched])),
				"none in DWARF mode; " WITH_FRAME_POINTERS, 0 });
	if (sure->stack.count > limit) {
		struct cause cause = too_deep(pool, sure, limit);

		cause.remedy =
			dump_can_hold(hit, sure) ?
				dwarf_options(pool, request, &sure->stack) :
				pool_printf(pool,
					    "use --max-stack %zu for as many as the dump holds",
					    MIN(depth_for(sure->stack.count), CHAIN_LIMIT));
		causes_add(causes, cause);
	}
}

static void add_fp_depth(struct causes *causes, const struct sure_stack *sure, size_t limit)
{
	struct pool *pool = causes->pool;
	const size_t depth = MIN(depth_for(sure->stack.count), CHAIN_LIMIT);
	struct cause cause = too_deep(pool, sure, limit);

	cause.remedy = pool_printf(
		pool, "%suse --max-stack %zu%s",
		sure->stack.count > kernel_max_stack() ?
			pool_printf(pool, "run sysctl kernel.perf_event_max_stack=%zu and ",
				    depth) :
			"",
		depth, sure->stack.count > depth ? ", the most that chainaudit reads" : "");
	causes_add(causes, cause);
}

/* How to get the caller of a function that is probed where it has no frame record; or NULL. */
static const char *other_probe(struct pool *pool, const struct pc *top)
{
	const struct symbol *symbol;
	struct cfi_row row;
	uint64_t at;

	if (!arch_host()->has_record || !pc_locate(top, &at))
		return NULL;
	symbol = symbol_at(top->object, at);
	if (!symbol)
		return NULL;
	for (at = symbol->address; at < symbol->address + symbol->size &&
				   cfi_row_at(top->object, at, &row) && row.end > at;
	     at = row.end) {
		const struct resolution *resolved;
		const char *point;

		if (!row.has_record)
			continue;
		point = pool_printf(pool, "%s+%" PRIu64, point_escape(pool, symbol->name),
				    at - symbol->address);
		resolved = resolve(pool, top->object, point);
		return resolved && resolved->acceptance == MUST_ACCEPT ?
			       pool_printf(pool, "probe %s, which is after its prologue", point) :
			       "probe a line after its prologue";
	}
	return "rebuild it with -O0 -fno-omit-frame-pointer, since it makes no record later either";
}

/* The frame after @callee is not in the chain. @dwarf is that mode's remedy, or NULL. */
static void blame_callee(struct causes *causes, const struct pc *callee, bool top,
			 const char *dwarf)
{
	struct pool *pool = causes->pool;
	const char *file = base_name(callee->path ?: UNKNOWN);
	struct cause cause = { .verdict = LIMIT, .remedy = dwarf };
	struct cfi_row row = { 0 };

	pc_cfi_row(callee, &row);
	if (row.signal_frame || callee->signal_return) {
		cause.text = "the kernel does not show the function that a signal has interrupted";
	} else if (top && row.frameless) {
		const char *probe = other_probe(pool, callee);

		cause.id = "no frame yet";
		cause.remedy = dwarf && probe ? pool_printf(pool, "%s; or %s", dwarf, probe) :
			       dwarf	      ?:
						probe;
		cause.text = pool_printf(
			pool, "%s has no frame record where it is probed, which hides its caller",
			function_text(pool, callee));
	} else {
		cause.id = pool_printf(pool, "no frame pointer in %s", file);
		cause.text = pool_printf(pool, "%s has no frame pointer in %s", file,
					 function_text(pool, callee));
		cause.remedy = pool_printf(pool, "rebuild it with -fno-omit-frame-pointer%s%s",
					   dwarf ? ", or " : "", dwarf ?: "");
	}
	causes_add(causes, cause);
}

static bool has_record(const struct pc *pc)
{
	struct cfi_row row;

	return arch_host()->has_record ? pc_cfi_row(pc, &row) && row.has_record : pc->chained;
}

static size_t find_address(const struct stack *stack, size_t from, uint64_t address)
{
	while (from < stack->count && stack->pcs[from].address != address)
		from++;
	return from;
}

/* Blames the frames from @first up to @end, whose callers are all missing. */
static void blame_range(struct causes *causes, const struct stack *stack, size_t first, size_t end,
			const char *dwarf)
{
	for (size_t i = first; i < end; i++)
		if ((i == first || stack->pcs[i].address != stack->pcs[i - 1].address) &&
		    !has_record(&stack->pcs[i]))
			blame_callee(causes, &stack->pcs[i], !i, dwarf);
}

bool add_fp_limits(struct causes *causes, const struct request *request, const struct live_hit *hit,
		   const struct sure_stack *sure)
{
	struct pool *pool = causes->pool;
	const struct stack *stack = &sure->stack, *walked = &hit->fp;
	const size_t limit = MIN(request->max_stack ?: USUAL_MAX_STACK, kernel_max_stack());
	const char *dwarf = dump_can_hold(hit, sure) ? dwarf_options(pool, request, stack) : NULL;
	size_t last = 0, strays = 0;

	for (size_t i = 1; i < walked->count && i < limit; i++) {
		const size_t found = find_address(stack, last + 1, walked->pcs[i].address);

		if (found == stack->count) {
			strays += arch_host()->walk == WALK_RECORDS;
			continue;
		}
		/* Where perf adds the probed function's caller, the kernel need not. */
		blame_range(causes, stack, last ?: arch_host()->perf_adds_caller, found - 1, dwarf);
		last = found;
	}
	if (last + 1 < stack->count && walked->count >= limit && !strays)
		add_fp_depth(causes, sure, limit);
	else
		blame_range(causes, stack, last ?: arch_host()->perf_adds_caller, stack->count - 1,
			    dwarf);
	if (strays && !sure->doubt.text)
		causes_add(
			causes,
			(struct cause){
				LIMIT,
				.text = "the chain has frames that are not on the stack, since the frame pointer held other data",
				.remedy = pool_printf(
					pool, "rebuild the files that have no frame pointer%s%s",
					dwarf ? ", or " : "", dwarf ?: ""),
			});
	return strays || last + 1 == stack->count;
}
