/* SPDX-License-Identifier: GPL-2.0 */
/* Facts of the machine that one batch finds out for the whole run. */
#ifndef COMMAND_ONCE_H
#define COMMAND_ONCE_H

#include "harness/test.h"

/* Returns an answer from 0 up, or -1 after failing the case. */
typedef int trial(struct test *t, const void *arg);

/*
 * The run's answer under this @name, for which the first batch that asks calls @try. If that fails,
 * each later case calls it too, and so reports the failure.
 */
int once_for_run(struct test *t, const char *name, trial *try, const void *arg);

#endif
