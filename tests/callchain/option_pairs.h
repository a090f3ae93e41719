/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of options.c, and its table of options in pairs. */
#ifndef OPTION_PAIRS_H
#define OPTION_PAIRS_H

#include "probetest.h"

struct option_case {
	const char *name;
	/* The options of perf record and perf script, or those of perf trace. */
	const char *record, *script, *trace;
	/* For -e EVENT/TERMS/, and lines for ~/.perfconfig. */
	const char *terms, *config;
	/* Used if this perf can be set to it. */
	const char *back_end;
	/* What all that must amount to. */
	enum unwinder_kind gives;
	struct expectation expect;
	/* For known faults to tell its findings by. */
	const char *tags;
};

/* Ends in an empty row. */
extern const struct option_case option_pairs[];

#endif
