/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A control is a point of the same file and form as one that failed, but without the traits of any
 * known fault. If perf fails there too, those traits are not needed for the failure.
 */
#ifndef CONTROL_H
#define CONTROL_H

#include "ask.h"

struct controls;

struct control {
	/* NULL if the file has none. */
	const char *point;
	bool failed;
};

/* @is_known tells whether a known fault fits a finding's key. */
struct controls *controls_new(const struct asker *asker,
			      bool (*is_known)(const void *arg, const char *key), const void *arg);
/* For the @mismatch of this @kind. perf is asked once for all that are alike. */
struct control control_for(struct controls *controls, const struct resolution *resolved,
			   const struct mismatch *mismatch, const char *kind);

#endif
