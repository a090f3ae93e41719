/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CALLCHAIN_BUILD_ID_H
#define CALLCHAIN_BUILD_ID_H

#include "probetest.h"

/* In hexadecimal, as perf prints it; empty if the file has none or the case has failed. */
const char *build_id_of(struct test *t, const char *path);

#endif
