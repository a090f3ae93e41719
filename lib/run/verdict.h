/* SPDX-License-Identifier: GPL-2.0 */
/* Turns what a case found into one of the four verdicts, and into words. */
#ifndef RUN_VERDICT_H
#define RUN_VERDICT_H

#include "run/rules.h"

struct wording {
	/* Why it skipped, or what excuses it. */
	const char *reason;
	const char *diagnostics;
};

/* Sets the verdict of the case, and marks its findings. */
void verdict_decide(struct planned *c, const struct rules *rules);
struct wording verdict_word(struct pool *pool, const struct planned *c, const struct rules *rules);
/* The command that runs this case again, by the same rules. */
const char *again_command(struct pool *pool, const struct planned *c,
			  const struct options *options);
/* As in "probetest 0.2; perf 6.1.187; Linux 6.12.122 x86_64". */
const char *platform_text(struct pool *pool, const struct platform *platform);

#endif
