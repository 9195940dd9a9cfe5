/* The memory kernels for arm64. arch.h has their contracts. */
#include "arch/arch.h"
#include "arch/arm64/macros.inc"

/* isb alone does not wait for loads in flight. */
function ccc_arch_ticks
    dsb ld
    isb
    mrs x0, cntvct_el0
    isb
    ret

/* One load instruction for the whole ring, so that no predictor sees a pattern at any address. */
function ccc_arch_chase
1:  ldr x1, [x0, x1]
    repeat_while x2
    mov x0, x1
    ret

/* Each bit of the filler count has a block of that many adds. */
function ccc_arch_chase_apart
1:  ldr x5, [x0, x1]
    mov x1, x2
    mov x2, x5
    .set size, CCC_ARCH_FILLER_STEP
    .rept 8
    tst x4, #size
    b.eq 2f
    .rept size / 8
    .irp r, x6, x7, x8, x9, x10, x11, x12, x13
    add \r, \r, x4
    .endr
    .endr
2:  .set size, 2 * size
    .endr
    repeat_while x3
    ret

/* Distinct targets, or an in-order core would wait for each load. */
function ccc_arch_stream
    lsl x4, x1, #1
    add x5, x4, x1
    lsr x2, x2, #3
2:  mov x6, x0
    mov x7, x2
    .p2align 6
1:  ldr w8, [x6]
    ldr w9, [x6, x1]
    ldr w10, [x6, x4]
    ldr w11, [x6, x5]
    add x6, x6, x1, lsl #2
    ldr w12, [x6]
    ldr w13, [x6, x1]
    ldr w14, [x6, x4]
    ldr w15, [x6, x5]
    add x6, x6, x1, lsl #2
    repeat_while x7
    subs x3, x3, #1
    b.ne 2b
    ret

function ccc_arm64_flush
    dsb sy
1:  ldr w3, [x1], #4
    add x3, x0, x3
    dc civac, x3
    repeat_while x2
    dsb sy
    ret

/* Stores carry an address, not zeros, which some cores elide. */
.macro neon_mover name, instruction
function \name
    add x1, x0, x1
    dup v0.2d, x0
    dup v1.2d, x0
1:  mov x3, x0
2:  .set at, 0
    .rept CCC_ARCH_CHUNK / 32
    \instruction q0, q1, [x3, #at]
    .set at, at + 32
    .endr
    add x3, x3, #CCC_ARCH_CHUNK
    cmp x3, x1
    b.lo 2b
    repeat_while x2
    ret
.endm
neon_mover ccc_arm64_read_neon, ldp
neon_mover ccc_arm64_write_neon, stp

/* For vectors of 32, 64 or 128 bytes, four of which divide a chunk. */
.macro sve_mover name, instruction
function \name
    add x1, x0, x1
    dup z0.d, x0
1:  mov x3, x0
2:  .irp at, 0, 1, 2, 3
    \instruction z0, [x3, #\at, mul vl]
    .endr
    addvl x3, x3, #4
    cmp x3, x1
    b.lo 2b
    repeat_while x2
    ret
.endm
sve_mover ccc_arm64_read_sve, ldr
sve_mover ccc_arm64_write_sve, str
