// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's chain of a hit in the kernel has every caller, even where return probes have
 * replaced their addresses on the stack. kfix_nest() of fixtures/module/calls.c runs three deep,
 * called from calls_write(). The case PROBE.PENDING takes the innermost hit of PROBE, while PENDING
 * is on the function too. A chain is compared up to the module's last frame.
 *
 * The cases trace.* take it from the option stacktrace, and sleeping.* from /proc/PID/stack.
 */
#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <string.h>

#include "chains.h"
#include "kernel_features.h"
#include "kprobes.h"
#include "probetest.h"
#include "trace_instance.h"

#define CALLERS "kfix_nest kfix_nest calls_write"

static const struct kind {
	const char *name, *type, *place;
	unsigned int needs;
} kprobe = { "kprobe", "p", "kfix_nest", 0 }, kretprobe = { "kretprobe", "r", "kfix_nest", 0 },
  fprobe = { "fprobe", "f", "kfix_nest", FPROBES },
  fretprobe = { "fretprobe", "f", "kfix_nest%return", FPROBES | DEEP_FPROBES };

static const struct row {
	const char *name;
	const struct kind *probe, *pending;
	const char *chain;
	/* The chain may start with the probed function too. */
	bool or_more;
	enum {
		IN_SAMPLE,
		IN_TRACE,
		IN_PROC
	} source;
} rows[] = {
	{ "kprobe.alone", &kprobe, .chain = "kfix_nest " CALLERS },
	{ "kprobe.kretprobe", &kprobe, &kretprobe, .chain = "kfix_nest " CALLERS },
	{ "kprobe.fretprobe", &kprobe, &fretprobe, .chain = "kfix_nest " CALLERS },
	{ "kretprobe.alone", &kretprobe, .chain = CALLERS },
	{ "fprobe.first-frame", &fprobe, .chain = "kfix_nest " CALLERS },
	{ "fprobe.alone", &fprobe, .chain = CALLERS, .or_more = true },
	{ "fprobe.fretprobe", &fprobe, &fretprobe, .chain = CALLERS, .or_more = true },
	{ "fretprobe.alone", &fretprobe, .chain = CALLERS },
	/* These are a part of all the frames, in which | is the start of a chain. */
	{ "trace.kprobe", &kprobe, &kretprobe, "| kfix_nest " CALLERS, .source = IN_TRACE },
	{ "trace.kretprobe", &kretprobe, .chain = "| " CALLERS, .source = IN_TRACE },
	{ "trace.fprobe", &fprobe, &fretprobe, "kfix_nest " CALLERS, .source = IN_TRACE },
	{ "trace.fretprobe", &fretprobe, .chain = CALLERS, .source = IN_TRACE },
	{ "sleeping.kretprobe", &kprobe, &kretprobe, "kfix_nest kfix_nest kfix_nest work",
	  .source = IN_PROC },
	{ "sleeping.fretprobe", &kprobe, &fretprobe, "kfix_nest kfix_nest kfix_nest work",
	  .source = IN_PROC },
};

static const struct probe *event_for(struct test *t, const struct kind *kind)
{
	const void **known = memo(t, "%s", kind->name);

	if (!*known && need_features(t, kind->needs))
		*known = define_event(t, kind->type, kind->name, kind->place);
	return *known;
}

static void compare(struct test *t, const struct row *row, const struct chain_samples *samples)
{
	struct text got = { .pool = t->pool };
	const struct addresses *chain;

	if (!check_as(t, samples->count == 3, "kernel.count", "three calls give %zu samples",
		      samples->count))
		return;
	chain = &samples->items[row->probe == &kretprobe || row->probe == &fretprobe ? 0 : 2]
			 .kernel;
	for (size_t i = 0; i < chain->count && !ends_with(text_string(&got), "calls_write"); i++) {
		const struct loaded_symbol *function =
			module_symbol_at(test_module(t)->loaded, chain->items[i]);

		text_printf(&got, "%s%s", i ? " " : "", function ? function->symbol->name : "?");
	}
	check_as(t,
		 equal(text_string(&got), row->chain) ||
			 (row->or_more && equal(text_string(&got), "kfix_nest " CALLERS)),
		 equal(text_string(&got), strchr(row->chain, ' ') + 1) ?
			 "kernel.value first-frame-lost" :
			 "kernel.value",
		 "the chain is '%s', not '%s'", text_string(&got), row->chain);
}

/* A frame is " => NAME" in the trace, and "[<0>] NAME+OFFSET" in /proc. */
static const char *frames_of(struct test *t, struct strings lines)
{
	struct text frames = { .pool = t->pool };

	for (size_t i = 0; i < lines.count; i++) {
		const struct strings words = split(t->pool, lines.items[i], " +");
		const bool is_frame = words.count > 1 && strchr("=[", **words.items);

		text_printf(&frames, " %s", is_frame ? words.items[1] : "|");
	}
	return text_string(&frames);
}

