/* SPDX-License-Identifier: GPL-2.0 */
/* The C library that a program runs with. */
#ifndef BINARY_LIBC_H
#define BINARY_LIBC_H

#include "binary/object.h"

/* Asks the program's own dynamic loader. For a static program, it is the program itself. */
const char *libc_of(struct pool *pool, const struct object *program);

#endif
