// SPDX-License-Identifier: GPL-2.0
/*
 * What comes into the trace from an event in the kernel that has several sites or consumers, or
 * whose function recurses or sleeps. kprobe_scripts.h explains the rows.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>

#include "kprobe_scripts.h"
#include "trace_instance.h"

/* It makes an argument as long as one may be. */
#define LONG_NUMBER TIMES_8("0000000000000000000000000000000") "007"
#define SOURCE "events/" MODULE_NAME "/kfix_one"

static const struct step several_sites[] = {
	{ "TYPE:GROUP/a kfix_one x=\\1:u8", .listing = LIST("TYPE:GROUP/a kfix_one x=\\1:u8") },
	{ "TYPE:GROUP/a kfix_two x=\\2:u8",
	  .listing = LIST("* kfix_one x=\\1:u8", "* kfix_two x=\\2:u8") },
	{ .text = "^TYPE:GROUP/a kfix_two x=\\2:u8" },
	{ .text = "TYPE:GROUP/a kfix_two ^x=\\2:u16" },
	{ .text = "TYPE:GROUP/a kfix_two ^y=\\2:u8" },
	{ .text = "TYPE:GROUP/a kfix_two ^x=@8:u8[2]" },
	{ "TYPE:GROUP/a kfix_two", .refused = true },
	{ "TYPE:GROUP/a kfix_two x=\\2:u8 y=\\2:u8", .refused = true },
	{ "TYPE:GROUP/a kfix_two%return x=\\3:u8", .refused = true },
	{ .text = "TYPE:GROUP/a kfix_two x=\\3:u8" },
	{ "-:GROUP/a kfix_on", .refused = true },
	{ "-:GROUP/a kfix_two x=\\4:u8", .refused = true },
	{ "-:GROUP/a kfix_two x=\\2", .refused = true },
	{ "-:GROUP/a kfix_two y=\\2:u8", .refused = true },
	{ "-:GROUP/a kfix_two x=\\3:u8 y=\\3:u8", .refused = true },
	{ "-:GROUP/a kfix_two x=\\2:u8",
	  .listing = LIST("* kfix_one x=\\1:u8", "* kfix_two x=\\3:u8") },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: (*kfix_one+*) x=1", "a: (*kfix_two+*) x=3") },
	{ "0", .file = ENABLE_A },
	{ "TYPE:GROUP/a kfix_nest x=\\" LONG_NUMBER ":u8", .needs = FIXED_GUEST },
	{ "-:GROUP/a kfix_nest x=\\" LONG_NUMBER ":u8", .needs = FIXED_GUEST },
	/* The event outlives the site that made it. Older kernels free its fields' names. */
	{ "-:GROUP/a kfix_one", .listing = LIST("* kfix_two x=\\3:u8"), .needs = GUEST },
	{ "TYPE:GROUP/b kfix_one y=\\9:s8", .needs = GUEST },
	{ .file = "events/GROUP/a/format", .shows = "field:u8 x; *", .needs = FIXED_GUEST },
	{ "x == 3", .file = "events/GROUP/a/filter", .needs = FIXED_GUEST },
	{ "1", .file = ENABLE_A, .needs = GUEST },
	{ "both", CALLS, .trace = LIST("a: (*kfix_two+*) x=3"), .needs = GUEST },
	{},
};

static const struct step append[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ "1", .file = ENABLE_A },
	{ .text = "TYPE:GROUP/a kfix_two" },
	{ "both", CALLS, .trace = LIST("a: (*kfix_one+*)", "a: (*kfix_two+*)") },
	{ "0", .file = ENABLE_A },
	{ "both", .file = CALLS },
	{},
};

