// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe finds the C++ functions of fixtures/methods.cc by their mangled, plain and demangled
 * names, and makes event names that the kernel takes. Unless a case shows another command, for each
 * point of its row
 *
 *	perf probe -x methods -s SOURCES --demangle -D POINT
 *
 * prints a probe at each copy of that code that the symbols and the DWARF have, and at no other
 * address. methods_bare is the same program without DWARF.
 *
 * EVENTS() is all that -D prints, or else all that uprobe_events then has of the file.
 */
#include <limits.h>

#include "probetest.h"

/* The DWARF has the mangled names, so with it perf must not need --no-demangle. */
static const struct probe_session *demangling(struct test *t)
{
	struct probe_session *s = probe_fixture(t, "methods");

	if (s)
		strings_add(&s->options, "--demangle");
	return s;
}

static void placed(struct test *t)
{
	expect_locations_in(demangling(t), t->data);
}

static void mangled(struct test *t)
{
	const struct meaning meanings[] = {
		{ "_ZN4rail5shuntI?EEvT_", LIST("_ZN4rail5shuntIcEEvT_", "_ZN4rail5shuntIiEEvT_") },
		{},
	};
	const struct probe_session *s = demangling(t);

	expect_locations_in(s, LIST("_ZN4rail5Train4loadEi", "_ZN4rail5Train4loadEd",
				    "_ZN4rail5Wagon4loadEi", "_ZN4rail5TrainC2El",
				    "_ZN4rail5TrainD2Ev", "_ZN4rail5TrainpLEi",
				    "_ZN4rail6SidingIcLi2EE3runEPFvcEc", "_ZN4rail5Train5weighEv",
				    "_ZN4rail5Train4loadEi@methods.cc", "_ZN4rail5Train4loadEi:3"));
	expect_meanings(s, meanings);
}

static void plain(struct test *t)
{
	const struct meaning meanings[] = {
		{ "loa?", LIST("load") },
		{},
	};
	const struct probe_session *s = demangling(t);

	expect_locations_in(s, LIST("target", "Train", "~Train", "operator\\+\\=", "shunt<char>",
				    "whistle", "inspect", "weigh", "depart@methods.cc", "depart:3",
				    "weigh:3"));
	expect_meanings(s, meanings);
}

static void by_symbols(struct test *t)
{
	expect_locations(t, "methods_bare", t->data);
}

/* A line of a template, and one of an inlined method, have several copies. */
static void file_lines(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "methods");

	expect_locations_in(s, LIST(as_file_line(s, "_ZN4rail6SidingIcLi2EE3runEPFvcEc:0"),
				    as_file_line(s, "_ZN4rail5Train5weighEv:3")));
}

/* -F shows each symbol of the row demangled, and -D takes the name that it shows. */
static void demangled(struct test *t)
{
	expect_demangled(probe_fixture(t, "methods_bare"), t->data);
}

static void demangled_with_dwarf(struct test *t)
{
	expect_demangled(probe_fixture(t, "methods"), t->data);
}

/* -F FILTER */
static void listed(struct test *t)
{
	expect_functions(probe_fixture(t, "methods"), "*rail*", "*rail*");
}

/* -L numbers just the lines that -D accepts. */
static void shows_lines(struct test *t)
{
	expect_lines(probe_fixture(t, "methods"), "_ZN4rail5Train4loadEi");
}

/* -V shows the variables of the DWARF. */
static void has_variables(struct test *t)
{
	expect_variables(probe_fixture(t, "methods"), t->data, (struct vars_options){});
}

/* A reference is fetched like a pointer. <variable> is where the DWARF has it. */
static void arguments(struct test *t)
{
	const struct wanted_event wanted[] = {
		{ "*:a", .at = LIST("_ZN4rail5Train4loadEi"),
		  .arguments = "this=<this>:x64 weight=<weight>:s32" },
		{ "*:b", .at = LIST("depart"), .arguments = "last=<last>:x64" },
		{ "*:c", .at = LIST("_ZN4rail6SidingIcLi2EE3runEPFvcEc"),
		  .arguments = CHAR_MIN ? "next=<next>:x64 count=<count>:s8" :
					  "next=<next>:x64 count=<count>:x8" },
		{},
	};

	/* Without it, perf does not use the type x64. */
	if (need_tracefs_readme(t))
		expect_events(probe_fixture(t, "methods"),
			      LIST("-D", "a=_ZN4rail5Train4loadEi this weight", "-D",
				   "b=depart last", "-D",
				   "c=_ZN4rail6SidingIcLi2EE3runEPFvcEc $params"),
			      wanted);
}

