/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Lists of steps for probes in the fixture module, each a case for several types of probe.
 * steps.h explains the rows. Their texts may also have these words:
 *
 *	TYPE		p, f, t or e
 *	FIRST, SECOND	kfix_one and kfix_two as that type names them, with %return if need be
 *	INNER		an instruction that is no function's first
 *	ADDRESS		that of kfix_two()
 *	FORBIDDEN	that of kfix_forbidden(), without 0x
 *
 * What is written to CALLS runs the functions of fixtures/module/calls.c. kfix_one() and kfix_two()
 * each have a tracepoint of their own name.
 */
#ifndef KERNEL_KPROBE_SCRIPTS_H
#define KERNEL_KPROBE_SCRIPTS_H

#include "kernel_features.h"
#include "kprobes.h"
#include "probetest.h"
#include "steps.h"

#define ENABLE_A "events/GROUP/a/enable"
#define ENABLE_B "events/GROUP/b/enable"
#define ENABLE_ALL "events/GROUP/enable"
#define TIMES_8(text) text text text text text text text text

struct script {
	const char *name;
	const struct step *steps;
	/* Any of kprobe, kretprobe, fprobe, fretprobe, tprobe and eprobe. */
	const char *types;
	unsigned int needs;
};

/* Adds the cases TYPE.NAME, or just NAME if it starts with a dot. */
void add_scripts(struct suite *suite, const struct script *scripts, size_t count);

#endif
