// SPDX-License-Identifier: GPL-2.0
#include "remedy.h"

#include <ctype.h>
#include <dwarf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "base/file.h"

/* perf probe takes fewer than 128 points in one call. */
#define POINTS_FOR_A_CALL 100
#define STRIP_SECONDS 120
/* The kernel splits a definition at these, the no-break space of Latin-1 among them. */
#define NOT_IN_TRACEFS " \t\n\v\f\r#\xa0"

/* How a command writes a location. */
enum notation {
	/* 0xOFFSET in the file, for which perf reads nothing. The kernel has no such form. */
	BY_OFFSET,
	BY_SYMBOL,
	/* Given a copy without DWARF, perf takes SYMBOL+OFFSET as it stands. */
	BY_SYMBOL_IN_COPY,
};

static const char *shell_word(struct pool *pool, const char *word)
{
	struct text octal = { .pool = pool };
	bool printable = true;

	for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
		printable &= isprint(*c) != 0;
		text_printf(&octal, isalnum(*c) || strchr("/._=", *c) ? "%c" : "\\%03o", *c);
	}
	return printable ? shell_words(pool, LIST(word)) :
			   pool_printf(pool, "\"$(printf '%s')\"", text_string(&octal));
}

const char *shell_line(struct pool *pool, const char *const *argv)
{
	struct text line = { .pool = pool };

	for (; *argv; argv++)
		text_printf(&line, "%s%s", line.len ? " " : "", shell_word(pool, *argv));
	return text_string(&line);
}

static bool symbol_has(struct object *object, uint64_t address, const char *suffix)
{
	const struct symbol *symbol = symbol_at(object, address);

	return symbol && strstr(symbol->name, suffix);
}

static bool is_go(const struct location *location)
{
	return location->instance && dwarf_srclang(&location->instance->unit->die) == DW_LANG_Go;
}

/* Of a line's addresses, the first that is not in a part for unlikely cases. */
static uint64_t best_address(struct object *object, const struct location *location)
{
	/* Go passes a function's first address again when it has grown the stack. */
	if (is_go(location) && location->kind == CODE_FUNCTION)
		return location->addresses[location->count - 1];
	for (size_t i = 0; i < location->count; i++)
		if (!symbol_has(object, location->addresses[i], ".cold"))
			return location->addresses[i];
	return *location->addresses;
}

/* Whether leaving out a location that is only allowed could lose hits. */
static bool is_needed(struct object *object, const struct resolution *resolved,
		      const struct location *optional)
{
	const bool is_line = optional->kind == CODE_LINE || optional->kind == CODE_INLINED_LINE;

	for (const struct location *at = resolved->locations;
	     at < resolved->locations + resolved->count; at++)
		if (at->required && (!is_line || at->instance == optional->instance))
			return false;
	/* A call passes the function's own entry before that of a .part. */
	return is_line || optional->kind == CODE_PIECE_SYMBOL ||
	       (optional->kind != CODE_INLINED_PART &&
		!symbol_has(object, *optional->addresses, ".part"));
}

/* One address for each copy of the code. */
static struct location choose_addresses(const struct asker *asker,
					const struct resolution *resolved)
{
	struct location chosen = { 0 };

	for (const struct location *at = resolved->locations;
	     at < resolved->locations + resolved->count; at++) {
		bool skip = !at->required && !is_needed(asker->object, resolved, at);

		for (size_t i = 0; i < at->count; i++)
			skip |= location_has(&chosen, at->addresses[i]);
		if (!skip)
			location_add(asker->pool, &chosen, best_address(asker->object, at));
	}
	return chosen;
}

/* -D accepts any path, so it cannot show this. */
static const char *path_obstacle(const struct object *object)
{
	return !object_is_kernel(object) && strpbrk(object->path, NOT_IN_TRACEFS) ?
		       "the kernel cannot read a blank or # in a path; move the file or link it with ln" :
		       NULL;
}

