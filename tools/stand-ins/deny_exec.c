// SPDX-License-Identifier: GPL-2.0
/* Runs a program where no page can become executable, nor be writable and executable at once. */
#include <err.h>
#include <sys/prctl.h>
#include <unistd.h>

/* They came with Linux 6.3. */
#ifndef PR_SET_MDWE
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1UL
#endif

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: deny_exec PROGRAM [ARG...]");
	if (prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0UL, 0UL, 0UL))
		warn("going on without PR_SET_MDWE");
	execv(argv[1], argv + 1);
	err(2, "%s", argv[1]);
}
