/* SPDX-License-Identifier: GPL-2.0 */
/* One run of the command, under perf and under our own recorder at once. */
#ifndef CHAINAUDIT_SESSION_H
#define CHAINAUDIT_SESSION_H

#include "paths.h"
#include "record/probe.h"
#include "request.h"

struct audit {
	const char *perf_version;
	struct paths paths;
	/* What went wrong apart from any one path. */
	struct causes causes;
	/* Remarks on the run, which change no verdict. */
	struct strings notes;
	/* Records were lost, by perf or by us, so no difference can be held against perf. */
	bool lossy;
	/* Some process of the command outlived the recording. */
	bool left_processes;
};

/* Runs until the command has ended, and leaves no process, probe or file behind. */
struct audit *session_run(struct pool *pool, const struct request *request, struct objects *objects,
			  struct object *object, struct sites *sites);

#endif
