// SPDX-License-Identifier: GPL-2.0
/*
 * In the kernel proper, each line N of kernel_read() that has code of its own can be probed:
 *
 *	perf probe -k VMLINUX --add GROUP:EVENT=kernel_read:N	lands on that line, by the DWARF
 *	perf probe -k VMLINUX --list GROUP:EVENT		shows kernel_read:N
 *	perf probe -k VMLINUX -D kernel_read:N			calls it probe:kernel_read_LN
 */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "probetest.h"

/* Where perf looks, and where openSUSE has it. */
static const char *const *places(struct pool *pool, const char *release)
{
	const char *named = getenv("VMLINUX");
	struct strings paths = { .pool = pool };

	strings_extend(
		&paths,
		named && *named ?
			LIST(named) :
			LIST("vmlinux", "/boot/vmlinux",
			     pool_printf(pool, "/boot/vmlinux-%s", release),
			     pool_printf(pool, "/usr/lib/debug/boot/vmlinux-%s", release),
			     pool_printf(pool, "/lib/modules/%s/build/vmlinux", release),
			     pool_printf(pool, "/usr/lib/debug/lib/modules/%s/vmlinux", release),
			     pool_printf(pool, "/usr/lib/debug/boot/vmlinux-%s.debug", release),
			     pool_printf(pool, "/usr/lib/debug/usr/lib/modules/%s/vmlinux.debug",
					 release)));
	return paths.items;
}

static bool is_running(struct pool *pool, const struct object *vmlinux)
{
	const unsigned char *id;
	GElf_Addr unused;
	const int len = dwfl_module_build_id(vmlinux->module, &id, &unused);
	size_t size;
	const char *notes = file_read(pool, "/sys/kernel/notes", &size);

	return notes && len > 0 && memmem(notes, size, id, (size_t)len);
}

/* A place may hold another kernel, a stripped one, or a compressed image. */
static const char *find_vmlinux(struct test *t)
{
	const char *reason = "there is no vmlinux";
	struct utsname kernel;
	Dwarf_Addr bias;

	uname(&kernel);
	for (const char *const *path = places(t->pool, kernel.release); *path; path++) {
		const struct object *vmlinux = objects_get(t->objects, *path);

		if (!vmlinux && equal(*path, getenv("VMLINUX")) && !must(t, vmlinux))
			return NULL;
		if (!vmlinux)
			note(t, "%s", error_text());
		else if (!is_running(t->pool, vmlinux))
			reason = "the vmlinux is not the running kernel's";
		else if (!object_dwarf(vmlinux, &bias))
			reason = "the vmlinux has no DWARF";
		else
			return vmlinux->path;
	}
	skip(t, reason, "name the running kernel's, with DWARF, in VMLINUX");
	return NULL;
}

static const struct probe_session *probe_vmlinux(struct test *t)
{
	const char *path = NULL;

	if (file_exists(KPROBE_EVENTS))
		path = find_vmlinux(t);
	else
		skip(t, "the kernel has no kprobes", "use tools/guest.sh");
	return path ? probe_file(t, path, NULL) : NULL;
}

/* Calls @check_line for each such line. The function is shorter than 20 lines. */
static void for_each_line(struct test *t, void (*check_line)(const struct probe_session *s,
							     const char *point, const char *name))
{
	const struct probe_session *s = probe_vmlinux(t);

	for (unsigned int line = 1; s && line <= 20; line++) {
		const char *point = pool_printf(t->pool, "kernel_read:%u", line);
		const struct resolution *resolved = resolve_point(s, point);

		if (resolved && resolved->acceptance == MUST_ACCEPT)
			check_line(s, point, pool_printf(t->pool, "kernel_read_L%u", line));
	}
}

/* Each line is added once for the batch. Returns its event if that is in the right place. */
static const char *add_line(const struct probe_session *s, const char *point, const char *name)
{
	const char *event = pool_printf(s->t->pool, "%s:%s", s->t->group, name);
	const void **added = memo(s->t, "added %s", event);

	if (*added)
		return check_definitions(s, resolve_point(s, point), *added) ? event : NULL;
	*added = expect_added(s, point, event, NAME_GIVEN);
	return *added ? event : NULL;
}

static void line_is_placed(const struct probe_session *s, const char *point, const char *name)
{
	add_line(s, point, name);
}

static void line_is_listed(const struct probe_session *s, const char *point, const char *name)
{
	const char *event = add_line(s, point, name);

	if (event)
		expect_listed(s, event, point);
}

/* With -D, since perf's own group is not ours to fill. */
static void line_is_named(const struct probe_session *s, const char *point, const char *name)
{
	const struct outcome *outcome = perf_probe(s, LIST("-D", point));
	const char *event = pool_printf(s->t->pool, "probe:%s", name);

	if (outcome)
		check_as(s->t,
			 read_definitions(s, split(s->t->pool, outcome->out, "\n"), event)->count,
			 "event.missing", "%s: the event is not called %s\n%s", point, event,
			 outcome->out);
}

static void placed(struct test *t)
{
	for_each_line(t, line_is_placed);
}

static void listed(struct test *t)
{
	for_each_line(t, line_is_listed);
}

static void named(struct test *t)
{
	for_each_line(t, line_is_named);
}

const struct test_case cases[] = {
	{ "kernel_read.placed", placed, .needs = NEED_UPROBES | NEED_PERF_DWARF, .batch = "all" },
	{ "kernel_read.listed", listed, .needs = NEED_UPROBES | NEED_PERF_DWARF, .batch = "all" },
	{ "kernel_read.named", named, .needs = NEED_UPROBES | NEED_PERF_DWARF, .batch = "all" },
	{},
};
