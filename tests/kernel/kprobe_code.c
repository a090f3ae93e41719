// SPDX-License-Identifier: GPL-2.0
/*
 * Probes change the kernel's code while they are enabled, and only then: as jumps, through ftrace,
 * while all kprobes are off, and while their module comes and goes. kprobe_scripts.h explains the
 * rows.
 */
#include <fcntl.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kprobe_scripts.h"

#define LISTED KPROBES_DEBUGFS "/list"
#define ALL_ON KPROBES_DEBUGFS "/enabled"
/* It has a line for each function that calls ftrace, with the number of its users. */
#define PATCHED TRACEFS "/enabled_functions"
#define ADDS MODULE_NAME ":calls_write.adds"

static bool unload(struct test *t, const char *group __attribute__((unused)))
{
	return must_as(t, !module_remove(), "kernel.refused");
}

static bool load(struct test *t, const char *group __attribute__((unused)))
{
	return must(t, !module_insert(t->pool, test_module(t)->loaded->object->path));
}

static bool unloading_fails(struct test *t, const char *group __attribute__((unused)))
{
	return check_as(t, module_remove(), "kernel.accepted", "the module can be unloaded");
}

/* An entry and a return on each of two functions. */
static const struct step fprobe_patches[] = {
	{ .text = "f:GROUP/a kfix_one" },
	{ .text = "f:GROUP/b kfix_one%return" },
	{ .text = "f:GROUP/c kfix_two" },
	{ .text = "f:GROUP/d kfix_two%return" },
	{ .file = PATCHED, .lacks = "kfix_*" },
	{ "1", .file = ENABLE_ALL },
	{ .file = PATCHED, .shows = "kfix_one *(2)*" },
	{ "0", .file = ENABLE_A },
	{ .file = PATCHED, .shows = "kfix_one *(1)*" },
	{ "both", CALLS, .trace = LIST("b: *", "c: *", "d: *") },
	{ "1", .file = ENABLE_A },
	{ "0", .file = ENABLE_B },
	{ .file = PATCHED, .shows = "kfix_one *(1)*" },
	{ "both", CALLS, .trace = LIST("a: *", "c: *", "d: *") },
	{ "0", .file = ENABLE_ALL },
	{ .file = PATCHED, .lacks = "kfix_*" },
	{ "1", .file = ENABLE_B },
	{ .file = PATCHED, .lacks = "kfix_two *" },
	{},
};

static const struct step kprobe_patches[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ .text = "r:GROUP/b kfix_two" },
	{ .file = PATCHED, .lacks = "kfix_*" },
	{ "1", .file = ENABLE_ALL },
	{ "0", .file = ENABLE_A },
	{ .file = PATCHED, .lacks = "kfix_one *" },
	{ "0", .file = ENABLE_B },
	{ .file = PATCHED, .lacks = "kfix_*" },
	{},
};

/* The jump of a covers the instructions of b and c. */
static const struct step jumps[] = {
	{ .text = "p:GROUP/a " ADDS "+8" },
	{ "1", .file = ENABLE_A },
	{ "jump 8", .file = CALLS },
	{ .file = LISTED, .shows = "* k calls_write.adds+0x8 * [OPTIMIZED]" },
	{ .text = "p:GROUP/b " ADDS "+10" },
	{ .text = "p:GROUP/c ^" ADDS "+11" },
	{ .text = "p:GROUP/c " ADDS "+12" },
	{ .text = "p:GROUP/d " ADDS "+8" },
	{ "adds", CALLS, .trace = LIST("a: *") },
	{ "1", .file = "events/GROUP/c/enable" },
	{ "adds", CALLS, .trace = LIST("a: *", "c: *") },
	{ "jump 12", .file = CALLS },
	{ "1", .file = ENABLE_B },
	{ "adds", CALLS, .trace = LIST("a: *", "b: *", "c: *") },
	{ "0", .file = ALL_ON },
	{ "code 8", .file = CALLS },
	{ "code 12", .file = CALLS },
	{ "adds", .file = CALLS },
	{ "1", .file = ALL_ON },
	{ "adds", CALLS, .trace = LIST("a: *", "b: *", "c: *") },
	{ "0", .file = "events/GROUP/c/enable" },
	{ "code 12", .file = CALLS },
	{ "0", .file = ENABLE_B },
	{ "code 10", .file = CALLS },
	{ "0", .file = ENABLE_A },
	{ "1", .file = ENABLE_A },
	{ "jump 8", .file = CALLS },
	{ "1", .file = "OTHER/events/GROUP/d/enable" },
	{ "adds", CALLS, .trace = LIST("a: *"), .other_trace = LIST("d: *") },
	{ .call = unload },
	{ .call = load },
	{ "adds", CALLS, .trace = LIST("a: *"), .other_trace = LIST("d: *") },
	{ "jump 8", .file = CALLS },
	{ "0", .file = ENABLE_A },
	{ "adds", CALLS, .other_trace = LIST("d: *") },
	{ "0", .file = "OTHER/events/GROUP/d/enable" },
	{ "code 8", .file = CALLS },
	{},
};

