/* SPDX-License-Identifier: GPL-2.0 */
/* What a finished run says to --fault and to --bisect. Not knowing is an answer too. */
#ifndef RUN_ANSWER_H
#define RUN_ANSWER_H

#include "run/rules.h"

struct answer {
	enum {
		/* No failure; or for a fault, it is not there. */
		GOOD,
		BAD,
		CANNOT_TELL
	} value;
	/* For CANNOT_TELL. */
	const char *why;
};

/* Whether the @fault showed in those of its cases that are in the @plan. */
struct answer answer_for_fault(const struct plan *plan, const struct rules *rules,
			       const struct fault *fault);
/* The same for the whole run, and under --fault for the faults that it names. */
struct answer answer_for_run(const struct plan *plan, const struct rules *rules);
/* On standard error: the answer for each --fault, and why --bisect cannot tell. */
void answers_print(const struct plan *plan, const struct rules *rules);

#endif
