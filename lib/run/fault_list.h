/* SPDX-License-Identifier: GPL-2.0 */
/* --list-faults. */
#ifndef RUN_FAULT_LIST_H
#define RUN_FAULT_LIST_H

#include "run/rules.h"

/*
 * Prints a line for each entry whose id fits one of the @globs, or for every entry if there are
 * none. An entry that is named is printed in full, as a known-faults file has it.
 */
int fault_list_print(const struct faults *faults, const struct strings *globs);

#endif