static void class_member(struct test *t)
{
	expect_events(probe_fixture(t, "methods"), LIST("-D", "_ZN4rail5Train4loadEi this->total"),
		      EVENTS({ "*", .at = LIST("_ZN4rail5Train4loadEi"),
			       .arguments = "total=+0(<this>):s64" }));
}

/* After --add, --list gives each point of the row back. */
static void round_trip(struct test *t)
{
	expect_round_trip(probe_copy(t, "methods", ""), t->data, ADD_AS_LISTED);
}

/* TAG is the name of a private copy of the file. */
static void names(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "methods", "");

	expect_events(s,
		      LIST("-D", "depart", "-D", "depart:3", "-D", "whistl?", "-D",
			   "_ZN4rail5Train4loadEi"),
		      EVENTS({ .name = "probe_TAG:depart" }, { .name = "probe_TAG:depart_L3" },
			     { .name = "probe_TAG:whistle" },
			     { .name = "probe_TAG:*ZN4rail5Train4loadEi" }));
}

static void punctuated_names(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "methods", "");

	t->tags = "special-name";
	expect_events(s, LIST("-D", "shunt<char>", "-D", "shunt<i*", "-D", "operator\\+\\="),
		      EVENTS({ .name = "probe_TAG:shunt_char_" },
			     { .name = "probe_TAG:shunt_int_" },
			     { .name = "probe_TAG:operator_" }));
}

static void demangled_names(struct test *t)
{
	const struct probe_session *s = probe_copy(t, "methods_bare", "");

	t->tags = "special-name";
	expect_events(s, LIST("-D", "*Wagon*load*"),
		      EVENTS({ "probe_TAG:rail_Wagon_load",
			       .or_name = "probe_TAG:rail_Wagon_load_int_" }));
}

const struct test_case cases[] = {
	{ "mangled", mangled, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp clang-O2-fp-dwarf4" },
	{ "plain", plain, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp clang-O2-fp-dwarf4" },
	{ "file-lines", file_lines, .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2-fp clang-O2-fp-dwarf4" },
	{ "lambda", placed, LIST("operator()"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2-fp clang-O2-fp-dwarf4" },
	{ "overloads", placed, LIST("load", "run"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2-fp" },
	{ "template-line", placed, LIST("_ZN4rail6SidingIcLi2EE3runEPFvcEc:3"),
	  .needs = NEED_PERF_DWARF, .builds = "clang-O2-fp-dwarf4" },
	{ "plain-return", placed, LIST("depart%return"), .needs = NEED_PERF_DWARF,
	  .builds = "gcc-O2-fp" },
	{ "cold", placed, LIST("print_address"), .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "symbols", by_symbols,
	  LIST("_ZN4rail5Train4loadEd", "_ZN4rail5TrainC1El", "_ZN4rail5TrainpLEi%return"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "demangled", demangled,
	  LIST("_ZN4rail5Train4loadEd", "_ZN4rail5TrainC2El", "_ZN4rail5TrainpLEi",
	       "camlRail__$2bstop_12"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "demangled-dwarf", demangled_with_dwarf,
	  LIST("_ZN4rail5TrainpLEi", "_ZN4rail5Train4loadEi", "_ZN4rail5Wagon4loadEi"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "funcs", listed, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "source", shows_lines, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "vars", has_variables, LIST("_ZN4rail5Train4loadEi", "_ZN4rail5TrainC2El", "whistle"),
	  .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp clang-O2-fp-dwarf4" },
	{ "class-member", class_member, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "arguments", arguments, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "list", round_trip, LIST("_ZN4rail5Train4loadEi", "_ZN4rail5Wagon4loadEi:3"),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O2-fp" },
	{ "names", names, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "punctuated-names", punctuated_names, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{ "demangled-names", demangled_names, .needs = NEED_PERF_DWARF, .builds = "gcc-O2-fp" },
	{},
};
