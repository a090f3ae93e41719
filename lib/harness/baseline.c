// SPDX-License-Identifier: GPL-2.0
#include "harness/baseline.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/version.h"
#include "harness/kinds.h"

#define DIAGNOSTIC "# |"
#define WORD_CHARS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

struct baseline {
	/* In the end, sorted by name. */
	struct earlier_case *cases;
	size_t count;
};

struct reader {
	struct pool *pool;
	struct baseline *baseline;
	/* The last plan seen, which may be another suite's; and our own stream's. */
	unsigned long last_plan, planned, done;
	/* What is known of the next result. */
	struct earlier_case next;
};

static void drop_colours(char *line)
{
	char *to = line;

	while (*line) {
		if (starts_with(line, "\033[")) {
			line += 2 + strspn(line + 2, "0123456789;");
			line += *line != '\0';
		} else {
			*to++ = *line++;
		}
	}
	*to = '\0';
}

/* What follows @mark in @line, or NULL. */
static const char *after(const char *line, const char *mark)
{
	const char *at = strstr(line, mark);

	return at ? at + strlen(mark) : NULL;
}

static int check_whole(const struct reader *r)
{
	if (r->done == r->planned)
		return 0;
	return error_set(0, "the run is cut short: it has %lu of %lu results", r->done, r->planned);
}

static int take_result(struct reader *r, const char *line)
{
	char ok[32], not_ok[36];
	struct earlier_case c = r->next;
	const char *rest;

	snprintf(ok, sizeof(ok), "ok %lu ", r->done + 1);
	snprintf(not_ok, sizeof(not_ok), "not %s", ok);
	rest = after(line, ok);
	if (!rest || !memchr(rest, '.', strspn(rest, WORD_CHARS)))
		return 0;
	c.name = pool_strndup(r->pool, rest, strspn(rest, WORD_CHARS));
	c.skipped = strstr(rest, " # SKIP");
	c.excused = strstr(rest, " # XFAIL");
	for (size_t i = 0; i < c.nr_keys; i++)
		c.skipped |= starts_with(c.keys[i].key, HARNESS_KINDS);
	if (strstr(rest, NOT_RUN))
		return error_set(0, "the run was cut short by --fail-fast");
	if (!c.nr_keys && (strstr(line, not_ok) || c.excused))
		return error_set(0, "%s has no key line: the run was cut short, or lines are lost",
				 c.name);
	*PUSH(r->pool, r->baseline->cases, r->baseline->count) = c;
	r->next = (struct earlier_case){ .perf = c.perf, .from_0_2 = c.from_0_2 };
	r->done++;
	return 0;
}

/* Every line with a key has the same count, and leaves a count of 1 out. */
static void take_key(struct reader *r, const char *text)
{
	const size_t len = strspn(text, WORD_CHARS " ");
	const char *key = trim(pool_strndup(r->pool, text, len));

	for (size_t i = 0; i < r->next.nr_keys; i++)
		if (equal(r->next.keys[i].key, key))
			return;
	*PUSH(r->pool, r->next.keys, r->next.nr_keys) =
		(struct earlier_key){ key,
				      text[len] == '(' ? strtoul(text + len + 1, NULL, 10) : 1 };
}

static int take_line(struct reader *r, const char *line)
{
	const char *text = after(line, DIAGNOSTIC), *plan = after(line, "1..");

	if (text) {
		const char *key = starts_with(text, " " KEY_MARK) ? after(text, KEY_MARK) : NULL;

		if (key && r->done < r->planned)
			take_key(r, key);
		return 0;
	}
	if (plan && !plan[strspn(plan, "0123456789")])
		r->last_plan = strtoul(plan, NULL, 10);
	text = after(line, "# perf: ");
	if (text && r->planned && !r->done && strspn(text, "0123456789"))
		r->next.perf = pool_strndup(r->pool, text, strcspn(text, " "));
	text = after(line, "# " STREAM_MARK);
	if (!text || !strspn(text, "0123456789"))
		return r->done < r->planned ? take_result(r, line) : 0;
	if (check_whole(r))
		return -1;
	r->planned = r->last_plan;
	r->last_plan = r->done = 0;
	r->next = (struct earlier_case){ .from_0_2 = version_compare(text, "0.2") <= 0 };
	return 0;
}

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct earlier_case *)left)->name,
		      ((const struct earlier_case *)right)->name);
}

static int finish(const struct reader *r)
{
	const struct baseline *baseline = r->baseline;

	if (check_whole(r))
		return -1;
	if (!baseline->count)
		return error_set(0, "this is not the output of probetest 0.2 or later; %s",
				 "after a run with --log, give the log");
	qsort(baseline->cases, baseline->count, sizeof(*baseline->cases), by_name);
	for (size_t i = 1; i < baseline->count; i++)
		if (!by_name(&baseline->cases[i - 1], &baseline->cases[i]))
			return error_set(0, "there are two results for %s; keep only one run",
					 baseline->cases[i].name);
	return 0;
}

const struct baseline *baseline_read(struct pool *pool, struct lines *lines)
{
	struct reader r = { .pool = pool, .baseline = pool_alloc(pool, sizeof(*r.baseline)) };
	char *line;
	int ret = -1;

	while (lines && (ret = lines_next(lines, &line)) > 0) {
		drop_colours(line);
		if (take_line(&r, line)) {
			lines_blame(lines);
			return NULL;
		}
	}
	if (!ret && finish(&r))
		ret = error_wrap("%s", lines->name);
	return ret ? NULL : r.baseline;
}

const struct earlier_case *baseline_find(const struct baseline *baseline, const char *name)
{
	const struct earlier_case *c =
		bsearch(&(struct earlier_case){ .name = name }, baseline->cases, baseline->count,
			sizeof(*c), by_name);

	return c && !c->skipped ? c : NULL;
}

/* Whether the @earlier run would have put the same @tag on the finding with @key. */
static bool is_comparable(const struct earlier_case *earlier, const char *key, const char *tag)
{
	return !is_back_end(tag) && (!earlier->from_0_2 || tag_is_as_in_0_2(key, tag));
}

static bool has_words_of(const struct earlier_case *earlier, const char *key, const char *other)
{
	struct pool *pool = pool_new(NULL);
	const struct strings words = split(pool, other, " ");
	bool all = true;

	for (size_t i = 0; i < words.count; i++)
		all &= key_has_tag(key, words.items[i]) ||
		       !is_comparable(earlier, other, words.items[i]);
	pool_free(pool);
	return all;
}

bool same_finding(const struct earlier_case *earlier, const char *key, const char *other)
{
	return has_words_of(earlier, key, other) && has_words_of(earlier, other, key);
}

size_t baseline_count(const struct earlier_case *earlier, const char *key)
{
	size_t count = 0;

	for (size_t i = 0; i < earlier->nr_keys; i++)
		if (same_finding(earlier, earlier->keys[i].key, key))
			count += earlier->keys[i].count;
	/*
	 * There, one finding stood for those beside it, and that of the remainder came at random.
	 */
	if (earlier->from_0_2 &&
	    (count || (earlier->nr_keys && key_has(key, "beside")) || key_has(key, "remainder")))
		return SIZE_MAX;
	return count;
}