static const struct step busy_site[] = {
	{ .text = "TYPE:GROUP/a kfix_one" },
	{ .text = "TYPE:GROUP/a kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "-:GROUP/a kfix_one", .refused = true, .tag = "event-enabled" },
	{ "both", CALLS, .trace = LIST("a: (*kfix_one+*)", "a: (*kfix_two+*)") },
	{},
};

/* The second takes only what is negative. */
static struct counted_kprobe counted[2];

static bool open_perf(struct test *t, const char *group)
{
	for (int i = 0; i < 2; i++) {
		counted_disable(&counted[i]);
		counted[i] = (struct counted_kprobe){ .description = i ? "the filtered event" :
									 "the event",
						      .probe = probe_find(t->pool, group, "a") };
		if (!must(t, counted[i].probe) || !counted_enable(t, &counted[i]))
			return false;
	}
	return check_as(t, !ioctl(counted[1].fd, PERF_EVENT_IOC_SET_FILTER, "x < 0"),
			"kernel.refused", "the kernel refuses a filter");
}

static bool close_perf_after_four_runs(struct test *t, const char *group __attribute__((unused)))
{
	const bool ok = expect_kprobe_hits(t, &counted[0], 8, "beside the trace") &&
			expect_kprobe_hits(t, &counted[1], 4, "beside the trace");

	counted_disable(&counted[0]);
	counted_disable(&counted[1]);
	return ok;
}

/* Two instances and two perf events share an event, each with its own filter. */
static const struct step consumers[] = {
	{ .text = "TYPE:GROUP/a FIRST x=\\1:s8 s=\\\"one\"" },
	{ .text = "TYPE:GROUP/a SECOND x=\\-2:s8 s=\\\"two\"" },
	{ .call = open_perf },
	{ "-:GROUP/a", .refused = true },
	{ "s == \"one\"", .file = "events/GROUP/a/filter" },
	{ "s ~ \"t*\"", .file = "OTHER/events/GROUP/a/filter" },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: * x=1 s=\"one\"") },
	{ "1", .file = "OTHER/" ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: * x=1 *"), .other_trace = LIST("a: * x=-2 s=\"two\"") },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .other_trace = LIST("a: * x=-2 *") },
	{ "0", .file = "OTHER/" ENABLE_A },
	{ "both", .file = CALLS },
	{ "1", .file = ENABLE_A },
	{ .call = close_perf_after_four_runs },
	{ "-:GROUP/a", .refused = true },
	{ "1", .file = "OTHER/" ENABLE_A },
	{ "0", .file = "OTHER/" ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: * x=1 *") },
	{ "0", .file = ENABLE_A },
	{ "both", .file = CALLS },
	{ "-:GROUP/a", .listing = NOTHING },
	{},
};

/* Two events on one function, and one of them on another too. */
static const struct step shared_function[] = {
	{ .text = "TYPE:GROUP/a FIRST" },
	{ .text = "TYPE:GROUP/b FIRST" },
	{ .text = "TYPE:GROUP/b SECOND" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("b: *", "b: *") },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ "both", CALLS, .trace = LIST("a: *") },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .other_trace = LIST("b: *", "b: *") },
	{},
};

/* A trigger makes the probe fire, but must not put its hits into the trace. */
static const struct step triggers[] = {
	{ .text = "TYPE:GROUP/a FIRST x=\\1:u8" },
	{ .text = "TYPE:GROUP/a SECOND x=\\2:u8" },
	{ "hist:keys=x if x > 1", .file = "events/GROUP/a/trigger" },
	{ "both", .file = CALLS },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: * x=1", "a: * x=2") },
	{ .file = "events/GROUP/a/hist", .shows = "{ x: 2 } hitcount: 2" },
	{ .file = "events/GROUP/a/hist", .shows = "Hits: 2" },
	{ "!hist:keys=x if x > 1", .file = "events/GROUP/a/trigger" },
	{ "enable_event:GROUP:b", .file = "events/GROUP/a/trigger", .refused = true },
	{ .text = "TYPE:GROUP/b SECOND" },
	{ "0", .file = ENABLE_A },
	{ "enable_event:GROUP:b:1", .file = "events/GROUP/a/trigger" },
	{ "-:GROUP/b", .refused = true },
	{ "both", CALLS, .trace = LIST("b: *") },
	{ "!enable_event:GROUP:b:1", .file = "events/GROUP/a/trigger" },
	{},
};

static bool hit_and_delete(struct test *t, const char *group)
{
	const struct probe *probe = probe_find(t->pool, group, "a");

	return must(t, probe && !file_append(CALLS, "both") &&
			       !instance_enable(test_instance(t, 0), probe, false) &&
			       !file_append(KPROBE_EVENTS, pool_printf(t->pool, "-:%s/a", group)));
}

/* The records of an event go with it, since the next event gets its number. */
static const struct step stale_records[] = {
	{ .text = "TYPE:GROUP/a FIRST" },
	{ "1", .file = ENABLE_A },
	{ .call = hit_and_delete },
	{},
};

/* An event that cannot be enabled is left as it was. */
static const struct step failed_enabling[] = {
	{ .text = "f:GROUP/a kfix_one x=\\1" },
	{ .text = "f:GROUP/a kfix_two x=@kfix_no_such_data" },
	{ "1", .file = ENABLE_A, .refused = true },
	{ "both", .file = CALLS },
	{ .text = "-:GROUP/a kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *") },
	{},
};

