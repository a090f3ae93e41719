/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a command of perf probe that a test gives word for word, and checks the events after it. */
#ifndef PROBE_EVENTS_H
#define PROBE_EVENTS_H

#include "perf/definition.h"
#include "probe/session.h"

struct wanted_event {
	/* GROUP:EVENT, where `*` is a wildcard. */
	const char *name;

	/* Its probes are at the locations of these probe points. */
	const char *const *at;
	/*
	 * With @at: the arguments as the kernel gets them, or NULL for none. `*` is a wildcard, and
	 * <NAME> is where the DWARF has that variable at the probe, such as %di or -24(%bp).
	 */
	const char *arguments;
	/* With @at: the session of its file, if that is another one. */
	const struct probe_session *in;

	/*
	 * Without @at: other names that will do, with blanks between, and the number (by default 1)
	 * and type of probes.
	 */
	const char *or_name;
	unsigned int probes;
	bool at_return;

	/* The order of the @arguments is the compiler's. */
	bool any_order;
};

#define EVENTS(...) ((const struct wanted_event[]){ __VA_ARGS__, { 0 } })
extern const struct wanted_event no_events[];

/*
 * perf probe accepts the @args. Under -D it prints the @wanted events and no others. Otherwise they
 * are then all that the kernel has of this session, and perf has named each that it added or
 * deleted.
 */
bool expect_events(const struct probe_session *s, const char *const *args,
		   const struct wanted_event *wanted);
/* The same, but a refusal will do. */
bool expect_events_or_refusal(const struct probe_session *s, const char *const *args,
			      const struct wanted_event *wanted);
/*
 * perf refuses the @args, says why, and changes no event. The case must see it accept a near twin.
 */
void expect_refused(const struct probe_session *s, const char *const *args);
/*
 * The same for several events to add, where perf may keep the first: the kernel then has @wanted.
 */
void expect_refused_midway(const struct probe_session *s, const char *const *args,
			   const struct wanted_event *wanted);
/* Given to the @option, the first of the @texts is accepted, and each of the others is refused. */
void expect_only_first(const struct probe_session *s, const char *option, const char *const *texts);

enum ending {
	ACCEPTED,
	REFUSED,
	ACCEPTED_OR_REFUSED,
};

/* Those calls as rows of a table, where only the names matter. */
struct probe_step {
	const char *const *args;
	enum ending ending;
	/* GROUP:EVENT for each entry probe, with blanks between. NULL if nothing may change. */
	const char *events;
};

#define STEPS(...) ((const struct probe_step[]){ __VA_ARGS__, { 0 } })

/* Stops at the first that goes wrong. */
bool expect_steps(const struct probe_session *s, const struct probe_step *steps);

enum naming {
	NAME_GIVEN,
	/* perf is not given the name, but must choose it. */
	NAME_BY_DEFAULT
};

/*
 * Has perf add @point as the @event GROUP:NAME. Returns the kernel's definitions, which are checked
 * against the point's locations; NULL if there are none.
 */
const struct definitions *expect_added(const struct probe_session *s, const char *point,
				       const char *event, enum naming naming);

/* The definitions in @text, which came of the call with that @outcome, are those @wanted. */
bool check_printed(const struct probe_session *s, const struct outcome *outcome, const char *text,
		   const struct wanted_event *wanted);
/* The same for what a @call has shown as a word GROUP:EVENT for each of the @probes. */
bool check_event_names(struct test *t, const char *call, const char *tags,
		       const struct wanted_event *wanted, struct strings probes);

/* The kernel's definitions, oldest first, of the session's events whose GROUP:NAME fits @glob. */
struct definitions *kernel_definitions(const struct probe_session *s, const char *glob);
/* The same among @lines. */
struct definitions *read_definitions(const struct probe_session *s, struct strings lines,
				     const char *glob);
/* GROUP:NAME */
const char *event_of(const struct probe_session *s, const struct definition *definition);

#endif
