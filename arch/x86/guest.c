/* x86-64 machine code, for the Valgrind tool. */
#include "arch/guest.h"

#include <libvex_guest_amd64.h>
#include <stddef.h>

#define OFFSET(name) ((int)offsetof(VexGuestAMD64State, guest_##name))
#define REX_W 8
#define REX_X 2
#define REX_B 1

const struct ccc_guest_registers ccc_guest_registers = {
    .integers = OFFSET(RAX),
    .integer_count = 16,
    .vectors = OFFSET(YMM0),
    .vector_count = 17, /* VEX has one more, for itself */
    .vector_size = 32,
    .flags = OFFSET(CC_OP),
    .flags_size = 32,
    .call_pushes = 8,
};

/* The guest state has them in the order of their encoding. */
static int numbered(int low_bits, bool extended)
{
    return OFFSET(RAX) + 8 * (low_bits + 8 * extended);
}

/* From the ModRM byte up to `end`. */
static struct ccc_guest_instruction prefetch(const uint8_t *at, const uint8_t *end, int rex)
{
    struct ccc_guest_instruction decoded = {.kind = CCC_GUEST_PREFETCH, .index = CCC_NO_REGISTER};
    int mode = *at >> 6, base = *at & 7;
    bool has_sib = base == 4;

    if (has_sib) {
        int index = *++at >> 3 & 7;

        if (index != 4 || (rex & REX_X))
            decoded.index = numbered(index, rex & REX_X);
        decoded.shift = *at >> 6;
        base = *at & 7;
    }
    decoded.base = mode == 0 && base == 5 ? CCC_NO_REGISTER : numbered(base, rex & REX_B);
    at++;
    for (const uint8_t *byte = end; byte > at; byte--)
        decoded.displacement =
            decoded.displacement * 256 + byte[-1] - (byte == end && byte[-1] > 127 ? 256 : 0);
    if (decoded.base == CCC_NO_REGISTER && !has_sib)
        decoded.displacement += (int64_t)(uintptr_t)end;
    return decoded;
}

static struct ccc_guest_instruction string(int opcode, uint32_t word_size)
{
    bool moves = opcode / 2 == 0xa4 / 2, compares = opcode / 2 == 0xa6 / 2;
    bool stores = opcode / 2 == 0xaa / 2, scans = opcode / 2 == 0xae / 2;

    return (struct ccc_guest_instruction){
        .kind = moves || compares || stores || scans ? CCC_GUEST_STRING : CCC_GUEST_ORDINARY,
        .written = moves || stores ? OFFSET(RDI) : CCC_NO_REGISTER,
        .read = moves || compares ? OFFSET(RSI) : CCC_NO_REGISTER,
        .compared = compares || scans ? OFFSET(RDI) : CCC_NO_REGISTER,
        .count = OFFSET(RCX),
        .element_size = opcode % 2 ? word_size : 1,
    };
}

struct ccc_guest_instruction ccc_decode_guest(const uint8_t *code, uint32_t size)
{
    const uint8_t *at = code, *end = code + size;
    bool repeats = false, halves = false;
    int rex = 0;

    for (; at + 1 < end && (*at == 0xf2 || *at == 0xf3 || *at == 0x66); at++) {
        halves |= *at == 0x66;
        repeats |= *at != 0x66;
    }
    if (at + 1 < end && *at >> 4 == 4)
        rex = *at++;
    if (repeats && at + 1 == end)
        return string(*at, rex & REX_W ? 8 : halves ? 2 : 4);
    if (end - at >= 3 && at[0] == 0x0f && (at[1] == 0x18 || at[1] == 0x0d) && at[2] >> 6 != 3 &&
        (at[2] >> 3 & 7) < 4)
        return prefetch(at + 2, end, rex);
    return (struct ccc_guest_instruction){.kind = CCC_GUEST_ORDINARY};
}
