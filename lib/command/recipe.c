// SPDX-License-Identifier: GPL-2.0
#include "command/recipe.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/file.h"
#include "binary/symbols.h"

/* In the names of events, for as many letters of the run's group: runs sweep away their like. */
#define GROUP_START "reproduce"

/* See recipe_setup(). */
struct setups {
	struct setup {
		const char *subject, *command;
	} * items;
	size_t count;
};

/* A recipe as it is written. */
struct script {
	struct test *t;
	struct text text;
	const char *fixtures;
};

static const char *const *counted(struct test *t, const char *test, size_t count,
				  const char *patterns)
{
	struct strings words = { .pool = t->pool };

	strings_extend(&words, LIST(test, pool_printf(t->pool, "%zu", count), patterns));
	return words.items;
}

const char *const *at_least(struct test *t, size_t count, const char *format, ...)
{
	const char *patterns;
	va_list args;

	va_start(args, format);
	patterns = pool_vprintf(t->pool, format, args);
	va_end(args);
	return counted(t, "at_least", count, patterns);
}

const char *const *at_most(struct test *t, size_t count, const char *format, ...)
{
	const char *patterns;
	va_list args;

	va_start(args, format);
	patterns = pool_vprintf(t->pool, format, args);
	va_end(args);
	return counted(t, "at_most", count, patterns);
}

const char *recipe_location(struct test *t, const struct object *object, uint64_t address)
{
	const char *full = pool_printf(t->pool, "%s.full", object->path);
	struct object *named = objects_get(t->objects, file_exists(full) ? full : object->path);
	const struct symbol *symbol = named ? symbol_at(named, address) : NULL;
	uint64_t previous = 0;
	unsigned int nth = 0;

	if (!symbol)
		return pool_printf(t->pool, "no_symbol+0x%" PRIx64, address);
	for (const struct symbol *const *at = symbols_starting(t->pool, named, symbol->name);
	     *at && equal((*at)->name, symbol->name) && (*at)->address <= symbol->address; at++) {
		nth += !nth || (*at)->address != previous;
		previous = (*at)->address;
	}
	return pool_printf(t->pool, "%s%s+0x%" PRIx64, symbol->name,
			   nth > 1 ? pool_printf(t->pool, "#%u", nth) : "",
			   address - symbol->address);
}

/* The fixtures' folder and the scratch folder both become the reproducer's $dir. */
static void put_word(struct script *s, const char *word)
{
	struct pool *pool = s->t->pool;

	if (equal(word, perf_find(pool))) {
		text_printf(&s->text, "\"$PERF\"");
		return;
	}
	for (const char *const *folder = LIST(s->fixtures, s->t->scratch); *folder; folder++) {
		const char *at = strstr(word, *folder);

		if (!at)
			continue;
		if (at > word)
			put_word(s, pool_strndup(pool, word, (size_t)(at - word)));
		text_printf(&s->text, "\"$dir\"");
		word = at + strlen(*folder);
		if (!*word)
			return;
	}
	text_printf(&s->text, "%s", shell_words(pool, LIST(word)));
}

static void put_command(struct script *s, const char *const *words)
{
	for (; words && *words; words++) {
		put_word(s, *words);
		text_printf(&s->text, words[1] ? " " : "\n");
	}
}

static struct script script_of(struct test *t)
{
	return (struct script){ t,
				{ .pool = t->pool },
				real_path(t->pool, suite_file(t->pool, "fixtures")) ?: t->scratch };
}

static struct setups *setups_of(struct test *t)
{
	const void **known = memo(t, "setups");

	if (!*known)
		*known = pool_alloc(t->pool, sizeof(struct setups));
	return (struct setups *)*known;
}

void recipe_setup(struct test *t, const char *subject, const char *const *command)
{
	struct setups *setups = setups_of(t);
	struct script s;

	if (!t->reproducing)
		return;
	s = script_of(t);
	put_command(&s, command);
	*PUSH(t->pool, setups->items, setups->count) =
		(struct setup){ pool_strdup(t->pool, subject), text_string(&s.text) };
}

static bool has_any(const struct perf_logged *call, const char *const *words)
{
	for (; *words; words++)
		if (list_has(call->argv, *words))
			return true;
	return false;
}

/* It asks about a file, and neither needs nor leaves anything. */
static bool is_offline(const struct perf_logged *call)
{
	return list_has(call->argv, "probe") && has_any(call, LIST("-D", "-L", "-V", "-F"));
}

static bool leads_to(const struct perf_logged *call, const struct perf_logged *last)
{
	return equal(call->home, last->home) && !is_offline(call) &&
	       !has_any(call, LIST("--list", "script")) &&
	       !(is_offline(last) && list_has(call->argv, "probe") &&
		 !list_has(call->argv, "--cache"));
}

static void put_surroundings(struct script *s, const struct perf_logged *call)
{
	struct pool *pool = s->t->pool;
	const char *path = pool_printf(pool, "%s/.perfconfig", call->home);
	const char *config = file_read(pool, path, NULL);
	struct strings set = { .pool = pool }, unset = { .pool = pool };

	strings_add(&set, "export");
	strings_add(&unset, "unset");
	for (const char *const *variable = call->env; *variable; variable++)
		strings_add(strchr(*variable, '=') ? &set : &unset, *variable);
	put_command(s, set.items);
	put_command(s, unset.items);
	put_command(s, LIST("enter", call->home));
	if (config)
		text_printf(&s->text, "printf %%s %s >.perfconfig\n",
			    shell_words(pool, LIST(config)));
	if (!equal(call->dir, call->home))
		put_command(s, LIST("enter", call->dir));
}

