/* SPDX-License-Identifier: GPL-2.0 */
/* Names the known fault behind a finding, and a way around it. */
#ifndef CHAINAUDIT_REMEDIES_H
#define CHAINAUDIT_REMEDIES_H

#include "causes.h"
#include "perf/features.h"
#include "request.h"

struct remedies;

/* Without the list of known faults it warns, and names none. */
struct remedies *remedies_load(struct pool *pool, const struct request *request,
			       const struct perf_features *perf);
/* For the finding with this @key and first @line. */
struct cause cause_of_finding(struct pool *pool, const struct remedies *remedies, const char *key,
			      const char *line);

#endif
