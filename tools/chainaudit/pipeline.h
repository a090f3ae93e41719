/* SPDX-License-Identifier: GPL-2.0 */
/* perf record, piped into perf script, so that no sample is ever on the disk. */
#ifndef CHAINAUDIT_PIPELINE_H
#define CHAINAUDIT_PIPELINE_H

#include <poll.h>

#include "causes.h"
#include "perf/features.h"
#include "request.h"

#define PIPELINE_FDS 4

struct pipeline;

/* Finds out what the perf under test is, with the user's choice of its back ends. */
struct pipeline *pipeline_new(struct pool *pool, const struct request *request,
			      const char *scratch);
/* Its lists have the back ends that it will use, and its built_in has all that it could. */
const struct perf_features *pipeline_perf(const struct pipeline *pipeline);
/* Records the @event in the process @pid, which is about to exec, and in its descendants. */
int pipeline_start(struct pipeline *pipeline, const char *event, pid_t pid);

/* Fills in what to poll, and takes in what has come. Returns whether there is text to read. */
void pipeline_watch(const struct pipeline *pipeline, struct pollfd fds[PIPELINE_FDS]);
bool pipeline_serve(struct pipeline *pipeline, const struct pollfd fds[PIPELINE_FDS]);
/* As read(), of what perf script prints. */
ssize_t pipeline_read(struct pipeline *pipeline, char *buffer, size_t size);
/* That text has not ended. */
bool pipeline_is_open(const struct pipeline *pipeline);
/* perf record has said that it is ready. */
bool pipeline_is_recording(const struct pipeline *pipeline);

/* How many hits may come before pipeline_is_behind() is asked again. */
size_t pipeline_window(const struct pipeline *pipeline);
void pipeline_count_hit(struct pipeline *pipeline, size_t frames);
/* The command has to wait: perf record is not ready, or could lose further samples. */
bool pipeline_is_behind(struct pipeline *pipeline);
/* Has perf record finish, after which perf script does. */
void pipeline_stop(struct pipeline *pipeline);
/* Gives up on the rest of the text. */
void pipeline_abandon(struct pipeline *pipeline);
/* Waits for both, and adds what went wrong with them. Returns whether they speak of loss. */
bool pipeline_finish(struct pipeline *pipeline, struct causes *causes);
/* The two commands, as a user would type them for a file. */
const char *pipeline_text(struct pool *pool, const struct request *request);

#endif
