// SPDX-License-Identifier: GPL-2.0
#include "checks/ledger.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Without an alias it is the last member's name, or else the argument's number. */
static void name_value(struct pool *pool, struct told_value *told, size_t number)
{
	const char *sign = strchr(told->fetch, '=');
	const char *expression = sign ? sign + 1 : told->fetch;
	const struct strings words = split(pool, split(pool, expression, ":").items[0], "->.[]");

	told->variable = words.items[0];
	told->name = pool_printf(pool, "arg%zu", number);
	for (size_t i = 0; i < words.count; i++)
		if (isalpha((unsigned char)*words.items[i]))
			told->name = words.items[i];
	if (sign)
		told->name = pool_strndup(pool, told->fetch, (size_t)(sign - told->fetch));
}

int ledger_parse(struct pool *pool, const char *output, const char *topic, struct ledger *ledger)
{
	const struct strings lines = split(pool, output, "\n");
	struct told_hit *hit = NULL;

	*ledger = (struct ledger){ 0 };
	for (size_t i = 0; i < lines.count; i++) {
		char *rest = pool_strdup(pool, lines.items[i]);
		const char *first = strsep(&rest, " "), *second = strsep(&rest, " ");

		if (!rest)
			return error_set(0, "the fixture printed '%s'", lines.items[i]);
		if (equal(first, "hit")) {
			hit = equal(second, topic) ? PUSH(pool, ledger->hits, ledger->count) : NULL;
			if (hit) {
				hit->place = strsep(&rest, " ");
				hit->arguments = rest;
			}
		} else if (hit) {
			struct told_value *told = PUSH(pool, hit->values, hit->count);

			*told = (struct told_value){ .type = first,
						     .fetch = second,
						     .value = rest };
			name_value(pool, told, hit->count);
		}
	}
	return ledger->count ? 0 : error_set(0, "the fixture told of no hit of %s", topic);
}

bool told_value_is(const struct told_value *told, const char *text)
{
	char *end;

	if (equal(told->type, "any") || equal(told->value, text))
		return true;
	return *told->type != 's' && starts_with(text, "0x") &&
	       strtoull(text, &end, 16) == strtoull(told->value, NULL, 10) && !*end;
}

bool told_value_lost_sign(const struct told_value *told, const char *text)
{
	const unsigned long width = strtoul(told->type + 1, NULL, 10);

	return *told->value == '-' && width && width <= 64 && isdigit((unsigned char)*text) &&
	       strtoull(text, NULL, 10) ==
		       (strtoull(told->value, NULL, 10) & ~0ULL >> (64 - width));
}

bool told_value_gained_sign(const struct told_value *told, const char *text)
{
	return *told->type != 's' && *text == '-' &&
	       strtoull(text, NULL, 10) == strtoull(told->value, NULL, 10);
}

bool told_type_is(const struct told_value *told, const char *type)
{
	if (!type)
		type = sizeof(long) == 8 ? "x64" : "x32";
	if (equal(told->type, "any") || equal(told->type, type))
		return true;
	if (equal(told->type, "bits"))
		return *type == 'b';
	return *told->type == 'u' && !strchr(told->fetch, ':') && *type == 'x' &&
	       equal(told->type + 1, type + 1);
}
