// SPDX-License-Identifier: GPL-2.0
#include "perf/listing.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"

/* Seven columns for the number, and two spaces. */
#define MARGIN 9

/* <FUNCTION@PATH:FIRST> or <PATH:FIRST>. */
static int read_heading(char *line, struct listing *listing, unsigned long *first)
{
	char *colon = strrchr(line, ':'), *name = line + 1;

	if (*line != '<' || !colon || !ends_with(colon, ">"))
		return error_set(0, "perf probe -L printed no heading");
	colon[strlen(colon) - 1] = '\0';
	*colon = '\0';
	if (strcspn(name, "@") < strcspn(name, "/"))
		listing->function = strsep(&name, "@");
	listing->path = name;
	return parse_number(colon + 1, 0, INT_MAX, first);
}

int listing_parse(struct pool *pool, const char *output, struct listing *listing)
{
	char *rest = pool_strdup(pool, output);
	unsigned long number = 0, printed;

	*listing = (struct listing){ 0 };
	if (read_heading(strsep(&rest, "\n"), listing, &number))
		return -1;
	for (; rest && *rest; number++) {
		const char *line = strsep(&rest, "\n");
		const char *margin = trim(pool_strndup(pool, line, MARGIN));

		if (*margin && (parse_number(margin, 0, INT_MAX, &printed) || printed != number))
			return error_set(0, "perf probe -L numbered its line %lu '%s'", number,
					 margin);
		*PUSH(pool, listing->lines, listing->count) = (struct listed_line){
			.number = (unsigned int)number,
			.offered = *margin,
			.text = line + strnlen(line, MARGIN),
		};
	}
	return 0;
}

bool listing_offers(const struct listing *listing, unsigned int number)
{
	for (size_t i = 0; i < listing->count; i++)
		if (listing->lines[i].number == number)
			return listing->lines[i].offered;
	return false;
}