/* Why no command should be shown, whatever perf would make of it; or NULL. */
static const char *obstacle(struct object *object, const struct resolution *resolved,
			    const struct location *chosen)
{
	if (!resolved->count)
		return "the file has no such place, so no probe is right";
	if (!chosen->count)
		return "only a .part piece of it is left, which not every call reaches";
	if (resolved->point.form == POINT_OFFSET && resolved->point.number &&
	    resolved->acceptance != MUST_ACCEPT)
		return "the file does not show that an instruction starts there, and a probe inside one corrupts the program";
	if (resolved->point.form == POINT_RETURN && is_go(resolved->locations))
		return "Go moves its stacks, and crashes if it finds a return probe's address on one";
	for (size_t i = 0; i < chosen->count; i++)
		if (resolved->point.form == POINT_RETURN &&
		    symbol_has(object, chosen->addresses[i], ".cold"))
			return "a .cold piece is jumped to, so a return probe there corrupts the stack";
	return path_obstacle(object);
}

/* NULL if it cannot be written so. */
static const char *point_at(const struct asker *asker, enum notation notation, uint64_t address)
{
	const struct symbol *symbol = symbol_at(asker->object, address);
	const char *name = symbol ? point_escape(asker->pool, symbol->name) : NULL;
	uint64_t offset;

	if (notation == BY_OFFSET)
		return object_offset_of(asker->object, address, &offset) ?
			       NULL :
			       pool_printf(asker->pool, "0x%" PRIx64, offset);
	if (!symbol || address == symbol->address)
		return name;
	return pool_printf(asker->pool, "%s+%" PRIu64, name, address - symbol->address);
}

/* By a module's build id or debuglink, perf would find its DWARF again. A vmlinux needs its id. */
static struct strings strip_command(const struct asker *asker)
{
	struct strings words = { .pool = asker->pool };

	strings_extend(&words, LIST("objcopy", "--strip-debug", "-R", ".gnu_debuglink"));
	if (asker->object->header.e_type == ET_REL)
		strings_extend(&words, LIST("-R", ".note.gnu.build-id"));
	strings_add(&words, asker->object->path);
	return words;
}

/* Made once in a run. NULL if objcopy cannot. */
static const char *stripped_copy(const struct asker *asker)
{
	const char *copy = pool_printf(asker->pool, "%s/stripped", asker->perf->home);
	struct strings words = strip_command(asker);

	strings_add(&words, copy);
	if (file_exists(copy))
		return copy;
	return outcome_check(child_run(asker->pool, &(struct command){ .argv = words.items,
								       .seconds = STRIP_SECONDS }),
			     "objcopy") ?
		       NULL :
		       copy;
}

static const char *record_command(const struct asker *asker, const struct probe_point *point,
				  const struct definitions *defined)
{
	const char *events = pool_printf(asker->pool, "%s:%s*", defined->items->group,
					 event_name(asker->pool, point));

	return shell_line(asker->pool, LIST(asker->perf->path, "record", "-e", events));
}

/* A command that is yet to be checked. */
struct attempt {
	struct strings options, events, points;
	/* What the options are in a shell. */
	const char *typed_options;
};

/* False if the locations cannot be written so. */
static bool write_attempt(const struct asker *asker, const struct resolution *resolved,
			  const struct location *chosen, enum notation notation,
			  struct attempt *attempt)
{
	struct pool *pool = asker->pool;
	const char *event = event_name(pool, &resolved->point);
	const char *suffix = resolved->point.form == POINT_RETURN ? "%return" : "";

	*attempt = (struct attempt){ file_options(pool, asker->object), .events.pool = pool,
				     .points.pool = pool };
	if (notation == BY_SYMBOL && !object_is_kernel(asker->object))
		strings_add(&attempt->options, "--no-demangle");
	attempt->typed_options = shell_line(pool, attempt->options.items);
	for (size_t i = 0; i < chosen->count; i++) {
		const char *point = point_at(asker, notation, chosen->addresses[i]);

		if (!point)
			return false;
		strings_add(&attempt->points, pool_printf(pool, "%s%s", point, suffix));
		/* perf adds no probe to an event that is there already. */
		strings_add(&attempt->events,
			    chosen->count > 1 ? pool_printf(pool, "%s_%zu", event, i + 1) : event);
	}
	if (notation == BY_SYMBOL_IN_COPY) {
		attempt->typed_options = pool_printf(pool, "%s \"$copy\"", *attempt->options.items);
		attempt->options.items[1] = stripped_copy(asker);
	}
	return attempt->options.items[1];
}

