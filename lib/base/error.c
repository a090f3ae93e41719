// SPDX-License-Identifier: GPL-2.0
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ERROR_SIZE 2048

static _Thread_local char text[ERROR_SIZE];
static _Thread_local int number;

/* The arguments may point into the current text, so it is replaced last. */
static PRINTF(2, 0) void compose(const char *cause, const char *format, va_list args)
{
	char line[ERROR_SIZE];
	size_t len;

	vsnprintf(line, sizeof(line), format, args);
	len = strlen(line);
	if (cause)
		snprintf(line + len, sizeof(line) - len, ": %.*s", ERROR_SIZE / 2, cause);
	memcpy(text, line, sizeof(text));
}

int error_set(int errnum, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(errnum ? strerror(errnum) : NULL, format, args);
	va_end(args);
	number = errnum;
	return -1;
}

int error_wrap(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(text, format, args);
	va_end(args);
	return -1;
}

const char *error_text(void)
{
	return text;
}

int error_number(void)
{
	return number;
}
