// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel counts every hit of a uprobe once, accounts for every sample that it loses, and runs a
 * probed program to the same result. The cases probe mix() of fixtures/counter.c, through
 * uprobe_events or the uprobe PMU, and sample `counter THREADS 1000` with perf_event_open().
 * The same command without probes prints the right result and the number of calls.
 *
 * The last four check what the tests of backtraces take as they find it.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "probetest.h"

struct counting {
	/* With "0", the main thread makes the calls. */
	const char *threads;
	bool pmu, on_return;
	/* The event is not inherited. */
	bool first_task_only;
	/* The ring is one page and is read only at the end, so samples must be lost. */
	bool overflow;
};

static const struct probe *probe_mix(struct test *t, const struct counting *how, const char *path)
{
	struct object *object = test_object(t, path);
	struct sites sites = { 0 };
	const struct probe *probe;

	if (!object || !must(t, !sites_add_function(t->pool, &sites, object, "mix")))
		return NULL;
	if (!how->pmu)
		return test_probe(t, how->on_return ? "leave" : "enter", &sites, how->on_return);
	probe = probe_on_pmu(t->pool, sites.items, how->on_return);
	if (!probe)
		skip(t, "the kernel has no uprobe PMU", "boot Linux 4.17 or later");
	return probe;
}

static uint64_t calls_in(struct test *t, const struct outcome *run)
{
	const struct self_report *report = self_report_parse(t->pool, run->out);

	return must(t, report) ? reported_number(report->lines, "calls") : 0;
}

static void hits_are_counted(struct test *t)
{
	const struct counting *how = t->data;
	/* Enough to overflow a ring of one 64 KiB page. */
	const char *const *argv = LIST(fixture_path(t, "counter"), how->threads, "1000");
	const struct record_options options = {
		.probes = PROBES(probe_mix(t, how, argv[0])),
		.command.argv = argv,
		.first_task_only = how->first_task_only,
		.overflow = how->overflow,
	};
	const struct outcome *unprobed = *options.probes ? run_program(t, argv) : NULL;
	const struct recording *got = unprobed ? record(t->pool, t->objects, &options) : NULL;
	uint64_t calls;

	if (!unprobed || !must(t, got) ||
	    !check_as(t, equal(got->outcome->out, unprobed->out),
		      tagged(t, "program.failed",
			     strstr(got->outcome->err, strerror(EFAULT)) ? "bad-address" : NULL),
		      "under the probe, the program %s: %s%s", got->outcome->how, got->outcome->err,
		      got->outcome->out))
		return;
	calls = calls_in(t, unprobed);
	check_as(t, calls && got->fired == calls, "kernel.count",
		 "the kernel counted %" PRIu64 " of %" PRIu64 " calls", got->fired, calls);
	check_as(t, got->count + got->lost == calls, "sample.count",
		 "%zu samples and %" PRIu64 " lost do not make %" PRIu64, got->count, got->lost,
		 calls);
	check_as(t, got->count && !got->lost == !how->overflow, "sample.lost",
		 "%" PRIu64 " of %" PRIu64 " were lost", got->lost, calls);
}

/* `counter 2 40`, with a probe on each instruction of mix() that starts a row of the line table. */
static void result_is_the_same(struct test *t)
{
	const char *const *argv = LIST(fixture_path(t, "counter"), "2", "40");
	struct object *object = test_object(t, argv[0]);
	const struct symbol *mix = object ? symbol_find(object, "mix") : NULL;
	const struct outcome *unprobed = run_program(t, argv);
	const struct recording *probed;
	const struct probe *probe;
	struct sites sites = { 0 };

	if (!unprobed || !must(t, mix) || !need_stepping(t, STEPPED_COMPARISON))
		return;
	for (uint64_t at = mix->entry; at < mix->address + mix->size; at++)
		if (starts_line_row(object, at) && can_be_probed(t, object, at) &&
		    !must(t, !sites_add(t->pool, &sites, object, at)))
			return;
	probe = test_probe(t, "all", &sites, false);
	if (!probe)
		return;
	probed = record(t->pool, t->objects,
			&(struct record_options){ .probes = PROBES(probe), .command.argv = argv });
	if (must(t, probed && !outcome_check(probed->outcome, "counter")) &&
	    check_as(t, probed->fired > 2 * calls_in(t, unprobed), "kernel.count",
		     "%zu probes were hit only %" PRIu64 " times", sites.count, probed->fired))
		check_as(t, equal(probed->outcome->out, unprobed->out),
			 "kernel.changed result-differs",
			 "the probes changed the result\nwithout: %swith: %s", unprobed->out,
			 probed->outcome->out);
}

static bool pmu_takes(struct test *t, struct site site)
{
	const struct probe *probe = probe_on_pmu(t->pool, &site, false);

	return must(t, probe) && !probe_hold(t->pool, probe);
}

