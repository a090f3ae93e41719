// SPDX-License-Identifier: GPL-2.0
/*
 * perf as users run it, without -B and -N: perf record keeps the program in the build-id cache in
 * its HOME, and a recording gets its frames from the build that ran, whatever becomes of the file.
 *
 *	perf record --call-graph dwarf -e PROBE PROGRAM
 *	(the case changes the file, or the cache)
 *	perf script
 *
 * PROGRAM is a link to an edition of fixtures/two_inlines.c, whose first call of target() comes
 * from the inlined left(). The edition "other" has other names at the same addresses, so the wrong
 * file shows. The edition "bare" is the first without its symbols, and has the same build id.
 * Only the edition "fp" has frame pointers.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "build_id.h"
#include "probetest.h"

struct run {
	const struct perf *perf;
	const char *path;
	struct route route;
	struct workload workload;
	/* NULL if the case has failed or skipped. */
	const struct observation *recorded;
};

/* A probe is on an inode, so one event serves every link to the editions. */
static const struct probe *probe_editions(struct test *t)
{
	const struct object *first = private_object(t, "edition");
	const struct object *other = first ? private_object(t, "edition_other") : NULL;
	const struct object *bare = other ? private_object(t, "edition_bare") : NULL;
	const struct object *fp = bare ? private_object(t, "edition_fp") : NULL;
	struct sites sites = { 0 };

	if (!fp || !test_add_sites(t, &sites, first->path, "target") ||
	    !test_add_sites(t, &sites, first->path, "target") ||
	    !test_add_sites(t, &sites, other->path, "other_target") ||
	    !test_add_sites(t, &sites, fp->path, "target"))
		return NULL;
	sites.items->path = bare->path;
	return test_shared_probe(t, "editions", &sites, false);
}

static bool put_at(struct test *t, const char *path, const char *edition)
{
	const struct object *copy = private_object(t, edition);

	unlink(path);
	return copy &&
	       must(t, !link(copy->path, path) || !error_set(errno, "cannot make %s", path));
}

/* Records the @edition with the perf and at the path of @r, or with new ones. */
static struct run record_again(struct test *t, struct run r, const char *edition,
			       const char *const *options)
{
	const struct probe *const *probes = PROBES(probe_editions(t));
	struct strings argv = { .pool = t->pool }, all = { .pool = t->pool };

	r.perf = r.perf ?: test_perf(t);
	r.path = r.path ?: pool_printf(t->pool, "%s/program", test_folder(t));
	strings_extend(&argv, LIST(r.path, edition));
	strings_extend(&all, LIST("--call-graph", t->route->unwinder == FP ? "fp" : "dwarf",
				  "--no-bpf-event"));
	strings_extend(&all, options);
	r.route = *t->route;
	r.route.options = all.items;
	r.route.without = EXTRA_OPTIONS;
	r.workload = (struct workload){ .probes = pool_copy(t->pool, probes, 2 * sizeof(*probes)),
					.argv = argv.items,
					.perf = r.perf };
	r.recorded = NULL;
	if (*probes && r.perf && must(t, !hide_kernel_symbols(t)) && put_at(t, r.path, edition))
		r.recorded = record_by_route(t, &r.route, &r.workload);
	return r;
}

static struct run record_edition(struct test *t, const char *edition, const char *const *options)
{
	return record_again(t, (struct run){ 0 }, edition, options);
}

static void expect_first_chain(struct test *t, const struct run *r, const char *const *frames)
{
	const struct observation *seen = r->recorded ? observe(t, &r->route, &r->workload) : NULL;

	if (!seen || !expect_sample_count(t, &seen->route, seen->count, 3))
		return;
	/* That is the chain with the inlined frames of the file that is now at the path. */
	t->tags = tagged(
		t, "other-file",
		described_if(t, &seen->samples[0].chain, LIST("target", "other_left", "main")));
	expect_frames(t, &seen->route, frames, true, &seen->samples[0].chain);
}

/* "perf @args" prints the line "BUILD-ID PROGRAM". */
static void expect_id_listed(struct test *t, const struct run *r, const char *const *args)
{
	const char *line = pool_printf(t->pool, "%s %s", build_id_of(t, r->path), r->path);

	expect_view(t, r->recorded,
		    &(struct view){ .args = args, .lines = LIST(line), .among_others = true });
}

/* The data are the edition. */
static void listed(struct test *t)
{
	const struct run r = record_edition(t, t->data, NULL);

	expect_id_listed(t, &r, LIST("buildid-list", "--with-hits"));
	expect_id_listed(t, &r, LIST("buildid-cache", "--list"));
}

/* perf buildid-list -i PROGRAM. It refuses a file whose id is not of 20 bytes. */
static void read_from_file(struct test *t)
{
	const struct run r = record_edition(t, "edition", NULL);

	expect_view(t, r.recorded,
		    &(struct view){ .args = LIST("buildid-list", "-i", r.path),
				    .lines = LIST(build_id_of(t, r.path)) });
}

/* The data are further options of perf record. */
static void deleted(struct test *t)
{
	const struct run r = record_edition(t, "edition", t->data);

	unlink(r.path);
	expect_first_chain(t, &r, LIST("target", "left", "main"));
	expect_view(
		t, r.recorded,
		&(struct view){ .command = "report --stdio -q --no-children -g none -F sample,sym",
				.lines = LIST("3 [.] target*") });
}

/* The cache then has two builds under one path. */
static void rebuilt(struct test *t)
{
	const struct run before = record_edition(t, "edition", NULL);
	const struct run after = record_again(t, before, "edition_other", NULL);

	expect_first_chain(t, &before, LIST("target", "left", "main"));
	expect_first_chain(t, &after, LIST("other_target", "other_left", "main"));
}

