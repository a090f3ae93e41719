/* SPDX-License-Identifier: GPL-2.0 */
/* Prints the results as TAP, and then their causes. */
#ifndef CHAINAUDIT_REPORT_H
#define CHAINAUDIT_REPORT_H

#include "session.h"

enum {
	PERF_IS_RIGHT,
	PERF_IS_WRONG,
	CANNOT_TELL
};

/* Returns the exit status. */
int report(const struct request *request, const struct audit *audit);

#endif
