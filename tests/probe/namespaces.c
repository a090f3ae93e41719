// SPDX-License-Identifier: GPL-2.0
/*
 * With "perf probe --target-ns PID -x PATH ...", perf reads and probes the file that the process
 * sees at that path. Without it, or for a process of our own namespace, it takes the one that we
 * see there. The expected locations, functions and variables come from that file's symbols and
 * DWARF.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file.
 */
#include <errno.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include "probetest.h"

/*
 * A process sees the file at @from in a folder where we see another program, and by a link
 * that for us leads elsewhere. Returns a session on that link. Unless @shared, we see neither.
 */
static struct probe_session *in_container(struct test *t, const char *from, bool shared)
{
	const char *folder = test_folder(t), *path = pool_printf(t->pool, "%s/program", folder);
	const char *link = pool_printf(t->pool, "%s/link", folder);
	struct probe_session *s;
	struct child *process;

	if (!need_namespace_entry(t) ||
	    (shared && (!test_copy(t, fixture_path(t, "nested"), path) ||
			!must(t, !symlink(fixture_path(t, "nested"), link) ||
					 !error_set(errno, "cannot make %s", link)))) ||
	    !must(t, !isolate_bind(test_folder(t), folder)) || !test_copy(t, from, path))
		return NULL;
	s = probe_file(t, path, suite_file(t->pool, "fixtures/src"));
	/* It is never let run. */
	process = s ? child_start(t->pool, &(struct command){ .argv = LIST(path) }) : NULL;
	if (!s || !must(t, process && ((!symlink("program", link) && !unshare(CLONE_NEWNS) &&
					!umount2(folder, MNT_DETACH)) ||
				       !error_set(errno, "cannot leave the process's namespace"))))
		return NULL;
	s = without_options(s);
	strings_extend(&s->options,
		       LIST("--target-ns", pool_printf(t->pool, "%d", child_pid(process)), "-x",
			    link, "-s", suite_file(t->pool, "fixtures/src")));
	return s;
}

/* -D, -F and -V. */
static void theirs(struct test *t)
{
	const struct probe_session *s = in_container(t, fixture_path(t, "place"), true);

	expect_locations_in(s, LIST("main", "walk:7", "inlined", "main%return"));
	expect_functions(s, NULL, "[!_]*");
	expect_variables(s, LIST("walk:7"), (struct vars_options){});
}

/* The program that we see there has no such function. */
static void lines(struct test *t)
{
	const struct outcome *outcome =
		perf_probe(in_container(t, fixture_path(t, "place"), true), LIST("-L", "walk"));

	if (perf_succeeded(t, outcome, "perf probe -L"))
		check_as(t, wildcard_match("<walk@*place.c:0>\n*int walk(*", outcome->out),
			 "line.text", "-L does not show walk()\n%s", outcome->out);
}

static void marker(struct test *t)
{
	expect_events(in_container(t, fixture_path(t, "markers"), true), LIST("-D", "%end"),
		      EVENTS({ "sdt_two:end", .at = LIST("end") }));
}

static void ours(struct test *t)
{
	struct probe_session *s = without_options(in_container(t, fixture_path(t, "place"), true));
	const char *path = s ? s->object->path : NULL;

	if (!s)
		return;
	s->object = object_open(t->pool, path);
	if (must(t, s->object))
		expect_events(
			s,
			LIST("-x", path, "-D", "main", "--target-ns",
			     pool_printf(t->pool, "%d", getpid()), "-x", path, "-D", "host"),
			EVENTS({ "*:main", .at = LIST("main") }, { "*:host", .at = LIST("host") }));
}

/* The kernel looks the path up when it is given the definition. */
static void added(struct test *t)
{
	const struct probe_session *own = probe_copy(t, "names", "");
	struct probe_session *s = own ? in_container(t, own->copy->path, false) : NULL;

	if (!s)
		return;
	s->copy = own->copy;
	s->own_events = own->own_events;
	expect_events(s, LIST("-a", "TAG:in_TAG=walk_TAG:3", "-a", "TAG:bare_TAG=aside_TAG"),
		      EVENTS({ .name = "TAG:in_TAG" }, { .name = "TAG:bare_TAG" }));
	expect_events(s, LIST("--del", "TAG:in_TAG"), EVENTS({ .name = "TAG:bare_TAG" }));
}

/* To enter a namespace, perf needs the capability that the uprobe PMU does. */
const struct test_case cases[] = {
	{ "theirs", theirs, .needs = NEED_PERF_DWARF | NEED_MOUNTS | NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O0" },
	{ "lines", lines, .needs = NEED_PERF_DWARF | NEED_MOUNTS | NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O0" },
	{ "marker", marker, .needs = NEED_PERF_DWARF | NEED_MOUNTS | NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O0" },
	{ "ours", ours, .needs = NEED_PERF_DWARF | NEED_MOUNTS | NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O0" },
	{ "added", added, .needs = NEED_PERF_DWARF | NEED_MOUNTS | NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O0" },
	{},
};
