// SPDX-License-Identifier: GPL-2.0
#include "probe/typos.h"

#include <ctype.h>
#include <glob.h>
#include <string.h>
#include <sys/param.h>

#include "base/file.h"
#include "binary/demangle.h"
#include "binary/enumerate.h"
#include "binary/source.h"

#define NOT_IN_WORDS " \t\n!\"#%&'()*+,-./:;<=>?@[\\]^`{|}~"
/* More than any fixture has. */
#define MAX_LINES 2000

static struct object *whole_file(const struct probe_session *s)
{
	const char *full = pool_printf(s->t->pool, "%s.full", s->object->path);

	return (file_exists(full) ? objects_get(s->t->objects, full) : NULL) ?: s->object;
}

static char *source_text(const struct probe_session *s, const char *file)
{
	struct pool *pool = s->t->pool;

	if (!s->sources || !file)
		return NULL;
	return file_read(pool, pool_printf(pool, "%s/%s", s->sources, base_name(file)), NULL);
}

/* The last components of the paths in the DWARF; if none is a source, those of all the sources. */
static struct strings file_names(const struct probe_session *s)
{
	const struct instance_index *index = object_instances(whole_file(s));
	struct strings names = { .pool = s->t->pool };
	bool has_source = false;
	glob_t found;

	for (size_t u = 0; u < index->nr_units; u++) {
		const struct statements *all = unit_statements(index->units[u]);

		for (size_t i = 0; i < all->nr_files; i++)
			if (all->files[i] && !list_has(names.items, base_name(all->files[i])))
				strings_add(&names, base_name(all->files[i]));
	}
	for (size_t i = 0; i < names.count && !has_source; i++)
		has_source = source_text(s, names.items[i]);
	if (has_source || !s->sources ||
	    glob(pool_printf(names.pool, "%s/*", s->sources), 0, NULL, &found))
		return names;
	for (size_t i = 0; i < found.gl_pathc; i++)
		strings_add(&names, pool_strdup(names.pool, base_name(found.gl_pathv[i])));
	globfree(&found);
	return names;
}

static const char *without_comments(char *text)
{
	for (char *start = text, *end;
	     start && (start = strstr(start, "/*")) && (end = strstr(start, "*/"));)
		memset(start, ' ', (size_t)(end - start));
	return text ?: "";
}

/* Those of one @file, or of all if it is NULL. */
static struct strings source_words(const struct probe_session *s, const char *file)
{
	struct strings words = { .pool = s->t->pool };

	for (const char *const *at = file ? LIST(file) : file_names(s).items; at && *at; at++)
		strings_extend(&words, split(words.pool, without_comments(source_text(s, *at)),
					     NOT_IN_WORDS)
					       .items);
	return words;
}

/* Each word of the name counts: "rail::shunt<char>" has three. */
static bool source_has(const struct probe_session *s, const char *name, const char *file)
{
	struct pool *pool = s->t->pool;
	const char *suffix = clone_suffix(name);
	const char *stem = suffix ? pool_strndup(pool, name, (size_t)(suffix - name)) : name;
	const struct strings words = source_words(s, file);
	const struct strings parts =
		split(pool, demangle(pool, stem, SPELLING_BRIEF), NOT_IN_WORDS);

	for (size_t i = 0; i < parts.count; i++)
		if (!isdigit((unsigned char)*parts.items[i]) &&
		    !list_has(words.items, parts.items[i]))
			return false;
	return parts.count;
}

/* A plain name must stand before a parenthesis, so that a variable or a type does not pass. */
static bool source_has_function(const struct probe_session *s, const char *name, const char *file)
{
	const char *call = pool_printf(s->t->pool, "%s(", name);
	bool called = name[strcspn(name, NOT_IN_WORDS)] ||
		      !equal(demangle(s->t->pool, name, SPELLING_BRIEF), name);

	for (const char *const *at = file ? LIST(file) : file_names(s).items; at && *at; at++)
		called |= strstr(without_comments(source_text(s, *at)), call) != NULL;
	return called && source_has(s, name, file);
}

static bool unknown(const struct probe_session *s, const char *kind, const char *name,
		    const char *const *names)
{
	const char *text =
		pool_printf(s->t->pool, "%s has no %s '%s'%s", base_name(s->object->path), kind,
			    name, nearest_name(s->t->pool, name, names));

	return fail_as(s->t, HARNESS_ERROR, "%s", name_abbreviate(s->copy, text));
}

bool check_spelling(const struct probe_session *s, const char *kind, const char *name)
{
	return source_has(s, name, NULL) || unknown(s, kind, name, source_words(s, NULL).items);
}

/* Whether the line has text, and no closing brace of the function at @start comes before it. */
static bool could_have_code(char *source, unsigned int start, uint64_t line)
{
	for (unsigned int number = 1; source; number++) {
		char *text = strsep(&source, "\n");

		if (number == line)
			return *trim(text);
		if (start && number >= start && *text == '}')
			break;
	}
	return false;
}

static bool check_line(const struct probe_session *s, const struct probe_point *point,
		       struct source_line start)
{
	struct pool *pool = s->t->pool;
	const int stem = (int)(strrchr(point->text, ':') - point->text);
	char *source = source_text(s, start.file);

	if (!source || could_have_code(source, start.line, start.line + point->number))
		return true;
	for (unsigned int line = MIN(point->number, MAX_LINES); line--;) {
		const char *before = pool_printf(pool, "%.*s:%u", stem, point->text, line);
		const struct resolution *resolved = resolve(pool, whole_file(s), before);

		if (resolved && resolved->count)
			return unknown(s, "line", point->text, LIST(before));
	}
	return unknown(s, "line", point->text, NULL);
}

bool check_point_spelling(const struct probe_session *s, const struct resolution *resolved)
{
	const struct probe_point *point = &resolved->point;
	struct pool *pool = s->t->pool;
	struct functions functions;

	if (resolved->count)
		return true;
	if (point->file && !list_has(file_names(s).items, base_name(point->file)))
		return unknown(s, "source file", point->file, file_names(s).items);
	if (!point->function)
		return check_line(s, point, (struct source_line){ .file = point->file });
	functions = functions_named(pool, whole_file(s), point->function, point->file);
	if (!functions.count && !source_has_function(s, point->function, point->file))
		return unknown(
			s, "function", point->function,
			enumerate_functions(pool, whole_file(s),
					    (struct function_filter){ .source = point->file })
				.items);
	if (point->form != POINT_LINE || !functions.count)
		return true;
	/* Namesakes differ in their lines. */
	for (size_t i = 0; i < functions.count; i++)
		if (!functions.items[i].instance ||
		    !same_function(functions.items[i].instance, functions.items->instance))
			return true;
	return check_line(s, point, instance_declared(functions.items->instance));
}