/* With no number of instances, a return probe follows ten calls at least. */
static const struct step recursion[] = {
	{ .text = "TYPE:GROUP/a kfix_nest%return level=$retval:s32" },
	{ "level == 1 || level >= 9", .file = "events/GROUP/a/filter" },
	{ "1", .file = ENABLE_A },
	{ "nest 10", CALLS,
	  .trace = LIST("a: (kfix_nest+* <- kfix_nest*) level=1",
			"a: (kfix_nest+* <- kfix_nest*) level=9",
			"a: (calls_write+* <- kfix_nest*) level=10") },
	{ "nest 1", CALLS, .trace = LIST("a: * level=1") },
	/* It runs out of room, follows the outer calls, and recovers. */
	{ "level == 100", .file = "events/GROUP/a/filter" },
	{ "nest 100", CALLS, .trace = LIST("a: * level=100") },
	{ "level <= 2", .file = "events/GROUP/a/filter" },
	{ "nest 10", CALLS, .trace = LIST("a: * level=1", "a: * level=2") },
	{},
};

/* Return probes come and go while a task sleeps in their function. */
static const struct step sleeper[] = {
	{ .text = "TYPE:GROUP/a kfix_nest%return level=$retval:s32" },
	{ .text = "TYPE:GROUP/b kfix_nest%return level=$retval:s32" },
	{ "1", .file = ENABLE_A },
	{ "enter 2", .file = CALLS },
	{ "nest 1", CALLS, .trace = LIST("a: * level=1") },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "leave", CALLS, .trace = LIST("a: * level=1", "a: * level=2") },
	{ "enter 2", .file = CALLS },
	{ "0", .file = ENABLE_A },
	{ .text = "-:GROUP/a" },
	{ "leave", CALLS, .other_trace = LIST("b: * level=1", "b: * level=2") },
	{ "enter 2", .file = CALLS },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ .text = "-:GROUP/b" },
	{ "leave", .file = CALLS },
	{},
};

/* Each of two probes keeps its own arguments for each pending return. */
static const struct step saved_arguments[] = {
	{ .text = "TYPE:GROUP/a kfix_nest%return level=$arg1:s32" },
	{ .text = "TYPE:GROUP/b kfix_nest%return stay=$arg2:u8 level=$arg1:s32" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "enter 2", .file = CALLS },
	{ "nest 2", CALLS, .trace = LIST("a: * level=1", "a: * level=2"),
	  .other_trace = LIST("b: * stay=0 level=1", "b: * stay=0 level=2") },
	{ "leave", CALLS, .trace = LIST("a: * level=1", "a: * level=2"),
	  .other_trace = LIST("b: * stay=1 level=1", "b: * stay=1 level=2") },
	{ "enter 1", .file = CALLS },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ "leave", CALLS, .trace = LIST("a: * level=1") },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ "enter 1", .file = CALLS },
	{ "0", .file = ENABLE_A },
	{ "leave", CALLS, .other_trace = LIST("b: * stay=1 level=1") },
	{},
};

static const struct step eprobe_filter[] = {
	{ .text = "e:GROUP/a FIRST if value == 1 && value < 2" },
	{ .text = "e:GROUP/b SECOND $value if value == 1" },
	{ "1", .file = ENABLE_ALL },
	{ "both", CALLS, .trace = LIST("a: *") },
	{ "e:GROUP/c FIRST if", .refused = true },
	{ "e:GROUP/c FIRST if nothing == 1", .refused = true },
	{},
};

/* Older kernels leave the trigger behind, and then use freed memory. */
static const struct step eprobe_instances[] = {
	{ .text = "e:GROUP/a FIRST" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = "OTHER/" ENABLE_A },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("a: *") },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .other_trace = LIST("a: *") },
	{},
};

/* An eprobe is a trigger on its event, and leaves the others alone. */
static const struct step eprobe_triggers[] = {
	{ "traceon if value == 9", .file = SOURCE "/trigger" },
	{ "value == 9", .file = SOURCE "/filter" },
	{ .text = "e:GROUP/a FIRST v=$value:s32" },
	{ .text = "e:GROUP/b FIRST" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = ENABLE_B },
	{ "0", .file = ENABLE_A },
	{ "both", CALLS, .trace = LIST("b: *") },
	{ .file = SOURCE "/trigger", .shows = "traceon:unlimited if value == 9" },
	{ "!traceon", .file = SOURCE "/trigger" },
	{ "0", .file = SOURCE "/filter" },
	{ "hist:keys=v", .file = "events/GROUP/a/trigger" },
	{ "both", CALLS, .trace = LIST("b: *") },
	{ .file = "events/GROUP/a/hist", .shows = "{ v: 1 } hitcount: 1" },
	{ "!hist:keys=v", .file = "events/GROUP/a/trigger" },
	/* It keeps its event from being deleted. */
	{ .text = "s:GROUP u32 v" },
	{ .text = "e:GROUP/c synthetic.GROUP $v" },
	{ "-:synthetic/GROUP", .refused = true },
	{ .text = "-:GROUP/c" },
	{ .text = "-:synthetic/GROUP" },
	{},
};

