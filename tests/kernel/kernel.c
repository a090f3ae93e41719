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
#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counts.h"
#include "kernel_features.h"
#include "probetest.h"

struct counting {
	/* With "0", the main thread makes the calls. */
	const char *threads;
	bool pmu, on_return;
	/* The ring is one page and is read only at the end, so samples must be lost. */
	bool overflow;
};

#define SAME_RESULT_BUILDS "gcc-O2-fp gcc-O0 clang-O2-nopie-lld"

static const char *copy_for(struct test *t, const char *build)
{
	return pool_printf(t->pool, "%s/counter-%s", t->scratch, build);
}

/* In a copy at @path, each instruction of mix() that starts a row of the line table. */
static bool add_rows(struct test *t, struct sites *sites, const char *program, const char *path)
{
	struct object *copy = test_copy(t, program, path) ? test_object(t, path) : NULL;
	const struct symbol *mix = test_function(t, copy, "mix");

	for (uint64_t at = mix ? mix->entry : 0; mix && at < mix->address + mix->size; at++)
		if (starts_line_row(copy, at) && can_be_probed(t, copy, at) &&
		    !must(t, !sites_add(t->pool, sites, copy, at)))
			return false;
	return mix;
}

/* The batch's one event: on mix() in each of those builds, and on all its rows in a copy. */
static const struct probe *entries(struct test *t)
{
	const struct strings wanted = split(t->pool, SAME_RESULT_BUILDS, " ");
	const void **known = memo(t, "entries");
	struct sites sites = { 0 };

	if (*known)
		return *known;
	for (const struct build *const *build = builds_load(t->pool); build && *build; build++) {
		const char *program = pool_printf(t->pool, "%s/counter", (*build)->dir);

		if (list_has(wanted.items, (*build)->name) && !(*build)->missing &&
		    (!test_add_sites(t, &sites, program, "mix") ||
		     !add_rows(t, &sites, program, copy_for(t, (*build)->name))))
			return NULL;
	}
	return *known = test_shared_probe(t, "enter", &sites, false);
}

static const struct probe *probe_mix(struct test *t, const struct counting *how)
{
	struct sites sites = { 0 };
	const struct probe *probe;

	if (!test_add_sites(t, &sites, fixture_path(t, "counter"), "mix"))
		return NULL;
	if (!how->pmu)
		return how->on_return ? test_shared_probe(t, "leave", &sites, true) : entries(t);
	probe = probe_on_pmu(t->pool, sites.items, how->on_return);
	return must(t, probe) ? probe : NULL;
}

static uint64_t calls_in(struct test *t, const struct outcome *run)
{
	const struct self_report *report = self_report_parse(t->pool, run->out);

	return must(t, report) ? reported_number(report->lines, "calls") : 0;
}

static bool runs_the_same(struct test *t, const struct outcome *probed,
			  const struct outcome *unprobed)
{
	return check_as(t, equal(probed->out, unprobed->out),
			tagged(t, "program.failed",
			       strstr(probed->err, strerror(EFAULT)) ? "bad-address" : NULL),
			"under the probe, the program %s: %s%s", probed->how, probed->err,
			probed->out);
}

static void hits_are_counted(struct test *t)
{
	const struct counting *how = t->data;
	/* Enough to overflow a ring of one 64 KiB page. */
	const char *const *argv = LIST(fixture_path(t, "counter"), how->threads, "1000");
	const struct record_options options = {
		.probes = PROBES(probe_mix(t, how)),
		.command.argv = argv,
		.first_task_only = how->pmu,
		.overflow = how->overflow,
	};
	const struct outcome *unprobed = *options.probes ? run_program(t, argv) : NULL;
	const struct recording *got = unprobed ? record(t->pool, t->objects, &options) : NULL;
	uint64_t calls;

	if (!unprobed || !must(t, got) || !runs_the_same(t, got->outcome, unprobed))
		return;
	if (how->pmu)
		*memo(t, "the PMU takes mix()") = t;
	calls = calls_in(t, unprobed);
	check_as(t, calls && got->fired == calls, "kernel.count",
		 "the kernel counted %" PRIu64 " of %" PRIu64 " calls", got->fired, calls);
	check_as(t, got->count + got->lost == calls, "sample.count",
		 "%zu samples and %" PRIu64 " lost do not make %" PRIu64, got->count, got->lost,
		 calls);
	check_as(t, got->count && !got->lost == !how->overflow, "sample.lost",
		 "%" PRIu64 " of %" PRIu64 " were lost", got->lost, calls);
}

