// SPDX-License-Identifier: GPL-2.0
#include "record/entries.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "binary/functions.h"
#include "binary/point.h"
#include "binary/readable.h"
#include "binary/symbols.h"

/* The kernel's ENOTSUPP, which is not meant to reach programs but does. */
#define KERNEL_ENOTSUPP 524

/* In rising order of preference. */
enum rank {
	/* A label, an old version, or a piece that the function itself calls. */
	RANK_OTHER,
	RANK_INLINED,
	RANK_CALLED,
};

static enum rank rank_of(struct object *object, const struct function *function)
{
	const struct symbol *symbol = symbol_at(object, function->start);

	if (function->required)
		return function->kind == CODE_INLINED ? RANK_INLINED : RANK_CALLED;
	/* Without DWARF, only its symbol tells of a clone. */
	if (function->kind == CODE_CLONE && !function->instance && symbol &&
	    !strstr(symbol->name, ".part"))
		return RANK_CALLED;
	return RANK_OTHER;
}

int entries_add(struct pool *pool, struct sites *sites, struct object *object, uint64_t start)
{
	const struct symbol *symbol = symbol_at(object, start);
	const uint64_t entry = symbol && symbol->address == start ? symbol->entry : start;
	uint64_t offset;

	if (object_offset_of(object, entry, &offset))
		return -1;
	for (size_t i = 0; i < sites->count; i++)
		if (sites->items[i].offset == offset)
			return 0;
	return sites_add(pool, sites, object, entry);
}

int entries_find(struct pool *pool, struct sites *sites, struct object *object, const char *name,
		 bool inlined)
{
	struct functions found = functions_named(pool, object, name, NULL);
	enum rank lowest = RANK_OTHER;
	struct probe_point point;

	if (!found.count && !point_parse(pool, name, &point) && point.form == POINT_ENTRY)
		found = functions_named(pool, object, point.function, point.file);
	if (!found.count)
		return dwarf_check_readable(object) ?:
			       error_set(0, "%s has no function called %s", object->path, name);
	for (size_t i = 0; i < found.count; i++) {
		const enum rank rank = rank_of(object, &found.items[i]);

		if (found.items[i].kind == CODE_IFUNC && !found.versioned)
			return error_set(0,
					 "%s in %s is an IFUNC: name the implementation to probe",
					 name, object->path);
		if (rank > lowest)
			lowest = rank;
	}
	if (inlined && lowest > RANK_INLINED)
		lowest = RANK_INLINED;
	for (size_t i = 0; i < found.count; i++)
		if (rank_of(object, &found.items[i]) >= lowest &&
		    entries_add(pool, sites, object, found.items[i].start))
			return -1;
	return 0;
}

/* Both a path and a C++ name can have colons. */
static const char *find_separator(struct pool *pool, const char *point)
{
	const char *found = strchr(point, ':');
	struct stat st;

	for (const char *colon = found; colon; colon = strchr(colon + 1, ':'))
		if (!stat(pool_strndup(pool, point, (size_t)(colon - point)), &st) &&
		    S_ISREG(st.st_mode))
			found = colon;
	return found;
}

struct object *entries_file(struct objects *objects, const char *taker, const char *point,
			    const char **name)
{
	const char *colon = find_separator(objects->pool, point);

	if (!colon || colon == point || !colon[1]) {
		error_set(0, "%s takes FILE:FUNC, not '%s'", taker, point);
		return NULL;
	}
	*name = colon + 1;
	return objects_get(objects, pool_strndup(objects->pool, point, (size_t)(colon - point)));
}

/* The kernel decodes an instruction once, in the mode of the first process that has it mapped. */
bool entries_can_check(const struct object *object)
{
	return object->header.e_ident[EI_CLASS] == ELFCLASS64;
}

/* An event on a process that has the file mapped already does get the kernel's answer. */
static bool is_refused(const struct probe *probe)
{
	struct pool *pool = pool_new(NULL);
	const bool refused =
		probe_open(pool, probe, (struct perf_event_attr){ .disabled = 1 }, 0, -1) < 0 &&
		(error_number() == KERNEL_ENOTSUPP || error_number() == EOPNOTSUPP ||
		 error_number() == ENOEXEC || error_number() == EINVAL);

	pool_free(pool);
	return refused;
}

static int blame_site(struct object *object, const struct sites *sites)
{
	struct pool *pool = pool_new(NULL);
	const char *where = "a site";
	uint64_t address;

	for (size_t i = 0; i < sites->count; i++) {
		const struct probe *alone = probe_on_pmu(pool, &sites->items[i], false);

		if (alone && is_refused(alone) &&
		    !object_address_of(object, sites->items[i].offset, &address)) {
			where = address_text(pool, object, address);
			break;
		}
	}
	error_set(0, "the kernel cannot probe the instruction at %s in %s", where, object->path);
	pool_free(pool);
	return -1;
}

int entries_check(struct object *object, const struct sites *sites, const struct probe *probe)
{
	struct stat st;
	void *memory;
	int ret;

	if (!entries_can_check(object))
		return 0;
	memory = fstat(object->fd, &st) ?
			 MAP_FAILED :
			 mmap(NULL, (size_t)st.st_size, PROT_READ, MAP_PRIVATE, object->fd, 0);
	if (memory == MAP_FAILED)
		return error_set(errno, "cannot map %s", object->path);
	ret = is_refused(probe) ? blame_site(object, sites) : 0;
	munmap(memory, (size_t)st.st_size);
	return ret;
}
