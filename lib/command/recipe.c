// SPDX-License-Identifier: GPL-2.0
#include "command/recipe.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "base/file.h"
#include "binary/symbols.h"

/* See recipe_setup(). */
struct setups {
	struct setup {
		const char *subject, *record;
	} * items;
	size_t count;
};

void recipe_put(struct text *text, const char *kind, const char *const *words)
{
	text_printf(text, "%s", kind);
	for (; words && *words; words++) {
		text_printf(text, " ");
		for (const unsigned char *at = (const unsigned char *)*words; *at; at++)
			text_printf(text, *at <= ' ' || *at > '~' || *at == '%' ? "%%%02x" : "%c",
				    *at);
	}
	text_printf(text, "\n");
}

static const char *const *counted(struct test *t, const char *test, size_t count,
				  const char *patterns)
{
	struct strings words = { .pool = t->pool };

	strings_extend(&words, LIST(test, pool_printf(t->pool, "%zu", count)));
	strings_extend(&words, split(t->pool, patterns, "|").items);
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

static struct setups *setups_of(struct test *t)
{
	const void **known = memo(t, "setups");

	if (!*known)
		*known = pool_alloc(t->pool, sizeof(struct setups));
	return (struct setups *)*known;
}

void recipe_setup(struct test *t, const char *subject, const char *const *record)
{
	struct setups *setups = setups_of(t);
	struct text text = { .pool = t->pool };

	if (!t->reproducing)
		return;
	recipe_put(&text, *record, record + 1);
	*PUSH(t->pool, setups->items, setups->count) =
		(struct setup){ pool_strdup(t->pool, subject), text.data };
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

/* With another home, it added a probe that the @last call can see. */
static bool is_beside(const struct perf_logged *call, const struct perf_logged *last)
{
	return !call->status && list_has(call->argv, "probe") && !is_offline(call) &&
	       list_has(last->argv, "probe") && !is_offline(last) &&
	       !list_has(call->argv, "--list");
}

static bool sets_probes(struct test *t, const struct perf_logged *last)
{
	for (const struct perf_logged *call = perf_use(t)->log.calls; call < last; call++)
		if (leads_to(call, last))
			return true;
	return !is_offline(last);
}

static void put_calls(struct test *t, struct text *text, const struct perf_logged *last)
{
	const struct setups *setups = setups_of(t);
	struct text calls = { .pool = t->pool };

	for (const struct perf_logged *call = perf_use(t)->log.calls; call <= last; call++)
		if (call == last || leads_to(call, last))
			recipe_put(&calls, pool_printf(t->pool, "call %d", call->status),
				   call->argv);
		else if (is_beside(call, last))
			recipe_put(&calls, "beside", call->argv);
	for (size_t i = 0; i < setups->count; i++)
		if (strstr(text_string(&calls), setups->items[i].subject))
			text_printf(text, "%s", setups->items[i].record);
	text_printf(text, "%s", text_string(&calls));
}

static const char *recipe_text(struct test *t, const struct perf_logged *last,
			       const struct recipe *recipe)
{
	struct pool *pool = t->pool;
	const char *fixtures = real_path(pool, suite_file(pool, "fixtures")) ?: t->scratch;
	const char *config = file_read(pool, pool_printf(pool, "%s/.perfconfig", last->home), NULL);
	const struct {
		const char *kind;
		bool holds;
	} flags[] = {
		{ "root", sets_probes(t, last) },
		{ "own-debug-files", t->needs & NEED_OWN_DEBUG_FILES },
		{ "beside-program", starts_with(last->dir, fixtures) },
		{ "may-refuse", recipe->may_refuse },
	};
	struct text text = { .pool = pool };

	recipe_put(&text, "run", LIST(fixtures, t->scratch, perf_find(pool), t->group));
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (flags[i].holds)
			recipe_put(&text, flags[i].kind, LIST("yes"));
	recipe_put(&text, "env", last->env);
	recipe_put(&text, "config", LIST(config));
	put_calls(t, &text, last);
	recipe_put(&text, "point", LIST(recipe->point));
	recipe_put(&text, "right", LIST(recipe->right));
	for (size_t i = 0; i < ARRAY_SIZE(recipe->parts); i++)
		if (recipe->parts[i])
			recipe_put(&text, "part", recipe->parts[i]);
	for (size_t i = 0; i < ARRAY_SIZE(recipe->tests); i++)
		if (recipe->tests[i])
			recipe_put(&text, "test", recipe->tests[i]);
	text_printf(&text, "%s", recipe->records ?: "");
	return text.data;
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

	if (!t->reproducing)
		return;
	for (size_t i = 0; i < log->count; i++)
		if (log->calls[i].outcome == (recipe.outcome ?: perf_use(t)->latest))
			last = &log->calls[i];
	if (last && can_be_repeated(t, last))
		test_send(t, MESSAGE_RECIPE, MESSAGE_RECIPE_LINE, recipe_text(t, last, &recipe));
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
