// SPDX-License-Identifier: GPL-2.0
#include "judge.h"

#include <dwarf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "binary/scopes.h"
#include "binary/symbols.h"
#include "callchain/addr2line.h"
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
	/* Some chain has had that tag, and the fault behind it can spoil later ones too. */
	bool short_name;
};

static void start_case(struct judge *judge)
{
	pool_free(judge->test.pool);
	judge->test = judge->model;
	judge->test.pool = judge->test.said.pool = judge->test.keys.pool = pool_new(judge->pool);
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
		.remedies = remedies_load(pool, request, perf),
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

/* The first file that its path no longer leads to, as it must for perf; or NULL. */
static const char *moved_file(const struct stack *stack)
{
	for (size_t i = 0; i < stack->count && i < USUAL_MAX_STACK; i++) {
		const struct pc *pc = &stack->pcs[i];
		struct stat named, opened;

		if (*pc->path == '/' &&
		    (stat(pc->path, &named) || fstat(pc->object->fd, &opened) ||
		     named.st_ino != opened.st_ino || named.st_dev != opened.st_dev))
			return pc->path;
	}
	return NULL;
}

static struct cause cause_of(struct pool *pool, const struct judge *judge,
			     const struct stack *stack, const char *key, const char *line)
{
	const char *moved = moved_file(stack);

	if (moved)
		return (struct cause){
			UNSURE,
			.text = pool_printf(
				pool,
				"the chain differs, but perf may not have been able to read %s, which is gone, replaced or under another root",
				moved),
			.remedy =
				"keep the file at that path until chainaudit has ended, and run it where the program runs",
		};
	if (rests_on_dwarf(key) && stack_check_dwarf(stack))
		return (struct cause){ UNSURE, .text = error_text() };
	return cause_of_finding(pool, judge->remedies, key, line);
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

			causes_add(causes, cause_of(pool, judge, stack, text, finding));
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

static size_t frames_at(const struct chain *seen, const struct pc *pc)
{
	size_t count = 0;

	for (size_t i = 0; i < seen->count; i++)
		count += is_at(&seen->frames[i], pc);
	return count;
}

static bool shows_dwarf(const struct chain *seen)
{
	for (size_t i = 0; i < seen->count; i++)
		if (seen->frames[i].inlined || seen->frames[i].line)
			return true;
	return false;
}

/* What perf is known to get wrong about names, as tags. */
static const char *name_tags(struct judge *judge, const struct stack *stack)
{
	bool type_code = false, namesake = false;

	for (size_t i = 0; i < stack->count && i < USUAL_MAX_STACK; i++) {
		struct object *object = stack->pcs[i].object;
		const struct symbol *symbol;
		const struct scopes *scopes;
		uint64_t address;

		if (!pc_locate(&stack->pcs[i], &address))
			continue;
		symbol = symbol_at(object, address);
		scopes = judge->request->no_inline ? NULL : scopes_at(object, address);
		type_code |= symbol && strlen(symbol->name) <= 2;
		for (size_t j = 0; scopes && j < scopes->count; j++) {
			const char *name = scopes->items[j].linkage_name ?:
						   scopes->items[j].name ?:
									   UNKNOWN;

			type_code |= strlen(name) <= 2;
			judge->short_name |= j && strlen(name) <= 2;
			namesake |= j + 1 < scopes->count && symbol && equal(name, symbol->name);
		}
	}
	return pool_printf(judge->test.pool, "%s%s%s", judge->short_name ? " short-name" : "",
			   type_code ? " type-code" : "", namesake ? " namesake" : "");
}

/* The languages whose DWARF names addr2line does not take for those of symbols. */
static bool is_cxx_or_fortran(const struct object *object, uint64_t address)
{
	Dwarf_Addr bias;
	Dwarf_Die *unit = dwfl_module_addrdie(object->module, address, &bias);

	switch (unit ? dwarf_srclang(unit) : -1) {
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
		return true;
	default:
		return false;
	}
}

/* Whether addr2line has another name for the innermost inlined function, for want of a linkage
 * name. */
static bool addr2line_names_host(struct test *t, const struct pc *pc)
{
	struct chain chain = { 0 };
	const struct scopes *scopes;
	uint64_t address;

	if (!pc_locate(pc, &address))
		return false;
	scopes = scopes_at(pc->object, address);
	if (scopes->count < 2 || scopes->items->linkage_name ||
	    !is_cxx_or_fortran(pc->object, address))
		return false;
	pc_symbolise(t->pool, pc, true, &chain);
	return addr2line_omits(t, pc, chain.frames);
}

/* If perf has only one frame at such a place, it has not asked addr2line. */
static void tag_named_hosts(struct test *t, const struct chain *seen,
			    struct expected_stack *expected)
{
	for (size_t i = 0; i < expected->stack.count && i < USUAL_MAX_STACK; i++) {
		const struct pc *pc = &expected->stack.pcs[i];
		const size_t shown = frames_at(seen, pc);

		if (!shown || !addr2line_names_host(t, pc))
			continue;
		if (shown > 1)
			expected->tags = tagged(t, expected->tags, "host-named");
		else
			expected->no_dwarf_seen = true;
	}
}

/* Whether the first frame that is lost follows one whose file lay lower before an exec. */
static bool fails_in_moved_file(const struct live_hit *hit, const struct stack *stack,
				const struct chain *seen)
{
	for (size_t i = 0; i < stack->count && i < USUAL_MAX_STACK; i++)
		if (!frames_at(seen, &stack->pcs[i]))
			return i &&
			       maps_history(hit->mappings, &stack->pcs[i - 1]).lower_before_exec;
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
					    .dump_size = dump_to_expect(request, hit),
					    .no_inline = request->no_inline,
					    .lines = request->lines };
	struct test *t = &judge->test;
	struct expected_stack *expected = expected_of(t, &judge->route, hit, sure, expect);
	struct chain part;
	bool in_doubt;

	if (!expected)
		return;
	part = judged_part(causes->pool, seen, expected);
	expected->tags = tagged(t, expected->tags, name_tags(judge, &sure->stack));
	expected->no_dwarf_seen = !shows_dwarf(seen);
	if (!request->no_inline)
		tag_named_hosts(t, seen, expected);
	if (key_has(expected->tags, "after-exec") && fails_in_moved_file(hit, &sure->stack, seen))
		expected->tags = tagged(t, expected->tags, "below-moved-file");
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
		if (!frames_at(seen, &sure->stack.pcs[sure->stack.count - 1]))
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
