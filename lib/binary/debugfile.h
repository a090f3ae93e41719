/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds separate debug files: by build id, then by .gnu_debuglink, and only those of the same
 * build. libdwfl's own search is not used because it falls back on debuginfod.
 */
#ifndef BINARY_DEBUGFILE_H
#define BINARY_DEBUGFILE_H

#include <elfutils/libdwfl.h>

#define DEBUG_ROOT "/usr/lib/debug"

/* For dwfl_begin(). */
extern const Dwfl_Callbacks local_debug_files;

#endif
