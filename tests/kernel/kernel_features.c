// SPDX-License-Identifier: GPL-2.0
#include "kernel_features.h"

#include <errno.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/file.h"
#include "kprobes.h"
#include "record/tracefs.h"
#include "steps.h"

#define SYSCALL_UPROBE 336

/* A kernel that can probe a module's tracepoints takes any name, since that module may yet come. */
static bool takes_any_tracepoint(struct test *t)
{
	return !tracefs_try(DYNAMIC_EVENTS,
			    pool_printf(t->pool, "t:%s/any kfix_no_such_tracepoint", t->group));
}

static bool takes_two_tprobes(struct test *t)
{
	const char *group = pool_printf(t->pool, "%s_two", t->group);
	const bool taken = !tracefs_try(
		DYNAMIC_EVENTS,
		pool_printf(t->pool, "t:%s/a kfix_one\nt:%s/b kfix_one\n", group, group));

	tracefs_delete(group);
	return taken;
}

static bool takes_no_maxactive(struct test *t)
{
	return tracefs_try(DYNAMIC_EVENTS,
			   pool_printf(t->pool, "f1:%s/few kfix_twin%%return", t->group));
}

/* README has their syntax even without them. Their parser signs its refusals. */
static bool parses_eprobes(struct test *t)
{
	const char *line = pool_printf(t->pool, "e:%s/any no_group", t->group);

	return strstr(logged_refusal(t, DYNAMIC_EVENTS, line) ?: "", "event_probe:");
}

static bool module_has_btf(struct test *t __attribute__((unused)))
{
	return file_exists("/sys/kernel/btf/" MODULE_NAME);
}

static bool has_data_symbols(struct test *t)
{
	const struct self_report *report = run_subjects(t);

	return report && reported_number(report->lines, "in_kallsyms");
}

static bool refuses_notrace(struct test *t)
{
	const struct self_report *report = run_subjects(t);

	return report && reported_number(report->lines, "refuses_notrace");
}

static bool is_x86(struct test *t __attribute__((unused)))
{
	return arch_host() == &arch_x86_64;
}

static bool lists_kprobes(struct test *t __attribute__((unused)))
{
	return file_exists(KPROBES_DEBUGFS "/list");
}

static bool is_guest(struct test *t)
{
	return strstr(file_read(t->pool, "/proc/cmdline", NULL) ?: "", "probetest.guest=1");
}

static bool is_at_least(const char *release)
{
	struct utsname kernel;

	return !uname(&kernel) && strverscmp(kernel.release, release) >= 0;
}

/* To try for those fixes would be to crash, so here the version decides. */
static bool is_fixed_guest(struct test *t)
{
	return is_guest(t) && is_at_least("7.3.8");
}

/* To try would be to take the answer from the kernel. */
static bool promises_ten_instances(struct test *t __attribute__((unused)))
{
	return is_at_least("6.2");
}

