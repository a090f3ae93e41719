/* SPDX-License-Identifier: GPL-2.0 */
/* Time to clean up after SIGINT, SIGTERM, SIGQUIT or SIGHUP. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

#include "base/pool.h"

/* From now on those signals only cut blocking calls short, and a closed pipe is a write error. */
void interrupts_catch(void);
/* Until @pool is freed, SIGTERM does nothing in this thread but make interrupted() true. */
void interrupts_defer(struct pool *pool);
bool interrupted(void);
/* Dies of the signal that came, if one did. */
void interrupts_resume(void);

/*
 * Set by a program that passes SIGTERM on to its command: a pending one then stops no other child.
 */
extern bool interrupts_forwarded;

#endif
