// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's frame-pointer chain of a uprobe's hit has the right addresses: at once or deferred,
 * in 64 and 32 bits, and while return probes have replaced return addresses on the stack.
 *
 * The program is fixtures/callers.S, and a chain is written as its labels. Each row's site has a
 * probe. A row with .pending is about a run in which the functions of `returning` have return
 * probes too.
 */
#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "chains.h"
#include "kernel_features.h"
#include "probetest.h"

#define MAX_STACK_SETTING "/proc/sys/kernel/perf_event_max_stack"
#define FROM_MIDDLE "in_outer", "in_start"

static const char *const returning[] = { "outer",	"middle", "leaf", "tail_caller",
					 "tail_callee", "bare",	  NULL };

static const struct row {
	const char *name;
	/* The last hit at the label @site has these callers. */
	const char *site, *const *callers;
	bool pending, deferred;
	/* The callers come 599 times, and then those of the recursion. */
	bool recursive;
	/* The chain must start at the site. Otherwise, a deferred one may start anywhere. */
	bool from_site;
	/* The 32-bit program has mapped its last page. */
	bool crowded;
	/* Other events on the probe want other samples. */
	bool beside_others;
	/* For the event. 0 is the default. */
	uint16_t max_stack, period;
	/* What the kernel needs for it. */
	enum {
		ANY,
		ENTRY_REPAIR,
		ENDBR_REPAIR,
		OPTIMISER
	} needs;
} rows[] = {
	{ "body", "stepped", .callers = LIST("after_leaf", FROM_MIDDLE) },
	{ "entry", "leaf", LIST("after_leaf", FROM_MIDDLE), .needs = ENTRY_REPAIR },
	{ "endbr", "landing", LIST("after_landing", FROM_MIDDLE), .needs = ENDBR_REPAIR },
	{ "optimised", NULL, LIST("after_marked", FROM_MIDDLE), .needs = OPTIMISER },
	{ "push-in-body", "pushed", .callers = LIST("after_leaf", FROM_MIDDLE) },
	{ "limited", "stepped", LIST("after_leaf", FROM_MIDDLE), .max_stack = 3 },
	{ "deep", "deepest", LIST("in_recursion"), .recursive = true },
	{ "beside-others", "stepped", LIST("after_leaf", FROM_MIDDLE), .beside_others = true },
	{ "unmapped-frame", "unmapped", .callers = LIST(NULL) },
	{ "last-page-taken", "stepped", LIST("after_leaf", FROM_MIDDLE), .crowded = true },
	{ "pending.body", "stepped", LIST("after_leaf", FROM_MIDDLE), .pending = true },
	{ "pending.entry", "leaf", LIST("after_leaf", FROM_MIDDLE), .pending = true,
	  .needs = ENTRY_REPAIR },
	{ "pending.return", "after_leaf", LIST(FROM_MIDDLE), .pending = true },
	{ "pending.return-after-entry", "after_bare", LIST(FROM_MIDDLE), .pending = true },
	{ "pending.limited", "stepped", LIST("after_leaf"), .pending = true, .max_stack = 2 },
	{ "pending.tail-call", "in_tail_callee", LIST("after_tail_call", FROM_MIDDLE),
	  .pending = true },
	{ "pending.optimised", NULL, LIST("after_marked", FROM_MIDDLE), .pending = true,
	  .needs = OPTIMISER },
	{ "deferred.stepped", "stepped", LIST("after_leaf", FROM_MIDDLE), .deferred = true },
	{ "deferred.emulated", "in_tail_callee", LIST("after_tail_call", FROM_MIDDLE),
	  .deferred = true },
	{ "deferred.unmapped-frame", "unmapped", LIST(NULL), .deferred = true },
	{ "deferred.frame-below-stack", "below_stack", LIST(NULL), .deferred = true },
	{ "deferred.misaligned-frame", "misaligned", LIST(NULL), .deferred = true },
	{ "deferred.deep", "deepest", LIST("in_recursion"), .deferred = true, .recursive = true },
	{ "deferred.first-frame", "stepped", LIST("after_leaf", FROM_MIDDLE), .deferred = true,
	  .from_site = true },
	{ "deferred.pending", "stepped", LIST("after_leaf", FROM_MIDDLE), .deferred = true,
	  .pending = true },
};

struct variant {
	const struct row *row;
	const char *program;
};

/* The batch's event on those labels, in the programs of both widths. */
static const struct probe *probe_labels(struct test *t, const char *const *labels, bool on_return)
{
	struct sites sites = { 0 };

	for (const char *const *name = LIST("callers", "callers-32"); *name; name++) {
		struct object *program =
			file_exists(fixture_path(t, *name)) ? private_object(t, *name) : NULL;

		for (const char *const *label = labels; program && *label; label++) {
			const struct symbol *symbol = symbol_find(program, *label);

			if (!must(t,
				  symbol && !sites_add(t->pool, &sites, program, symbol->address)))
				return NULL;
		}
	}
	return test_shared_probe(t, on_return ? "returns" : "entries", &sites, on_return);
}