static const struct feature {
	unsigned int bit;
	/*
	 * Tracefs's README must have this text, and the function must say yes, if there are such.
	 */
	const char *readme;
	bool (*is_there)(struct test *t);
	const char *lack, *remedy;
} table[] = {
	{ FPROBES, " f[:[<group>/]", NULL, "the kernel has no fprobe events",
	  "boot one with CONFIG_FPROBE_EVENTS" },
	{ DEEP_FPROBES, " f[:[<group>/]", takes_no_maxactive,
	  "the kernel's fprobes follow few returns at a time", "boot Linux 6.14 or later" },
	{ TPROBES, " t[:[<group>/]", takes_any_tracepoint,
	  "the kernel cannot probe a module's tracepoints", "boot one with CONFIG_FPROBE_EVENTS" },
	{ SHARED_TPROBES, NULL, takes_two_tprobes,
	  "the kernel takes one tprobe for each tracepoint", "boot Linux 6.17 or later" },
	{ EPROBES, "<attached-event>", parses_eprobes, "the kernel has no eprobes",
	  "boot Linux 5.15 or later, with CONFIG_EPROBE_EVENTS if it has that" },
	{ EPROBE_FILTERS, "[if <filter>]", NULL, "the kernel's eprobes take no filter",
	  "boot Linux 6.1 or later" },
	{ ARGUMENTS, "$arg<N>", NULL, "the kernel cannot fetch $argN",
	  "boot one that has CONFIG_HAVE_FUNCTION_ARG_ACCESS_API on this architecture" },
	{ SAVED_ARGUMENTS, "kernel return probes support: $retval, $arg<N>", NULL,
	  "this kernel keeps no arguments for a return probe", "boot Linux 6.9 or later" },
	{ BTF, "<argname>[->field", module_has_btf,
	  "the kernel cannot fetch the module's arguments by name",
	  "boot one with CONFIG_PROBE_EVENTS_BTF_ARGS, and build the module with pahole and its vmlinux" },
	{ CASTS, "](fetcharg)->field", NULL, "the kernel has no casts in fetch arguments",
	  "boot Linux 7.3 or later with CONFIG_PROBE_EVENTS_BTF_ARGS" },
	{ CHAR_TYPE, " char,", NULL, "the kernel has no type char", "boot Linux 6.3 or later" },
	{ SYMSTR_TYPE, "symstr", NULL, "the kernel has no type symstr", "boot Linux 6.2 or later" },
	{ DENTRY_TYPES, "%pd/%pD", NULL, "the kernel has no type %pd", "boot Linux 6.10 or later" },
	{ CURRENT, "this_cpu_read(", NULL, "the kernel cannot fetch $current or per-CPU data",
	  "boot Linux 7.3 or later" },
	{ DATA_SYMBOLS, NULL, has_data_symbols, "the kernel has no symbols for data",
	  "boot one with CONFIG_KALLSYMS_ALL" },
	{ DEFAULT_NAMES, "[<group>/][<event>]", NULL, "the kernel names no event in a given group",
	  "boot Linux 6.0 or later" },
	{ HISTOGRAMS, "hist trigger", NULL, "the kernel has no histograms",
	  "boot one with CONFIG_HIST_TRIGGERS" },
	{ X86_64, NULL, is_x86, "the case is written for x86-64",
	  "use tools/guest.sh --arch amd64" },
	{ NOTRACE_REFUSED, NULL, refuses_notrace, "the kernel probes what ftrace cannot trace",
	  "boot one without CONFIG_KPROBE_EVENTS_ON_NOTRACE" },
	{ KPROBE_LIST, NULL, lists_kprobes, "there is no " KPROBES_DEBUGFS,
	  "mount -t debugfs none /sys/kernel/debug" },
	{ TEN_INSTANCES, NULL, promises_ten_instances,
	  "a kretprobe may have one instance for each CPU", "boot Linux 6.2 or later" },
	{ GUEST, NULL, is_guest, "it would disturb the machine's other probes",
	  "use tools/guest.sh" },
	{ FIXED_GUEST, NULL, is_fixed_guest, "it would crash a kernel that lacks a fix",
	  "use tools/guest.sh with Linux 7.3.8 or later" },
};

static const struct feature *first_lacking(struct test *t, unsigned int features)
{
	const void **readme = memo(t, "README");

	if (!*readme)
		*readme = file_read(t->pool, TRACEFS "/README", NULL);
	for (const struct feature *f = table; f < table + ARRAY_SIZE(table); f++) {
		const void **known = features & f->bit ? memo(t, "feature %u", f->bit) : NULL;

		if (known && !*known)
			*known = (!f->readme || (must(t, *readme) && strstr(*readme, f->readme))) &&
						 (!f->is_there || f->is_there(t)) ?
					 "yes" :
					 "no";
		if (known && equal(*known, "no"))
			return f;
	}
	return NULL;
}

bool kernel_has(struct test *t, unsigned int features)
{
	return !first_lacking(t, features);
}

bool need_features(struct test *t, unsigned int features)
{
	const struct feature *lacking = first_lacking(t, features);

	return !lacking || skip(t, lacking->lack, lacking->remedy);
}

int optimised_nop_size(void)
{
	/* Outside its trampoline, the system call fails. libbpf tells the two nops apart by how. */
	if (arch_host() != &arch_x86_64 || !syscall(SYSCALL_UPROBE))
		return 0;
	return errno == EPROTO ? 10 : errno == ENXIO ? 5 : 0;
}

int optimised_nop(struct test *t)
{
	return optimised_nop_size() ?:
				      skip(t, "the kernel optimises no uprobes",
					   "boot Linux 6.18 or later on x86-64");
}
