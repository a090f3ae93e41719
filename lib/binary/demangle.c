// SPDX-License-Identifier: GPL-2.0
#include "binary/demangle.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Or libiberty.h would declare another basename(). */
#define HAVE_DECL_BASENAME 1
#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

static bool is_ocaml(const char *symbol)
{
	return starts_with(symbol, "caml") && isupper((unsigned char)symbol[strlen("caml")]);
}

bool is_mangled(const char *symbol)
{
	return starts_with(symbol, "_Z") || starts_with(symbol, "_R") || is_ocaml(symbol);
}

/* No library does this one. "__" stands for a dot, and $XX for any other character. */
static const char *demangle_ocaml(struct pool *pool, const char *symbol)
{
	struct text name = { .pool = pool };

	for (const char *at = symbol + strlen("caml"); *at; at++) {
		char next = *at;

		if (starts_with(at, "__")) {
			next = '.';
			at++;
		} else if (*at == '$' && isxdigit((unsigned char)at[1]) &&
			   isxdigit((unsigned char)at[2])) {
			next = (char)strtoul((const char[]){ at[1], at[2], 0 }, NULL, 16);
			at += 2;
		}
		text_append(&name, &next, 1);
	}
	return text_string(&name);
}

const char *demangle(struct pool *pool, const char *symbol, enum spelling spelling)
{
	const int options = spelling == SPELLING_FULL ? DMGL_PARAMS | DMGL_ANSI : DMGL_NO_OPTS;
	char *name;

	if (is_ocaml(symbol))
		return demangle_ocaml(pool, symbol);
	name = is_mangled(symbol) ? cplus_demangle(symbol, options) : NULL;
	if (name)
		pool_defer(pool, free, name);
	return name ?: symbol;
}

void add_spellings(struct strings *names, const char *symbol)
{
	for (enum spelling spelling = SPELLING_BRIEF; spelling <= SPELLING_FULL; spelling++) {
		const char *name = demangle(names->pool, symbol, spelling);

		if (name != symbol && !list_has(names->items, name))
			strings_add(names, name);
	}
}

/* What the word after @dot says. */
static enum piece piece_at(const char *dot)
{
	const char *const *words[] = {
		[PIECE_CLONE] = LIST("isra", "constprop", "lto_priv", "localalias", "clone", "llvm",
				     "__uniq", "specialized", "simdclone", "abi0"),
		[PIECE_PART] = LIST("part"),
		[PIECE_OUTLINED] = LIST("_omp_fn", "_omp_cpyfn", "_loopfn", "omp_outlined",
					"omp_outlined_debug__", "omp_task_entry"),
		[PIECE_BLOCKS] = LIST("cold", "warm", "__part", "eh"),
	};
	const size_t len = strcspn(dot + 1, ".");

	for (enum piece piece = PIECE_CLONE; piece < ARRAY_SIZE(words); piece++)
		for (const char *const *word = words[piece]; *word; word++)
			if (strlen(*word) == len && starts_with(dot + 1, *word))
				return piece;
	return len && strspn(dot + 1, "0123456789") == len ? PIECE_CLONE : PIECE_NONE;
}

/* In Go, any of these words may be the name of a function. */
static bool is_of_coroutine(const char *symbol, const char *dot)
{
	return starts_with(symbol, "_Z") &&
	       list_has(LIST(".Frame.actor", ".Frame.destroy", ".actor", ".resume", ".destroy",
			     ".cleanup"),
			dot);
}

const char *clone_suffix(const char *symbol)
{
	for (const char *dot = symbol; (dot = strchr(dot, '.')); dot++)
		if (piece_at(dot) || is_of_coroutine(symbol, dot))
			return dot;
	return NULL;
}

enum piece piece_of(const char *symbol)
{
	enum piece piece = PIECE_NONE;

	for (const char *dot = symbol; (dot = strchr(dot, '.')); dot++)
		piece = MAX(piece, is_of_coroutine(symbol, dot) ? PIECE_OUTLINED : piece_at(dot));
	return piece;
}
