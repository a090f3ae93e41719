// SPDX-License-Identifier: GPL-2.0
#include "lifecycle_bpf.h"

/* What one consumer of task A sees, in hits for each call. */
struct reach {
	/* By A itself, by another thread of it, and by a child of vfork(). */
	unsigned int own, thread, vfork;
};

static void through_every_event(struct scenario *s, struct consumer *c, struct reach hits)
{
	expect_round(s, (struct round){ .probed = A, .hits = { hits.own } });
	tell_task(s, A, CALL_IN_HANDLER);
	expect_round(s, (struct round){ .probed = A, .hits = { 2 * hits.own } });
	tell_task(s, A, CALL_IN_VFORK);
	expect_round(s, (struct round){ .probed = A, .hits = { hits.own + hits.vfork } });
	tell_task(s, A, OWN_BREAKPOINT);
	tell_task(s, A, EXEC_ITSELF);
	start_process(s, B);
	expect_round(s, (struct round){ .probed = A, .hits = { hits.own } });
	start_thread(s, A, C);
	expect_round(s, (struct round){ .probed = A | C, .hits = { hits.own + hits.thread } });
	fork_process(s, A, D);
	close_consumer(s, c);
	expect_round(s, nothing);
}

static void events_perf(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, open_perf(s, &entry, A, 0), (struct reach){ 1, 0, 0 });
}

static void events_perf_return(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, open_perf(s, &returns, A, 0), (struct reach){ 2, 0, 0 });
}

/* The program runs in every task that shares the memory of the event's task. */
static void events_bpf_on_perf(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, attach_bpf(s, &entry, A, ON_PERF_EVENT, 0),
			    (struct reach){ 1, 1, 1 });
}

static void events_link(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, attach_bpf(s, &entry, A, UPROBE_MULTI, 0),
			    (struct reach){ 1, 1, 0 });
}

static void events_session(struct scenario *s)
{
	start_process(s, A);
	through_every_event(s, attach_bpf(s, &entry, A, UPROBE_SESSION, 0),
			    (struct reach){ 2, 2, 0 });
}

/* Every kind of consumer at once. A session that returns 1 at the entry asks for no return. */
static void bpf_all_kinds(struct scenario *s)
{
	struct consumer *first, *declining, *link, *last;

	start_process(s, A);
	start_process(s, B);
	first = attach_bpf(s, &two_entries, A, UPROBE_SESSION, 0);
	open_perf(s, &returns, A, INHERIT);
	declining = attach_bpf(s, &two_entries, A, UPROBE_SESSION, 1);
	link = attach_bpf(s, &returns, EVERY_TASK, UPROBE_MULTI, 0);
	/* Its own run, and the count of the event that it lets through. */
	attach_bpf(s, &entry, B, ON_PERF_EVENT, 1);
	last = attach_bpf(s, &two_entries, EVERY_TASK, UPROBE_SESSION, 0);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 4, 2, 2, 4, 2, 8 } });
	/* Both tasks return from a call that only A has entered. */
	tell_task(s, A, ENTER_SECOND);
	fork_process(s, A, C);
	tell_task(s, C, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 5, 5, 3, 7, 2, 14 } });
	close_consumer(s, first);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 5, 2, 7, 2, 13 } });
	close_consumer(s, link);
	close_consumer(s, last);
	expect_round(s, (struct round){ .probed = A | B | C, .hits = { 4, 2, 2 } });
	close_consumer(s, declining);
}

/* The one consumer asks for no return, and yet its breakpoint must stay. */
static void bpf_declining(struct scenario *s)
{
	start_process(s, A);
	attach_bpf(s, &entry, A, UPROBE_SESSION, 1);
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
	expect_round(s, (struct round){ .probed = A, .hits = { 1 } });
}

/* The kernel uses its record of a call again, and must forget who wanted the last return. */
static void bpf_by_turns(struct scenario *s)
{
	start_process(s, A);
	attach_bpf(s, &entry, A, UPROBE_SESSION, BY_TURNS);
	attach_bpf(s, &returns, A, UPROBE_MULTI, 0);
	expect_round(s, (struct round){ .probed = A, .hits = { 2, 2 } });
	expect_round(s, (struct round){ .probed = A, .hits = { 1, 2 } });
	expect_round(s, (struct round){ .probed = A, .hits = { 2, 2 } });
}

/* A session gets no return of a call whose entry it has not seen, and a plain link does. */
static void bpf_late(struct scenario *s)
{
	start_process(s, A);
	attach_bpf(s, &two_entries, A, UPROBE_SESSION, 0);
	tell_task(s, A, ENTER_SECOND);
	attach_bpf(s, &two_entries, A, UPROBE_SESSION, 0);
	attach_bpf(s, &returns, A, UPROBE_MULTI, 0);
	tell_task(s, A, LEAVE_SECOND);
	expect_round(s, (struct round){ .probed = A, .hits = { 6, 4, 3 } });
}

/* The uprobe itself goes while a task sleeps in the function, and another takes its place. */
static void bpf_gone_before_return(struct scenario *s)
{
	struct consumer *c;

	start_process(s, A);
	c = attach_bpf(s, &returns, A, UPROBE_MULTI, 0);
	tell_task(s, A, ENTER_SECOND);
	tell_task(s, A, ENTER_SECOND);
	close_consumer(s, c);
	fork_process(s, A, B);
	tell_task(s, A, OWN_BREAKPOINT);
	tell_task(s, A, LEAVE_SECOND);
	tell_task(s, B, LEAVE_SECOND);
	expect_round(s, nothing);
	attach_bpf(s, &two_entries, EVERY_TASK, UPROBE_MULTI, 0);
	tell_task(s, A, LEAVE_SECOND);
	tell_task(s, B, EXEC_ITSELF);
	expect_round(s, (struct round){ .probed = A | B, .hits = { 4 } });
}

const struct lifecycle bpf_lifecycles[] = {
	{ "events.perf", .steps = events_perf, .optimised = true },
	{ "events.perf-return", .steps = events_perf_return, .optimised = true },
	{ "events.bpf-on-perf", .steps = events_bpf_on_perf },
	{ "bpf.all-kinds", .steps = bpf_all_kinds },
	{ "events.link", .steps = events_link, .batch = "links" },
	{ "events.session", .steps = events_session, .batch = "links" },
	{ "bpf.declining", .steps = bpf_declining, .batch = "links" },
	{ "bpf.by-turns", .steps = bpf_by_turns, .batch = "links" },
	{ "bpf.late", .steps = bpf_late, .batch = "links" },
	{ "bpf.gone-before-return", .steps = bpf_gone_before_return, .batch = "links" },
	{},
};
