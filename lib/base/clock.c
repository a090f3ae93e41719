// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"

#include <limits.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"

double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double time_limit(double seconds)
{
	const char *text = getenv(TIME_MULTIPLIER);
	double factor;
	char *end;

	if (!text || !*text)
		return seconds;
	factor = strtod(text, &end);
	if (*end || !(factor > 0 && factor <= 10000))
		return error_set(0, "%s is '%s', not a number above 0 and up to 10000",
				 TIME_MULTIPLIER, text);
	return seconds * factor;
}

int milliseconds_until(double deadline)
{
	const double left = (deadline - now()) * 1000;

	if (left <= 0)
		return 0;
	return left >= INT_MAX ? INT_MAX : (int)left + 1;
}
