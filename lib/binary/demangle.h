/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of C++, Rust and OCaml as people write them, and the suffixes that compilers add. */
#ifndef BINARY_DEMANGLE_H
#define BINARY_DEMANGLE_H

#include "base/text.h"

/* perf uses one or the other, depending on the demangler that it was built with. */
enum spelling {
	/* shop::post */
	SPELLING_BRIEF,
	/* shop::post(int), which only C++ has. */
	SPELLING_FULL,
};

/* By its prefix alone. */
bool is_mangled(const char *symbol);
/* @symbol itself if it is not mangled. */
const char *demangle(struct pool *pool, const char *symbol, enum spelling spelling);
/* Adds each spelling of @symbol once; none if it is not mangled. */
void add_spellings(struct strings *names, const char *symbol);
/* Where a suffix such as .isra.0 starts, or NULL. Go and Rust have dots in other places. */
const char *clone_suffix(const char *symbol);

/* What the suffixes of a symbol say of its code. Of several, the last of these counts. */
enum piece {
	PIECE_NONE,
	/* Calls of the function arrive there. */
	PIECE_CLONE,
	/* The rest of the function, which its first lines call. */
	PIECE_PART,
	/* Lines of the function that a runtime calls: an OpenMP region, a coroutine's body. */
	PIECE_OUTLINED,
	/* Blocks of the function that it jumps to. */
	PIECE_BLOCKS,
};

enum piece piece_of(const char *symbol);

#endif
