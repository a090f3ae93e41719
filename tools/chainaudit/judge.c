// SPDX-License-Identifier: GPL-2.0
#include "judge.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "callchain/check.h"
#include "mode_limits.h"
#include "remedies.h"

/* A case keeps all that it allocates, so a new one takes over after so many frames. */
#define FRAMES_IN_A_CASE 50000
#define FINDINGS_SHOWN 5

struct judge {
	struct pool *pool;
	const struct request *request;
	const struct perf_features *perf;
	const struct remedies *remedies;
	struct route route;
	/* The comparison is written for a case of the suite, and reports to its supervisor. */
	struct test model, test;
	size_t frames, nr_cases;
};

static void start_case(struct judge *judge)
{
	pool_free(judge->test.pool);
	judge->test = judge->model;
	judge->test.pool = judge->test.said.pool = pool_new(judge->pool);
	judge->test.group =
		pool_printf(judge->test.pool, "%s_%zu", judge->model.group, judge->nr_cases++);
	judge->frames = 0;
	perf_use(&judge->test)->features = judge->perf;
}

struct judge *judge_new(struct pool *pool, const struct request *request, struct objects *objects,
			const struct perf_features *perf, const char *scratch, const char *group)
{
	struct judge *judge = pool_alloc(pool, sizeof(*judge));

	*judge = (struct judge){
		.pool = pool,
		.request = request,
		.perf = perf,
		.remedies = remedies_load(pool, perf),
		.route = *route_of(SCRIPT, request->dump_size ? DWARF : FP),
		.model = { .objects = objects,
			   .scratch = pool_printf(pool, "%s/cases", scratch),
			   .group = group,
			   .need = "" },
	};
	judge->route.max_stack = request->max_stack;
	if (mkdir(judge->model.scratch, 0700)) {
		error_set(errno, "cannot make %s", judge->model.scratch);
		return NULL;
	}
	start_case(judge);
	return judge;
}

static bool rests_on_dwarf(const char *key)
{
	return key_has(key, "frame.inlined-false") || key_has(key, "frame.marked-inlined") ||
	       key_has(key, "frame.name") || key_has(key, "frame.line");
}

/* Turns the @messages of harness/protocol.h into causes. Returns the findings' text, or NULL. */
static const char *read_findings(const struct judge *judge, const struct stack *stack,
				 const char *messages, struct causes *causes)
{
	struct pool *pool = causes->pool;
	const struct strings lines = split(pool, messages, "\n");
	struct text findings = { .pool = pool }, evidence = { .pool = pool };
	const char *finding = "";
	size_t count = 0;

	for (size_t i = 0; i < lines.count; i++) {
		const char *text = lines.items[i] + 1;

		if (*lines.items[i] == MESSAGE_FINDING) {
			finding = text;
		} else if (*lines.items[i] == MESSAGE_EVIDENCE) {
			/* Findings have the same diff, if they have one. */
			if (i && *lines.items[i - 1] == MESSAGE_FINDING)
				evidence.len = 0;
			text_printf(&evidence, "%s\n", text);
		} else if (*lines.items[i] == MESSAGE_SKIP) {
			causes_add(causes, (struct cause){ UNSURE, .text = text });
		} else if (*lines.items[i] == MESSAGE_KEY) {
			const size_t before = causes->count;

			if (rests_on_dwarf(text) && stack_check_dwarf(stack))
				causes_add(causes, (struct cause){ UNSURE, .text = error_text() });
			else
				causes_add(causes,
					   cause_of_finding(pool, judge->remedies, text, finding));
			if (count++ < FINDINGS_SHOWN || causes->count > before)
				text_printf(&findings, "%s\nkey: %s\n", finding, text);
		}
	}
	if (evidence.len)
		text_append(&findings, evidence.data, evidence.len);
	return findings.data;
}

/* perf prints the address or the offset in the file, and may step back into the call. */
static bool is_at(const struct frame *frame, const struct pc *pc)
{
	return pc->address - frame->address <= 1 || pc->offset - frame->address <= 1;
}

static bool has_frame_at(const struct chain *seen, const struct pc *pc)
{
	for (size_t i = 0; i < seen->count; i++)
		if (is_at(&seen->frames[i], pc))
			return true;
	return false;
}

