// SPDX-License-Identifier: GPL-2.0
/* The known-faults file: what an entry excuses, and what the reader refuses. */
#include <string.h>

#include "harness/faults.h"
#include "run/program.h"

#define ENTRY "[X1]\nsymptom = s\ncases = a.*, b.one\nfails = lost * [why]\n"

static const struct scope {
	const char *more, *name, *finding;
	struct platform platform;
	bool excused;
} scopes[] = {
	{ "", "a.b", "lost f [why]", { "6.1", "6.1", "x", NULL }, true },
	{ "", "b.one", "lost f [why]", { NULL, "6.1", "x", NULL }, true },
	{ "", "b.only", "lost f [why]", { "6.1", "6.1", "x", NULL }, false },
	{ "", "a.b", "lost f w", { "6.1", "6.1", "x", NULL }, false },
	{ "fails = other", "a.b", "other", { "6.1", "6.1", "x", NULL }, true },
	{ "perf = 6.1", "a.b", "lost f [why]", { "6.1.187", "7", "x", NULL }, true },
	{ "perf = 6.1", "a.b", "lost f [why]", { "6.12.1", "6.1", "x", NULL }, false },
	{ "perf = 6.1", "a.b", "lost f [why]", { NULL, "6.1", "x", NULL }, true },
	{ "perf = 6.12..", "a.b", "lost f [why]", { "5.14.0-503.el9", "6.1", "x", NULL }, true },
	{ "kernel = 6.8",
	  "a.b",
	  "lost f [why]",
	  { "6.1", "6.4.0-150600.23-default", "x", NULL },
	  true },
	{ "kernel = 6.8", "a.b", "lost f [why]", { "6.1", "6.5.0-15-generic", "x", NULL }, false },
	{ "kernel = ..6.1.119",
	  "a.b",
	  "lost f [why]",
	  { "6.1", "6.1.0-59-amd64", "x", "6.1.187" },
	  false },
	{ "perf = 6.13..",
	  "a.b",
	  "lost f [why]",
	  { "6.4.0", "6.4.0-150600.23-default", "x", NULL },
	  true },
	{ "perf = 6.13..",
	  "a.b",
	  "lost f [why]",
	  { "6.4.1", "6.4.12-150600.23-default", "x", NULL },
	  false },
	{ "perf = 6.13..",
	  "a.b",
	  "lost f [why]",
	  { "6.4.0", "6.4.0-1-default", "x", NULL },
	  false },
	{ "kernel = 7.4..",
	  "a.b",
	  "lost f [why]",
	  { "6.1", "7.3.0-rc3-next-20261201", "x", NULL },
	  true },
	{ "kernel = ..7.3",
	  "a.b",
	  "lost f [why]",
	  { "6.1", "7.3.0-rc3-next-20261201", "x", NULL },
	  true },
	{ "kernel = 7.5..",
	  "a.b",
	  "lost f [why]",
	  { "6.1", "7.3.0-rc3-next-20261201", "x", NULL },
	  false },
	{ "kernel = 7.0..",
	  "a.b",
	  "lost f [why]",
	  { "6.1", "6.19.0-rc3-next-20260101", "x", NULL },
	  true },
	{ "kernel = 7.4..", "a.b", "lost f [why]", { "6.1", "7.3.0-rc3", "x", NULL }, false },
	{ "upstream = commit 1a2b", "a.b", "lost f [why]", { "6.1", "6.1", "x", NULL }, true },
	{ "perf = 6.2..", "a.b", "lost f [why]", { "6.12.g1a2b", "6.1", "x", NULL }, true },
	{ "perf = 6.2..", "a.b", "lost f [why]", { "6.1.999", "6.2", "x", NULL }, false },
	{ "perf = 5.4, 6.1..6.3", "a.b", "lost f [why]", { "6.3.9", "6.1", "x", NULL }, true },
	{ "kernel = ..6.11", "a.b", "lost f [why]", { "7.0", "6.11.9-1-amd64", "x", NULL }, true },
	{ "kernel = ..6.11", "a.b", "lost f [why]", { "6.1", "6.12-rc1", "x", NULL }, false },
	{ "kernel = ..6.11", "a.b", "lost f [why]", { "6.1", "7.0", "x", NULL }, false },
	{ "arch = s390x ppc64*", "a.b", "lost f [why]", { "6.1", "6.1", "ppc64le", NULL }, true },
	{ "arch = s390x", "a.b", "lost f [why]", { "6.1", "6.1", "x86_64", NULL }, false },
};

/*
 * The lines of an entry for the case "a", a finding's key and first line, and a + if it is excused.
 */
