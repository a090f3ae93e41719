/* SPDX-License-Identifier: GPL-2.0 */
/* Holds perf probe -V to the DWARF. That needs no root. */
#ifndef CHECKS_OFFERS_H
#define CHECKS_OFFERS_H

#include "checks/placement.h"

struct offer_options {
	bool externs, ranges;
	/* For --filter, and the names that it lets through; or NULL. */
	const char *filter;
	const char *const *passes;
};

/*
 * At each site of each of the @places, -V offers with its type every variable of the function that
 * is in scope and can be fetched, and none that is out of scope or has no location there.
 */
void expect_offers(struct test *t, const struct prober *prober, const char *const *places,
		   const struct offer_options *options);

#endif
