/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Uprobe events that the processes of a run have in common. The kernel takes as long to tear down
 * an event of one site as one of a thousand, and a site is silent until its file is run. So those
 * who probe different files, or the same sites of a file, can use one event. The kernel takes
 * further sites only until the event is first opened.
 */
#ifndef RECORD_SHARED_H
#define RECORD_SHARED_H

#include "base/text.h"
#include "record/probe.h"

/*
 * Who joins a new event waits twice. In between it holds the event, which would otherwise be torn
 * down whenever only those are left that still wait.
 */
enum shared_wait {
	FOR_ALL_SITES,
	FOR_OUR_TURN
};

/* One process's use of them. */
struct sharing {
	/* When it is freed, each event is deleted that no other process uses. */
	struct pool *pool;
	/* The same for all who share: a folder for their notes, and the events' group. */
	const char *folder, *group;
	void (*wait)(void *context, enum shared_wait what);
	void *context;
	struct strings joined;
};

/*
 * A held event with just these @sites in their files, and maybe others in other files. They have
 * absolute paths, and no semaphores. If they have arguments, so have all that give this @name, and
 * the same ones.
 */
const struct probe *shared_probe(struct sharing *sharing, const char *name,
				 const struct sites *sites, bool on_return);

#endif