static const char *const descriptions[][4] = {
	{ "match = perf.failed", "perf.failed lines-llvm", "", "+" },
	{ "match = perf.failed", "perf.output", "", "" },
	{ "match = perf.failed +lines-llvm +unwind-libdw", "perf.failed unwind-libdw lines-llvm",
	  "", "+" },
	{ "match = perf.failed +lines-llvm +unwind-libdw", "perf.failed lines-llvm", "", "" },
	{ "match = perf.failed -lines-llvm", "perf.failed lines-llvm", "", "" },
	{ "match = perf.crashed", "perf.crashed", "perf was killed by SIGSEGV", "+" },
	{ "fails = *e*", "perf.failed", "perf exited with status 1", "+" },
	{ "fails = *e*", HARNESS_ERROR, "the case checked nothing", "" },
	{ "fails = *e*", "perf.crashed", "perf was killed by SIGSEGV", "" },
	{ "fails = f: *", "check.failed", "f: perf was killed by SIGSEGV", "" },
	{ "fails = *e*", "perf.hung", "perf timed out after 10 s", "" },
	{ "fails = *e*", "perf.sanitizer", "perf printed a.c:1: runtime error: x", "" },
	{ "fails = * SIGSEGV", "perf.crashed", "perf was killed by SIGSEGV", "+" },
	{ "fails = * timed out *", "perf.hung", "perf timed out after 10 s", "+" },
	{ "fails = *runtime error*", "perf.sanitizer", "perf printed a.c:1: runtime error: x",
	  "+" },
};

static const char *const refusals[][2] = {
	{ "format = 4\n", "file:1: format 4 is not known" },
	{ "[a]\narch = arm64\n", "file:2: 'arm64' is Debian's name" },
	{ "cases = a\n", "file:1: cases comes before" },
	{ "[X1]\nsymptom = s\ncases = a\n", "[X1] needs" },
	{ "[X 1]\n", "file:1: the id" },
	{ ENTRY ENTRY, "file:5: there are two" },
	{ ENTRY "fails = *\n", "file:5: fails = * would excuse any" },
	{ ENTRY "match = perf.flailed\n", "file:5: unknown kind 'perf.flailed'" },
	{ ENTRY "match = perf.failed +nosuch\n", "file:5: unknown tag 'nosuch'" },
	{ ENTRY "match = perf.failed lines-llvm\n", "needs + or -" },
	{ ENTRY "match = harness.error\n", "cannot be excused" },
	{ ENTRY "pref = 6.1\n", "file:5: unknown key 'pref'" },
	{ ENTRY "perf =\n", "file:5: perf has no value" },
	{ ENTRY "perf = 6.1-6.12\n", "file:5: '6.1-6.12' is no range" },
	{ ENTRY "perf = 6.12..6.1\n", "is no range" },
	{ ENTRY "just words\n", "file:5: expected" },
};

static void excuses_narrowly(struct test *t)
{
	for (const struct scope *s = scopes; s < scopes + ARRAY_SIZE(scopes); s++) {
		struct faults faults = { .pool = t->pool };
		const char *text = pool_printf(t->pool, ENTRY "%s", s->more);

		if (must(t, !faults_read(&faults, lines_from(t->pool, "file", text))))
			check(t,
			      !!faults_find(&faults, &s->platform, s->name, "check.failed",
					    s->finding) == s->excused,
			      "scope %td is wrong", s - scopes);
	}
}

static void describes_findings(struct test *t)
{
	for (size_t i = 0; i < ARRAY_SIZE(descriptions); i++) {
		const char *const *row = descriptions[i];
		const char *text = pool_printf(t->pool, "[X]\nsymptom = s\ncases = a\n%s", row[0]);
		struct faults faults = { .pool = t->pool };

		if (must(t, !faults_read(&faults, lines_from(t->pool, "file", text))))
			check(t, fault_describes(faults.items, row[1], row[2]) == (*row[3] == '+'),
			      "'%s' is wrong about %s", row[0], row[1]);
	}
}

static void reads_as_saved(struct test *t)
{
	static const char text[] =
		"\xef\xbb\xbf# note\r\n\r\n [ X1 ] \r\nSymptom\t=s\r\ncases\xc2\xa0= a\rfails=x = y ";
	const struct platform platform = { "6", "6", "x", NULL };
	struct faults faults = { .pool = t->pool };

	if (must(t, !faults_read(&faults, lines_from(t->pool, "file", text))))
		check(t, faults_find(&faults, &platform, "a", "check.failed", "x = y"),
		      "the entry does not apply");
}

static void refuses_with_cause(struct test *t)
{
	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		struct faults faults = { .pool = t->pool };
		const int ret = faults_read(&faults, lines_from(t->pool, "file", refusals[i][0]));

		check(t, ret && strstr(error_text(), refusals[i][1]), "no '%s', but: %s",
		      refusals[i][1], ret ? error_text() : "success");
	}
}

static void our_entries_are_whole(struct test *t)
{
	struct lines *lines = lines_open(t->pool, suite_file(t->pool, "known-faults"));
	struct faults faults = { .pool = t->pool };

	if (!must(t, lines && !faults_read(&faults, lines)))
		return;
	for (const struct fault *f = faults.items; f < faults.items + faults.count; f++)
		check(t, f->right, "%s lacks the right behaviour", f->id);
}

const struct test_case cases[] = {
	{ "scope", .run = excuses_narrowly },
	{ "findings", .run = describes_findings },
	{ "as-saved", .run = reads_as_saved },
	{ "refusals", .run = refuses_with_cause },
	{ "our-entries", .run = our_entries_are_whole },
	{},
};