/* Runs each call of the command with -D for -a, and sets @remedy if all probes are right. */
static int check_attempt(const struct asker *asker, const struct resolution *resolved,
			 const struct attempt *attempt, struct remedy *remedy)
{
	struct pool *pool = asker->pool;
	struct text command = { .pool = pool };
	struct definitions all = { 0 };

	for (size_t first = 0; first < attempt->points.count; first += POINTS_FOR_A_CALL) {
		const size_t count = MIN(POINTS_FOR_A_CALL, attempt->points.count - first);
		const char *const *events = attempt->events.items + first;
		const char *const *points = attempt->points.items + first;
		const struct definitions *defined =
			ask(asker, attempt->options.items, events, points, count);

		if (!defined)
			return -1;
		all.outcome = defined->outcome;
		if (all.outcome->status || perf_defect(all.outcome, "perf"))
			return 0;
		text_printf(&command, "%s%s probe %s", first ? " && " : "",
			    shell_word(pool, asker->perf->path), attempt->typed_options);
		for (size_t i = 0; i < count; i++) {
			if (defined[i].outcome != all.outcome || defined[i].count != 1)
				return 0;
			*PUSH(pool, all.items, all.count) = *defined[i].items;
			text_printf(
				&command, " -a %s",
				shell_word(pool, pool_printf(pool, "%s=%s", events[i], points[i])));
		}
	}
	if (all.items && !compare_definitions(pool, asker->object, resolved, &all).count)
		*remedy =
			(struct remedy){ text_string(&command),
					 .record = record_command(asker, &resolved->point, &all) };
	return 0;
}

int remedy_find(const struct asker *asker, const struct resolution *resolved, struct remedy *remedy)
{
	const struct location chosen = choose_addresses(asker, resolved);
	const bool kernel = object_is_kernel(asker->object);
	const enum notation notations[] = { kernel ? BY_SYMBOL : BY_OFFSET,
					    kernel ? BY_SYMBOL_IN_COPY : BY_SYMBOL };
	struct attempt attempt;

	*remedy = (struct remedy){ .note = obstacle(asker->object, resolved, &chosen) };
	for (size_t i = 0; i < ARRAY_SIZE(notations) && !remedy->note && !remedy->command; i++) {
		if (write_attempt(asker, resolved, &chosen, notations[i], &attempt) &&
		    check_attempt(asker, resolved, &attempt, remedy))
			return -1;
		if (remedy->command && notations[i] == BY_SYMBOL_IN_COPY)
			remedy->command = pool_printf(
				asker->pool,
				"(copy=$(mktemp) && trap 'rm -f \"$copy\"' EXIT && %s \"$copy\" && %s)",
				shell_line(asker->pool, strip_command(asker).items),
				remedy->command);
	}
	if (!remedy->command && !remedy->note)
		remedy->note = "no command that was tried made this perf define the right probes";
	else if (remedy->command && resolved->kind == CODE_IFUNC)
		remedy->note =
			"that probes the IFUNC's resolver; calls go to the function that it picks";
	return 0;
}

struct remedy remedy_as_asked(const struct asker *asker, const struct probe_point *point,
			      const struct definitions *defined)
{
	struct pool *pool = asker->pool;
	struct strings words = { .pool = pool };

	if (path_obstacle(asker->object))
		return (struct remedy){ .note = path_obstacle(asker->object) };
	strings_extend(&words, LIST(asker->perf->path, "probe"));
	strings_extend(&words, point_options(asker, point));
	strings_extend(&words, LIST("-a", pool_printf(pool, "%s=%s", event_name(pool, point),
						      point->text)));
	return (struct remedy){ shell_line(pool, words.items),
				.record = record_command(asker, point, defined) };
}
