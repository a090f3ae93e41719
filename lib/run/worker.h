/* SPDX-License-Identifier: GPL-2.0 */
/* The process that runs the cases of one batch. */
#ifndef RUN_WORKER_H
#define RUN_WORKER_H

#include "harness/suite.h"

/* @args are those after WORKER_OPTION. */
int worker_main(char *const *args, const struct suite *suite);

enum probing case_probing(const struct test_case *c);

#endif