static const char *traced_frames(struct test *t, const struct probe *probe)
{
	const struct trace_instance *instance = test_instance(t, 0);

	return instance && must(t, !file_append(pool_printf(t->pool, "%s/options/stacktrace",
							    instance->path),
						"1") &&
					   !instance_enable(instance, probe, true) &&
					   !file_append(CALLS, "nest 3") &&
					   !instance_enable(instance, probe, false)) ?
		       frames_of(t, instance_read(t->pool, instance)) :
		       NULL;
}

/* The chain may be anything until the worker has left its CPU. */
static const char *sleeping_frames(struct test *t, const char *expected)
{
	const double deadline = now() + time_limit(CHILD_SECONDS);
	const char *frames, *file;

	if (!must(t, !file_append(CALLS, "enter 3")))
		return NULL;
	file = pool_printf(t->pool, "/proc/%ld/stack",
			   file_number(MODULE_SYSFS "/parameters/sleeper"));
	do {
		sched_yield();
		frames = frames_of(t, split(t->pool, file_read(t->pool, file, NULL) ?: "", "\n"));
	} while (!strstr(frames, expected) && now() < deadline);
	return must_as(t, !file_append(CALLS, "leave"), "kernel.changed") ? frames : NULL;
}

static void chain(struct test *t)
{
	const struct row *row = t->data;
	const struct fixture_module *module = test_module(t);
	const struct probe *probe, *pending = NULL;
	const struct chain_reader *reader;
	struct chain_samples samples;
	struct pool *pool;
	bool ok;

	if (!module)
		return;
	if (!object_section(module->loaded->object, ".orc_unwind")) {
		skip(t, "only ORC finds the caller at a function's entry",
		     "boot x86-64 with CONFIG_UNWINDER_ORC");
		return;
	}
	/* The worker's pid is that of the first namespace. */
	if (row->source == IN_PROC && !need_features(t, GUEST))
		return;
	probe = event_for(t, row->probe);
	if (!probe || (row->pending && !(pending = event_for(t, row->pending))))
		return;
	pool = pool_new(t->pool);
	reader = chains_open(pool, probe, 0, false);
	ok = must_as(t, reader && (!pending || !probe_hold(pool, pending)), "kernel.refused");
	if (ok && row->source != IN_SAMPLE) {
		const char *frames = row->source == IN_TRACE ? traced_frames(t, probe) :
							       sleeping_frames(t, row->chain);

		if (frames)
			check_as(t, strstr(frames, row->chain), "kernel.value",
				 "the frames lack '%s'\n%s", row->chain, frames);
	} else if (ok && must_as(t, !file_append(CALLS, "nest 3"), "kernel.changed")) {
		samples = chains_read(pool, reader);
		compare(t, row, &samples);
	}
	pool_free(pool);
}

/* The hits of one system call share a cookie and one record.  */
static void deferred(struct test *t)
{
	const struct probe *probe = test_module(t) ? event_for(t, &kprobe) : NULL;
	struct pool *pool = pool_new(t->pool);
	const struct chain_reader *later = probe ? chains_open(pool, probe, 0, true) : NULL;
	struct chain_samples got = { 0 };

	if (probe && !later && error_number() == EINVAL)
		skip(t, "the kernel defers no chains", "boot Linux 6.19 or later");
	else if (probe &&
		 must(t, later && !file_append(CALLS, "nest 2") && !file_append(CALLS, "nest 2")))
		got = chains_read(pool, later);
	if (got.count && !got.items->cookie && arch_host() != &arch_x86_64)
		skip(t, "the kernel defers no chains on this architecture", "use x86-64");
	else if (later && check_as(t, got.count == 4, "kernel.count", "four calls give %zu samples",
				   got.count))
		for (size_t i = 0; i < got.count; i++) {
			const struct chain_sample *s = &got.items[i];
			Dl_info found = { 0 };

			check_as(t,
				 s->cookie == got.items[i ^ 1].cookie &&
					 s->cookie != got.items[i ^ 2].cookie && s->records == 1,
				 "kernel.value",
				 "hit %zu has a wrong cookie, or %u records with it", i + 1,
				 s->records);
			check_as(
				t,
				s->kernel.count && s->user.count &&
					dladdr((void *)(uintptr_t)*s->user.items, &found) &&
					strstr(found.dli_fname, "libc"),
				"kernel.value",
				"the chain of hit %zu does not lead from the kernel into the C library",
				i + 1);
		}
	pool_free(pool);
}

void generate_cases(struct suite *suite)
{
	struct test_case c = { .run = deferred, .needs = NEED_MODULES, .batch = "module" };

	add_case(suite, c, "deferred");
	c.run = chain;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		c.data = &rows[i];
		add_case(suite, c, "%s", rows[i].name);
	}
}