static bool truncation_fails(struct test *t, const char *group)
{
	const char *file =
		*tracefs_list(t->pool, group)->items[0] == 'p' ? KPROBE_EVENTS : DYNAMIC_EVENTS;

	return check_as(t, pool_fd(t->pool, open(file, O_WRONLY | O_TRUNC | O_CLOEXEC)) < 0,
			"kernel.accepted", "%s can be emptied while an event is enabled",
			base_name(file));
}

/* echo >FILE deletes no event while one is enabled. */
static const struct step truncation[] = {
	{ .text = "TYPE:GROUP/a FIRST" },
	{ .text = "TYPE:GROUP/b SECOND" },
	{ "1", .file = ENABLE_B },
	{ .call = truncation_fails },
	{ "0", ENABLE_B, .listing = LIST("TYPE:GROUP/a *", "TYPE:GROUP/b *") },
	{},
};

/* It is left out while a case of perf's has kprobes too. */
static bool truncate_kprobes(struct test *t, const char *group)
{
	const char *all = file_read(t->pool, KPROBE_EVENTS, NULL) ?: "";
	const struct strings *left;

	if (lines_with(t->pool, all, t->group).count != split(t->pool, all, "\n").count)
		return true;
	if (!must_as(t,
		     pool_fd(t->pool, open(KPROBE_EVENTS, O_WRONLY | O_TRUNC | O_CLOEXEC)) >= 0 ||
			     !error_set(errno, "cannot empty kprobe_events"),
		     "kernel.refused"))
		return false;
	left = tracefs_list(t->pool, group);
	return must(t, left) &&
	       check_as(t, left->count == 2, "kernel.listing",
			"emptying kprobe_events leaves %zu events, and not the two eprobes",
			left->count);
}

/* echo >kprobe_events deletes the kprobes, whatever other events there are. */
static const struct step other_types_stay[] = {
	{ .text = "p:GROUP/k kfix_one" }, { .text = "e:GROUP/a FIRST" },
	{ .text = "e:GROUP/b FIRST" },	  { "1", .file = ENABLE_A },
	{ .call = truncate_kprobes },	  {},
};

/* A tprobe is an fprobe that is quicker to enable, since it takes no search of all symbols. */
static const struct script scripts[] = {
	{ "several-sites", several_sites, .types = "kprobe fprobe" },
	{ "several-sites", several_sites, "tprobe", SHARED_TPROBES },
	{ "append", append, .types = "kprobe tprobe" },
	{ "busy-site", busy_site, "kprobe", GUEST },
	{ "busy-site", busy_site, "tprobe", FIXED_GUEST },
	{ "consumers", consumers, .types = "kprobe kretprobe fretprobe tprobe" },
	{ "shared-function", shared_function, .types = "kprobe" },
	{ "shared-function", shared_function, "tprobe", SHARED_TPROBES },
	{ "triggers", triggers, "kprobe kretprobe fretprobe", HISTOGRAMS },
	{ "triggers", triggers, "tprobe", HISTOGRAMS | SHARED_TPROBES },
	{ "stale-records", stale_records, "kprobe", FIXED_GUEST },
	{ "failed-enabling", failed_enabling, "fprobe", FIXED_GUEST },
	{ "recursion", recursion, "kprobe", TEN_INSTANCES },
	{ "recursion", recursion, "fprobe", DEEP_FPROBES },
	{ "sleeper", sleeper, .types = "kprobe" },
	{ "sleeper", sleeper, "fprobe", DEEP_FPROBES },
	{ "saved-arguments", saved_arguments, "kprobe", SAVED_ARGUMENTS },
	{ "saved-arguments", saved_arguments, "fprobe", DEEP_FPROBES },
	{ "filter", eprobe_filter, "eprobe", EPROBE_FILTERS },
	{ "instances", eprobe_instances, "eprobe", FIXED_GUEST },
	{ "triggers", eprobe_triggers, "eprobe", HISTOGRAMS | FIXED_GUEST },
	{ "truncation", truncation, "kprobe tprobe eprobe", GUEST },
	{ "outlives-kprobes", other_types_stay, "eprobe", GUEST },
};

void generate_cases(struct suite *suite)
{
	add_scripts(suite, scripts, ARRAY_SIZE(scripts));
}
