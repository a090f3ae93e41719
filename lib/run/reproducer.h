/* SPDX-License-Identifier: GPL-2.0 */
/* The folder that --reproducer writes. */
#ifndef RUN_REPRODUCER_H
#define RUN_REPRODUCER_H

#include "run/rules.h"

/* An error if anything but an empty folder is at @dir. */
int reproducer_check(struct pool *pool, const char *dir);
/* Writes it for the best of the findings that have a recipe. The cases must have their verdicts. */
int reproducer_write(struct pool *pool, const struct plan *plan, const struct rules *rules);

#endif
