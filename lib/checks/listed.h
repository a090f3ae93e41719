/* SPDX-License-Identifier: GPL-2.0 */
/* Holds perf probe --list to what was asked for. "TAG" and failures are as in stage.h. */
#ifndef CHECKS_LISTED_H
#define CHECKS_LISTED_H

#include "checks/stage.h"

/* Under @filter, it shows just the @events: a word GROUP:EVENT for each site. */
void expect_filtered(const struct stage *stage, const char *filter, const char *events);
/*
 * Adds an event for each of the @requests: FUNC, FUNC%return or FUNC:LINE, perhaps with the names
 * of variables after it. Each of its sites is then listed with that place, its source file, the
 * probed file and those names. With @by_file, lines are asked for as FILE:LINE.
 */
void expect_round_trip(const struct stage *stage, const char *const *requests, bool by_file);

#endif
