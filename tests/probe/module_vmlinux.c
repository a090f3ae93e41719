// SPDX-License-Identifier: GPL-2.0
/*
 * In the kernel proper, each line of kernel_read() that has code of its own can be probed. The
 * probe lands on that line, is called kernel_read_L<line> by default, and --list shows the same
 * line.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "probetest.h"
#include "record/tracefs.h"

#define FUNCTION "kernel_read"
/* Longer than the function. The resolver tells where it ends. */
#define MAX_LINE 20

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

/* Each line is added once for the batch. */
static bool is_placed(const struct probe_session *s, const char *point, const char *event)
{
	const void **added = memo(s->t, "added %s", event);

	if (!*added)
		return (*added = expect_added(s, point, event, false));
	return check_definitions(s, resolve_point(s, point), *added);
}

static void lines_agree(struct test *t)
{
	const struct probe_session *s = probe_vmlinux(t);

	for (unsigned int line = 1; s && line <= MAX_LINE; line++) {
		const char *point = pool_printf(t->pool, FUNCTION ":%u", line);
		const char *event = pool_printf(t->pool, "%s:" FUNCTION "_L%u", t->group, line);
		const struct resolution *resolved = resolve_point(s, point);

		if (!resolved || resolved->acceptance != MUST_ACCEPT)
			continue;
		/* With -D, since perf's own group is not ours to fill. */
		if (equal(t->data, "named"))
			expect_default_name(s, point,
					    pool_printf(t->pool, "probe:" FUNCTION "_L%u", line));
		else if (is_placed(s, point, event) && equal(t->data, "listed"))
			expect_listed(s, event, point);
	}
}

#define KERNEL .needs = NEED_UPROBES | NEED_PERF_DWARF, .batch = "all"

const struct test_case cases[] = { { FUNCTION ".placed", lines_agree, "placed", KERNEL },
				   { FUNCTION ".listed", lines_agree, "listed", KERNEL },
				   { FUNCTION ".named", lines_agree, "named", KERNEL },
				   {} };
