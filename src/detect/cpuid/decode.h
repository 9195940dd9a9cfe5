/* What CPUID values mean. Pure functions, so that any host can read any x86 machine's dump. */
#ifndef CCC_DETECT_CPUID_DECODE_H
#define CCC_DETECT_CPUID_DECODE_H

#include "detect/view.h"

struct ccc_registers {
    uint32_t eax, ebx, ecx, edx;
};

/* One CPU. It is asked only for leaves within the ranges that it announces. */
struct ccc_cpuid {
    struct ccc_registers (*ask)(const void *context, uint32_t leaf, uint32_t subleaf);
    const void *context;
};

/* Fills in the texts but the fingerprint. Returns the family, model and stepping word. */
uint32_t ccc_cpuid_host(const struct ccc_cpuid *cpuid, struct ccc_host *host);

/* Whether the CPU says that it has cores of several designs. */
bool ccc_cpuid_is_hybrid(const struct ccc_cpuid *cpuid);

/* Whether a dump of this CPU must go on after this subleaf, and may have more to say of caches. */
bool ccc_cpuid_ends_early(const struct ccc_cpuid *cpuid, uint32_t leaf, uint32_t subleaf);

/* Adds this CPU, with its caches, to the view. */
bool ccc_cpuid_add_cpu(const struct ccc_cpuid *cpuid, int number, struct ccc_view *view,
                       struct ccc_report *report);

/* Reads a dump in any format of formats.h into a zeroed view. */
bool ccc_read_cpuid_dump(const char *path, struct ccc_view *view, struct ccc_report *report);

/* Declares the cache that a descriptor byte of leaf 2 stands for, if any. False if it is unknown.
 */
bool ccc_cpuid_declare_descriptor(struct ccc_core *core, uint8_t descriptor, bool is_xeon_mp);

#endif
