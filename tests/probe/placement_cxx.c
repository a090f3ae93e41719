// SPDX-License-Identifier: GPL-2.0
/*
 * perf probe finds C++ functions of each kind by their mangled, plain and demangled names, puts
 * the probes where the symbols and the DWARF say, and makes event names that the kernel takes.
 */
#include "probetest.h"

#define LOAD_INT "_ZN4rail5Train4loadEi"
#define LOAD_DOUBLE "_ZN4rail5Train4loadEd"
#define NAMESAKE "_ZN4rail5Wagon4loadEi"
#define CONSTRUCTOR "_ZN4rail5TrainC2El"
#define PLUS "_ZN4rail5TrainpLEi"
#define RUN_CHAR "_ZN4rail6SidingIcLi2EE3runEPFvcEc"
#define WEIGH "_ZN4rail5Train5weighEv"

/* The DWARF has the mangled names, so with it perf must not need --no-demangle. */
static void placed(struct test *t)
{
	struct probe_session *s = probe_fixture(t, "methods");

	if (s)
		strings_add(&s->options, "--demangle");
	expect_locations_in(s, t->data);
}

static void by_symbols(struct test *t)
{
	expect_locations(t, "methods_bare", t->data);
}

/* A line of a template, and one of an inlined method, have several copies. */
static void file_lines(struct test *t)
{
	const struct probe_session *s = probe_fixture(t, "methods");

	expect_locations_in(s, LIST(as_file_line(s, RUN_CHAR ":0"), as_file_line(s, WEIGH ":3")));
}

static void demangled(struct test *t)
{
	expect_demangled(probe_fixture(t, "methods_bare"), t->data);
}

static void demangled_with_dwarf(struct test *t)
{
	expect_demangled(probe_fixture(t, "methods"), t->data);
}

static void listed(struct test *t)
{
	expect_functions(probe_fixture(t, "methods"), "*rail*", "*rail*");
}

static void shows_lines(struct test *t)
{
	expect_lines(probe_fixture(t, "methods"), LOAD_INT);
}

static void has_variables(struct test *t)
{
	expect_variables(probe_fixture(t, "methods"), t->data, (struct vars_options){});
}

/* A reference is fetched like a pointer. */
static void arguments(struct test *t)
{
	/* Without it, perf does not use the type x64. */
	if (!need_tracefs_readme(t))
		return;
	expect_events(probe_fixture(t, "methods"),
		      LIST("-D", ("a=" LOAD_INT " this weight"), "-D", "b=depart last", "-D",
			   ("c=" RUN_CHAR " $params")),
		      EVENTS(WANTED("*:a", LOAD_INT, "this=%*:x64 weight=%*:s32"),
			     WANTED("*:b", "depart", "last=%*:x64"),
			     WANTED("*:c", RUN_CHAR, "next=%*:x64 count=%*8")));
}

static void class_member(struct test *t)
{
	expect_events(probe_fixture(t, "methods"), LIST("-D", (LOAD_INT " this->total")),
		      EVENTS(WANTED("*", LOAD_INT, "total=+0(%*):s64")));
}

static void round_trip(struct test *t)
{
	expect_round_trip(probe_copy(t, "methods", ""), t->data, false);
}

static void named(struct test *t)
{
	expect_steps(probe_copy(t, "methods", ""), t->data);
}

static void named_by_symbols(struct test *t)
{
	expect_steps(probe_copy(t, "methods_bare", ""), t->data);
}

#define ON(rows) .needs = NEED_PERF_DWARF, .builds = rows
#define BOTH ON("gcc-O2-fp clang-O2-fp-dwarf4")
#define ONE ON("gcc-O2-fp")

const struct test_case cases[] = {
	{ "mangled", placed,
	  LIST(LOAD_INT, LOAD_DOUBLE, NAMESAKE, CONSTRUCTOR, "_ZN4rail5TrainD2Ev", PLUS, RUN_CHAR,
	       WEIGH, (LOAD_INT "@methods.cc"), (LOAD_INT ":3"),
	       "_ZN4rail5shuntI?EEvT_ means _ZN4rail5shuntIcEEvT_ _ZN4rail5shuntIiEEvT_"),
	  BOTH },
	{ "plain", placed,
	  LIST("target", "Train", "~Train", "operator\\+\\=", "shunt<char>", "whistle", "inspect",
	       "weigh", "depart@methods.cc", "depart:3", "weigh:3", "loa? means load"),
	  BOTH },
	{ "file-lines", file_lines, BOTH },
	{ "lambda", placed, LIST("operator()"), BOTH },
	{ "overloads", placed, LIST("load", "run"), ONE },
	{ "template-line", placed, LIST(RUN_CHAR ":3"), ON("clang-O2-fp-dwarf4") },
	{ "plain-return", placed, LIST("depart%return"), ONE },
	{ "cold", placed, LIST("print_address"), ONE },
	{ "symbols", by_symbols, LIST(LOAD_DOUBLE, "_ZN4rail5TrainC1El", PLUS "%return"), ONE },
	{ "demangled", demangled, LIST(LOAD_DOUBLE, CONSTRUCTOR, PLUS, "camlRail__$2bstop_12"),
	  ONE },
	{ "demangled-dwarf", demangled_with_dwarf, LIST(PLUS, LOAD_INT, NAMESAKE), ONE },
	{ "funcs", listed, ONE },
	{ "source", shows_lines, ONE },
	{ "vars", has_variables, LIST(LOAD_INT, CONSTRUCTOR, "whistle"), BOTH },
	{ "class-member", class_member, ONE },
	{ "arguments", arguments, ONE },
	{ "list", round_trip, LIST(LOAD_INT, (NAMESAKE ":3")),
	  .needs = NEED_PERF_DWARF | NEED_UPROBES, .builds = "gcc-O2-fp" },
	{ "names", named,
	  STEPS({ LIST("-D", "depart", "-D", "depart:3", "-D", "whistl?", "-D", LOAD_INT), ACCEPTED,
		  "probe_TAG:depart probe_TAG:depart_L3 probe_TAG:whistle probe_TAG:*ZN4rail5Train4loadEi" }),
	  ONE },
	{ "punctuated-names", named,
	  STEPS({ LIST("-D", "shunt<char>", "-D", "shunt<i*", "-D", "operator\\+\\="), ACCEPTED,
		  "probe_TAG:shunt_char_ probe_TAG:shunt_int_ probe_TAG:operator_" }),
	  ONE },
	{ "demangled-names", named_by_symbols,
	  STEPS({ LIST("-D", "*Wagon*load*"), ACCEPTED,
		  "probe_TAG:rail_Wagon_load|probe_TAG:rail_Wagon_load_int_" }),
	  ONE },
	{}
};
