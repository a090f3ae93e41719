// SPDX-License-Identifier: GPL-2.0
#include "causes.h"

#include <inttypes.h>

size_t causes_add(struct causes *causes, struct cause cause)
{
	struct pool *pool = causes->pool;
	const char *id = cause.id ?: cause.text;
	size_t at = 0;

	while (at < causes->count && !equal(causes->items[at].id, id))
		at++;
	if (at == causes->count)
		PUSH(pool, causes->items, causes->count)->id = pool_strdup(pool, id);
	else if (cause.need <= causes->items[at].need)
		return at;
	causes->items[at] =
		(struct cause){ cause.verdict, causes->items[at].id, pool_strdup(pool, cause.text),
				pool_strdup(pool, cause.remedy), cause.need };
	return at;
}

bool causes_equal(const struct causes *a, const struct causes *b)
{
	for (size_t i = 0; i < a->count && i < b->count; i++)
		if (!equal(a->items[i].id, b->items[i].id))
			return false;
	return a->count == b->count;
}

const char *with_commas(struct pool *pool, uint64_t number)
{
	const char *rest = "";

	for (; number >= 1000; number /= 1000)
		rest = pool_printf(pool, ",%03" PRIu64 "%s", number % 1000, rest);
	return pool_printf(pool, "%" PRIu64 "%s", number, rest);
}

const char *counted(struct pool *pool, uint64_t number, const char *noun)
{
	return pool_printf(pool, "%s %s%s", with_commas(pool, number), noun,
			   number == 1 ? "" : "s");
}