/* Leaves out what perf says is inlined at an entry that may be anything. */
static struct chain judged_part(struct pool *pool, const struct chain *seen,
				const struct expected_stack *expected)
{
	struct chain part = { 0 };

	for (const struct frame *frame = seen->frames; frame < seen->frames + seen->count;
	     frame++) {
		bool stale = false;

		for (size_t i = 0; frame->inlined && expected->rules && i < expected->stack.count;
		     i++)
			stale |= expected->rules[i].stale && is_at(frame, &expected->stack.pcs[i]);
		if (!stale)
			*PUSH(pool, part.frames, part.count) = *frame;
	}
	return part;
}

static void compare(struct judge *judge, const struct live_hit *hit, const struct sure_stack *sure,
		    const struct chain *seen, struct causes *causes)
{
	const struct request *request = judge->request;
	const struct expectation expect = { .depth = request->max_stack,
					    .dump_size = MAX(dumped_bytes(request, hit), 1),
					    .no_inline = request->no_inline,
					    .lines = request->lines };
	struct test *t = &judge->test;
	const struct expected_stack *expected = expected_of(t, &judge->route, hit, sure, expect);
	struct chain part;
	bool in_doubt;

	if (!expected)
		return;
	part = judged_part(causes->pool, seen, expected);
	/* Without a byte of the stack, perf does not unwind at all. */
	if (seen->count || !request->dump_size || hit->resident)
		expect_chain(t, &judge->route, expected, &part);
	if (!request->dump_size) {
		in_doubt = add_fp_limits(causes, request, hit, sure);
	} else if (sure->doubt.text) {
		in_doubt = expected_frames_of(t, causes->pool, &judge->route, expected).open_ended;
		if (!in_doubt)
			add_dwarf_limits(causes, request, hit, sure);
	} else {
		in_doubt = false;
		if (!has_frame_at(seen, &sure->stack.pcs[sure->stack.count - 1]))
			add_dwarf_limits(causes, request, hit, sure);
	}
	if (in_doubt && sure->doubt.text)
		causes_add(causes, sure->doubt);
}

const char *judge_chain(struct judge *judge, const struct live_hit *hit, const struct chain *seen,
			struct causes *causes)
{
	const struct sure_stack sure = sure_stack_of(causes->pool, hit);
	const char *evidence;
	char *messages = NULL;
	size_t size;

	if (!sure.stack.count || !sure.stack.pcs->object || hit->stack.end == STACK_NO_REGISTERS) {
		causes_add(causes, sure.doubt);
		return NULL;
	}
	if (judge->frames > FRAMES_IN_A_CASE)
		start_case(judge);
	judge->frames += sure.stack.count + seen->count;
	judge->test.channel = open_memstream(&messages, &size);
	if (!judge->test.channel) {
		causes_add(causes, (struct cause){ UNSURE, .text = strerror(errno) });
		return NULL;
	}
	compare(judge, hit, &sure, seen, causes);
	fclose(judge->test.channel);
	evidence = read_findings(judge, &sure.stack, messages, causes);
	free(messages);
	return evidence;
}

static uint64_t hash_frame_pointer(const struct pc *pc, const struct pc *end)
{
	const uint64_t within = pc->frame_pointer - pc->stack_pointer;

	if (pc + 1 < end && pc->frame_pointer < pc[1].stack_pointer &&
	    pc->frame_pointer >= pc->stack_pointer)
		return within << 2;
	return 1 + (pc + 1 < end && pc->frame_pointer == pc[1].frame_pointer);
}

uint64_t judge_hash_hit(const struct judge *judge, const struct live_hit *hit)
{
	const struct pc *top = hit->stack.pcs, *end = top + hit->stack.count;
	const bool fp = !judge->request->dump_size;
	uint64_t hash =
		hash_mix(hash_mix(hit->stack.end, hit->resident), fp && hit->fp_is_in_memory);

	for (const struct pc *pc = top; pc < end; pc++) {
		hash = hash_mix(hash_mix(hash, pc->address),
				pc->stack_pointer - top->stack_pointer);
		if (fp)
			hash = hash_mix(hash, hash_frame_pointer(pc, end));
	}
	for (size_t i = 0; fp && i < hit->fp.count; i++)
		hash = hash_mix(hash, hit->fp.pcs[i].address);
	return hash;
}
