/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A supervisor starts a worker for each batch, as
 *
 *	PROGRAM --worker SCRATCH GROUP FLAGS PERF_FEATURES CASE...
 *
 * and the worker reports on its standard output, a socket. Each line starts with one of these
 * bytes.
 */
#ifndef HARNESS_PROTOCOL_H
#define HARNESS_PROTOCOL_H

#define WORKER_OPTION "--worker"
/* Lists the cases as "NAME SUBJECT PROBES ROW BATCH", where PROBES is an enum probing. */
#define BATCHES_OPTION "--list-batches"

enum probing {
	NO_PROBES,
	OWN_PROBES,
	/* It has sites in events that other batches use too. */
	SHARED_PROBES,
	/* It loads the module, which one batch has at a time. */
	MODULE_PROBES
};

#define FLAG_VERBOSE 'v'
#define FLAG_LOAD_MODULES 'm'
#define FLAG_REPRODUCING 'r'
#define FLAG_KEEP 'k'
#define FLAG_ONE_JOB '1'

enum message {
	/* The first line of a failed check, and a further line of it. */
	MESSAGE_FINDING = 'F',
	MESSAGE_EVIDENCE = '+',
	/* That finding's key. Without one it is the harness's own error. */
	MESSAGE_KEY = 'K',
	/* The first and a further line of its recipe. A second recipe replaces the first. */
	MESSAGE_RECIPE = 'P',
	MESSAGE_RECIPE_LINE = 'p',
	MESSAGE_NOTE = 'N',
	MESSAGE_EXPLANATION = 'X',
	MESSAGE_SKIP = 'S',
	MESSAGE_REMEDY = 'R',
	/* The name of the need that it skipped for. */
	MESSAGE_UNMET = 'U',
	/* One of perf's back ends has made an answer that the case checked. */
	MESSAGE_BACK_END = 'B',
	/* The case is getting on, so its time limit starts again. */
	MESSAGE_PROGRESS = 'G',
	/*
	 * The name of the case that it rehearses from here on, or none. The time limit starts
	 * again.
	 */
	MESSAGE_REHEARSAL = 'H',
	/*
	 * The worker waits for a byte in reply, while other batches add their sites to its event.
	 * It then opens the event, and waits for a second byte to go on.
	 */
	MESSAGE_PAUSE = 'W',
	/* The case is over, and the next begins. */
	MESSAGE_END = 'E',
	/* After the last case: the batch has deleted its events, or sets none. */
	MESSAGE_NO_EVENTS = 'D',
};

#endif
