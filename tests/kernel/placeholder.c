// SPDX-License-Identifier: GPL-2.0
#include "placeholder.h"

#include <string.h>

const char *fill_placeholder(struct pool *pool, const char *line, const char *word,
			     const char *value)
{
	const char *at = strstr(line, word);

	if (!at)
		return line;
	return pool_printf(pool, "%.*s%s%s", (int)(at - line), line, value,
			   fill_placeholder(pool, at + strlen(word), word, value));
}
