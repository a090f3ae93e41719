// SPDX-License-Identifier: GPL-2.0
/*
 * What each line that is appended to uprobe_events does to that file's listing, and what
 * uprobe_profile counts. GROUP is the case's own group, and FILE a copy of fixtures/counter.c's
 * program. The forms are those of the kernel's Documentation/trace/uprobetracer.rst.
 */
#include <fcntl.h>
#include <string.h>

#include "counts.h"
#include "placeholder.h"
#include "probetest.h"

struct step {
	const char *command;
	/* The write must fail, and leave the listing as it was. */
	bool refused;
	/* Otherwise, these are the group's lines afterwards. */
	const char *listing[3];
};

static const struct step forms[] = {
	{ "p:GROUP/a FILE:64 x=\\1:u8 +8($stack)",
	  .listing = { "p:GROUP/a FILE:0x0000000000000040 x=\\1:u8 arg2=+8($stack)" } },
	{ "-:GROUP/a", .listing = { NULL } },
	{ "r:GROUP/a FILE:0x40(0x82) $retval",
	  .listing = { "r:GROUP/a FILE:0x0000000000000040(0x82) arg1=$retval" } },
	{ "-:GROUP/a", .listing = { NULL } },
	{ "p:GROUP/a FILE:0x40%return", .listing = { "r:GROUP/a FILE:0x0000000000000040" } },
	{},
};

static const struct step several_sites[] = {
	{ "p:GROUP/a FILE:0x50 x=\\1:u8",
	  .listing = { "p:GROUP/a FILE:0x0000000000000050 x=\\1:u8" } },
	{ "p:GROUP/a FILE:0x60 x=\\2:u8",
	  .listing = { "p:GROUP/a FILE:0x0000000000000050 x=\\1:u8",
		       "p:GROUP/a FILE:0x0000000000000060 x=\\2:u8" } },
	{ "p:GROUP/a FILE:0x60 x=\\2:u8", .refused = true },
	{ "p:GROUP/a FILE:0x70 x=\\2:u16", .refused = true },
	{ "p:GROUP/a FILE:0x70 y=\\2:u8", .refused = true },
	{ "p:GROUP/a FILE:0x70", .refused = true },
	{ "r:GROUP/a FILE:0x70 x=\\2:u8", .refused = true },
	/* To delete one site, spell it as the listing does. */
	{ "-:GROUP/a FILE:0x0000000000000070", .refused = true },
	{ "-:GROUP/a FILE:0x0000000000000050",
	  .listing = { "p:GROUP/a FILE:0x0000000000000060 x=\\2:u8" } },
	{ "p:GROUP/a FILE:0x60 x=\\3:u8",
	  .listing = { "p:GROUP/a FILE:0x0000000000000060 x=\\2:u8",
		       "p:GROUP/a FILE:0x0000000000000060 x=\\3:u8" } },
	{ "-:GROUP/a", .listing = { NULL } },
	{},
};

static const struct step deletion[] = {
	{ "p:GROUP/ab FILE:0x80", .listing = { "p:GROUP/ab FILE:0x0000000000000080" } },
	{ "-:GROUP/a", .refused = true },
	{ "-:GROUP/abc", .refused = true },
	{ "p:GROUP/a FILE:0x80", .listing = { "p:GROUP/ab FILE:0x0000000000000080",
					      "p:GROUP/a FILE:0x0000000000000080" } },
	{ "-:probetest_none/ab", .refused = true },
	{ "-:GROUP/a", .listing = { "p:GROUP/ab FILE:0x0000000000000080" } },
	{ "-:GROUP/", .listing = { NULL } },
	{},
};

static const struct step refusals[] = {
	{ "p:GROUP/a FILE:0x90(0x82) x=+0($stack):b4@28/32",
	  .listing = { "p:GROUP/a FILE:0x0000000000000090(0x82) x=+0($stack):b4@28/32" } },
	{ "p:GROUP/b FILE:0x90(0x84)", .refused = true },
	{ "p:GROUP/b FILE:0xa0 x=+0($stack):b5@28/32", .refused = true },
	{ "p:GROUP/b FILE:0xa0 $retval", .refused = true },
	{ "p:GROUP/b FILE:0xa0 x=\\1 x=\\2", .refused = true },
	{ "p:GROUP/b FILE:0xa0 common_pid=\\1", .refused = true },
	{ "p:GROUP/b FILE:0xa0 x=\\1:u7", .refused = true },
	{ "p:GROUP/b FILE:0xa0 %nothing", .refused = true },
	{ "p:GROUP/b FILE:0xa0 +0($stack):u8[65]", .refused = true },
	{ "p:GROUP/b FILE:0xa0 $stack:string", .refused = true },
	{ "p:GROUP/b FILE:0xa0 @jiffies", .refused = true },
	{ "p:GROUP/1b FILE:0xa0", .refused = true },
	{ "p:GROUP/b /proc:0xa0", .refused = true },
	/* Without those faults, the same place is taken. */
	{ "p:GROUP/b FILE:0xa0 x=\\1",
	  .listing = { "p:GROUP/a FILE:0x0000000000000090(0x82) x=+0($stack):b4@28/32",
		       "p:GROUP/b FILE:0x00000000000000a0 x=\\1" } },
	{},
};

