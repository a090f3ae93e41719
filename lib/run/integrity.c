// SPDX-License-Identifier: GPL-2.0
/* mk/install.sh leaves what cksum(1) says of each fixture in the file `checksums`. */
#include "run/integrity.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "base/file.h"
#include "base/lines.h"
#include "harness/builds.h"

#define MODULE_SIGNATURE_END "~Module signature appended~\n"

/* From libiberty, whose header clashes with ours. */
unsigned int xcrc32(const unsigned char *bytes, int size, unsigned int crc);

struct fixture_sum {
	unsigned long crc, size;
	const char *name;
};

static int parse_sum(char *line, struct fixture_sum *sum)
{
	const char *crc = strsep(&line, " "), *size = strsep(&line, " ");

	sum->name = line;
	if (!line || parse_number(crc, 0, UINT32_MAX, &sum->crc) ||
	    parse_number(size, 0, INT_MAX, &sum->size))
		return error_set(0, "expected a checksum, a size and a name");
	return 0;
}

/* As POSIX defines it: the CRC of the bytes and then of their number. */
static uint32_t cksum(const char *bytes, size_t size)
{
	uint32_t crc = xcrc32((const unsigned char *)bytes, (int)size, 0);

	for (; size; size >>= CHAR_BIT)
		crc = xcrc32(&(unsigned char){ (unsigned char)size }, 1, crc);
	return ~crc;
}

static bool is_signed_module(const char *name, const char *bytes, size_t size)
{
	const size_t len = strlen(MODULE_SIGNATURE_END);

	return ends_with(name, ".ko") && size > len &&
	       equal(bytes + size - len, MODULE_SIGNATURE_END);
}

static int blame_missing(struct pool *pool, const char *path)
{
	for (const char *const *suffix = LIST("gz", "xz", "zst"); *suffix; suffix++)
		if (file_exists(pool_printf(pool, "%s.%s", path, *suffix)))
			return error_set(0, "%s was compressed", path);
	return error_set(0, "%s was removed", path);
}

static int check_fixture(struct pool *pool, const char *path, const struct fixture_sum *sum)
{
	size_t size;
	const char *bytes = file_read(pool, path, &size);

	if (!bytes)
		return error_number() == ENOENT ? blame_missing(pool, path) : -1;
	/* Signing only appends. */
	if (size > sum->size && is_signed_module(path, bytes, size))
		size = sum->size;
	if (size != sum->size || cksum(bytes, size) != sum->crc)
		return error_set(0, "%s was stripped or changed", path);
	return 0;
}

static bool uses_row(const struct plan *plan, const char *row)
{
	for (size_t i = 0; i < plan->count; i++)
		if (equal(plan->cases[i].row, row))
			return true;
	return false;
}

/* The folders of the other rows. */
static struct strings unused_folders(struct pool *pool, const struct plan *plan)
{
	struct strings folders = { .pool = pool };

	for (const struct build *const *build = builds_load(pool); build && *build; build++)
		if (!uses_row(plan, (*build)->name))
			strings_add(&folders, pool_printf(pool, "fixtures/%s/", (*build)->name));
	return folders;
}

static bool is_below(const char *name, const struct strings *folders)
{
	for (size_t i = 0; i < folders->count; i++)
		if (starts_with(name, folders->items[i]))
			return true;
	return false;
}

static int check_fixtures(struct pool *pool, const struct plan *plan, const char *list)
{
	const struct strings unused = unused_folders(pool, plan);
	const char *top = dir_name(pool, list), *first = NULL;
	struct lines *lines = lines_open(pool, list);
	struct fixture_sum sum = { 0 };
	size_t count = 0, bad = 0;
	int ret = -1;
	char *line;

	while (lines && (ret = lines_next(lines, &line)) > 0) {
		struct pool *contents;

		if (parse_sum(line, &sum))
			return lines_blame(lines);
		if (is_below(sum.name, &unused))
			continue;
		contents = pool_new(NULL);
		if (check_fixture(contents, pool_printf(contents, "%s/%s", top, sum.name), &sum) &&
		    !bad++)
			first = pool_strdup(pool, error_text());
		pool_free(contents);
		count++;
	}
	if (!bad)
		return ret;
	return error_set(
		0,
		"%s. Of the %zu fixture files for this run, %zu would give false verdicts. "
		"Remove the suite and install it again; a package must not strip, compress or "
		"drop anything in fixtures/ (see docs/building.md)",
		first, count, bad);
}

int integrity_check(struct pool *pool, const struct plan *plan)
{
	const char *list = suite_file(pool, "checksums");

	/* A build folder has no checksums. */
	return file_exists(list) ? check_fixtures(pool, plan, list) : 0;
}
