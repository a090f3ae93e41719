// SPDX-License-Identifier: GPL-2.0
/*
 * Under each kind of control flow, a return probe fires for exactly the returns that the program
 * makes without probes, with their function, caller and value, and the program does the same.
 *
 * The case FLOW runs `flows FLOW` (fixtures/flows.c), which prints a line for each return from a
 * function called probed_*. Its run without probes gives the right answer. In the second run, each
 * such function has this probe, and its samples must match those lines one by one:
 *
 *	r:GROUP/returns flows:OFFSET value=$retval:x64
 */
#include <inttypes.h>

#include "raw_fields.h"
#include "probetest.h"

static const struct probe *probe_all(struct test *t, struct object *program)
{
	struct sites sites = { 0 };

	for (const struct symbol *const *s = symbols_starting(t->pool, program, "probed_"); *s;
	     s++) {
		if (!can_be_probed(t, program, (*s)->entry))
			continue;
		if (!must(t, !sites_add(t->pool, &sites, program, (*s)->entry)))
			return NULL;
		sites.items[sites.count - 1].arguments = "value=$retval:x64";
	}
	return test_probe(t, "returns", &sites, true);
}

/* A function that starts with a tail call has no probe where the machine cannot step one. */
static bool all_are_probed(struct test *t, struct object *program, const struct self_report *report)
{
	for (size_t i = 0; i < report->count; i++) {
		const char *name = reported(&report->lines[i], "function");
		const struct symbol *function = name ? symbol_find(program, name) : NULL;

		if (function && !can_be_probed(t, program, function->entry))
			return skip(t, "this machine cannot step a function's first instruction",
				    "use real hardware");
	}
	return true;
}

/* Under a return probe, a function sees the trampoline as its caller. */
static const char *without_callers(struct pool *pool, const char *output)
{
	const struct strings words = split(pool, output, " \n");
	struct text text = { .pool = pool };

	for (size_t i = 0; i < words.count; i++)
		if (!starts_with(words.items[i], "caller="))
			text_printf(&text, "%s ", words.items[i]);
	return text_string(&text);
}

static const char *describe(struct test *t, struct object *program, const struct probe *probe,
			    const struct hit *hit)
{
	const struct raw_sample raw = { event_format(t->pool, probe) ?: "", hit->raw,
					hit->raw_size };
	const uint64_t address = field_number(t->pool, &raw, "__probe_func");
	const struct symbol *function = symbol_at(program, address);

	return pool_printf(t->pool, "%s returned %s to %#" PRIx64,
			   function && function->entry == address ? function->name : "no function",
			   field_text(t->pool, &raw, "value") ?: "nothing",
			   field_number(t->pool, &raw, "__probe_ret_ip"));
}

static void compare_hits(struct test *t, struct object *program, const struct probe *probe,
			 const struct self_report *report, const struct recording *got)
{
	size_t next = 0;

	for (const struct report_line *l = report->lines; l < report->lines + report->count; l++) {
		const char *expected =
			pool_printf(t->pool, "%s returned %s to %s", reported(l, "function") ?: "",
				    reported(l, "value") ?: "*", reported(l, "caller") ?: "*");
		const char *hit =
			next < got->count ? describe(t, program, probe, &got->hits[next]) : NULL;
		const bool same = hit && wildcard_match(expected, hit);

		/* Past 64 nested calls, the kernel may leave a return out. */
		if (equal(l->kind, "return") && !reported(l, "optional") &&
		    !check_as(t, same, hit ? "kernel.value" : "kernel.count",
			      "%s, but hit %zu says that %s", expected, next + 1,
			      hit ?: "nothing did"))
			return;
		next += same;
	}
	check_as(t, next == got->count, "kernel.count", "%zu returns gave %zu hits", next,
		 got->count);
}

/* Without an argument, the program lists its flows. */
static bool has_flow(struct test *t, const struct object *program, const char *name)
{
	const void **known = memo(t, "flows %s", program->path);
	const struct outcome *listing;
	struct strings flows;

	if (!*known)
		*known = child_run(t->pool, &(struct command){ .argv = LIST(program->path) });
	listing = *known;
	if (!must(t, listing))
		return false;
	flows = split(t->pool, listing->out, "\n");
	return list_has(flows.items, name) ||
	       fail_as(t, HARNESS_ERROR, "no flow is called '%s'%s", name,
		       nearest_name(t->pool, name, flows.items));
}

static void flow(struct test *t)
{
	struct object *program = private_object(t, "flows");
	const struct probe *probe =
		program && has_flow(t, program, t->data) ? probe_all(t, program) : NULL;
	const char *const *argv = LIST(probe ? program->path : NULL, t->data);
	const struct outcome *plain = probe ? run_program(t, argv) : NULL;
	const struct self_report *report = plain ? self_report_parse(t->pool, plain->out) : NULL;
	const struct recording *got;

	if (!plain || !must(t, report) || !all_are_probed(t, program, report))
		return;
	if (equal(report->lines[0].kind, "unconfined")) {
		skip(t, "the kernel has no seccomp filters", "boot one with CONFIG_SECCOMP_FILTER");
		return;
	}
	got = record(t->pool, t->objects,
		     &(struct record_options){ .probes = PROBES(probe), .command.argv = argv });
	if (must(t, got && !recording_check(got)) &&
	    check_as(t, !got->outcome->status,
		     got->outcome->signal ? "kernel.changed signal-differs" :
					    "kernel.changed result-differs",
		     "under return probes, the program %s", got->outcome->how) &&
	    check_as(t,
		     equal(without_callers(t->pool, got->outcome->out),
			   without_callers(t->pool, plain->out)),
		     "kernel.changed result-differs",
		     "return probes change what the program does\nwithout:\n%swith:\n%s",
		     plain->out, got->outcome->out))
		compare_hits(t, program, probe, report, got);
}

void generate_cases(struct suite *suite)
{
	static const char *const flows[] = {
		"plain",
		"tail-calls",
		"to-limit",
		"past-limit",
		"longjmp",
		"many-longjmps",
		"fork",
		"vfork",
		"sleep",
		"thread",
		"exec",
		"signal",
		"longjmp-from-handler",
		"thread-exit",
		"seccomp",
		"exception",
		"stack-switch",
	};

	for (size_t i = 0; i < ARRAY_SIZE(flows); i++) {
		const struct test_case c = {
			.run = flow,
			.data = flows[i],
			.needs = NEED_UPROBES,
			.build = suite_build(suite, "gcc-O2"),
		};

		add_case(suite, c, "%s", flows[i]);
	}
}
