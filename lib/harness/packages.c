// SPDX-License-Identifier: GPL-2.0
/* tools/package.sh reads the table in the same way. */
#include "harness/packages.h"

#include <string.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/text.h"
#include "harness/builds.h"

/* The words after @first, on the line of @text that starts with it. */
static struct strings words_after(struct pool *pool, const char *text, const char *first,
				  const char *separators)
{
	const struct strings lines = split(pool, text ?: "", "\n");
	struct strings rest = { .pool = pool };

	for (size_t i = 0; i < lines.count; i++) {
		const struct strings words = split(pool, lines.items[i], separators);

		if (words.count && equal(words.items[0], first))
			strings_extend(&rest, words.items + 1);
	}
	return rest;
}

/* The names that this system goes by, its own first. */
static struct strings system_names(struct pool *pool)
{
	const char *release = file_read(pool, "/etc/os-release", NULL) ?:
				      file_read(pool, "/usr/lib/os-release", NULL);
	struct strings names = words_after(pool, release, "ID", "=\"' ");

	strings_extend(&names, words_after(pool, release, "ID_LIKE", "=\"' ").items);
	if (list_has(names.items, "ubuntu"))
		strings_add(&names, "debian");
	return names;
}

static const char *spell_out(struct pool *pool, const char *entry)
{
	struct text name = { .pool = pool };
	struct utsname kernel;

	uname(&kernel);
	for (const char *at = entry; *at; at++) {
		if (starts_with(at, "%r")) {
			text_printf(&name, "%s", kernel.release);
			at++;
		} else if (*at == '|') {
			text_printf(&name, " or ");
		} else {
			text_append(&name, at, 1);
		}
	}
	return text_string(&name);
}

const char *package_for(struct pool *pool, const char *need)
{
	const char *table = file_read(pool, suite_file(pool, "fixtures/packages"), NULL);
	const struct strings entries = words_after(pool, table, need, " \t");
	const struct strings systems = system_names(pool);

	for (size_t i = 0; i < systems.count; i++) {
		const char *lead = pool_printf(pool, "%s=", systems.items[i]);

		for (size_t j = 0; j < entries.count; j++)
			if (starts_with(entries.items[j], lead) && !equal(entries.items[j], lead))
				return spell_out(pool, entries.items[j] + strlen(lead));
		if (list_has(entries.items, lead))
			break;
	}
	return need;
}
