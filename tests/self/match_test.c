// SPDX-License-Identifier: GPL-2.0
/* The matcher, by example and against brute force. */
#include <stdlib.h>
#include <string.h>

#include "frames/pattern.h"
#include "run/program.h"

#define ROUNDS 30000
#define MOST 6

static const struct example {
	const char *pattern, *chain;
	bool exact, matches;
} examples[] = {
	{ "a c", "a b c d", false, true },
	{ "a c", "a b c", true, false },
	{ "a b", "a b c", true, true },
	{ "b c", "a b c", false, false },
	{ "a c b", "a b c", false, false },
	{ "a", "", false, false },
	{ "a?", "x", false, false },
	{ "a? b", "b", false, true },
	{ "a? b", "x b", false, false },
	{ "a b? c", "a c", false, true },
	{ "a b? c", "a c b", false, false },
	{ "a b? c", "a c b", true, false },
	{ "a b? c", "a b c b", false, true },
	{ "a b? c b", "a c b", false, true },
	{ "a b? b", "a b", true, true },
	{ "f f? main", "f main", false, true },
	{ "f f? main", "f main f", false, false },
	{ "f f f main", "f f main", false, false },
	{ "a *? b c", "a b c", true, true },
	{ "a?b", "axb", false, false },
	{ "[ab]", "a", false, false },
	{ "[unknown]@prog", "-", false, true },
	{ "main", "-", false, false },
	{ "*@pro", "a", false, false },
	{ "*@bin*", "a", false, false },
	{ "f", "f@@V_1", false, true },
	{ "f@@V_1@prog", "f@@V_1", false, true },
	{ "f@@V_2", "f@@V_1", false, false },
	{ "f", "f@plt", false, false },
	{ "f@plt", "f@plt", false, true },
	{ "a i@other", "a ~i", false, true },
	{ "a *@prog", "a ~i", false, false },
	{ "a *", "a ~i", false, true },
};

/* "-" is an unknown symbol, and "~name" an inlined frame whose object is not told. */
static struct chain chain_of(struct pool *pool, const char *text)
{
	const struct strings words = split(pool, text, " ");
	struct chain chain = { 0 };

	for (size_t i = 0; i < words.count; i++) {
		const bool inlined = *words.items[i] == '~';

		*PUSH(pool, chain.frames, chain.count) = (struct frame){
			.symbol = equal(words.items[i], "-") ? NULL : words.items[i] + inlined,
			.object = inlined ? NULL : "/bin/prog",
			.inlined = inlined,
		};
	}
	return chain;
}

static const struct expected_frames *pattern_of(struct pool *pool, const char *text, bool exact)
{
	return pattern_parse(pool, split(pool, text, " ").items, exact);
}

static void by_example(struct test *t)
{
	for (const struct example *e = examples; e < examples + ARRAY_SIZE(examples); e++) {
		const struct expected_frames *pattern = pattern_of(t->pool, e->pattern, e->exact);
		const struct chain chain = chain_of(t->pool, e->chain);

		check(t, pattern && pattern_match(pattern, &chain) == e->matches,
		      "'%s' (exact: %d) on '%s' is not %d", e->pattern, e->exact, e->chain,
		      e->matches);
	}
}

static void bad_patterns(struct test *t)
{
	static const char *const bad[] = {
		"", "?", "@libc", "f@", "f@/lib/libc.so", "f??", "f?@x"
	};
	struct strings many = { .pool = t->pool };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		check(t, !pattern_parse(t->pool, LIST(bad[i]), false), "'%s' was accepted", bad[i]);
	while (many.count <= PATTERN_LIMIT)
		strings_add(&many, "f");
	check(t, !pattern_parse(t->pool, many.items, false), "too long a pattern was accepted");
}

/* Whether the pattern frames in @wants fit the chain frames in @seens, paired in order. */
static bool is_placing(const struct expected_frames *p, const struct chain *c, unsigned int wants,
		       unsigned int seens)
{
	if (!(seens & 1) || __builtin_popcount(wants) != __builtin_popcount(seens) ||
	    (!p->gaps && seens & (seens + 1)))
		return false;
	for (size_t j = 0; j < p->count; j++)
		if (!(wants >> j & 1) && !p->items[j].optional)
			return false;
	for (; wants; wants &= wants - 1, seens &= seens - 1)
		if (frame_cost(&p->items[__builtin_ctz(wants)], &c->frames[__builtin_ctz(seens)]))
			return false;
	return true;
}

