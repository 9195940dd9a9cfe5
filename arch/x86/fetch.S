/* The instruction cache's kernel for x86-64. arch/fetch.h has its contract. */
#include "arch/fetch.h"
#include "arch/x86/macros.inc"

/* Four times the largest instruction cache of an x86 core. */
#define CODE_SIZE (256 << 10)

/* Without a shadow stack, rdssp does nothing. */
function ccc_arch_code_size
    xor %edx, %edx
    rdsspq %rdx
    xor %eax, %eax
    mov $CODE_SIZE, %ecx
    test %rdx, %rdx
    cmovz %ecx, %eax
    ret

/*
 * Both calls leave addresses that are overwritten, so the core speculates into a trap on the way to
 * a slot and on the way back. The second hides whether the branch target buffer knew that return.
 */
    .p2align 12
function ccc_arch_fetch
    lea .Lslots(%rip), %r8
    lea 4f(%rip), %r9
    imul %rsi, %rdx
    lea (%rdi,%rsi,4), %rsi
    mov %rdi, %rcx
1:  mov (%rcx), %eax
    add %r8, %rax
    add $4, %rcx
    cmp %rsi, %rcx
    cmove %rdi, %rcx /* a branch at the end of a lap would be mispredicted now and then */
    call 2f
5:  lfence
    jmp 5b
2:  mov %r9, (%rsp)
    call 3f
5:  lfence
    jmp 5b
3:  mov %rax, (%rsp)
    ret
4:  repeat_while %rdx
    ret

    .p2align 12
.Lslots:
    .rept CODE_SIZE / CCC_ARCH_SLOT
    .fill CCC_ARCH_SLOT - 1, 1, 0x90
    ret
    .endr