/* A sample is made up even without a ring, and none of it may get into the next event's. */
static bool open_other(struct test *t, const struct probe *probe, pid_t pid)
{
	const struct perf_event_attr attr = { .sample_period = 1,
					      .sample_type =
						      PERF_SAMPLE_RAW | PERF_SAMPLE_CALLCHAIN,
					      .exclude_callchain_user = 1,
					      .disabled = 1,
					      .enable_on_exec = 1 };

	return must(t, probe_open(t->pool, probe, attr, pid, -1) >= 0);
}

/* The samples of the entry probes, and then those of the return probes. */
static const struct chain_samples *run(struct test *t, struct object *program,
				       const struct row *row)
{
	const char *const *entries =
		LIST("leaf", "stepped", "landing", "in_tail_callee", "nop_5", "nop_10", "unmapped",
		     "below_stack", "misaligned", "deepest", "pushed");
	const void **known =
		memo(t, "run %s %d %d %d %d %d %d", program->path, row->pending, row->deferred,
		     row->crowded, row->beside_others, row->max_stack, row->period);
	const struct perf_event_attr settings = { .sample_period = row->period,
						  .sample_max_stack = row->max_stack };
	struct chain_samples *samples = pool_alloc(t->pool, 2 * sizeof(*samples));
	const struct chain_reader *readers[2] = { NULL };
	const struct outcome *outcome;
	struct child *child;

	if (*known)
		return *known;
	child = child_start(
		t->pool,
		&(struct command){ .argv = LIST(program->path, row->crowded ? "crowded" : NULL),
				   .seconds = row->crowded ? 2 : 0 });
	for (int on_return = 0; on_return <= row->pending; on_return++) {
		const struct probe *probe =
			probe_labels(t, on_return ? returning : entries, on_return);

		if (!probe || !must(t, child) ||
		    (row->beside_others && !open_other(t, probe, child_pid(child))))
			return NULL;
		readers[on_return] =
			chains_open_as(t->pool, probe, child_pid(child), row->deferred, &settings);
		if (row->beside_others && !open_other(t, probe, child_pid(child)))
			return NULL;
		if (!readers[on_return] && row->deferred && error_number() == EINVAL)
			skip(t, "the kernel defers no chains", "boot Linux 6.19 or later");
		else if (must(t, readers[on_return]))
			continue;
		return NULL;
	}
	outcome = child_finish(child);
	if (!outcome && error_number() == ENOEXEC) {
		skip(t, "the kernel runs no 32-bit programs",
		     "boot one with CONFIG_IA32_EMULATION");
		return NULL;
	}
	if (!must(t, outcome) || !must_as(t, !outcome_check(outcome, "under probes, the program"),
					  "kernel.changed program-dies"))
		return NULL;
	for (int i = 0; i <= row->pending; i++)
		samples[i] = chains_read(t->pool, readers[i]);
	return *known = samples;
}

static const char *label_at(struct test *t, struct object *program, uint64_t address)
{
	for (const struct symbol *const *label = symbols_starting(t->pool, program, ""); *label;
	     label++)
		if ((*label)->address == address)
			return (*label)->name;
	return pool_printf(t->pool, "%#" PRIx64, address);
}

/* The label of the row's site. NULL if it skipped or failed the case. */
static const char *site_of(struct test *t, const struct row *row)
{
	const int nop = row->needs == OPTIMISER ? optimised_nop(t) : 0;
	int repairs;

	if (row->needs == OPTIMISER)
		return nop ? pool_printf(t->pool, "nop_%d", nop) : NULL;
	repairs = row->needs ? kernel_repairs(t, &arch_x86_64.repairs[row->needs == ENDBR_REPAIR]) :
			       1;
	if (!repairs)
		skip(t,
		     "the kernel loses the caller at that instruction, as kernel.entry-repair* report",
		     "boot Linux 6.12 or later with CONFIG_X86_KERNEL_IBT");
	return repairs > 0 ? row->site : NULL;
}

/* The kernel's page for slots and the trampoline has no labels. */
static const char *key_of(const struct row *row, const struct strings *got)
{
	for (size_t i = 0; i < got->count; i++)
		if (starts_with(got->items[i], "0x") && (i ? row->pending : row->from_site))
			return i ? "frame.lost trampoline" : "frame.address deferred";
	for (size_t i = 1; i < got->count && !row->recursive; i++)
		if (equal(got->items[i], got->items[i - 1]))
			return "kernel.value frame-twice";
	return "kernel.value";
}

