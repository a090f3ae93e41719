// SPDX-License-Identifier: GPL-2.0
#include "perf/available.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* @<FUNC+OFFSET> */
static bool read_site(char *line, struct offer *offer)
{
	char *sign = strrchr(line, '+'), *end;

	if (!sign)
		return false;
	*sign = '\0';
	offer->function = line + strlen("@<");
	offer->offset = strtoull(sign + 1, &end, 10);
	return end > sign + 1 && equal(end, ">");
}

/* [STATE\t]TYPE\tNAME[\tRANGES] */
static bool read_variable(struct pool *pool, const char *line, struct offered_variable *variable)
{
	const struct strings words = split(pool, line, "\t");
	const size_t first = *line == '[';

	if (words.count < first + 2 || words.count > 2 * first + 2)
		return false;
	*variable = (struct offered_variable){ .state = first ? words.items[0] : NULL,
					       .type = words.items[first],
					       .name = words.items[first + 1],
					       .ranges = words.items[first + 2] };
	return true;
}

int offers_parse(struct pool *pool, const char *output, struct offers *offers)
{
	const struct strings lines = split(pool, output, "\n");
	struct offer *offer = NULL;
	size_t nr_places = 0;

	*offers = (struct offers){ 0 };
	for (size_t i = 0; i < lines.count; i++) {
		char *line = trim(pool_strdup(pool, lines.items[i]));
		bool ok = true;

		if (starts_with(line, "Available variables at ")) {
			nr_places++;
			offer = NULL;
		} else if (nr_places && starts_with(line, "@<")) {
			offer = PUSH(pool, offers->items, offers->count);
			offer->place = nr_places - 1;
			ok = read_site(line, offer);
		} else if (!equal(line, "(No matched variables)")) {
			ok = offer &&
			     read_variable(pool, line, PUSH(pool, offer->variables, offer->count));
		}
		if (!ok)
			return error_set(0, "perf probe -V printed a line that is out of place\n%s",
					 lines.items[i]);
	}
	return 0;
}
