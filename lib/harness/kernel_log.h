/* SPDX-License-Identifier: GPL-2.0 */
/* Watches the kernel's log for warnings and oopses. */
#ifndef HARNESS_KERNEL_LOG_H
#define HARNESS_KERNEL_LOG_H

#include "base/text.h"

/* An error unless the log gives us records; EPERM if we may not open it. */
int kernel_log_check(void);
/* Starts at the log's end. -1 if we may not read it. */
int kernel_log_open(struct pool *pool);
/* Whether there is a new warning. @warning gets the first one, and the lines that follow it. */
bool kernel_log_read(int log, struct text *warning);
/* Lets the warnings that the kernel gives only once come again. */
void kernel_log_rearm(void);

#endif
