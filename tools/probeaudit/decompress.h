/* SPDX-License-Identifier: GPL-2.0 */
/* perf decompresses a file's DWARF again for each point, which takes most of its time. */
#ifndef DECOMPRESS_H
#define DECOMPRESS_H

#include "ask.h"

/*
 * Makes decompressed copies of the files with the object's DWARF, and mounts them over the
 * originals for this process and its children alone. False if there is nothing to decompress, if
 * that cannot be done, or if it changes perf's answer to a sample. Call it before starting a
 * thread.
 */
bool decompress_dwarf(const struct asker *asker);

#endif