/* While all kprobes are off, one of them can still be disabled. */
static const struct step debugfs_switch[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ .text = "p:GROUP/b kfix_two" },
	{ .text = "p:GROUP/c kfix_two" },
	{ "1", .file = ENABLE_A },
	{ "1", .file = ENABLE_B },
	{ "0", .file = ALL_ON },
	{ .file = ALL_ON, .shows = "0" },
	{ "0", .file = ALL_ON },
	{ "maybe", ALL_ON, .refused = true },
	{ "both", .file = CALLS },
	{ "1", .file = ALL_ON },
	{ "1", .file = ALL_ON },
	{ .file = ALL_ON, .shows = "1" },
	{ "both", CALLS, .trace = LIST("a: *", "b: *") },
	{ "0", .file = ALL_ON },
	{ "0", .file = ENABLE_A },
	{ "1", .file = ALL_ON },
	{ "both", CALLS, .trace = LIST("b: *") },
	{},
};

static const struct step enabled_while_off[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ "0", .file = ALL_ON },
	{ "1", .file = ENABLE_A },
	{ "both", .file = CALLS },
	{ "1", .file = ALL_ON },
	{ "both", CALLS, .trace = LIST("a: *") },
	{},
};

/* Who opens them without CAP_SYSLOG gets no address that /proc/kallsyms would hide. */
static bool addresses_hidden(struct test *t, const char *group __attribute__((unused)))
{
	static const char *const files[] = { "/proc/kallsyms", LISTED,
					     KPROBES_DEBUGFS "/blacklist" };
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct all[2] = { 0 };
	bool hidden[ARRAY_SIZE(files)] = { false }, ok = !syscall(SYS_capget, &header, all);
	struct __user_cap_data_struct fewer[2] = { all[0], all[1] };

	fewer[CAP_TO_INDEX(CAP_SYSLOG)].effective &= ~CAP_TO_MASK(CAP_SYSLOG);
	for (size_t i = 0; ok && i < ARRAY_SIZE(files); i++) {
		const int fd = syscall(SYS_capset, &header, fewer) ?
				       -1 :
				       pool_fd(t->pool, open(files[i], O_RDONLY | O_CLOEXEC));
		char start[17] = "";

		ok = !syscall(SYS_capset, &header, all) && read(fd, start, sizeof(start) - 1) > 0;
		hidden[i] = strspn(start, "0x") == strlen(start);
	}
	return check(t, ok, "cannot read the lists without CAP_SYSLOG") &&
	       check_as(
		       t, hidden[1] == hidden[0] && hidden[2] == hidden[0], "kernel.listing",
		       "without CAP_SYSLOG, debugfs and /proc/kallsyms differ in showing addresses");
}

static const struct step debugfs_list[] = {
	{ .text = "p:GROUP/a kfix_one" },
	{ .file = LISTED, .shows = "* k kfix_one+0x* " MODULE_NAME " [DISABLED]*" },
	{ .text = "r:GROUP/b kfix_one" },
	{ "1", .file = ENABLE_B },
	{ .file = LISTED, .shows = "* k kfix_one+0x* " MODULE_NAME " [DISABLED]*" },
	{ .file = LISTED, .shows = "* r kfix_one+0x* " MODULE_NAME "*" },
	{ .file = LISTED, .lacks = "* r kfix_one+0x* [DISABLED]*" },
	{ .file = KPROBES_DEBUGFS "/blacklist",
	  .shows = "0xFORBIDDEN-0x* kfix_forbidden [" MODULE_NAME "]" },
	{ .call = addresses_hidden, .needs = FIXED_GUEST },
	{ .call = unload },
	{ .file = LISTED, .shows = "* r *[GONE]*" },
	{ .file = KPROBES_DEBUGFS "/blacklist", .lacks = "0xFORBIDDEN-*" },
	/* A name that turns out to be ambiguous gets no probe. */
	{ "p:GROUP/c " MODULE_NAME ":kfix_twin", .needs = FIXED_GUEST },
	{ .call = load },
	{ .file = LISTED, .lacks = "* kfix_twin+*" },
	{},
};

