// SPDX-License-Identifier: GPL-2.0
#include "perf/inventory.h"

#include <string.h>

#include "base/text.h"

/* Ends @string at the last @mark, and returns what followed it; or NULL. */
static char *cut_last(char *string, const char *mark)
{
	char *last = NULL;

	for (char *at = string; (at = strstr(at, mark)); at++)
		last = at;
	if (!last)
		return NULL;
	*last = '\0';
	return last + strlen(mark);
}

static bool read_site(char *line, struct listed_site *site)
{
	char *place;

	if (!ends_with(line, ")"))
		return false;
	line[strlen(line) - 1] = '\0';
	site->event = strsep(&line, " ");
	if (!line || !strchr(site->event, ':') || !starts_with(trim(line), "(on "))
		return false;
	site->place = place = trim(line) + strlen("(on ");
	/* The file has no space in its path, but the source may have. */
	site->file = cut_last(place, " in ");
	site->arguments = cut_last(site->file ? (char *)site->file : place, " with ");
	site->source = cut_last(place, "@");
	return *place;
}

int inventory_parse(struct pool *pool, const char *output, struct inventory *inventory)
{
	const struct strings lines = split(pool, output, "\n");

	*inventory = (struct inventory){ 0 };
	for (size_t i = 0; i < lines.count; i++)
		if (!read_site(trim(pool_strdup(pool, lines.items[i])),
			       PUSH(pool, inventory->sites, inventory->count)))
			return error_set(0, "perf probe --list printed a line that is no event\n%s",
					 lines.items[i]);
	return 0;
}
