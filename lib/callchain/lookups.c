// SPDX-License-Identifier: GPL-2.0
#include "callchain/lookups.h"

#include "base/file.h"
#include "base/isolate.h"
#include "binary/libc.h"
#include "binary/symbols.h"
#include "observe/observe.h"
#include "callchain/check.h"
#include "callchain/frame_pointer.h"
#include "harness/packages.h"

const char *const *ping_command(struct test *t)
{
	/* Some pings and some kernels have no IPv6. */
	const char *const *const ways[] = { LIST("-6", "-c", "1", "::1"),
					    LIST("-c", "1", "localhost") };
	const void **known = memo(t, "ping");

	if (!*known && isolate_network())
		note(t, "%s, so ping uses the machine's loopback", error_text());
	for (size_t i = 0; !*known && i < ARRAY_SIZE(ways); i++) {
		struct strings argv = { .pool = t->pool };

		strings_add(&argv, program_find(t->pool, "ping"));
		strings_extend(&argv, ways[i]);
		if (outcome_check(child_run(t->pool, &(struct command){ .argv = argv.items }),
				  "ping"))
			note(t, "%s", error_text());
		else
			*known = argv.items;
	}
	if (!*known)
		skip(t, "ping does not reach the loopback, even without probes",
		     "give it CAP_NET_RAW and a loopback that is up; -v shows its error");
	return *known;
}

const char *test_libc(struct test *t, const char *program, const char *function)
{
	const void **known = memo(t, "libc of %s", program);
	const struct object *object = test_object(t, program);
	struct object *libc;

	if (!object || (!*known && !must(t, (*known = libc_of(t->pool, object)))))
		return NULL;
	libc = test_object(t, *known);
	if (libc && !object_interpreter(object) && !symbols_named(t->pool, libc, function).count) {
		skip(t, "the program is static and stripped",
		     pool_printf(t->pool, "install %s", package_for(t->pool, "ping")));
		return NULL;
	}
	return libc ? *known : NULL;
}

/*
 * The stacks from which the program calls libc to look an address up. It reports none if it is
 * static, or if a policy such as AppArmor's for ping lets it map no library of ours.
 */
static const struct reported_calls *lookups_of(struct test *t, const char *const *argv)
{
	static const struct reported_calls none;
	const void **known = memo(t, "lookups of %s", shell_words(t->pool, argv));
	/* The path of a preloaded library may have no blank or colon. */
	const struct command command = { .argv = argv,
					 .env = LIST("LD_PRELOAD=./lookups.so"),
					 .dir = suite_file(t->pool, "fixtures/support") };
	const struct outcome *outcome;

	if (*known)
		return *known;
	outcome = child_run(t->pool, &command);
	if (!must(t, !outcome_check(outcome, base_name(argv[0]))))
		return NULL;
	return *known = starts_with(outcome->out, "call ") ? test_calls(t, outcome->out) : &none;
}

static bool stack_has(const struct stack *stack, const struct pc *pc)
{
	for (size_t i = 0; i < stack->count; i++)
		if (pc_equal(&stack->pcs[i], pc))
			return true;
	return false;
}

/* Of the calls whose direct caller is on @unwound, the one that agrees with it best; or NULL. */
static const struct reported_call *call_behind(const struct reported_calls *calls,
					       const struct stack *unwound)
{
	const struct reported_call *best = NULL;
	size_t fewest = SIZE_MAX;

	for (const struct reported_call *call = calls->items; call < calls->items + calls->count;
	     call++) {
		size_t absent = 0;

		/* The first frame stands for libc's. */
		if (call->count < 2 || !stack_has(unwound, &call->frames[1].returns_to))
			continue;
		for (size_t i = 2; i < call->count; i++)
			absent += !stack_has(unwound, &call->frames[i].returns_to);
		if (absent < fewest) {
			fewest = absent;
			best = call;
		}
	}
	return best;
}

