/* SPDX-License-Identifier: GPL-2.0 */
/* The fields in the raw data of a sample, read as the event's format file describes them. */
#ifndef KERNEL_RAW_FIELDS_H
#define KERNEL_RAW_FIELDS_H

#include "record/probe.h"

struct raw_sample {
	/* From event_format(). */
	const char *format;
	const uint8_t *data;
	size_t size;
};

const char *event_format(struct pool *pool, const struct probe *probe);
/* The field as the trace file would print it; NULL if the sample does not hold it. */
const char *field_text(struct pool *pool, const struct raw_sample *sample, const char *name);
/* A field that is one number; 0 if the sample does not hold it. */
uint64_t field_number(struct pool *pool, const struct raw_sample *sample, const char *name);
/* The offset after a string's NUL; 0 for a field of another type. */
size_t string_end(struct pool *pool, const struct raw_sample *sample, const char *name);

#endif
