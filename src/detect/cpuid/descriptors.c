/* The descriptors of CPUID leaf 2. */
#include <string.h>

#include "detect/cpuid/decode.h"

#define D CCC_DATA
#define I CCC_INSTRUCTION
#define U CCC_UNIFIED

/* A 4 MiB cache that is the L3 of the Xeon MP of family 15, model 6, and the L2 of all others. */
#define AMBIGUOUS 0x49

/* clang-format off */
static const struct {
    uint8_t code, level, type;
    uint16_t kib;
    uint8_t ways, line;
} descriptors[] = {
    {0x06, 1, I, 8, 4, 32},       {0x08, 1, I, 16, 4, 32},      {0x09, 1, I, 32, 4, 64},
    {0x0a, 1, D, 8, 2, 32},       {0x0c, 1, D, 16, 4, 32},      {0x0d, 1, D, 16, 4, 64},
    {0x0e, 1, D, 24, 6, 64},      {0x1d, 2, U, 128, 2, 64},     {0x21, 2, U, 256, 8, 64},
    {0x22, 3, U, 512, 4, 64},     {0x23, 3, U, 1024, 8, 64},    {0x24, 2, U, 1024, 16, 64},
    {0x25, 3, U, 2048, 8, 64},    {0x29, 3, U, 4096, 8, 64},    {0x2c, 1, D, 32, 8, 64},
    {0x30, 1, I, 32, 8, 64},      {0x39, 2, U, 128, 4, 64},     {0x3a, 2, U, 192, 6, 64},
    {0x3b, 2, U, 128, 2, 64},     {0x3c, 2, U, 256, 4, 64},     {0x3d, 2, U, 384, 6, 64},
    {0x3e, 2, U, 512, 4, 64},     {0x3f, 2, U, 256, 2, 64},     {0x41, 2, U, 128, 4, 32},
    {0x42, 2, U, 256, 4, 32},     {0x43, 2, U, 512, 4, 32},     {0x44, 2, U, 1024, 4, 32},
    {0x45, 2, U, 2048, 4, 32},    {0x46, 3, U, 4096, 4, 64},    {0x47, 3, U, 8192, 8, 64},
    {0x48, 2, U, 3072, 12, 64},   {0x49, 2, U, 4096, 16, 64},   {0x4a, 3, U, 6144, 12, 64},
    {0x4b, 3, U, 8192, 16, 64},   {0x4c, 3, U, 12288, 12, 64},  {0x4d, 3, U, 16384, 16, 64},
    {0x4e, 2, U, 6144, 24, 64},   {0x60, 1, D, 16, 8, 64},      {0x66, 1, D, 8, 4, 64},
    {0x67, 1, D, 16, 4, 64},      {0x68, 1, D, 32, 4, 64},      {0x78, 2, U, 1024, 4, 64},
    {0x79, 2, U, 128, 8, 64},     {0x7a, 2, U, 256, 8, 64},     {0x7b, 2, U, 512, 8, 64},
    {0x7c, 2, U, 1024, 8, 64},    {0x7d, 2, U, 2048, 8, 64},    {0x7f, 2, U, 512, 2, 64},
    {0x80, 2, U, 512, 8, 64},     {0x81, 2, U, 128, 8, 32},     {0x82, 2, U, 256, 8, 32},
    {0x83, 2, U, 512, 8, 32},     {0x84, 2, U, 1024, 8, 32},    {0x85, 2, U, 2048, 8, 32},
    {0x86, 2, U, 512, 4, 64},     {0x87, 2, U, 1024, 8, 64},    {0xd0, 3, U, 512, 4, 64},
    {0xd1, 3, U, 1024, 4, 64},    {0xd2, 3, U, 2048, 4, 64},    {0xd6, 3, U, 1024, 8, 64},
    {0xd7, 3, U, 2048, 8, 64},    {0xd8, 3, U, 4096, 8, 64},    {0xdc, 3, U, 1536, 12, 64},
    {0xdd, 3, U, 3072, 12, 64},   {0xde, 3, U, 6144, 12, 64},   {0xe2, 3, U, 2048, 16, 64},
    {0xe3, 3, U, 4096, 16, 64},   {0xe4, 3, U, 8192, 16, 64},   {0xea, 3, U, 12288, 24, 64},
    {0xeb, 3, U, 18432, 24, 64},  {0xec, 3, U, 24576, 24, 64},
};

/* Nothing, TLBs, "no outer cache", trace caches (which have no bytes), prefetching, other leaves. */
static const uint8_t others[] = {
    0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x0b, 0x40, 0x4f, 0x50, 0x51, 0x52, 0x55, 0x56, 0x57, 0x59,
    0x5a, 0x5b, 0x5c, 0x5d, 0x61, 0x63, 0x64, 0x6a, 0x6b, 0x6c, 0x6d, 0x70, 0x71, 0x72, 0x73, 0x76,
    0xa0, 0xb0, 0xb1, 0xb2, 0xb3, 0xb4, 0xb5, 0xb6, 0xba, 0xc0, 0xc1, 0xc2, 0xc3, 0xc4, 0xca, 0xf0,
    0xf1, 0xfe, 0xff,
};
/* clang-format on */

bool ccc_cpuid_declare_descriptor(struct ccc_core *core, uint8_t descriptor, bool is_xeon_mp)
{
    for (size_t i = 0; i < CCC_COUNT(descriptors); i++) {
        if (descriptors[i].code != descriptor)
            continue;
        ccc_declare(core, CCC_CPUID,
                    descriptor == AMBIGUOUS && is_xeon_mp ? 3 : descriptors[i].level,
                    descriptors[i].type,
                    (struct ccc_geometry){descriptors[i].kib * 1024, descriptors[i].ways,
                                          descriptors[i].line});
        return true;
    }
    return memchr(others, descriptor, sizeof others) != nullptr;
}
