/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Scripts that add and remove the consumers of one uprobe while tasks come and go.
 *
 * After a step that ends in ";", or at the end, every task calls the probed function. Then each
 * consumer must have counted just the calls in its scope, and a process must have a breakpoint and
 * a raised semaphore just if it is in some scope. A step that ends in "," is not followed by that.
 *
 *	start TASK, exit TASK		tasks are a, b, c and d
 *	fork TASK NEW, thread TASK NEW
 *	migrate TASK			between two CPUs; tasks start on the first
 *	open N EVENT SCOPE, close N	consumers are 0 to 3
 *	append N			gives its entry probe a second site, for good
 *	VERB TASK			the other commands of remote.h
 *
 * An EVENT is `pmu` or a name, and a return probe if that ends in "return". It has two sites if
 * the name starts with "two". A SCOPE is
 *
 *	a	that task		a+	and those that it starts
 *	a@	it, on the first CPU	all@	every task on the first CPU
 *	all	every task		trace0, trace1	every task, in that instance of the trace
 */
#ifndef KERNEL_SCRIPT_H
#define KERNEL_SCRIPT_H

#include "command/command.h"

/* False if it failed the case. */
bool run_script(struct test *t, const char *script);

#endif