static void check_chain(struct test *t, struct object *program, const struct row *row,
			const struct chain_sample *sample)
{
	struct strings got = { .pool = t->pool }, expected = got;
	const char *site = label_at(t, program, sample->ip);
	/* A deferred chain has room for about a page of addresses. */
	const size_t most = row->deferred  ? MAX(sample->user.count, 500) :
			    row->max_stack ?:
					     (size_t)file_number(MAX_STACK_SETTING);

	if (row->deferred && !check_as(t, sample->cookie && sample->records == 1, "kernel.value",
				       "the chain with the cookie %#" PRIx64 " comes %u times",
				       sample->cookie, sample->records))
		return;
	for (size_t i = 0; i < sample->user.count; i++)
		strings_add(&got, !i && row->deferred && !row->from_site ?
					  site :
					  label_at(t, program, sample->user.items[i]));
	strings_add(&expected, site);
	for (int i = 0; i < (row->recursive ? 599 : 1); i++)
		strings_extend(&expected, row->callers);
	if (row->recursive)
		strings_extend(&expected, LIST("after_recursion", FROM_MIDDLE));
	if (most < expected.count)
		expected.items[most] = NULL;
	check_as(t,
		 got.count && equal(shell_words(t->pool, got.items),
				    shell_words(t->pool, expected.items)),
		 key_of(row, &got), "the chain at %s is wrong\nit is: %s\nand not: %s", site,
		 got.count ? shell_words(t->pool, got.items) : "",
		 shell_words(t->pool, expected.items));
}

static void chain(struct test *t)
{
	const struct variant *v = t->data;
	const char *site = site_of(t, v->row);
	struct object *program = site ? private_object(t, v->program) : NULL;
	const struct chain_samples *samples = program ? run(t, program, v->row) : NULL;
	const struct chain_sample *last = NULL;

	if (!samples)
		return;
	for (int i = 0; i < 2; i++)
		for (size_t n = 0; n < samples[i].count; n++)
			if (equal(label_at(t, program, samples[i].items[n].ip), site))
				last = &samples[i].items[n];
	if (last && v->row->beside_others)
		check_as(t, !last->spare, "kernel.value spare-bytes",
			 "the sample ends in %zu spare bytes", last->spare);
	if (last)
		check_chain(t, program, v->row, last);
	else
		fail_as(t, "kernel.count", "no sample is at %s", site);
}

/* With a period of 3, the samples are those of every third hit. */
static void period(struct test *t)
{
	struct object *program = private_object(t, "callers");
	const struct chain_samples *all = program ? run(t, program, &(struct row){ 0 }) : NULL;
	const struct chain_samples *some =
		all ? run(t, program, &(struct row){ .period = 3 }) : NULL;

	if (!some || !check_as(t, some->count && some->count == all->count / 3,
			       some->count == all->count / 3 + 1 ? "kernel.count one-too-many" :
								   "kernel.count",
			       "%zu hits give %zu samples", all->count, some->count))
		return;
	for (size_t i = 0; i < some->count; i++)
		check_as(t, some->items[i].ip == all->items[3 * i + 2].ip, "kernel.value",
			 "sample %zu is at %s", i + 1, label_at(t, program, some->items[i].ip));
}

/* The buffers have the size that the setting had, so it cannot change while they are in use. */
static void limit(struct test *t)
{
	const long frames = file_number(MAX_STACK_SETTING);
	struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_CALLCHAIN,
					.sample_max_stack = (uint16_t)frames };

	if (!must(t, frames >= 0) ||
	    !must_as(t, probe_open(t->pool, NULL, attr, 0, -1) >= 0, "kernel.refused"))
		return;
	check_as(t, file_append(MAX_STACK_SETTING, pool_printf(t->pool, "%ld", frames)),
		 "kernel.accepted",
		 "perf_event_max_stack can be written while an event takes chains");
	attr.sample_max_stack++;
	check_as(t, frames >= UINT16_MAX || probe_open(t->pool, NULL, attr, 0, -1) < 0,
		 "kernel.accepted", "an event may have more frames than perf_event_max_stack");
}

static void is_not_written(struct test *t)
{
	skip(t, "the program is x86's", "use tools/guest.sh --arch amd64");
}

void generate_cases(struct suite *suite)
{
	const bool x86 = arch_host() == &arch_x86_64;

	add_case(suite, (struct test_case){ .run = limit, .needs = NEED_UPROBES }, "limit");
	add_case(suite,
		 (struct test_case){ .run = x86 ? period : is_not_written,
				     .needs = NEED_SHARED_UPROBES,
				     .build = suite_build(suite, "gcc-O2") },
		 "period");
	for (size_t i = 0; i < 2 * ARRAY_SIZE(rows); i++) {
		const struct variant variant = { &rows[i / 2], i % 2 ? "callers-32" : "callers" };
		const struct test_case c = {
			.run = x86 ? chain : is_not_written,
			.data = pool_copy(suite_pool(suite), &variant, sizeof(variant)),
			.needs = NEED_SHARED_UPROBES,
			.build = suite_build(suite, "gcc-O2"),
		};

		/* The kernel does neither for a 32-bit program. */
		if (i % 2 ? variant.row->needs != ENDBR_REPAIR && variant.row->needs != OPTIMISER :
			    !variant.row->crowded)
			add_case(suite, c, "%s%s", variant.row->name, i % 2 ? "-32" : "");
	}
}
