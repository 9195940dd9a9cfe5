/* arm64 machine code, for the Valgrind tool. */
#include "arch/guest.h"

#include <libvex_guest_arm64.h>
#include <stddef.h>

#define OFFSET(name) ((int)offsetof(VexGuestARM64State, guest_##name))

const struct ccc_guest_registers ccc_guest_registers = {
    .integers = OFFSET(X0),
    .integer_count = 32, /* the last is the stack pointer */
    .vectors = OFFSET(Q0),
    .vector_count = 32,
    .vector_size = 16,
    .flags = OFFSET(CC_OP),
    .flags_size = 32,
    .call_pushes = 0,
};

static int field(uint32_t word, int lowest, int width)
{
    return (int)(word >> lowest & ((1U << width) - 1));
}

/* PRFM with an immediate or a register, and PRFUM. Those that fetch code are left out. */
struct ccc_guest_instruction ccc_decode_guest(const uint8_t *code, uint32_t size)
{
    uint32_t word =
        code[0] | (uint32_t)code[1] << 8U | (uint32_t)code[2] << 16U | (uint32_t)code[3] << 24U;
    struct ccc_guest_instruction decoded = {
        .kind = size == 4 && field(word, 3, 1) == 0 ? CCC_GUEST_PREFETCH : CCC_GUEST_ORDINARY,
        .base = OFFSET(X0) + 8 * field(word, 5, 5),
        .index = CCC_NO_REGISTER,
    };

    if ((word & 0xffc00000) == 0xf9800000) {
        decoded.displacement = 8 * field(word, 10, 12);
    } else if ((word & 0xffe00c00) == 0xf8800000) {
        decoded.displacement = field(word, 12, 8) - 256 * field(word, 20, 1);
    } else if ((word & 0xffe00c00) == 0xf8a00800) {
        if (field(word, 16, 5) != 31)
            decoded.index = OFFSET(X0) + 8 * field(word, 16, 5);
        decoded.shift = 3 * field(word, 12, 1);
        decoded.narrow_index = !field(word, 13, 1);
        decoded.signed_index = field(word, 15, 1);
    } else {
        decoded.kind = CCC_GUEST_ORDINARY;
    }
    return decoded;
}
