/* SPDX-License-Identifier: GPL-2.0 */
/* In a line for tracefs, a word in capitals stands for what is known only when the case runs. */
#ifndef KERNEL_PLACEHOLDER_H
#define KERNEL_PLACEHOLDER_H

#include "base/pool.h"

/* @line with @value in place of each @word. */
const char *fill_placeholder(struct pool *pool, const char *line, const char *word,
			     const char *value);

#endif