static const char *expand(struct test *t, const char *line, const char *group, const char *file)
{
	return fill_placeholder(t->pool, fill_placeholder(t->pool, line, "FILE", file), "GROUP",
				group);
}

static void commands(struct test *t)
{
	const struct object *program = private_object(t, "counter");
	const int fd = program ? pool_fd(t->pool, open(program->path, O_PATH | O_CLOEXEC)) : -1;
	const char *file = pool_printf(t->pool, "/proc/self/fd/%d", fd);
	const char *group = pool_printf(t->pool, "%s_%d", t->group, fd);
	struct text expected = { .pool = t->pool };

	for (const struct step *s = t->data; program && s->command; s++) {
		const bool refused = file_append(UPROBE_EVENTS, expand(t, s->command, group, file));
		const struct strings *lines = tracefs_list(t->pool, group);
		struct text listing = { .pool = t->pool };

		if (!must(t, lines) ||
		    !check_as(t, refused == s->refused,
			      refused ? "kernel.refused" : "kernel.accepted", "the kernel %s '%s'",
			      refused ? "refuses" : "accepts", s->command))
			return;
		for (size_t i = 0; i < lines->count; i++)
			text_printf(&listing, "\n  %s", lines->items[i]);
		if (!s->refused)
			expected = (struct text){ .pool = t->pool };
		for (const char *const *line = s->listing; *line; line++)
			text_printf(&expected, "\n  %s", expand(t, *line, group, file));
		if (!check_as(t, equal(text_string(&listing), text_string(&expected)),
			      "kernel.listing",
			      "after '%s', the listing is wrong\nit is:%s\nand not:%s", s->command,
			      text_string(&listing), text_string(&expected)))
			return;
	}
}

/* The profile names no group, so the events are called like ours. Each has two sites. */
static const struct probe *probe_two(struct test *t, struct object *program, bool on_return)
{
	struct sites sites = { 0 };

	if (!must(t, !sites_add_function(t->pool, &sites, program, "mix") &&
			     !sites_add_function(t->pool, &sites, program, "work")))
		return NULL;
	return test_probe(t, pool_printf(t->pool, "%s_%d", t->group, on_return), &sites, on_return);
}

/*
 * `counter 1 10`, `counter 1 20` and `counter 1 30` call mix() 60 times and work() 3 times. They
 * take turns, since older kernels have one count for all CPUs, and no lock around it.
 */
static void profile(struct test *t)
{
	/* work() may begin with a comparison. */
	struct object *program =
		need_stepping(t, STEPPED_COMPARISON) ? private_object(t, "counter") : NULL;
	const struct probe *entries = program ? probe_two(t, program, false) : NULL;
	const struct probe *returns = entries ? probe_two(t, program, true) : NULL;
	const struct probe *const *probes = PROBES(entries, returns);
	size_t hits = 0;

	if (!returns)
		return;
	for (int calls = 10; calls <= 30; calls += 10) {
		const struct workload workload = {
			.probes = probes,
			.argv = LIST(program->path, "1", pool_printf(t->pool, "%d", calls)),
		};
		const struct recording *got = test_record(t, &workload, 0, 0);

		if (!got)
			return;
		hits += got->count;
	}
	if (!check_as(t, hits == 126, "kernel.count", "63 calls give %zu hits of two events", hits))
		return;
	for (const struct probe *const *probe = probes; *probe; probe++) {
		/* FILE EVENT HITS, for each site */
		const struct strings words = profile_words(t->pool, TRACEFS "/uprobe_profile",
							   strchr((*probe)->event, ':') + 1);

		check_as(t,
			 words.count == 6 && equal(words.items[2], "60") &&
				 equal(words.items[5], "3"),
			 "kernel.count",
			 "uprobe_profile does not count 60 and 3 hits of the %s probe\n%s",
			 *probe == entries ? "entry" : "return",
			 words.count ? shell_words(t->pool, words.items) : "");
	}
}

/* "-:GROUP/busy" is refused while a perf event is open on it, and accepted afterwards. */
static void busy(struct test *t)
{
	struct object *program = private_object(t, "counter");
	const char *delete = pool_printf(t->pool, "-:%s/busy", t->group);
	struct pool *user = pool_new(t->pool);
	const struct probe *probe;
	struct sites sites = { 0 };

	if (!program ||
	    !must(t, !sites_add_function(t->pool, &sites, program, "main") &&
			     (probe = probe_add(t->pool, t->group, "busy", &sites, false)) &&
			     !probe_hold(user, probe)) ||
	    !check_as(t, file_append(UPROBE_EVENTS, delete), "kernel.accepted",
		      "the kernel deletes an event that is in use"))
		return;
	pool_free(user);
	check_as(t, !file_append(UPROBE_EVENTS, delete), "kernel.refused",
		 "the kernel does not delete an event that is no longer in use");
}

const struct test_case cases[] = {
	{ "forms", commands, forms, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "several-sites", commands, several_sites, .needs = NEED_UPROBES,
	  .in_build = "gcc-O2-fp" },
	{ "deletion", commands, deletion, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "refusals", commands, refusals, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "profile", profile, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "busy", busy, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{},
};
