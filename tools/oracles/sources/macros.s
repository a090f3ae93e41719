/* SPDX-License-Identifier: GPL-2.0 */
/* Work for the assembler of any architecture. */
	.macro	function name
	.globl	\name
\name:	.cfi_startproc
	.rept	3
	nop
	.endr
	.cfi_endproc
	.size	\name, . - \name
	.endm

	function first
	function second
	.data
	.quad	first, second - first
	.double	2.5