/* The frames outside @wants that no chain frame outside @seens fits. */
static unsigned int truly_absent(const struct expected_frames *p, const struct chain *c,
				 unsigned int wants, unsigned int seens)
{
	unsigned int absent = ~wants;

	for (size_t j = 0; j < p->count; j++)
		for (size_t i = 0; i < c->count; i++)
			if (!(seens >> i & 1) && !frame_cost(&p->items[j], &c->frames[i]))
				absent &= ~(1u << j);
	return absent;
}

/* Tries every placing. @plainly: one of them by itself leaves no optional frame out of place. */
static bool brute_force(const struct expected_frames *p, const struct chain *c, bool *plainly)
{
	unsigned int may_be_absent = 0;
	bool matches = false;

	*plainly = false;
	for (int pass = 0; pass < 2; pass++) {
		for (unsigned int wants = 0; wants < 1u << p->count; wants++) {
			for (unsigned int seens = 0; seens < 1u << c->count; seens++) {
				if (!is_placing(p, c, wants, seens))
					continue;
				may_be_absent |= truly_absent(p, c, wants, seens);
				*plainly |= truly_absent(p, c, wants, seens) == ~wants;
				matches |= !(~wants & ~may_be_absent);
			}
		}
	}
	return matches;
}

static const char *random_words(struct pool *pool, unsigned int *seed, const char *const *words,
				size_t nr_words)
{
	struct text text = { .pool = pool };

	for (int left = 1 + rand_r(seed) % MOST; left; left--)
		text_printf(&text, "%s ", words[(size_t)rand_r(seed) % nr_words]);
	return text.data;
}

static void against_brute_force(struct test *t)
{
	static const char *const names[] = { "a", "b", "ab", "c" };
	static const char *const wants[] = { "a", "b", "a*", "*", "a?", "b?", "c?", "*b?", "*?" };
	unsigned int seed = 1, matched = 0;
	bool ok = true;

	for (int round = 0; round < ROUNDS && ok; round++) {
		struct pool *pool = pool_new(NULL);
		const char *want = random_words(pool, &seed, wants, ARRAY_SIZE(wants));
		const char *seen = random_words(pool, &seed, names, ARRAY_SIZE(names));
		const struct expected_frames *pattern = pattern_of(pool, want, round % 2);
		const struct chain chain = chain_of(pool, seen);
		const bool got = pattern_match(pattern, &chain);
		bool plainly;

		ok = check(t, got == brute_force(pattern, &chain, &plainly) && (got || !plainly),
			   "'%s' (exact: %d) on '%s' gave %d", want, round % 2, seen, got);
		matched += got;
		pool_free(pool);
	}
	check(t, matched > ROUNDS / 10 && matched < ROUNDS / 2, "%u rounds matched", matched);
}

/* Backtracking would try 2^100 ways, and so meet the case's time limit. */
static void many_optional_frames(struct test *t)
{
	struct text want = { .pool = t->pool }, seen = { .pool = t->pool };
	struct chain chain;

	for (int i = 0; i < 100; i++) {
		text_printf(&want, "f? ");
		text_printf(&seen, "f f f ");
	}
	text_printf(&want, "main");
	chain = chain_of(t->pool, seen.data);
	check(t, !pattern_match(pattern_of(t->pool, want.data, false), &chain), "it matched");
	text_printf(&seen, "main");
	chain = chain_of(t->pool, seen.data);
	check(t, pattern_match(pattern_of(t->pool, want.data, false), &chain), "it did not match");
}

static void diff_is_aligned(struct test *t)
{
	const struct chain chain = chain_of(t->pool, "leaf main start");
	const char *diff = pattern_diff(t->pool, pattern_of(t->pool, "leaf middle main", false),
					&chain, "perf");

	check(t,
	      equal(diff, "no frame matches middle\n"
			  "    expected   perf\n"
			  "    leaf       leaf (prog)\n"
			  "  - middle\n"
			  "    main       main (prog)\n"
			  "               start (prog)\n"),
	      "the diff is\n%s", diff);
}

static void define(struct suite *suite)
{
	add_case(suite, (struct test_case){ .run = by_example }, "examples");
	add_case(suite, (struct test_case){ .run = bad_patterns }, "bad-patterns");
	add_case(suite, (struct test_case){ .run = against_brute_force }, "brute-force");
	add_case(suite, (struct test_case){ .run = many_optional_frames }, "many-optional-frames");
	add_case(suite, (struct test_case){ .run = diff_is_aligned }, "diff");
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "match", define);
}
