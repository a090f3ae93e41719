/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the samples in the text of `perf script` or `perf trace`, one at a time. */
#ifndef PERF_TRANSCRIPT_H
#define PERF_TRANSCRIPT_H

#include "base/lines.h"
#include "frames/frame.h"

/* Start with { .lines = lines }. */
struct transcript {
	struct lines *lines;
	/* Where the last sample began. */
	unsigned long sample_line;
	/* The first line that was no part of a sample, and the first report of loss; or 0. */
	unsigned long stray_line, loss_line;

	/* A line that was read too far. */
	const char *pending;
};

/* Returns 1 with the next sample, which belongs to @pool; 0 at the end; or -1. */
int transcript_next(struct transcript *transcript, struct pool *pool, struct sample *sample);

#endif
