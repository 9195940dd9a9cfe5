/* The instruction kernels for arm64. arch/instructions.h has their contracts. */
#include "arch/arm64/macros.inc"
#include "arch/instructions.h"

.macro constant register, value
    movz \register, #(\value) & 0xffff
    .irp shift, 16, 32, 48
    movk \register, #((\value) >> \shift) & 0xffff, lsl #\shift
    .endr
.endm

/* Each sum feeds the next as its addend too: cores that fold constants cannot shorten this. */
function ccc_arch_dependent_adds
    mov x1, x0
    mov x2, sp
1:  .rept CCC_ARCH_ROUND / 2
    add x1, x1, x2
    add x2, x2, x1
    .endr
    repeat_while x0
    ret

/* Twelve chains: more than any core keeps in flight. */
.macro independent_integers name, instruction
function \name
    orr x1, x1, #1
    .p2align 6
1:  .rept CCC_ARCH_ROUND / 12
    .irp r, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13
    \instruction \r, \r, x1
    .endr
    .endr
    repeat_while x0
    ret
.endm
independent_integers ccc_arch_independent_adds, add
independent_integers ccc_arch_independent_multiplies, mul

.macro mix first, second, target, vector
    add \first, x1, x1
    add \second, x1, x1
    ldr \target, [x1, #8 * \vector]
    add v\vector\().4s, v7.4s, v7.4s
.endm

/* The loop's own two instructions stand for the last two, so that a round fills whole cycles. */
function ccc_arch_mixed_instructions
    .p2align 6
1:  .rept CCC_ARCH_ROUND / 8 - 1
    mix x2, x3, x10, 0
    mix x4, x5, x11, 2
    .endr
    mix x2, x3, x10, 0
    ldr x11, [x1, #16]
    add v2.4s, v7.4s, v7.4s
    repeat_while x0
    ret

/* The operands are wide, since some multipliers finish early on narrow ones. */
function ccc_arch_dependent_multiplies
    constant x1, CCC_ARCH_ABOVE_ONE
    mov x2, x1
1:  .rept CCC_ARCH_ROUND
    mul x1, x1, x2
    .endr
    repeat_while x0
    ret

.macro divides name, first, second
function \name
    constant x1, CCC_ARCH_SQUARE
    constant x2, CCC_ARCH_ROOT
1:  .rept CCC_ARCH_ROUND / 2
    udiv \first, x1, x2
    udiv \second, x1, x2
    .endr
    repeat_while x0
    ret
.endm
divides ccc_arch_dependent_divides, x2, x2
divides ccc_arch_independent_divides, x3, x4

/* Every operation reads register 0, so only those that also write it form a chain. */
.macro operate instruction, target, source
    .ifc \instruction, fsqrt
    fsqrt d\target, d\source
    .else
    .ifc \instruction, add
    add v\target\().4s, v\source\().4s, v1.4s
    .else
    \instruction d\target, d\source, d1
    .endif
    .endif
.endm

.macro chains name, instruction, targets:vararg
function \name
    constant x1, CCC_ARCH_BELOW_ONE
    fmov d0, x1
    constant x1, CCC_ARCH_ABOVE_ONE
    fmov d1, x1
    .p2align 6
1:  .rept CCC_ARCH_ROUND / 12
    .irp target, \targets
    operate \instruction, \target, 0
    .endr
    .endr
    repeat_while x0
    ret
.endm

.macro both_chains name, instruction
chains ccc_arch_dependent_\name, \instruction, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
chains ccc_arch_independent_\name, \instruction, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
.endm
both_chains float_adds, fadd
both_chains float_multiplies, fmul
both_chains float_divides, fdiv
both_chains roots, fsqrt
both_chains vector_adds, add

/* Every other word, so that no core fuses two accesses into a pair. */
.macro accesses name, instruction, kind
function \name
    .p2align 6
1:  .rept CCC_ARCH_ROUND / 8
    .set at, 0
    .irp r, 2, 3, 4, 5, 6, 7, 16, 17
    \instruction \kind\r, [x1, #at]
    .set at, at + 16
    .endr
    .endr
    repeat_while x0
    ret
.endm
accesses ccc_arch_independent_loads, ldr, x
accesses ccc_arch_independent_float_loads, ldr, d
accesses ccc_arch_independent_stores, str, x
accesses ccc_arch_independent_float_stores, str, d

/* The add changes the value, which a core could otherwise predict. */
function ccc_arch_forwarded_stores
    sub x2, x1, #64
    mov x3, #64
1:  .rept CCC_ARCH_ROUND
    str x4, [x1]
    ldr x4, [x2, x3]
    add x4, x4, x1
    .endr
    repeat_while x0
    ret

function ccc_arch_forwarded_stack_stores
    sub sp, sp, #16
1:  .rept CCC_ARCH_ROUND
    str x4, [sp, #8]
    ldr x4, [sp, #8]
    add x4, x4, x1
    .endr
    repeat_while x0
    add sp, sp, #16
    ret

function ccc_arch_forwarded_float_stores
    sub x2, x1, #64
1:  .rept CCC_ARCH_ROUND
    str d0, [x1]
    ldr d0, [x2, #64]
    .endr
    repeat_while x0
    ret

/* Eight branches, which the fastest target buffer holds, each in a fetch block of its own. */
function ccc_arch_taken_branches
    mov x2, #CCC_ARCH_ROUND / 8
    mul x0, x0, x2
    .p2align 6
1:  .rept 7
    cbnz x1, 2f
    .p2align 6
2:
    .endr
    repeat_while x0
    ret

/* Four call sites, spaced as in ordinary code, since a fetch block holds few predicted branches. */
function ccc_arch_calls
    mov x3, x30
    mov x2, #CCC_ARCH_ROUND / 4
    mul x0, x0, x2
    .p2align 6
1:  .rept 4
    .p2align 4
    bl 2f
    .endr
    repeat_while x0
    mov x30, x3
    ret
    .p2align 6
2:  add x2, x0, #1
    ret

function ccc_arch_steady_branches
    mov x5, #0
    b .Lbranches

/* Each branch is taken if the mask meets the next bit of a word from a multiplicative generator. */
function ccc_arch_random_branches
    mov x5, #1 << 63
.Lbranches:
    add x0, x0, x0, lsl #1
    constant x3, 0xd1342543de82ef95
    ldr x2, [x1]
    orr x2, x2, #1
1:  mov x4, x2
    mul x2, x2, x3
    .rept CCC_ARCH_ROUND / 3
    add x4, x4, x4
    tst x4, x5
    b.ne 2f
    nop
2:
    .endr
    repeat_while x0
    ret

function ccc_arm64_atomic_lse
    mov x2, #CCC_ARCH_ROUND
    mul x0, x0, x2
1:  ldaddal x2, x3, [x1]
    repeat_while x0
    ret

/* A store that loses its reservation is not retried, which keeps the loop bounded. */
function ccc_arm64_atomic_exclusive
    mov x2, #CCC_ARCH_ROUND
    mul x0, x0, x2
1:  ldaxr x3, [x1]
    add x3, x3, x2
    stlxr w4, x3, [x1]
    repeat_while x0
    ret
