/* What every assembly file of this back end starts with. */
    .arch armv8.2-a+sve

.macro function name
    .globl \name
    .hidden \name
    .type \name, %function
    .p2align 6
\name:
    hint #34 /* bti c */
.endm

/* Closes the loop at label 1. */
.macro repeat_while counter
    subs \counter, \counter, #1
    b.ne 1b
.endm

/*
 * The linker drops a protection from the whole program unless every object claims it. These
 * functions start with a landing pad, and never keep a return address in memory.
 */
    .set features, 0
#ifdef __ARM_FEATURE_BTI_DEFAULT
    .set features, features | 1
#endif
#ifdef __ARM_FEATURE_PAC_DEFAULT
    .set features, features | 2
#endif
#ifdef __ARM_FEATURE_GCS_DEFAULT
    .set features, features | 4
#endif
    .if features
    .section .note.gnu.property, "a"
    .p2align 3
    .word 4, 16, 5 /* sizes of the name and the property; NT_GNU_PROPERTY_TYPE_0 */
    .asciz "GNU"
    .word 0xc0000000, 4, features, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
    .endif

    .section .note.GNU-stack, "", %progbits
    .text
