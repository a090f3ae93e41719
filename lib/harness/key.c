// SPDX-License-Identifier: GPL-2.0
/* Reads keys by the table in kinds.c. */
#include <string.h>

#include "harness/kinds.h"

const struct term *term_find(const struct term *table, const char *name)
{
	for (; table->name; table++)
		if (equal(table->name, name))
			return table;
	return NULL;
}

bool key_has(const char *key, const char *word)
{
	const size_t len = strlen(word);

	for (const char *at = key; (at = strstr(at, word)); at += len)
		if ((at == key || at[-1] == ' ') && (!at[len] || at[len] == ' '))
			return true;
	return false;
}

bool key_has_tag(const char *key, const char *tag)
{
	const struct term *replaced = term_find(replaced_tags, tag);
	struct pool *pool;
	bool all = true;

	if (!replaced || key_has(key, tag))
		return key_has(key, tag);
	pool = pool_new(NULL);
	for (const char *const *word = split(pool, replaced->meaning, " ").items; *word; word++)
		all &= key_has(key, *word + 1) == (**word == '+');
	pool_free(pool);
	return all;
}

bool is_back_end(const char *tag)
{
	return starts_with(tag, "unwind-") || starts_with(tag, "lines-");
}

static const char *nearest_term(struct pool *pool, const struct term *table, const char *name)
{
	struct strings names = { .pool = pool };

	for (; table->name; table++)
		strings_add(&names, table->name);
	return nearest_name(pool, name, names.items);
}

const char *key_normalise(struct pool *pool, const char *key)
{
	const struct strings words = split(pool, key, " ");
	struct text text = { .pool = pool };

	for (size_t i = 0; i < words.count; i++) {
		if (!term_find(i ? finding_tags : finding_kinds, words.items[i])) {
			error_set(0, "unknown %s '%s'%s", i ? "tag" : "kind", words.items[i],
				  nearest_term(pool, i ? finding_tags : finding_kinds,
					       words.items[i]));
			return NULL;
		}
	}
	if (!words.count) {
		error_set(0, "a key starts with a kind");
		return NULL;
	}
	text_printf(&text, "%s", words.items[0]);
	for (const struct term *tag = finding_tags; tag->name; tag++)
		if (list_has(words.items + 1, tag->name))
			text_printf(&text, " %s", tag->name);
	return text_string(&text);
}

const char *tags_text(struct pool *pool, const char *tags, const char *lead)
{
	struct text text = { .pool = pool };

	for (const struct term *tag = finding_tags; tag->name; tag++)
		if (key_has(tags, tag->name))
			text_printf(&text, "%s%s", lead, tag->meaning);
	return text_string(&text);
}
