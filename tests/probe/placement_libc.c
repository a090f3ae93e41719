// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe -D is right about the system's own C library, both with whatever debug file is
 * installed and with none: for a few well-known functions, and for a repeatable sample of the
 * exported ones. probeaudit does the same for all of them.
 */
#include "binary/enumerate.h"
#include "probetest.h"

/* With a debug file, perf takes a tenth of a second for each. */
#define SAMPLE_WITH_DEBUG_FILE 4
#define SAMPLE_WITHOUT 32

static const struct probe_session *probe_libc(struct test *t)
{
	const struct object *program = test_object(t, fixture_path(t, "place"));
	const char *libc = program ? libc_of(t->pool, program) : NULL;

	return program && must(t, libc) ? probe_file(t, libc, NULL) : NULL;
}

static void placed(struct test *t)
{
	expect_locations_in(probe_libc(t), t->data);
}

static void sample_placed(struct test *t)
{
	const struct probe_session *s = probe_libc(t);
	struct strings sample;
	Dwarf_Addr bias;

	if (!s)
		return;
	sample = enumerate_functions(t->pool, s->object,
				     (struct function_filter){ .exported = true });
	sample_points(&sample,
		      object_dwarf(s->object, &bias) ? SAMPLE_WITH_DEBUG_FILE : SAMPLE_WITHOUT);
	expect_locations_in(s, sample.items);
}

static const struct test_case subjects[] = {
	{ "alias", placed, .data = LIST("inet_pton", "inet_pton%return") },
	{ "syscall", placed, .data = LIST("socket") },
	{ "versions", placed, .data = LIST("glob") },
	{ "interposable", placed, .data = LIST("malloc") },
	{ "also-inline", placed, .data = LIST("argz_next") },
	{ "sample", sample_placed, .data = NULL },
};

void generate_cases(struct suite *suite)
{
	for (int bare = 0; bare <= 1; bare++) {
		for (size_t i = 0; i < ARRAY_SIZE(subjects); i++) {
			struct test_case c = subjects[i];

			c.needs = bare ? NEED_PERF | NEED_OWN_DEBUG_FILES : NEED_PERF_DWARF;
			c.batch = bare ? "no-debug-file" : "as-installed";
			c.build = suite_build(suite, "gcc-O2");
			add_case(suite, c, "%s.%s", c.batch, c.name);
		}
	}
}
