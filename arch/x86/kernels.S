/* The memory kernels for x86-64, System V calling convention. arch.h has their contracts. */
#include "arch/arch.h"
#include "arch/x86/macros.inc"

function ccc_arch_ticks
    lfence
    rdtsc
    lfence
    shl $32, %rdx
    or %rdx, %rax
    ret

/* One load instruction for the whole ring, so that no predictor sees a pattern at any address. */
function ccc_arch_chase
    mov %rsi, %rax
1:  mov (%rax), %rax
    repeat_while %rdx
    ret

/* Each bit of the filler count has a block of that many adds. */
function ccc_arch_chase_apart
1:  mov (%rsi), %rax
    mov %rdx, %rsi
    mov %rax, %rdx
    .set size, CCC_ARCH_FILLER_STEP
    .rept 8
    test $size, %r8d
    jz 2f
    .rept size / 4
    .irp r, edi, r9d, r10d, r11d
    add %r8d, %\r
    .endr
    .endr
2:  .set size, 2 * size
    .endr
    repeat_while %rcx
    ret

function ccc_arch_stream
    lea (%rsi,%rsi,2), %r8
    shr $3, %rdx
2:  mov %rdi, %r9
    mov %rdx, %r10
    .p2align 6
1:  .rept 2
    mov (%r9), %eax
    mov (%r9,%rsi), %eax
    mov (%r9,%rsi,2), %eax
    mov (%r9,%r8), %eax
    lea (%r9,%rsi,4), %r9
    .endr
    repeat_while %r10
    dec %rcx
    jnz 2b
    ret

.macro flusher name, instruction
function \name
    mfence
1:  mov (%rsi), %eax
    \instruction (%rdi,%rax)
    add $4, %rsi
    repeat_while %rdx
    mfence
    ret
.endm
flusher ccc_x86_clflush, clflush
flusher ccc_x86_clflushopt, clflushopt

/* Stores carry an address, not zeros, which some cores elide. */
.macro mover name, instruction, register, width, is_store
function \name
    add %rdi, %rsi
    .if \width == 16
    movq %rdi, %xmm0
    punpcklqdq %xmm0, %xmm0
    .else
    mov %rdi, -8(%rsp)
    vbroadcastsd -8(%rsp), \register
    .endif
1:  mov %rdi, %rax
    .p2align 6
2:  .set at, 0
    .rept CCC_ARCH_CHUNK / \width
    .if \is_store
    \instruction \register, at(%rax)
    .else
    \instruction at(%rax), \register
    .endif
    .set at, at + \width
    .endr
    add $CCC_ARCH_CHUNK, %rax
    cmp %rsi, %rax
    jb 2b
    repeat_while %rdx
    .if \width > 16
    vzeroupper
    .endif
    ret
.endm
mover ccc_x86_read_sse, movaps, %xmm0, 16, 0
mover ccc_x86_write_sse, movaps, %xmm0, 16, 1
mover ccc_x86_read_avx, vmovaps, %ymm0, 32, 0
mover ccc_x86_write_avx, vmovaps, %ymm0, 32, 1
mover ccc_x86_read_avx512, vmovaps, %zmm0, 64, 0
mover ccc_x86_write_avx512, vmovaps, %zmm0, 64, 1