/* A probe holds no module back, and ends with it. One on the kernel itself stays. */
static const struct step fprobe_reload[] = {
	{ .text = "f:GROUP/a kfix_one" },
	{ .text = "f:GROUP/r kfix_two%return" },
	{ .text = "f:GROUP/k kernel_restart" },
	{ "1", .file = ENABLE_ALL },
	{ .call = unload },
	{ .file = PATCHED, .shows = "kernel_restart *(1)*" },
	{ .file = PATCHED, .lacks = "vfs_read *" },
	{ .call = load },
	{ .text = "f:GROUP/b kfix_one" },
	{ "1", .file = ENABLE_B },
	{ "both", CALLS, .trace = LIST("b: *") },
	{ "0", .file = ENABLE_A },
	{ "0", .file = "events/GROUP/r/enable" },
	{ "1", .file = "events/GROUP/r/enable" },
	{ "both", CALLS, .trace = LIST("b: *", "r: *") },
	{ "0", .file = "events/GROUP/k/enable" },
	{ .call = unload },
	{ .file = PATCHED, .lacks = "vfs_read *" },
	{ .call = load },
	{},
};

/* A kprobe that names its module waits for it, and so does a symbol in its arguments. */
static const struct step kprobe_reload[] = {
	{ .text = "p:GROUP/a " MODULE_NAME ":kfix_one" },
	{ .text = "p:GROUP/b " MODULE_NAME ":kfix_one" },
	{ .text = "p:GROUP/disabled " MODULE_NAME ":kfix_two" },
	{ "p:GROUP/c " MODULE_NAME ":kfix_nest x=@kfix_fetched+8:s32", .needs = DATA_SYMBOLS },
	{ "1", .file = ENABLE_A },
	{ .call = unload },
	{ .text = "p:GROUP/b " MODULE_NAME ":kfix_two" },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ .text = "p:GROUP/init " MODULE_NAME ":kfix_init" },
	{ "1", .file = "events/GROUP/init/enable" },
	{ .call = load, .trace = LIST("init: *") },
	{ .file = LISTED, .shows = "* k *[GONE]*", .needs = KPROBE_LIST },
	{ "both", CALLS, .trace = LIST("a: *"), .other_trace = LIST("b: *", "b: *") },
	{ "1", "events/GROUP/c/enable", .needs = DATA_SYMBOLS },
	{ "nest 1", CALLS, .trace = LIST("c: * x=-305419896"), .needs = DATA_SYMBOLS },
	/* The probe on kfix_init() has gone already. */
	{ .call = unload, .needs = FIXED_GUEST },
	{ .file = PATCHED, .lacks = "vfs_read *", .needs = FPROBES | FIXED_GUEST },
	{ .call = load, .trace = LIST("init: *"), .needs = FIXED_GUEST },
	{},
};

/* A tprobe waits for its tracepoint, and an eprobe holds on to it. */
static const struct step tprobe_reload[] = {
	{ .text = "t:GROUP/b kfix_one" },
	{ "1", .file = "OTHER/" ENABLE_B },
	{ .text = "t:GROUP/disabled kfix_two" },
	{ .call = unload },
	{ .text = "t:GROUP/a kfix_one" },
	{ .text = "t:GROUP/a kfix_two" },
	{ "1", .file = ENABLE_A },
	{ .call = load },
	{ "both", CALLS, .trace = LIST("a: *", "a: *"), .other_trace = LIST("b: *") },
	{ "e:GROUP/e " MODULE_NAME ".kfix_one", .needs = EPROBES },
	{ .call = unloading_fails, .needs = EPROBES },
	{ "-:GROUP/e", .needs = EPROBES },
	{ .call = unload },
	{ "0", .file = "OTHER/" ENABLE_B },
	{ .call = load },
	{ "both", CALLS, .trace = LIST("a: *", "a: *") },
	{},
};

static const struct script scripts[] = {
	{ "patches", kprobe_patches, "kprobe", FPROBES | FIXED_GUEST },
	{ "patches", fprobe_patches, "fprobe", FIXED_GUEST },
	{ "switch", debugfs_switch, "kprobe", KPROBE_LIST | GUEST },
	{ "enabled-while-off", enabled_while_off, "kprobe", KPROBE_LIST | GUEST },
	/* These move the module, and FORBIDDEN is right only in the first. */
	{ "list", debugfs_list, "kprobe", KPROBE_LIST },
	{ "jumps", jumps, "kprobe", X86_64 | KPROBE_LIST | GUEST | FIXED_GUEST },
	{ "reload", kprobe_reload, .types = "kprobe" },
	{ "reload", fprobe_reload, "fprobe", FIXED_GUEST },
	{ "reload", tprobe_reload, "tprobe", FIXED_GUEST },
};

void generate_cases(struct suite *suite)
{
	add_scripts(suite, scripts, ARRAY_SIZE(scripts));
}