/* It only counts, since samples would take an event for each CPU, each with its own teardown. */
static void pmu_is_inherited(struct test *t)
{
	const struct perf_event_attr attr = { .disabled = 1, .enable_on_exec = 1, .inherit = 1 };
	const char *const *argv = LIST(fixture_path(t, "counter"), "4", "1000");
	const struct probe *probe = probe_mix(t, &(struct counting){ .pmu = true });
	const struct outcome *unprobed = probe ? run_program(t, argv) : NULL, *probed;
	struct child *child = child_start(t->pool, &(struct command){ .argv = argv });
	int fd;

	if (!unprobed || !must(t, child))
		return;
	fd = probe_open(t->pool, probe, attr, child_pid(child), -1);
	probed = fd >= 0 ? child_finish(child) : NULL;
	if (must(t, probed) && runs_the_same(t, probed, unprobed))
		check_as(t, counter_read(fd) == calls_in(t, unprobed), "kernel.count",
			 "the kernel counted %" PRIu64 " of %" PRIu64 " calls", counter_read(fd),
			 calls_in(t, unprobed));
}

/* `counter 2 40`, with a probe on each row of mix(). */
static void result_is_the_same(struct test *t)
{
	const char *const *argv = LIST(copy_for(t, t->build->name), "2", "40");
	const struct outcome *unprobed =
		run_program(t, LIST(fixture_path(t, "counter"), "2", "40"));
	const struct probe *probe =
		unprobed && need_stepping(t, STEPPED_COMPARISON) ? entries(t) : NULL;
	const struct recording *probed;

	if (!probe)
		return;
	probed = record(t->pool, t->objects,
			&(struct record_options){ .probes = PROBES(probe), .command.argv = argv });
	if (must(t, probed && !outcome_check(probed->outcome, "counter")) &&
	    check_as(t, probed->fired > 2 * calls_in(t, unprobed), "kernel.count",
		     "the probes were hit only %" PRIu64 " times", probed->fired))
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

/* CAP_PERFMON is not enough: a probe in the middle of an instruction changes any program. */
static bool pmu_takes_without_admin(struct test *t, struct site site)
{
	struct __user_cap_header_struct self = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct had[2] = { 0 }, less[2];
	bool takes;

	syscall(SYS_capget, &self, had);
	memcpy(less, had, sizeof(had));
	less->effective &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	takes = must(t, !syscall(SYS_capset, &self, less) || !error_set(errno, "capset")) &&
		pmu_takes(t, site);
	syscall(SYS_capset, &self, had);
	return takes;
}

/* The PMU takes the site on mix(). Each of these differs from that in one way. */
static void pmu_refuses(struct test *t)
{
	struct sites mix = { 0 };

	/* That event has the site without a semaphore. */
	if (test_add_sites(t, &mix, fixture_path(t, "counter"), "mix") && entries(t)) {
		const struct site sites[] = {
			{ mix.items->path, mix.items->offset, .semaphore = 0x80 },
			{ mix.items->path, .offset = 0x40000000 },
			{ t->scratch, .offset = mix.items->offset },
			{ "/proc/nothing", .offset = mix.items->offset },
			{ "/proc/self/stat", .offset = 0 },
		};

		check_as(t, *memo(t, "the PMU takes mix()") || pmu_takes(t, *mix.items),
			 "kernel.refused", "the PMU refuses the site on mix()");
		for (size_t i = 0; i < ARRAY_SIZE(sites); i++)
			check_as(t, !pmu_takes(t, sites[i]), "kernel.accepted",
				 "the PMU takes site %zu", i + 1);
		if (kernel_has(t, FIXED_GUEST))
			check_as(t, !pmu_takes_without_admin(t, *mix.items), "kernel.accepted",
				 "the PMU takes a site without CAP_SYS_ADMIN");
	}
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
	  .needs = NEED_SHARED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "tracefs.return", hits_are_counted,
	  &(const struct counting){ .threads = "0", .on_return = true },
	  .needs = NEED_SHARED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "tracefs.threads", hits_are_counted, &(const struct counting){ .threads = "4" },
	  .needs = NEED_SHARED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "tracefs.threads-return", hits_are_counted,
	  &(const struct counting){ .threads = "4", .on_return = true },
	  .needs = NEED_SHARED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "tracefs.overflow", hits_are_counted,
	  &(const struct counting){ .threads = "4", .overflow = true },
	  .needs = NEED_SHARED_UPROBES, .in_build = "gcc-O2-fp" },
	{ "pmu.entry", hits_are_counted, &(const struct counting){ .threads = "0", .pmu = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2-fp" },
	{ "pmu.return", hits_are_counted,
	  &(const struct counting){ .threads = "0", .pmu = true, .on_return = true },
	  .needs = NEED_UPROBES | NEED_UPROBE_PMU, .in_build = "gcc-O2-fp" },
	{ "pmu.inherit", pmu_is_inherited, .needs = NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O2-fp" },
	{ "pmu.refusals", pmu_refuses, .needs = NEED_UPROBES | NEED_UPROBE_PMU,
	  .in_build = "gcc-O2-fp" },
	{ "same-result.BUILD", result_is_the_same, .needs = NEED_SHARED_UPROBES,
	  .builds = SAME_RESULT_BUILDS, .batch = "gcc-O2-fp" },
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
