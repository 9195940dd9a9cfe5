/* The instruction cache's kernel for arm64. arch/fetch.h has its contract. */
#include "arch/fetch.h"
#include "arch/arm64/macros.inc"

/* Four times the largest instruction cache of an arm64 core, which is Apple's. */
#define CODE_SIZE (768 << 10)

/* chkfeat clears the bit if the guarded control stack is on, and does nothing on older cores. */
function ccc_arch_code_size
    mov x16, #1
    hint #40
    mov x0, #CODE_SIZE
    mul x0, x0, x16
    ret

/*
 * Both calls leave predictions that are wrong, so the core speculates into a trap on the way to a
 * slot and on the way back. The second hides whether the branch target buffer knew that return.
 */
    .p2align 12
function ccc_arch_fetch
    mov x7, x30
    adr x6, .Lslots
    adr x5, 4f
    mul x2, x2, x1
    add x1, x0, x1, lsl #2
    mov x3, x0
1:  ldr w4, [x3], #4
    add x4, x4, x6
    cmp x3, x1
    csel x3, x0, x3, eq /* a branch at the end of a lap would be mispredicted now and then */
    bl 2f
5:  b 5b
2:  bl 3f
5:  b 5b
3:  ret x4
4:  repeat_while x2
    mov x30, x7
    ret

    .p2align 12
.Lslots:
    .rept CODE_SIZE / CCC_ARCH_SLOT
    .rept CCC_ARCH_SLOT / 4 - 1
    nop
    .endr
    ret x5
    .endr
