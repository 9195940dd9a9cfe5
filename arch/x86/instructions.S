/* The instruction kernels for x86-64. arch/instructions.h has their contracts. */
#include "arch/instructions.h"
#include "arch/x86/macros.inc"

/* Each sum feeds the next as its addend too: cores that fold constants cannot shorten this. */
function ccc_arch_dependent_adds
    mov %rdi, %rax
    mov %rsp, %rdx
1:  .rept CCC_ARCH_ROUND / 2
    add %rdx, %rax
    add %rax, %rdx
    .endr
    repeat_while %rdi
    ret

/* Twelve chains: more than any core keeps in flight. */
.macro independent_integers name, instruction
function \name
    .irp r, rbx, rbp, r12, r13, r14
    push %\r
    .endr
    mov %rsp, %r14
    or $1, %r14
    .p2align 6
1:  .rept CCC_ARCH_ROUND / 12
    .irp r, rax, rbx, rcx, rdx, rsi, rbp, r8, r9, r10, r11, r12, r13
    \instruction %r14, %\r
    .endr
    .endr
    repeat_while %rdi
    .irp r, r14, r13, r12, rbp, rbx
    pop %\r
    .endr
    ret
.endm
independent_integers ccc_arch_independent_adds, add
independent_integers ccc_arch_independent_multiplies, imul

.macro mix vectors:vararg
    .irp vector, \vectors
    lea (%rsi,%rsi), %eax
    lea (%rsi,%rsi), %ecx
    mov (%rsi), %edx
    paddd %xmm7, %xmm\vector
    .endr
.endm

/* The loop's own two instructions stand for the last two, so that a round fills whole cycles. */
function ccc_arch_mixed_instructions
    .p2align 6
1:  .rept CCC_ARCH_ROUND / 24 - 1
    mix 0, 1, 2, 3, 4, 5
    .endr
    mix 0, 1, 2, 3, 4
    mov (%rsi), %edx
    paddd %xmm7, %xmm5
    repeat_while %rdi
    ret

function ccc_arch_dependent_multiplies
    mov $3, %eax
1:  .rept CCC_ARCH_ROUND
    imul %rax, %rax
    .endr
    repeat_while %rdi
    ret

.macro divides name, is_dependent
function \name
    movabs $CCC_ARCH_SQUARE, %r8
    mov $CCC_ARCH_ROOT, %ecx
1:  .rept CCC_ARCH_ROUND
    mov %r8, %rax
    xor %edx, %edx
    div %rcx
    .if \is_dependent
    mov %rax, %rcx
    .endif
    .endr
    repeat_while %rdi
    ret
.endm
divides ccc_arch_dependent_divides, 1
divides ccc_arch_independent_divides, 0

/* One chain, or twelve. A square root is taken of the chain's own register. */
.macro chains name, instruction, registers:vararg
function \name
    movabs $CCC_ARCH_ABOVE_ONE, %rax
    movq %rax, %xmm15
    movabs $CCC_ARCH_BELOW_ONE, %rax
    .set count, 0
    .irp r, \registers
    movq %rax, %xmm\r
    .set count, count + 1
    .endr
    .p2align 6
1:  .rept CCC_ARCH_ROUND / count
    .irp r, \registers
    .ifc \instruction, sqrtsd
    sqrtsd %xmm\r, %xmm\r
    .else
    \instruction %xmm15, %xmm\r
    .endif
    .endr
    .endr
    repeat_while %rdi
    ret
.endm

.macro both_chains name, instruction
chains ccc_arch_dependent_\name, \instruction, 0
chains ccc_arch_independent_\name, \instruction, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
.endm
both_chains float_adds, addsd
both_chains float_multiplies, mulsd
both_chains float_divides, divsd
both_chains roots, sqrtsd
both_chains vector_adds, paddd

/* The words of two lines in order, since some cores pair only stores to one line. */
.macro accesses name, access:vararg
function \name
    .p2align 6
1:  .set at, 0
    .rept CCC_ARCH_ROUND
    \access
    .set at, (at + 8) % 128
    .endr
    repeat_while %rdi
    ret
.endm
accesses ccc_arch_independent_loads, mov at(%rsi), %rax
accesses ccc_arch_independent_float_loads, movsd at(%rsi), %xmm0
accesses ccc_arch_independent_stores, mov %rdi, at(%rsi)
accesses ccc_arch_independent_float_stores, movsd %xmm0, at(%rsi)

/* The add changes the value, which a core could otherwise predict. */
function ccc_arch_forwarded_stores
    lea -64(%rsi), %rdx
    mov $8, %ecx
1:  .rept CCC_ARCH_ROUND
    mov %rax, (%rsi)
    mov (%rdx,%rcx,8), %rax
    add %rsi, %rax
    .endr
    repeat_while %rdi
    ret

function ccc_arch_forwarded_stack_stores
1:  .rept CCC_ARCH_ROUND
    mov %rax, -8(%rsp)
    mov -8(%rsp), %rax
    add %rsi, %rax
    .endr
    repeat_while %rdi
    ret

function ccc_arch_forwarded_float_stores
    lea -64(%rsi), %rdx
    mov $8, %ecx
1:  .rept CCC_ARCH_ROUND
    movsd %xmm0, (%rsi)
    movsd (%rdx,%rcx,8), %xmm0
    .endr
    repeat_while %rdi
    ret

/* Eight branches, which the fastest target buffer holds, each in a fetch block of its own. */
function ccc_arch_taken_branches
    imul $CCC_ARCH_ROUND / 8, %rdi
    .p2align 6
1:  .rept 7
    test %rsi, %rsi
    jnz 2f
    .p2align 6
2:
    .endr
    repeat_while %rdi
    ret

/* Four call sites, spaced as in ordinary code, since a fetch block holds few predicted branches. */
function ccc_arch_calls
    imul $CCC_ARCH_ROUND / 4, %rdi
    .p2align 6
1:  .rept 4
    .p2align 4
    call 2f
    .endr
    repeat_while %rdi
    ret
    .p2align 6
2:  lea 1(%rdi), %rax
    ret

function ccc_arch_steady_branches
    xor %r8d, %r8d
    jmp .Lbranches

/* Each branch is taken if the mask meets the next bit of a word from a multiplicative generator. */
function ccc_arch_random_branches
    movabs $1 << 63, %r8
.Lbranches:
    lea (%rdi,%rdi,2), %rdi
    movabs $0xd1342543de82ef95, %rcx
    mov (%rsi), %rdx
    or $1, %rdx
1:  mov %rdx, %rax
    imul %rcx, %rdx
    .rept CCC_ARCH_ROUND / 3
    add %rax, %rax
    test %r8, %rax
    jnz 2f
    nop
2:
    .endr
    repeat_while %rdi
    ret

function ccc_arch_atomic_adds
    imul $CCC_ARCH_ROUND, %rdi
    mov $1, %eax
1:  lock xadd %rax, (%rsi)
    repeat_while %rdi
    ret
