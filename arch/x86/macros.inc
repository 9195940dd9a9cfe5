/* What every assembly file of this back end starts with. */
#include <cet.h>

.macro function name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 6
\name:
    _CET_ENDBR
.endm

/* Closes the loop at label 1. */
.macro repeat_while counter
    dec \counter
    jnz 1b
.endm

    .section .note.GNU-stack, "", @progbits
    .text
