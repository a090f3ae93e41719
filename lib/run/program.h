/* SPDX-License-Identifier: GPL-2.0 */
/* A test program is the supervisor of its cases, or one of their workers. */
#ifndef RUN_PROGRAM_H
#define RUN_PROGRAM_H

#include "harness/suite.h"

int suite_main(int argc, char **argv, const char *program, void (*define)(struct suite *suite));

#endif
