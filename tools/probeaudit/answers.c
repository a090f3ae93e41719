// SPDX-License-Identifier: GPL-2.0
#include "answers.h"

#include <string.h>
#include <sys/param.h>

#include "binary/demangle.h"

#define EVENT_NAME_LIMIT 64
#define DEFAULT_MAX_PROBES 128
#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/*
 * perf reads the file anew for each point, so sharing saves only its start, and a refusal wastes
 * the reading before it. A call is worth this many bytes of DWARF, or the symbols that take as
 * long.
 */
#define BYTES_FOR_A_CALL (16u << 20)
#define BYTES_FOR_A_SYMBOL 200
#define SHARING_LIMIT 64
/* From here on, one more point in a call costs next to nothing. */
#define SHARING_CHEAP 16

/* How likely it is that perf needs more than a point from its user: an event name, or an option. */
enum need {
	NEEDS_NOTHING,
	MAY_NEED_MORE,
	NEEDS_MORE,
};

size_t sharing_for(struct object *object)
{
	Dwarf_Addr bias;
	Dwarf *dwarf = object_dwarf(object, &bias);
	Dwarf_Off bytes = 0, next;

	while (dwarf && !dwarf_nextcu(dwarf, bytes, &next, NULL, NULL, NULL, NULL))
		bytes = next;
	bytes += BYTES_FOR_A_SYMBOL * (object_symbols(object)->count + 1);
	return MAX(1, MIN(SHARING_LIMIT, BYTES_FOR_A_CALL / bytes));
}

static bool same_definitions(const struct definitions *a, const struct definitions *b)
{
	bool same = a->outcome->status == b->outcome->status && a->count == b->count;

	for (size_t i = 0; same && i < a->count; i++)
		same = equal(a->items[i].line, b->items[i].line);
	return same;
}

/* A wrong answer from a shared call may be due to another point, so the answer alone stands. */
static int compare(const struct asker *asker, struct answer *answer,
		   const struct definitions *defined)
{
	struct definitions *alone;
	struct outcome *batch;

	answer->defined = defined;
	answer->found = compare_definitions(asker->pool, asker->object, answer->resolved, defined);
	if (!defined->shared || !answer->found.count)
		return 0;
	alone = ask_alone(asker, &answer->resolved->point);
	if (!alone)
		return -1;
	alone->bad_batch = defined->bad_batch;
	if (!alone->outcome->status && !same_definitions(alone, defined)) {
		alone->bad_batch = batch = pool_copy(asker->pool, defined->outcome, sizeof(*batch));
		batch->how = "gave another answer";
	}
	return compare(asker, answer, alone);
}

/* Asks about @first, and about those after it that can share its call. */
static int ask_group(const struct asker *asker, struct answer *first, const struct answer *end,
		     size_t sharing)
{
	struct strings events = { .pool = asker->pool }, points = { .pool = asker->pool };
	struct strings options = { .pool = asker->pool };
	const struct probe_point *leader = &first->resolved->point;
	const size_t limit = first->expected_right ? sharing : 1;
	struct answer **members = pool_alloc(asker->pool, limit * sizeof(*members));
	const struct definitions *defined;

	for (struct answer *at = first; at < end && points.count < limit; at++) {
		const struct probe_point *point = &at->resolved->point;
		const char *event = event_name(asker->pool, point);

		if (at > first &&
		    (at->defined || !at->expected_right || list_has(events.items, event) ||
		     define_options(point->text) != define_options(leader->text)))
			continue;
		members[points.count] = at;
		strings_add(&events, event);
		strings_add(&points, point->text);
	}
	strings_extend(&options, point_options(asker, leader));
	/* perf clears room for that many with each point, which in a small file is most of its
	 * work. */
	if (points.count > 1)
		strings_add(&options,
			    pool_printf(asker->pool, "--max-probes=%d", DEFAULT_MAX_PROBES));
	defined = ask(asker, options.items, events.items, points.items, points.count);
	for (size_t i = 0; defined && i < points.count; i++) {
		const bool limited =
			points.count > 1 && strstr(defined[i].outcome->err, "Too many");
		const struct definitions *one =
			limited ? ask_alone(asker, &members[i]->resolved->point) : &defined[i];

		if (!one || compare(asker, members[i], one))
			return -1;
	}
	return defined ? 0 : -1;
}

static enum need need_of(const struct asker *asker, const struct answer *answer)
{
	const char *name = answer->resolved->point.function ?: ".";

	if (strlen(name) + strlen("__return") >= EVENT_NAME_LIMIT ||
	    name[strspn(name, IDENTIFIER ".")] ||
	    (is_mangled(name) && !object_instances(asker->object)->nr_units) ||
	    (answer->defined && answer->defined->count > DEFAULT_MAX_PROBES))
		return NEEDS_MORE;
	return is_mangled(name) || strchr(name, '.') ? MAY_NEED_MORE : NEEDS_NOTHING;
}

static int ask_as_typed(const struct asker *asker, struct answer *answer)
{
	answer->as_typed = ask(asker, file_options(asker->pool, asker->object).items, LIST(""),
			       LIST(answer->resolved->point.text), 1);
	return answer->as_typed ? 0 : -1;
}

/* If perf is right without help, it need not look for the point again with it. */
static int try_as_typed(const struct asker *asker, struct answer *answer)
{
	if (ask_as_typed(asker, answer) || compare(asker, answer, answer->as_typed))
		return -1;
	if (answer->found.count || perf_defect(answer->as_typed->outcome, "perf"))
		answer->defined = NULL;
	return 0;
}

static int finish(const struct asker *asker, struct answer *answer)
{
	const struct definitions *defined = answer->defined, *typed;
	const bool refused = defined->outcome->status;

	if (refused)
		answer->as_typed = NULL;
	else if (!answer->as_typed && need_of(asker, answer) != NEEDS_NOTHING &&
		 ask_as_typed(asker, answer))
		return -1;
	typed = answer->as_typed;
	answer->cut_short = typed && !typed->outcome->status &&
			    defined->count > DEFAULT_MAX_PROBES && typed->count < defined->count;
	if (answer->found.count ||
	    (refused ? answer->resolved->count > 0 : !!perf_defect(defined->outcome, "perf")))
		return remedy_find(asker, answer->resolved, &answer->remedy);
	if (typed && (typed->outcome->status || answer->cut_short))
		answer->remedy = remedy_as_asked(asker, &answer->resolved->point, defined);
	return 0;
}

int answers_get(const struct asker *asker, const struct causes *causes, size_t sharing,
		struct answer *answers, size_t count)
{
	const struct answer *end = answers + count;

	for (struct answer *at = answers; at < end; at++) {
		at->expected_right = sharing && at->resolved->acceptance == MUST_ACCEPT &&
				     at->resolved->count <= DEFAULT_MAX_PROBES &&
				     !causes_expect_failure(causes, at->resolved);
		if (sharing < SHARING_CHEAP && at->expected_right &&
		    need_of(asker, at) == MAY_NEED_MORE && try_as_typed(asker, at))
			return -1;
	}
	for (struct answer *at = answers; at < end; at++)
		if (!at->defined && ask_group(asker, at, end, sharing))
			return -1;
	for (struct answer *at = answers; at < end; at++)
		if (at->defined && finish(asker, at))
			return -1;
	return 0;
}
