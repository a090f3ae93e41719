// SPDX-License-Identifier: GPL-2.0
#include "probe/lines.h"

#include <string.h>

#include "base/file.h"
#include "binary/enumerate.h"
#include "binary/source.h"
#include "command/recipe.h"
#include "probe/locations.h"
#include "probe/tags.h"

/* Lines that are tried below the last statement: the closing brace, and one outside. */
#define LINES_BEYOND 2

struct function_lines {
	struct test *t;
	const struct probe_session *s;
	const char *name, *tags;
	const struct resolution *function;
	struct source_line declared;
	/* What -L shows of the whole function. */
	const struct outcome *whole_outcome;
	struct line_output whole;
	/* The line that each address has been given to so far. */
	struct probed_line {
		uint64_t address;
		unsigned int line;
	} * probed;
	size_t nr_probed;
};

static const struct outcome *read_lines(const struct probe_session *s,
					const struct outcome *outcome, const char *range,
					const char *tags, struct line_output *shown)
{
	struct test *t = s->t;
	const char *key = strchr(range, ':') ? "line.refused source range" : "line.refused source";

	key = tagged(t, tagged(t, key, tags), command_tags(s, LIST(range)));
	if (!expect_success(s, outcome, key, pool_printf(t->pool, "%s: perf", range), " under -L"))
		return NULL;
	return must_as(t, !line_output_parse(t->pool, outcome->out, shown), "perf.output") ?
		       outcome :
		       NULL;
}

const struct outcome *show_lines(const struct probe_session *s, const char *range, const char *tags,
				 struct line_output *shown)
{
	return read_lines(s, perf_probe_unchecked(s, LIST("-L", range)), range, tags, shown);
}

/* Runs "-L @range", unless the batch has done so for this file. */
static const struct outcome *list_once(const struct function_lines *f, const char *range)
{
	const void **known = memo(f->t, "lines %s %s", f->s->object->path, range);

	return *known = *known ?: perf_probe_unchecked(f->s, LIST("-L", range));
}

/* Line 0 of the output is the function's line of the function's file, and so on. */
static void check_text(const struct function_lines *f)
{
	const struct line_output *whole = &f->whole;
	const char *key = tagged(f->t, "line.text", f->tags);
	char *rest;

	if (!check_as(f->t,
		      equal(whole->function, f->function->point.function) && whole->count &&
			      equal(base_name(whole->path), base_name(f->declared.file)),
		      key, "%s: -L lists %zu lines of %s in %s", f->name, whole->count,
		      whole->function ?: "no function", whole->path))
		return;
	rest = file_read(f->t->pool, whole->path, NULL);
	if (!must_as(f->t, rest, key))
		return;
	for (unsigned int line = 1; line < f->declared.line; line++)
		strsep(&rest, "\n");
	for (size_t i = 0; i < whole->count; i++) {
		const char *text = strsep(&rest, "\n");

		if (!check_as(f->t, equal(text, whole->lines[i].text), key,
			      "%s:%u: -L shows the text of another line\nperf:  %s\nright: %s",
			      f->name, whole->lines[i].number, whole->lines[i].text,
			      text ?: "the end of the file"))
			return;
	}
}

/* Of the lines that begin at one address, all but one have no code there. */
static void check_addresses(struct function_lines *f, unsigned int line, const char *tags,
			    const struct definitions *defined)
{
	struct pool *pool = f->t->pool;
	uint64_t address;

	for (size_t i = 0; line && i < defined->count; i++) {
		if (definition_address(pool, f->s->object, &defined->items[i], &address))
			continue;
		for (size_t p = 0; p < f->nr_probed; p++)
			if (f->probed[p].address == address && f->probed[p].line != line)
				fail_as(f->t, tagged(f->t, "line.same-address", tags),
					"%s:%u: accepted at %s, as line %u is too%s", f->name, line,
					address_text(pool, f->s->object, address),
					f->probed[p].line, location_words(pool, tags));
		*PUSH(pool, f->probed, f->nr_probed) = (struct probed_line){ address, line };
	}
}

