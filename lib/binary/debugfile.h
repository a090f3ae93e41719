/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds separate debug files: by build id, then by .gnu_debuglink, and only those of the same
 * build. libdwfl's own search is not used because it falls back on debuginfod.
 */
#ifndef BINARY_DEBUGFILE_H
#define BINARY_DEBUGFILE_H

#include <elfutils/libdwfl.h>

#include "base/pool.h"

#define DEBUG_ROOT "/usr/lib/debug"

/* NULL if there is none. */
Elf_Scn *section_named(Elf *elf, const char *name);

/* For dwfl_begin(). */
extern const Dwfl_Callbacks local_debug_files;

/* Where under DEBUG_ROOT the debug file of @module goes by its build id; NULL if it has none. */
const char *build_id_path(struct pool *pool, Dwfl_Module *module);

#endif
