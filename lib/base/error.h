/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one way to report an error. A function that fails returns -1 or NULL and leaves the
 * cause here, where it stays until the same thread's next error.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#define PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* Sets the cause; a nonzero @errnum appends its text. Returns -1. */
int error_set(int errnum, const char *format, ...) PRINTF(2, 3);
/* Puts context in front of the current cause. Returns -1. */
int error_wrap(const char *format, ...) PRINTF(1, 2);

const char *error_text(void);
int error_number(void);

#endif