/* For a finding that -L of the whole function is wrong to offer @line, or not to. */
static void reproduce_offer(const struct function_lines *f, unsigned int line)
{
	const bool offered = line_is_probeable(&f->whole, line);

	reproduce(f->t, (struct recipe){ .outcome = f->whole_outcome,
					 .right = pool_printf(f->t->pool, "line %u has %s number",
							      line, offered ? "no" : "its"),
					 .tests = { (offered ? at_most : at_least)(
						 f->t, !offered, "%u|%u *", line, line) } });
}

/* The line of the call begins there too, so -L may be more cautious than -D. */
static bool is_start_of_inlined(const struct resolution *resolved)
{
	if (resolved->kind != CODE_INLINED && resolved->kind != CODE_SHARED_LINE)
		return false;
	for (const struct location *at = resolved->locations;
	     at < resolved->locations + resolved->count; at++)
		if (at->instance && at->instance->caller && *at->addresses == at->instance->entry)
			return true;
	return false;
}

static void check_line(struct function_lines *f, const char *point,
		       const struct definitions *defined)
{
	const struct resolution *resolved = resolve_point(f->s, point);
	const bool refused = defined->outcome->status;
	const char *tags, *what, *words;
	struct test *t = f->t;
	bool offered, right;

	if (!resolved)
		return;
	offered = line_is_probeable(&f->whole, (unsigned int)resolved->point.number);
	tags = tagged(t, point_tags(t->pool, f->s->object, resolved), refused ? "refused" : NULL);
	what = code_text(resolved->kind);
	words = location_words(t->pool, tags);
	check_definitions(f->s, resolved, defined);
	check_addresses(f, (unsigned int)resolved->point.number, tags, defined);
	/* If -L is right and -D is not, that has just been said. */
	if (resolved->acceptance == (offered ? MUST_ACCEPT : MUST_REFUSE))
		return;
	if (resolved->acceptance == MUST_REFUSE)
		right = fail_as(t, tagged(t, "line.offered", tags), "%s: -L offers %s%s", point,
				what, words);
	else if (offered)
		right = check_as(t, !refused, tagged(t, "line.offered", tags),
				 "%s: -L offers %s, which -D refuses, saying \"%s\"%s", point, what,
				 perf_complaint(t->pool, defined->outcome), words);
	else
		right = check_as(t,
				 refused ? resolved->acceptance != MUST_ACCEPT :
					   is_start_of_inlined(resolved),
				 tagged(t, "line.omitted", tags),
				 "%s: -L does not offer %s, which -D %s%s", point, what,
				 refused ? "refuses too" : "accepts", words);
	if (!right)
		reproduce_offer(f, (unsigned int)resolved->point.number);
}

static const struct definitions *define_lines(const struct function_lines *f,
					      const char *const *points, size_t count)
{
	const struct definitions *defined =
		perf_define(f->t->pool, &f->s->perf, f->s->options.items, points, count);

	if (must(f->t, defined))
		note_definitions(f->s, defined, count);
	return defined;
}

static void check_defined(struct function_lines *f, const char *const *points, size_t count,
			  const struct definitions *defined)
{
	for (size_t i = 0; defined && i < count; i++)
		check_line(f, points[i], &defined[i]);
	if (defined)
		check_all_asked_for(f->s, defined, count);
}

/* No row of the line table has the line's number, even for another file or for no statement. */
static bool is_empty(const struct function_lines *f, const char *point)
{
	const struct resolution *resolved = resolve_point(f->s, point);

	if (!resolved || resolved->kind != CODE_NO_STATEMENT)
		return false;
	for (size_t i = 0; i < f->function->count; i++) {
		const struct instance *copy = f->function->locations[i].instance;
		Dwarf_Lines *rows;
		size_t count;
		int line;

		if (!copy || dwarf_getsrclines(&copy->unit->die, &rows, &count))
			continue;
		while (count--)
			if (!dwarf_lineno(dwarf_onesrcline(rows, count), &line) &&
			    (uint64_t)line == f->declared.line + resolved->point.number)
				return false;
	}
	return true;
}

/*
 * perf stops at the first point that it refuses. So the lines that -L offers share a call, and each
 * of the others has its own. The first empty line stands for all, except in the kernel: perf tries
 * such a line again from the function's symbol, which in a module may lead to other code.
 */
