/* SPDX-License-Identifier: GPL-2.0 */
/* Views of a recording of fixtures/shares.c, with one event on target() and aside(). */
#ifndef CALLCHAIN_SHARES_H
#define CALLCHAIN_SHARES_H

#include "observe/view.h"

struct shares_view {
	struct view view;
	/* As in struct route. */
	const char *const *options;
	const char *config, *back_end, *since;
	/* An event on main() is recorded first, with these terms. */
	const char *main_terms;
};

/* The batch's event. NULL if it failed the case. */
const struct probe *probe_shares(struct test *t);
void expect_shares_view(struct test *t, const struct shares_view *shares);
/* The same as a case's function. */
void expect_shares(struct test *t);

/* For a row of a table: only these lines, or these among others. */
#define ONLY(command, ...) .view = { .args = (command), .lines = LIST(__VA_ARGS__) }
#define SOME(command, ...) \
	.view = { .args = (command), .lines = LIST(__VA_ARGS__), .among_others = true }
#define SHARES(route, ...)                                                               \
	expect_shares, &(const struct shares_view){ __VA_ARGS__ }, NEED_OWN_DEBUG_FILES, \
		.routes = (route), .in_build = "gcc-O0-nopie-dwarf4"
#define ROW(name, ...)                                    \
	{                                                 \
		name, SHARES("script.dwarf", __VA_ARGS__) \
	}

#endif