static bool reaches(const struct expected_stack *expected, const struct object *program)
{
	for (size_t i = 1; !expected->expect.depth && i < expected->stack.count; i++)
		if (equal(expected->stack.pcs[i].path, program->path))
			return true;
	return false;
}

static void check_sample(struct test *t, const struct route *route, struct expected_stack whole,
			 const struct object *program, const char *const *pattern,
			 const struct chain *seen)
{
	struct text why = { .pool = t->pool };
	const struct expected_stack *expected;
	const char *tags = t->tags;

	whole.other_run = true;
	expected = predict_chain(t, route, &whole, &why);
	if (why.len && route->source == NATIVE && !whole.expect.depth)
		explain(t, "%s", why.data);
	if (expected)
		expect_chain(t, route, expected, seen);
	if (stack_has_signed_return(&whole.stack, whole.stack.count))
		t->tags = tagged(t, "signed-return", t->tags);
	if (route->unwinder == DWARF && stack_has_debug_file(&whole.stack))
		t->tags = tagged(t, "debug-file", t->tags);
	if (expected && seen->count)
		expect_frames(t, route, reaches(expected, program) ? pattern : LIST(*pattern),
			      false, seen);
	t->tags = tags;
}

static bool perf_can_read(struct test *t, const struct route *route, const struct object *program)
{
	return route->source == NATIVE || !object_section(program, ".gnu_debugdata") ||
	       list_has(test_perf_features(t)->built_in.items, "lzma") ||
	       skip(t, "the program has MiniDebugInfo, and perf was built without lzma",
		    "build it with lzma");
}

/* The recorder's whole chains. In a rehearsal it also records by the @route, and gives NULL. */
static const struct recording *true_hits(struct test *t, const struct route *route,
					 const struct workload *workload)
{
	const struct recording *hits =
		route_is_available(t, route) ? test_record(t, workload, 0, 0) : NULL;

	if (!hits || !t->rehearsing)
		return hits;
	if (route->source == NATIVE)
		test_record(t, workload, route->max_stack, route->dump_size);
	else
		record_by_route(t, route, workload);
	return NULL;
}

void expect_lookups(struct test *t, const struct route *route, const struct workload *workload,
		    const char *const *pattern, uint16_t depth)
{
	static const struct reported_call unreported;
	const struct recording *hits = true_hits(t, route, workload);
	const struct reported_calls *calls = hits ? lookups_of(t, workload->argv) : NULL;
	const struct object *program = calls ? test_object(t, workload->argv[0]) : NULL;
	const struct observation *seen;
	bool reported;

	seen = program && perf_can_read(t, route, program) ? observe(t, route, workload) : NULL;
	if (!seen || !expect_sample_count(t, route, seen->count, hits->count))
		return;
	reported = !calls->count;
	if (!calls->count)
		explain(t,
			"%s does not report its calls, so the recorder's chains are taken on trust: it %s",
			base_name(program->path),
			object_interpreter(program) ?
				"ignores LD_PRELOAD, as under an AppArmor profile, or calls libc in another way" :
				"is static");
	for (size_t i = 0; i < hits->count; i++) {
		const struct hit *hit = &hits->hits[i];
		const struct reported_call *call = call_behind(calls, &hit->dwarf);
		struct expected_stack whole;
		struct cfi_row row;

		if (!check_as(t, hit->dwarf.count, "sample.frameless recorder dwarf",
			      "the recorder has a sample with no frames"))
			return;
		/* A libc without CFI, such as musl, lets no unwinder out. */
		reported |= call || !pc_cfi_row(hit->dwarf.pcs, &row);
		whole = expected_stack_of(t->pool, call ?: &unreported, hit->dwarf.pcs, hit);
		whole.expect.depth = depth;
		check_sample(t, route, whole, program, pattern, &seen->samples[i].chain);
	}
	check_as(t, reported, "frame.lost recorder dwarf",
		 "the recorder's chains reach none of the calls that %s makes",
		 base_name(program->path));
}
