/* What the Valgrind tool must know of a program's machine code, and VEX does not tell it. */
#ifndef CCC_ARCH_GUEST_H
#define CCC_ARCH_GUEST_H

#include <stdint.h>

/* Registers are offsets into VEX's guest state. */
#define CCC_NO_REGISTER (-1)

struct ccc_guest_registers {
    int integers, integer_count; /* eight bytes each */
    int vectors, vector_count, vector_size;
    int flags, flags_size;
    int call_pushes; /* bytes */
};
extern const struct ccc_guest_registers ccc_guest_registers;

enum ccc_guest_kind {
    CCC_GUEST_ORDINARY,
    CCC_GUEST_PREFETCH, /* which VEX drops */
    CCC_GUEST_STRING,   /* which VEX runs once for each element, and once more */
};

struct ccc_guest_instruction {
    enum ccc_guest_kind kind;

    /* A prefetch of base + (index << shift) + displacement. */
    int base, index, shift;
    bool narrow_index, signed_index; /* its low 32 bits, extended */
    int64_t displacement;

    /* A string instruction's registers. It need not have all of the first three. */
    int written, read, compared, count;
    uint32_t element_size;
};

struct ccc_guest_instruction ccc_decode_guest(const uint8_t *code, uint32_t size);

#endif