/* Whether @arg is a -D or -V with its value; with a @point, only one that asks about that. */
static bool asks_about(struct pool *pool, const char *const *arg, const char *point)
{
	return list_has(LIST("-D", "-V"), *arg) && arg[1] &&
	       (!point || equal(arg[1], point) ||
		ends_with(arg[1], pool_printf(pool, "=%s", point)));
}

static void put_call(struct script *s, const char *how, const struct perf_logged *call,
		     const char *point)
{
	struct strings words = { .pool = s->t->pool };
	bool has_point = false;

	for (const char *const *arg = call->argv; *arg; arg++)
		has_point |= asks_about(words.pool, arg, point);
	strings_add(&words, how);
	for (const char *const *arg = call->argv; *arg; arg++) {
		if (has_point && asks_about(words.pool, arg, NULL) &&
		    !asks_about(words.pool, arg, point))
			arg++;
		else
			strings_add(&words, *arg);
	}
	put_command(s, words.items);
}

static void put_recipe(struct script *s, const struct perf_logged *last,
		       const struct recipe *recipe)
{
	const struct perf_log *log = &perf_use(s->t)->log;
	const struct setups *setups = setups_of(s->t);
	struct script calls = script_of(s->t);

	for (const struct perf_logged *call = log->calls; call < last; call++)
		if (leads_to(call, last))
			put_call(&calls, call->status ? "ask" : "step", call, NULL);
	put_call(&calls, "ask", last, recipe->point);

	text_printf(&s->text, "id=%s\n%s", s->t->group, is_offline(last) ? "" : "need_root\n");
	if (s->t->needs & NEED_OWN_DEBUG_FILES && !equal(s->t->build->layout, "buildid"))
		put_command(s, LIST("hide_debug_files"));
	for (size_t i = 0; i < setups->count; i++)
		if (calls.text.data && strstr(calls.text.data, setups->items[i].subject))
			text_printf(&s->text, "%s", setups->items[i].command);
	put_surroundings(s, last);
	text_printf(&s->text, "\n%s", calls.text.data);
	for (size_t i = 0; i < ARRAY_SIZE(recipe->parts); i++)
		put_command(s, recipe->parts[i]);
	put_command(s, LIST("compare_with", recipe->right));
	if (!last->status && (!recipe->tests[0] || recipe->tests[0][1]))
		put_command(s, LIST("has_answered"));
	for (size_t i = 0; i < ARRAY_SIZE(recipe->tests); i++)
		put_command(s, recipe->tests[i]);
	put_command(s, LIST("no_fault"));
}

/* Whether @words name a file that the case made, and that the recipe would not. */
static bool names_scratch_file(struct test *t, const char *const *words, const char *home)
{
	const struct setups *setups = setups_of(t);

	for (; *words; words++) {
		bool made = !strstr(*words, t->scratch) || strstr(*words, home);

		for (size_t i = 0; i < setups->count; i++)
			made |= strstr(*words, setups->items[i].subject) != NULL;
		if (!made)
			return true;
	}
	return false;
}

static bool can_be_repeated(struct test *t, const struct perf_logged *last)
{
	const struct perf_log *log = &perf_use(t)->log;

	/* A module or a vmlinux takes more than a compiler to make. */
	if (t->needs & NEED_MODULES ||
	    (list_has(last->argv, "probe") && has_any(last, LIST("-m", "-k"))))
		return false;
	for (const struct perf_logged *call = log->calls; call <= last; call++)
		if ((call == last || leads_to(call, last)) &&
		    (names_scratch_file(t, call->argv, call->home) ||
		     names_scratch_file(t, call->env, call->home)))
			return false;
	return true;
}

void reproduce(struct test *t, struct recipe recipe)
{
	const struct perf_log *log = &perf_use(t)->log;
	const struct perf_logged *last = NULL;
	struct script s;

	if (!t->reproducing)
		return;
	for (size_t i = 0; i < log->count; i++)
		if (log->calls[i].outcome == (recipe.outcome ?: perf_use(t)->latest))
			last = &log->calls[i];
	if (!last || !can_be_repeated(t, last))
		return;
	s = script_of(t);
	put_recipe(&s, last, &recipe);
	for (char *group = s.text.data; (group = strstr(group, t->group)); group++)
		memcpy(group, GROUP_START, sizeof(GROUP_START) - 1);
	test_send(t, MESSAGE_RECIPE, MESSAGE_RECIPE_LINE, s.text.data);
}

void reproduce_by_kind(struct test *t, const char *kind)
{
	static const char *const kinds[][3] = {
		{ "perf.crashed", "survives", "an answer or a refusal" },
		{ "perf.hung", "survives", "an answer or a refusal" },
		{ "perf.sanitizer", "survives", "no report from a sanitizer" },
		{ "perf.failed", "succeeds", "exit status 0" },
		{ "perf.unreported", "prints_no_error",
		  "no error, or an exit status other than 0" },
		{ "*.refused", "succeeds", "exit status 0, with what was asked for" },
		{ "*.accepted", "refuses", "a refusal" },
	};

	for (size_t i = 0; t->reproducing && i < ARRAY_SIZE(kinds); i++)
		if (wildcard_match(kinds[i][0], kind))
			reproduce(t, (struct recipe){ .right = kinds[i][2],
						      .tests = { LIST(kinds[i][1]) } });
}
