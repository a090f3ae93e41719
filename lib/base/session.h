/* SPDX-License-Identifier: GPL-2.0 */
/* A session holds a worker and everything that it started, whatever their process groups. */
#ifndef BASE_SESSION_H
#define BASE_SESSION_H

#include <sys/types.h>

/* Sends SIGKILL to all in @session but the caller, and counts those still there. Safe in a signal
 * handler. */
unsigned int session_kill(pid_t session);
/* Kills and reaps them all; the caller must be a subreaper. Gives up on those that cannot die. */
void session_end(pid_t session);

#endif
