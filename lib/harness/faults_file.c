// SPDX-License-Identifier: GPL-2.0
/* faults_read() of faults.h. */
#include <ctype.h>
#include <string.h>

#include "base/version.h"
#include "harness/faults.h"
#include "harness/kinds.h"

#define ID_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

static const char *skip_version(const char *text)
{
	while (isdigit((unsigned char)*text))
		text += text[1] == '.' && isdigit((unsigned char)text[2]) ? 2 : 1;
	return text;
}

static int add_ranges(struct strings *ranges, const char *value)
{
	strings_extend(ranges, split(ranges->pool, value, FAULT_SEPARATORS).items);
	for (size_t i = 0; i < ranges->count; i++) {
		const char *range = ranges->items[i], *rest = skip_version(range), *upper = range;

		if (starts_with(rest, "..")) {
			upper = rest + 2;
			rest = skip_version(upper);
		}
		if (*rest || equal(range, "..") || version_compare(range, upper) > 0)
			return error_set(0, "'%s' is no range like 6.1, 6.1..6.11, 6.2.. or ..6.11",
					 range);
	}
	return 0;
}

static int add_arches(struct strings *arches, const char *value)
{
	strings_extend(arches, split(arches->pool, value, FAULT_SEPARATORS).items);
	for (const char *const *name = LIST("amd64", "arm64", "ppc64el"); *name; name++)
		if (list_has(arches->items, *name))
			return error_set(
				0,
				"'%s' is Debian's name; write x86_64, aarch64 or ppc64le, as uname -m does",
				*name);
	return 0;
}

static int add_match(struct strings *matches, const char *value)
{
	const struct strings words = split(matches->pool, value, FAULT_SEPARATORS);

	if (!term_find(finding_kinds, words.items[0]))
		return error_set(0, "unknown kind '%s'; --list-keys lists them", words.items[0]);
	if (starts_with(words.items[0], HARNESS_KINDS))
		return error_set(0, "the suite's own errors cannot be excused");
	for (size_t i = 1; i < words.count; i++) {
		if (!strchr("+-", *words.items[i]))
			return error_set(0, "the tag '%s' needs + or - before it", words.items[i]);
		if (!term_find(finding_tags, words.items[i] + 1))
			return error_set(0, "unknown tag '%s'; --list-keys lists them",
					 words.items[i] + 1);
	}
	strings_add(matches, value);
	return 0;
}

static void add_prose(struct pool *pool, const char **field, const char *value)
{
	*field = *field ? pool_printf(pool, "%s\n%s", *field, value) : value;
}

static int set_choice(struct pool *pool, const char **field, const char *value,
		      const char *const *choices)
{
	struct text text = { .pool = pool };

	if (list_has(choices, value)) {
		*field = value;
		return 0;
	}
	for (const char *const *choice = choices; *choice; choice++)
		text_printf(&text, "%s%s", choice == choices ? "" : ", ", *choice);
	return error_set(0, "'%s' is not one of %s", value, text_string(&text));
}

static int set_key(struct pool *pool, struct fault *fault, const char *key, const char *value)
{
	if (!value[strspn(value, FAULT_SEPARATORS)])
		return error_set(0, "%s has no value", key);
	if (equal(key, "symptom"))
		add_prose(pool, &fault->symptom, value);
	else if (equal(key, "right"))
		add_prose(pool, &fault->right, value);
	else if (equal(key, "shows"))
		add_prose(pool, &fault->shows, value);
	else if (equal(key, "upstream"))
		add_prose(pool, &fault->upstream, value);
	else if (equal(key, "component"))
		fault->component = value;
	else if (equal(key, "class"))
		return set_choice(pool, &fault->class, value, FAULT_CLASSES);
	else if (equal(key, "impact"))
		return set_choice(pool, &fault->impact, value, FAULT_IMPACTS);
	else if (equal(key, "shows-by"))
		return set_choice(pool, &fault->shows_by, value, LIST("chance"));
	else if (equal(key, "cases"))
		strings_extend(&fault->cases, split(pool, value, FAULT_SEPARATORS).items);
	else if (equal(key, "match"))
		return add_match(&fault->matches, value);
	else if (equal(key, "arch"))
		return add_arches(&fault->arch, value);
	else if (equal(key, "perf"))
		return add_ranges(&fault->perf, value);
	else if (equal(key, "kernel"))
		return add_ranges(&fault->kernel, value);
	else if (!equal(key, "fails"))
		return error_set(
			0, "unknown key '%s'; the keys are %s", key,
			"symptom, right, component, class, impact, shows, shows-by, upstream, cases, match, fails, perf, kernel and arch");
	else if (value[strspn(value, "* ")])
		strings_add(&fault->fails, value);
	else
		return error_set(0, "fails = %s would excuse any failure; say how it fails", value);
	return 0;
}

/* The entries from @first on are this file's. */
static int start_entry(struct faults *faults, size_t first, char *line)
{
	const struct strings empty = { .pool = faults->pool };
	const char *id;

	if (!ends_with(line, "]"))
		return error_set(0, "an entry starts with [ID] on a line of its own");
	line[strlen(line) - 1] = '\0';
	id = pool_strdup(faults->pool, trim(line + 1));
	if (!*id || id[strspn(id, ID_CHARS)])
		return error_set(0, "the id '%s' is not all letters, digits and \"_.-\"", id);
	for (size_t i = first; i < faults->count; i++)
		if (equal(faults->items[i].id, id))
			return error_set(0, "there are two entries called %s", id);
	*PUSH(faults->pool, faults->items, faults->count) = (struct fault){ .id = id,
									    .cases = empty,
									    .fails = empty,
									    .matches = empty,
									    .perf = empty,
									    .kernel = empty,
									    .arch = empty };
	return 0;
}

static int read_line(struct faults *faults, size_t first, char *line)
{
	char *value = strchr(line, '=');

	if (!*line || *line == '#' || *line == ';')
		return 0;
	if (*line == '[')
		return start_entry(faults, first, line);
	if (!value)
		return error_set(0, "expected [ID] or KEY = VALUE");
	*value = '\0';
	value = pool_strdup(faults->pool, trim(value + 1));
	line = trim(line);
	for (char *c = line; *c; c++)
		*c = (char)tolower((unsigned char)*c);
	if (equal(line, "format"))
		return list_has(LIST("1", "2", "3"), value) ?
			       0 :
			       error_set(0, "format %s is not known; we read formats 1 to 3",
					 value);
	if (faults->count == first)
		return error_set(0, "%s comes before the first [ID]", line);
	return set_key(faults->pool, &faults->items[faults->count - 1], line, value);
}

int faults_read(struct faults *faults, struct lines *lines)
{
	const size_t first = faults->count;
	char *line;
	int ret;

	while ((ret = lines_next(lines, &line)) > 0)
		if (read_line(faults, first, line))
			return lines_blame(lines);
	for (size_t i = first; !ret && i < faults->count; i++) {
		struct fault *fault = &faults->items[i];

		fault->file = lines->name;
		if (!fault->symptom || !fault->cases.count ||
		    !(fault->matches.count + fault->fails.count))
			return error_set(0, "%s: [%s] needs the keys symptom, cases and match",
					 lines->name, fault->id);
	}
	return ret;
}