/* Each site differs in one way from the first, which is taken. */
static void pmu_refuses(struct test *t)
{
	const struct object *program = private_object(t, "counter");
	const char *path = program ? program->path : NULL;
	const struct site sites[] = {
		{ path, 0x40, .semaphore = 0x80 },
		{ path, 0x40, .semaphore = 0x82 },
		{ path, 0x40000000, .semaphore = 0x80 },
		{ t->scratch, 0x40, .semaphore = 0x80 },
		{ "/proc/nothing", 0x40, .semaphore = 0x80 },
		{ "/proc/self/stat", 0, .semaphore = 0x80 },
	};

	for (size_t i = 0; program && i < ARRAY_SIZE(sites); i++)
		check_as(t, pmu_takes(t, sites[i]) == !i, i ? "kernel.accepted" : "kernel.refused",
			 "the PMU %s site %zu", i ? "takes" : "refuses", i + 1);
}

/* At a function's first instruction, such as `push %rbp`, the kernel's chain has the caller. */
static void entry_shows_caller(struct test *t)
{
	const struct entry_repair *repair = arch_host()->repairs;
	int repairs;

	if (!repair) {
		skip(t, "no kernel repairs entry chains on this architecture", "none is needed");
		return;
	}
	repairs = kernel_repairs(t, repair);
	if (repairs >= 0)
		check_as(t, repairs, "frame.lost below-top",
			 "the frame-pointer chain at a function's entry lacks its caller");
}

/* The same where that instruction is endbr64. */
static void endbr_shows_caller(struct test *t)
{
	const int repairs = kernel_repairs(t, &arch_x86_64.repairs[1]);
	const char *symbols = repairs ? NULL : file_read(t->pool, "/proc/kallsyms", NULL);

	/* Only a kernel with CONFIG_X86_KERNEL_IBT knows the instruction, or has this function. */
	if (!repairs && !symbols)
		skip(t, "the kernel does not tell whether it has IBT",
		     "boot one with CONFIG_KALLSYMS");
	else if (repairs >= 0)
		check_as(t, repairs,
			 repairs || strstr(symbols, " ibt_save\n") ?
				 "frame.lost below-top" :
				 "frame.lost below-top without-ibt",
			 "the frame-pointer chain at a function's entry lacks its caller");
}

/* PERF_SAMPLE_CALLCHAIN of a uprobe's hit has frames of the program. */
static void chain_has_user_part(struct test *t)
{
	const int walks = kernel_walks(t);

	if (walks >= 0)
		check_as(t, walks, "sample.frameless as-described",
			 "the kernel's chain has no user frames");
}

/* A probed instruction that writes a callee-saved register still does so. */
static void write_is_kept(struct test *t)
{
	const int keeps = kernel_keeps_writes(t);

	if (keeps >= 0)
		check_as(t, keeps, "kernel.changed result-differs",
			 "a probed instruction's write to a saved register is lost");
}

const struct test_case cases[] = {
	{ "tracefs.entry", hits_are_counted, &(const struct counting){ .threads = "0" },
	  .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "tracefs.return", hits_are_counted,
	  &(const struct counting){ .threads = "0", .on_return = true }, .needs = NEED_UPROBES,
	  .in_build = "gcc-O2-fp" },
	{ "tracefs.threads", hits_are_counted, &(const struct counting){ .threads = "4" },
	  .needs = NEED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "tracefs.threads-return", hits_are_counted,
	  &(const struct counting){ .threads = "4", .on_return = true }, .needs = NEED_UPROBES,
	  .in_build = "gcc-O2-fp" },
	{ "tracefs.overflow", hits_are_counted,
	  &(const struct counting){ .threads = "4", .overflow = true }, .needs = NEED_UPROBES,
	  .in_build = "gcc-O2-fp" },
	{ "pmu.entry", hits_are_counted,
	  &(const struct counting){ .threads = "0", .pmu = true, .first_task_only = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2-fp" },
	{ "pmu.return", hits_are_counted,
	  &(const struct counting){
		  .threads = "0", .pmu = true, .first_task_only = true, .on_return = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2-fp" },
	{ "pmu.inherit", hits_are_counted, &(const struct counting){ .threads = "4", .pmu = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2-fp" },
	{ "pmu.refusals", pmu_refuses, .needs = NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O2-fp" },
	{ "same-result.BUILD", result_is_the_same, .needs = NEED_UPROBES,
	  .builds = "gcc-O2-fp gcc-O0 clang-O2-nopie-lld" },
	{ "entry-repair", entry_shows_caller, .needs = NEED_UPROBES | NEED_ARCH },
	{ "user-chain", chain_has_user_part, .needs = NEED_UPROBES | NEED_ARCH },
	{},
};

void generate_cases(struct suite *suite)
{
	const unsigned int needs = NEED_UPROBES | NEED_ARCH;

	if (arch_host() == &arch_x86_64)
		add_case(suite, (struct test_case){ .run = endbr_shows_caller, .needs = needs },
			 "entry-repair-endbr");
	if (arch_host() && arch_host()->may_write_saved_register)
		add_case(suite, (struct test_case){ .run = write_is_kept, .needs = needs },
			 "saved-register");
}
