/* SPDX-License-Identifier: GPL-2.0 */
/* Tells DWARF that libdw cannot read from DWARF that is not there. */
#ifndef BINARY_READABLE_H
#define BINARY_READABLE_H

#include "binary/object.h"

/*
 * An error that says why, if the file has DWARF of which any part could not be read. Line tables
 * are read when they are first needed, so ask after using them.
 */
int dwarf_check_readable(struct object *object);
/* The same for the parts that have been used so far. It reads no more. */
int dwarf_check_read(struct object *object);

#endif
