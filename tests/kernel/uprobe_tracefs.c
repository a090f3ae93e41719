// SPDX-License-Identifier: GPL-2.0
/*
 * What each line that is appended to uprobe_events does to that file's listing and to the trace,
 * and what uprobe_profile counts. steps.h explains the rows. FILE is a copy of fixtures/fetched.c's
 * program, and LINK leads to it. The forms are those of the kernel's
 * Documentation/trace/uprobetracer.rst.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "counts.h"
#include "kernel_features.h"
#include "probetest.h"
#include "steps.h"
#include "trace_instance.h"

#define ENABLE_A "events/GROUP/a/enable"
#define TIMES_8(text) text text text text text text text text

static const struct step forms[] = {
	{ "p:GROUP/a FILE:64 x=\\1:u8 +8($stack)",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000040 x=\\1:u8 arg2=+8($stack)") },
	{ "-:GROUP/a", .listing = NOTHING },
	{ "r:GROUP/a FILE:0x40(0x82) $retval",
	  .listing = LIST("r:GROUP/a FILE:0x0000000000000040(0x82) arg1=$retval") },
	{ "-:GROUP/a", .listing = NOTHING },
	{ "p:GROUP/a FILE:0x40", DYNAMIC_EVENTS,
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000040") },
	{ "-:GROUP/a", DYNAMIC_EVENTS, .listing = NOTHING },
	/* A name comes from the file's, up to its first dot, dash or underscore. */
	{ "p:GROUP/ LINK:0x40", .listing = LIST("p:GROUP/p_lib_0x40 LINK:0x0000000000000040"),
	  .needs = DEFAULT_NAMES },
	{ "-:GROUP/p_lib_0x40", .listing = NOTHING, .needs = DEFAULT_NAMES },
	{ "p:GROUP/a FILE:0x40%return", .listing = LIST("r:GROUP/a FILE:0x0000000000000040"),
	  .needs = DEFAULT_NAMES },
	{ "p:GROUP/ FILE:0x48(0x82)", .listing = LIST("*", "p:GROUP/p_*_0x48 *"),
	  .needs = DEFAULT_NAMES },
	{ "-:GROUP/ FILE:0x0000000000000048", .refused = true, .needs = DEFAULT_NAMES },
	{ "-:GROUP/ FILE:0x0000000000000048(0x82)", .listing = LIST("r:*"),
	  .needs = DEFAULT_NAMES },
	{},
};

static const struct step several_sites[] = {
	{ "p:GROUP/a FILE:0x50 x=\\1:u8",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000050 x=\\1:u8") },
	{ "p:GROUP/a FILE:0x60 x=\\2:u8",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000050 x=\\1:u8",
			  "p:GROUP/a FILE:0x0000000000000060 x=\\2:u8") },
	{ "p:GROUP/a FILE:0x60 x=\\2:u8", .refused = true },
	{ "p:GROUP/a LINK:0x60 x=\\2:u8", .refused = true },
	{ "p:GROUP/a FILE:0x70 x=\\2:u16", .refused = true },
	{ "p:GROUP/a FILE:0x70 y=\\2:u8", .refused = true },
	{ "p:GROUP/a FILE:0x70", .refused = true },
	{ "r:GROUP/a FILE:0x70 x=\\2:u8", .refused = true },
	/* To delete one site, spell it as the listing does. */
	{ "-:GROUP/a FILE:0x0000000000000070", .refused = true },
	{ "-:GROUP/a FILE:0x0000000000000050",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000060 x=\\2:u8") },
	{ "p:GROUP/a FILE:0x60 x=\\3:u8",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000060 x=\\2:u8",
			  "p:GROUP/a FILE:0x0000000000000060 x=\\3:u8") },
	{ "-:GROUP/a FILE:0x0000000000000060 x=\\4:u8", .refused = true },
	{ "-:GROUP/a FILE0:0x0000000000000060", .refused = true },
	{ "-:GROUP/a FILE:0x0000000000000060 x=\\2:u8", .listing = LIST("* x=\\3:u8") },
	{ "-:GROUP/a", .listing = NOTHING },
	{},
};

