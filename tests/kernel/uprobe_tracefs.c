// SPDX-License-Identifier: GPL-2.0
/* What each command to uprobe_events does to the listing, and what uprobe_profile counts. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fixture/copy.h"
#include "kernel/event.h"
#include "probetest.h"
#include "record/tracefs.h"

/* In these, G/ stands for the case's group and F: for a file. Listed offsets lose their zeros. */
struct step {
	const char *command;
	/* The group's lines afterwards, each ending in ";". NULL if the command must be refused. */
	const char *listing;
};

#define COMMANDS(...) ((const struct step[]){ __VA_ARGS__, {} })
#define REFUSED(command)      \
	{                     \
		command, NULL \
	}

static const char *expand(struct pool *pool, const char *text, const char *group, const char *file)
{
	struct text result = { .pool = pool };

	while (*text) {
		if (starts_with(text, "F:0x")) {
			char *end;

			text_printf(&result, "%s:0x%016lx", file,
				    strtoul(text + strlen("F:"), &end, 16));
			text = end;
		} else if (starts_with(text, "G/") || starts_with(text, "F:")) {
			text_printf(&result, "%s", *text++ == 'G' ? group : file);
		} else {
			text_append(&result, text++, 1);
		}
	}
	return text_string(&result);
}

static void commands(struct test *t)
{
	const struct object *program = private_object(t, "counter");
	const int fd = program ? pool_fd(t->pool, open(program->path, O_PATH | O_CLOEXEC)) : -1;
	const char *file = pool_printf(t->pool, "/proc/self/fd/%d", fd), *expected = "";
	const char *group = pool_printf(t->pool, "%s_%d", t->group, fd);

	for (const struct step *s = t->data; program && s->command; s++) {
		const bool refused =
			file_append(UPROBE_EVENTS, expand(t->pool, s->command, group, file));
		const struct strings *lines = tracefs_list(t->pool, group);
		struct text listing = { .pool = t->pool };

		if (!must(t, lines) ||
		    !check_as(t, refused == !s->listing,
			      refused ? "kernel.refused" : "kernel.accepted", "the kernel %s '%s'",
			      refused ? "refuses" : "accepts", s->command))
			return;
		for (size_t i = 0; i < lines->count; i++)
			text_printf(&listing, "%s;", lines->items[i]);
		expected = s->listing ? expand(t->pool, s->listing, group, file) : expected;
		if (!check_as(t, equal(text_string(&listing), expected), "kernel.listing",
			      "after '%s', the listing is wrong\nit is:  %s\nand not: %s",
			      s->command, text_string(&listing), expected))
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

static void profile(struct test *t)
{
	/* work() may begin with a comparison. */
	struct object *program =
		need_stepping(t, STEPPED_COMPARISON) ? private_object(t, "counter") : NULL;
	const struct probe *entries = program ? probe_two(t, program, false) : NULL;
	const struct probe *returns = entries ? probe_two(t, program, true) : NULL;
	const struct workload workload = { .probes = PROBES(entries, returns),
					   LIST(returns ? program->path : NULL, "3", "20") };
	const struct recording *got = returns ? test_record(t, &workload, 0, 0) : NULL;

	if (!got || !check_as(t, got->count == 2 * (60 + 3), "kernel.count",
			      "63 calls give %zu hits of two events", got->count))
		return;
	for (const struct probe *const *probe = workload.probes; *probe; probe++) {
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

#define ROW(...)                                                            \
	{                                                                   \
		__VA_ARGS__, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" \
	}

const struct test_case cases[] = {
	ROW("forms", commands,
	    COMMANDS({ "p:G/a F:64 x=\\1:u8 +8($stack)", "p:G/a F:0x40 x=\\1:u8 arg2=+8($stack);" },
		     { "-:G/a", "" },
		     { "r:G/a F:0x40(0x82) $retval", "r:G/a F:0x40(0x82) arg1=$retval;" },
		     { "-:G/a", "" }, { "p:G/a F:0x40%return", "r:G/a F:0x40;" })),
	ROW("several-sites", commands,
	    COMMANDS({ "p:G/a F:0x50 x=\\1:u8", "p:G/a F:0x50 x=\\1:u8;" },
		     { "p:G/a F:0x60 x=\\2:u8", "p:G/a F:0x50 x=\\1:u8;p:G/a F:0x60 x=\\2:u8;" },
		     REFUSED("p:G/a F:0x60 x=\\2:u8"), REFUSED("p:G/a F:0x70 x=\\2:u16"),
		     REFUSED("p:G/a F:0x70 y=\\2:u8"), REFUSED("p:G/a F:0x70"),
		     REFUSED("r:G/a F:0x70 x=\\2:u8"), REFUSED("-:G/a F:0x70"),
		     { "-:G/a F:0x50", "p:G/a F:0x60 x=\\2:u8;" },
		     { "p:G/a F:0x60 x=\\3:u8", "p:G/a F:0x60 x=\\2:u8;p:G/a F:0x60 x=\\3:u8;" },
		     { "-:G/a", "" })),
	ROW("deletion", commands,
	    COMMANDS({ "p:G/ab F:0x80", "p:G/ab F:0x80;" }, REFUSED("-:G/a"), REFUSED("-:G/abc"),
		     { "p:G/a F:0x80", "p:G/ab F:0x80;p:G/a F:0x80;" },
		     REFUSED("-:probetest_none/ab"), { "-:G/a", "p:G/ab F:0x80;" },
		     { "-:G/", "" })),
	ROW("refusals", commands,
	    COMMANDS({ "p:G/a F:0x90(0x82) x=+0($stack):b4@28/32",
		       "p:G/a F:0x90(0x82) x=+0($stack):b4@28/32;" },
		     REFUSED("p:G/b F:0x90(0x84)"), REFUSED("p:G/b F:0xa0 x=+0($stack):b5@28/32"),
		     REFUSED("p:G/b F:0xa0 $retval"), REFUSED("p:G/b F:0xa0 x=\\1 x=\\2"),
		     REFUSED("p:G/b F:0xa0 common_pid=\\1"), REFUSED("p:G/b F:0xa0 x=\\1:u7"),
		     REFUSED("p:G/b F:0xa0 %nothing"), REFUSED("p:G/b F:0xa0 +0($stack):u8[65]"),
		     REFUSED("p:G/b F:0xa0 $stack:string"), REFUSED("p:G/b F:0xa0 @jiffies"),
		     REFUSED("p:G/1b F:0xa0"), REFUSED("p:G/b /proc:0xa0"))),
	ROW("profile", profile),
	ROW("busy", busy),
	{},
};
