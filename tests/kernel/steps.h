/* SPDX-License-Identifier: GPL-2.0 */
/* Cases that are a list of writes to tracefs, each with what must follow from it. */
#ifndef KERNEL_STEPS_H
#define KERNEL_STEPS_H

#include "command/command.h"

/*
 * In all texts, GROUP stands for a group of the case's own. In what is expected, * is any text,
 * and the case goes by words and not by the blanks between them.
 */
struct step {
	/* echo TEXT >>FILE. A ^ in it means that the write must fail, with error_log pointing
	 * there. */
	const char *text;
	/*
	 * By default, the file of definitions. A relative path is in the batch's first instance of
	 * the trace, and one that starts with OTHER/ in its second.
	 */
	const char *file;
	/* The write must fail, and leave the listing as it was. */
	bool refused;
	/* Why it must, as a tag for the finding if it does not. */
	const char *tag;
	/* If not NULL, the group's definitions afterwards. */
	const char *const *listing;
	/* The new lines in the two instances; NULL for none. */
	const char *const *trace, *const *other_trace;
	/* In place of a write: the file must have such a line, or must have none. */
	const char *shows, *lacks;
	/* Or this is called. It returns false if it has failed the case. */
	bool (*call)(struct test *t, const char *group);
	/* The step is left out unless the kernel has these features. */
	unsigned int needs;
};

#define NOTHING LIST(NULL)

/* The @steps end in an empty one. @words has further pairs of a placeholder and its value. */
void take_steps(struct test *t, const char *definitions, const struct step *steps,
		const char *const *words);
/* Writes a @line that must be refused, and returns its entry in error_log, or NULL. */
const char *logged_refusal(struct test *t, const char *file, const char *line);

#endif