static const struct step deletion[] = {
	{ "p:GROUP/ab FILE:0x80", .listing = LIST("p:GROUP/ab FILE:0x0000000000000080") },
	{ "-:GROUP/a", .refused = true },
	{ "-:GROUP/abc", .refused = true },
	{ "p:GROUP/a FILE:0x80", .listing = LIST("p:GROUP/ab FILE:0x0000000000000080",
						 "p:GROUP/a FILE:0x0000000000000080") },
	{ "-:probetest_none/ab", .refused = true },
	{ "-:GROUP/a", .listing = LIST("p:GROUP/ab FILE:0x0000000000000080") },
	{ "-:GROUP/", .listing = NOTHING, .needs = DEFAULT_NAMES },
	{},
};

static const struct step refusals[] = {
	{ "p:GROUP/a FILE:0x90(0x82) x=+0($stack):b4@28/32",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000090(0x82) x=+0($stack):b4@28/32") },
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
	{ "p:sched/sched_switch FILE:0xa0", .refused = true, .needs = FIXED_GUEST },
	{ "p:GROUP/b FILE:main", .refused = true },
	{ "p:GROUP/1b FILE:0xa0", .refused = true },
	{ "p:GROUP/b /proc:0xa0", .refused = true },
	{ .text = "p:GROUP/b ^/proc/nothing:0xa0" },
	{ .text = "p:GROUP/b FILE:^0xq" },
	{ .text = "p:GROUP/b FILE:0xa0(0x82^" },
	{ .text = "p:GROUP/b FILE:0xa0(^q)" },
	{ .text = "p:GROUP/b FILE:0xa0(0x82)^q" },
	{ "p:GROUP/b FILE:0xa0^%leave", .needs = DEFAULT_NAMES },
	{ .text = "p:GROUP/b FILE:0xa0 ^@+q" },
	{ .text = "p:GROUP/b FILE:0xa0 $stack:^symbol", .needs = FIXED_GUEST },
	{ .text = "p:GROUP/b FILE:0xa0 ^$current" },
	{ .text = "p:GROUP/b FILE:0xa0 ^this_cpu_read($stack)" },
	{ "p:GROUP/b FILE:0xa0 $arg1", .refused = true },
	{ "p:GROUP/b FILE", .refused = true },
	{ "p:GROUP/b", .refused = true },
	{ "q:GROUP/b FILE:0xa0", .refused = true },
	{ "p:GROUP/b FILE:0xa0" TIMES_8(TIMES_8(" \\1 \\2")) " \\3", .refused = true,
	  .needs = FIXED_GUEST },
	/* Without those faults, the same place is taken. */
	{ "p:GROUP/b FILE:0xa0 x=\\1",
	  .listing = LIST("p:GROUP/a FILE:0x0000000000000090(0x82) x=+0($stack):b4@28/32",
			  "p:GROUP/b FILE:0x00000000000000a0 x=\\1") },
	{},
};

/* It calls subject() once, which is at SUBJECT in the file and at ADDRESS in memory. */
static bool run_fetched(struct test *t, const char *group __attribute__((unused)))
{
	return run_program(t, LIST(private_object(t, "fetched")->path));
}

/* FILE EVENT HITS, for each site. It names no group, so the event must be called like ours. */
static bool profile_counts(struct test *t, const char *event, const char *const *hits)
{
	const struct strings words = profile_words(t->pool, TRACEFS "/uprobe_profile", event);
	struct strings got = { .pool = t->pool };

	for (size_t i = 2; i < words.count; i += 3)
		strings_add(&got, words.items[i]);
	return check_as(
		t, got.count && equal(shell_words(t->pool, got.items), shell_words(t->pool, hits)),
		"kernel.count", "uprobe_profile does not count these hits: %s\n%s",
		shell_words(t->pool, hits), words.count ? shell_words(t->pool, words.items) : "");
}

static bool profile_has_one_hit(struct test *t, const char *group)
{
	return profile_counts(t, group, LIST("1"));
}

/* A trigger makes the probe fire, but must not put its hits into the trace. */
static const struct step triggers[] = {
	{ .text = "r:GROUP/a FILE:SUBJECT x=+8($retval):s32" },
	{ .text = "p:GROUP/GROUP FILE:SUBJECT" },
	{ "enable_event:GROUP:a", .file = "events/GROUP/GROUP/trigger" },
	{ .call = run_fetched, .trace = LIST("a: (* <- ADDRESS) x=-305419896") },
	{ .call = profile_has_one_hit },
	{ "hist:keys=x", "events/GROUP/a/trigger", .needs = HISTOGRAMS },
	{ "!enable_event:GROUP:a", .file = "events/GROUP/GROUP/trigger" },
	{ "0", .file = ENABLE_A },
	{ .call = run_fetched },
	{ .file = "events/GROUP/a/hist", .shows = "Hits: 1", .needs = HISTOGRAMS },
	{ "!hist:keys=x", "events/GROUP/a/trigger", .needs = HISTOGRAMS },
	{},
};

static bool perf_is_refused(struct test *t, const char *group)
{
	const struct probe *probe = probe_find(t->pool, group, "a");

	return must(t, probe) && check_as(t, probe_hold(t->pool, probe), "kernel.accepted",
					  "perf can open an event that the trace has enabled");
}

/* An event that cannot be enabled is left as it was. */
static const struct step failed_enabling[] = {
	{ .text = "p:GROUP/a FILE:SUBJECT" },
	{ .text = "p:GROUP/a FILE:0x0000000040000000" },
	{ "1", .file = ENABLE_A, .refused = true },
	{ .call = run_fetched },
	{ .text = "p:GROUP/b FILE:0x80(0x81)" },
	{ "1", .file = "events/GROUP/b/enable", .refused = true },
	{ .text = "-:GROUP/a FILE:0x0000000040000000" },
	{ "1", .file = ENABLE_A },
	{ .call = perf_is_refused },
	{ .call = run_fetched, .trace = LIST("a: (ADDRESS)") },
	{ "p:GROUP/a FILE:0x0000000040000000", .refused = true, .needs = FIXED_GUEST },
	{ "p:GROUP/a FILE:MAIN", .needs = FIXED_GUEST },
	{ "-:GROUP/a FILE:MAIN", .refused = true, .needs = FIXED_GUEST },
	{},
};

static void commands(struct test *t)
{
	struct object *program = private_object(t, "fetched");
	const int fd = program ? pool_fd(t->pool, open(program->path, O_PATH | O_CLOEXEC)) : -1;
	const int folder = pool_fd(t->pool, open(test_folder(t), O_PATH | O_CLOEXEC));
	const char *link = pool_printf(t->pool, "/proc/self/fd/%d/lib-a:1.so", folder);
	struct sites sites = { 0 };

	if (program && must(t, !symlink(program->path, link) || !error_set(errno, "%s", link)) &&
	    must(t, !sites_add_function(t->pool, &sites, program, "subject") &&
			    !sites_add_function(t->pool, &sites, program, "main")))
		take_steps(t, UPROBE_EVENTS, t->data,
			   LIST("LINK", link, "FILE", pool_printf(t->pool, "/proc/self/fd/%d", fd),
				"SUBJECT",
				pool_printf(t->pool, "0x%016" PRIx64, sites.items[0].offset),
				"ADDRESS",
				pool_printf(t->pool, "%#" PRIx64,
					    symbol_find(program, "subject")->entry),
				"MAIN",
				pool_printf(t->pool, "0x%016" PRIx64, sites.items[1].offset)));
}

/* The next two cases share this event on the returns of mix() and work(), which @user holds. */
struct held {
	const struct object *program;
	const struct probe *probe;
	struct pool *user;
};

static const struct held *hold_returns(struct test *t)
{
	const void **known = memo(t, "returns");
	struct held held = { private_object(t, "counter"), .user = pool_new(t->pool) };
	struct sites sites = { 0 };

	if (*known || !held.program || !test_add_sites(t, &sites, held.program->path, "mix") ||
	    !test_add_sites(t, &sites, held.program->path, "work"))
		return *known;
	held.probe = probe_add(t->pool, t->group, t->group, &sites, true);
	if (must(t, held.probe && !probe_hold(held.user, held.probe)))
		*known = pool_copy(t->pool, &held, sizeof(held));
	return *known;
}

/*
 * `counter 1 10`, `counter 1 20` and `counter 1 30` call mix() 60 times and work() 3 times. They
 * take turns, since older kernels have one count for all CPUs, and no lock around it.
 */
static void profile(struct test *t)
{
	/* work() may begin with a comparison. */
	const struct held *held = need_stepping(t, STEPPED_COMPARISON) ? hold_returns(t) : NULL;
	size_t hits = 0;

	if (!held)
		return;
	for (int calls = 10; calls <= 30; calls += 10) {
		const struct workload workload = {
			.probes = PROBES(held->probe),
			.argv = LIST(held->program->path, "1", pool_printf(t->pool, "%d", calls)),
		};
		const struct recording *got = test_record(t, &workload, 0, 0);

		if (!got)
			return;
		hits += got->count;
	}
	if (check_as(t, hits == 63, "kernel.count", "63 calls give %zu hits", hits))
		profile_counts(t, t->group, LIST("60", "3"));
}

/* While a perf event is open on it, an event can be neither traced nor deleted. */
static void busy(struct test *t)
{
	const char *delete = pool_printf(t->pool, "-:%s/%s", t->group, t->group);
	const struct held *held = hold_returns(t);
	const struct trace_instance *instance = held ? test_instance(t, 0) : NULL;
	const char *enable =
		instance ? event_file(t->pool, instance->path, held->probe, "enable") : NULL;
	const int fd = enable ? pool_fd(t->pool, open(enable, O_WRONLY | O_CLOEXEC)) : -1;

	/* The refusal is EINTR, at which instance_enable() would try again. */
	if (!enable || !must(t, fd >= 0 || !error_set(errno, "%s", enable)) ||
	    !check_as(t, write(fd, "1", 1) < 0, "kernel.accepted",
		      "the trace can enable an event that perf has open") ||
	    !check_as(t, file_append(UPROBE_EVENTS, delete), "kernel.accepted",
		      "the kernel deletes an event that is in use"))
		return;
	if (kernel_has(t, GUEST))
		check_as(
			t,
			pool_fd(t->pool, open(UPROBE_EVENTS, O_WRONLY | O_TRUNC | O_CLOEXEC)) < 0 &&
				errno == EBUSY,
			"kernel.accepted", "uprobe_events can be emptied while an event is in use");
	pool_free(held->user);
	check_as(t, !file_append(UPROBE_EVENTS, delete), "kernel.refused",
		 "the kernel does not delete an event that is no longer in use");
}

const struct test_case cases[] = {
	{ "forms", commands, forms, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "several-sites", commands, several_sites, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "deletion", commands, deletion, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "refusals", commands, refusals, .needs = NEED_UPROBES, .in_build = "gcc-O2" },
	{ "triggers", commands, triggers, .needs = NEED_UPROBES, .in_build = "gcc-O2",
	  .batch = "trace" },
	{ "failed-enabling", commands, failed_enabling, .needs = NEED_UPROBES, .in_build = "gcc-O2",
	  .batch = "trace" },
	{ "profile", profile, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp", .batch = "trace" },
	{ "busy", busy, .needs = NEED_UPROBES, .in_build = "gcc-O2-fp", .batch = "trace" },
	{},
};