static void check_lines(struct function_lines *f)
{
	const unsigned int last = function_last_line(f->function) + LINES_BEYOND;
	const struct line_output *whole = &f->whole;
	const unsigned int shown = whole->count ? whole->lines[whole->count - 1].number : 0;
	struct strings offered = { .pool = f->t->pool }, others = offered;
	const struct definitions *defined;
	bool tried_empty = false;

	for (unsigned int line = 0; line <= last || line <= shown; line++) {
		const char *point = pool_printf(f->t->pool, "%s:%u", f->name, line);
		const bool empty = !object_is_kernel(f->s->object) && is_empty(f, point);

		if (line_is_probeable(whole, line)) {
			strings_add(&offered, point);
		} else if (line <= last && !(empty && tried_empty)) {
			strings_add(&others, point);
			tried_empty |= empty;
		}
	}
	defined = define_lines(f, offered.items, offered.count);
	for (size_t i = 0; i < others.count; i++)
		check_defined(f, &others.items[i], 1, define_lines(f, &others.items[i], 1));
	check_defined(f, offered.items, offered.count, defined);
}

static void compare_line(const struct function_lines *f, unsigned int line, bool by_file,
			 const char *more_tags)
{
	struct test *t = f->t;
	const struct resolution *resolved =
		resolve_point(f->s, pool_printf(t->pool, "%s:%u", f->name, line));
	const char *tags;

	if (!resolved || by_file == line_is_probeable(&f->whole, line) ||
	    is_start_of_inlined(resolved))
		return;
	tags = tagged(t, point_tags(t->pool, f->s->object, resolved), more_tags);
	fail_as(t, tagged(t, by_file ? "line.by-file-only" : "line.by-function-only", tags),
		"%s: -L offers the line only when asked by %s%s", resolved->point.text,
		by_file ? "file" : "function", location_words(t->pool, tags));
	reproduce_offer(f, line);
}

/* See docs/workarounds.md. */
static bool takes_ranges(const struct function_lines *f)
{
	const void **taken = memo(f->t, "ranges");
	const struct outcome *outcome;

	if (*taken)
		return true;
	outcome = perf_probe_unchecked(f->s, LIST("-L", pool_printf(f->t->pool, "%s:0", f->name)));
	*taken = outcome && !outcome->status ? outcome : NULL;
	return !outcome || outcome->status <= 0;
}

/* Asked for by file and line numbers, the body's lines are the same ones. */
static void check_by_file(const struct function_lines *f)
{
	const unsigned int first = f->declared.line, last = function_last_line(f->function);
	const char *range = base_name(f->declared.file);
	const bool in_part = takes_ranges(f);
	struct line_output by_file = { 0 };
	const struct outcome *outcome;

	if (in_part)
		range = pool_printf(f->t->pool, "%s:%u-%u", range, first + 1, first + last);
	outcome = list_once(f, range);
	if (!read_lines(f->s, outcome, range, f->tags, &by_file))
		return;
	if (in_part)
		check_as(f->t,
			 by_file.count == last && by_file.lines &&
				 by_file.lines->number == first + 1,
			 tagged(f->t, "line.text range", f->tags), "%s: -L shows another range",
			 range);
	for (unsigned int line = 1; line <= last; line++)
		compare_line(f, line, line_is_probeable(&by_file, first + line),
			     in_part ? NULL : "beside");
}

static bool show_whole(struct function_lines *f, const struct probe_session *s, const char *name)
{
	*f = (struct function_lines){ .s = s, .name = name, .function = resolve_existing(s, name) };
	if (!f->function)
		return false;
	f->t = s->t;
	if (!function_last_line(f->function))
		return fail_as(f->t, HARNESS_ERROR, "the DWARF has no lines of %s", name);
	for (size_t i = 0; !f->declared.file && i < f->function->count; i++)
		if (f->function->locations[i].instance)
			f->declared = instance_declared(f->function->locations[i].instance);
	f->tags = point_tags(f->t->pool, s->object, f->function);
	f->whole_outcome = show_lines(s, name, f->tags, &f->whole);
	if (!f->whole_outcome)
		return false;
	check_text(f);
	return true;
}

void expect_lines(const struct probe_session *s, const char *function)
{
	struct function_lines f;

	if (!show_whole(&f, s, function))
		return;
	check_lines(&f);
	check_by_file(&f);
}
