/* SPDX-License-Identifier: GPL-2.0 */
/* Time limits. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#define TIME_MULTIPLIER "PROBETEST_TIMEOUT_MULTIPLIER"

/* Monotonic seconds. */
double now(void);
/* @seconds, scaled for a slow machine by TIME_MULTIPLIER; -1 if that holds nonsense. */
double time_limit(double seconds);
/* The time until @deadline as poll() wants it. */
int milliseconds_until(double deadline);

#endif
