// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe -D is not misled by what linkers do: code in a segment of its own, discarded code
 * whose DWARF remains, and a shared library's symbol versions, IFUNCs, aliases and PLT stubs.
 */
#include "checks/placement.h"
#include "probetest.h"

#define PROGRAM "place_layout", LIST("gcc-O0-nopie-dwarf4", "gcc-O2", "gcc-O2-lld-dwarf4")
#define LIBRARY "libplace.so", LIST("gcc-O2", "gcc-O2-lld-dwarf4", "stripped", "buildid")

static const struct group {
	const char *name, *file;
	const char *const *rows;
	/* Places that the file has, and places that it does not; either may be NULL. */
	const char *const *present, *const *absent;
} groups[] = {
	/* lld 14 leaves the .eh_frame_hdr of this layout unsorted. */
	{ "far", "place_layout", LIST("gcc-O0-nopie-dwarf4", "gcc-O2"),
	  LIST("faraway", "faraway:3", "faraway%return", "constant"), NULL },
	{ "discarded", PROGRAM, LIST("survivor", "survivor:3"), LIST("discarded", "discarded:3") },
	{ "exports", LIBRARY, LIST("calls_exported", "public_name", "public_name%return"), NULL },
	{ "plt", LIBRARY, LIST("exported", "exported%return"), LIST("imported") },
	{ "plt-got", LIBRARY, LIST("pointed_to"), NULL },
	{ "ifunc", LIBRARY, LIST("chosen"), NULL },
	{ "default-version", LIBRARY, LIST("versioned", "versioned%return", "retired"), NULL },
	{ "named-version", LIBRARY, LIST("versioned\\@PLACE_1", "versioned\\@\\@PLACE_2"),
	  LIST("versioned\\@PLACE_3") },
};

static void placed(struct test *t)
{
	const struct group *group = t->data;
	const struct prober *prober = prober_of_fixture(t, group->file);

	if (group->present)
		expect_places(t, prober, group->present);
	if (group->absent)
		expect_refusals(t, prober, group->absent);
}

static void define(struct suite *suite)
{
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		for (const char *const *row = groups[i].rows; *row; row++) {
			const struct test_case c = { .run = placed,
						     .needs = NEED_PERF,
						     .build = suite_build(suite, *row),
						     .data = &groups[i] };

			add_case(suite, c, "%s.%s", *row, groups[i].name);
		}
	}
}

int main(int argc, char **argv)
{
	return suite_main(argc, argv, "placement_linker", define);
}