/* The cache has the build under its earlier path, where another is now. The file is gone. */
static void moved(struct test *t)
{
	const struct run before = record_edition(t, "edition", NULL);
	const struct run after =
		record_again(t, (struct run){ .perf = before.perf }, "edition", NULL);

	unlink(after.path);
	if (put_at(t, before.path, "edition_other"))
		expect_first_chain(t, &after, LIST("target", "left", "main"));
}

/* Each of the three hits is in the @function. */
static void expect_hits_in(struct test *t, const struct run *r, const char *function)
{
	const char *line = pool_printf(t->pool, "* %s", function);

	expect_view(t, r->recorded,
		    &(struct view){ .command = "script -G -F ip,sym",
				    .lines = LIST(line, line, line) });
}

/*
 * The cache has two builds under one path, and the data are an option of perf buildid-cache.
 * --remove drops the one that is there now, and the others drop both. A third then takes the path.
 */
static void dropped(struct test *t)
{
	const struct run before = record_edition(t, "edition", NULL);
	const struct run after = record_again(t, before, "edition_other", NULL);
	const char *path = equal(t->data, "--purge-all") ? NULL : after.path;

	if (!run_on_recording(t, after.recorded, LIST("buildid-cache", t->data, path)) ||
	    !put_at(t, after.path, "edition_fp"))
		return;
	expect_hits_in(t, &before, equal(t->data, "--remove") ? "target" : "[unknown]");
	expect_hits_in(t, &after, "[unknown]");
}

/*
 * After perf record -N, the program is missing from the cache until it is added. --missing reads
 * only the recording's table of build ids, which newer perfs write only if asked.
 */
static void added(struct test *t)
{
	const struct run r = record_edition(t, "edition", LIST("-N", "--no-buildid-mmap"));
	const struct outcome *missing;

	expect_id_listed(t, &r, LIST("buildid-cache", "--missing", "perf.data"));
	if (!run_on_recording(t, r.recorded, LIST("buildid-cache", "--add", r.path)))
		return;
	missing = run_on_recording(t, r.recorded, LIST("buildid-cache", "-M", "perf.data"));
	if (missing)
		check_as(t, !strstr(missing->out, r.path), "frame.report",
			 "perf buildid-cache misses a file that was added\n%s", missing->out);
	unlink(r.path);
	expect_first_chain(t, &r, LIST("target", "left", "main"));
}

/* The cache has the stripped file first. The data are the option that brings the full one. */
static void symbols_come_later(struct test *t)
{
	const struct run r = record_edition(t, "edition_bare", NULL);

	if (run_on_recording(t, r.recorded,
			     LIST("buildid-cache", t->data, fixture_path(t, "edition"))))
		expect_first_chain(t, &r, LIST("target", "left", "main"));
}

/* The cache has the stripped file, and the full one is then put at its path. */
static void symbols_come_back(struct test *t)
{
	const struct run r = record_edition(t, "edition_bare", NULL);

	if (r.recorded && put_at(t, r.path, "edition"))
		expect_first_chain(t, &r, LIST("target", "left", "main"));
}

/* By our recorder's chain, the file that called the program: its C library. NULL for none. */
static const char *calling_file(const struct chain *chain)
{
	for (size_t i = 1; i < chain->count; i++)
		if (!equal(chain->frames[i].object, chain->frames->object))
			return chain->frames[i].object;
	return NULL;
}

/* perf record -g also keeps a file that only a caller is in. */
static void callers_are_cached(struct test *t)
{
	const struct run r = record_edition(t, "edition_fp", NULL);
	const struct outcome *list =
		run_on_recording(t, r.recorded, LIST("buildid-cache", "--list"));
	const struct observation *ours =
		list ? observe(t, route_of(NATIVE, FP), &r.workload) : NULL;
	const char *file = ours ? calling_file(&ours->samples->chain) : NULL;
	const char *id = file && *file == '/' ? build_id_of(t, file) : "";

	if (!ours || !check_as(t, strstr(list->out, build_id_of(t, r.path)), "frame.report",
			       "the build-id cache lacks the program\n%s", list->out))
		return;
	if (*id)
		check_as(t, strstr(list->out, id), "frame.report callers-file",
			 "the build-id cache lacks %s, which a frame is in\n%s", file, list->out);
	else
		skip(t, "the kernel's chain reaches no C library that has a build id",
		     "run it on x86-64 or arm64, with a C library that has one");
}

#define DWARF_CHAINS .in_build = "gcc-O0-nopie-dwarf4", .routes = "script.dwarf"

const struct test_case cases[] = {
	{ "listed", listed, "edition", DWARF_CHAINS },
	{ "of-file", read_from_file, DWARF_CHAINS },
	{ "listed-md5", listed, "edition_other", DWARF_CHAINS },
	{ "callers", callers_are_cached, .in_build = "gcc-O0-nopie-dwarf4", .routes = "script.fp" },
	{ "deleted", deleted, DWARF_CHAINS },
	{ "deleted-all", deleted, LIST("--buildid-all"), DWARF_CHAINS },
	/* The ids are then in a table of their own, as by default in older perfs. */
	{ "deleted-table", deleted, LIST("--no-buildid-mmap"), DWARF_CHAINS },
	{ "rebuilt", rebuilt, DWARF_CHAINS },
	{ "moved", moved, DWARF_CHAINS },
	{ "removed", dropped, "--remove", DWARF_CHAINS },
	{ "purged", dropped, "--purge", DWARF_CHAINS },
	{ "purged-all", dropped, "--purge-all", DWARF_CHAINS },
	{ "added", added, DWARF_CHAINS },
	{ "updated", symbols_come_later, "--update", DWARF_CHAINS },
	{ "unstripped", symbols_come_back, DWARF_CHAINS },
	{},
};
