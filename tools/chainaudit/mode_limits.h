/* SPDX-License-Identifier: GPL-2.0 */
/* What keeps a mode from giving the whole stack, through no fault of perf's. */
#ifndef CHAINAUDIT_MODE_LIMITS_H
#define CHAINAUDIT_MODE_LIMITS_H

#include "request.h"
#include "truth.h"

/* The dump_size of an expectation, for perf's sample of this hit. */
uint32_t dump_to_expect(const struct request *request, const struct live_hit *hit);
/* For a DWARF chain that ends too soon. */
void add_dwarf_limits(struct causes *causes, const struct request *request,
		      const struct live_hit *hit, const struct sure_stack *sure);
/* Returns whether the chain goes on below the frames that we are sure of, or may. */
bool add_fp_limits(struct causes *causes, const struct request *request, const struct live_hit *hit,
		   const struct sure_stack *sure);

#endif
