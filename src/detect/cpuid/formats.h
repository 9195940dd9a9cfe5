/* One line of a dump by `cpuid -r`, AIDA64, libcpuid or hwloc-gather-cpuid. */
#ifndef CCC_DETECT_CPUID_FORMATS_H
#define CCC_DETECT_CPUID_FORMATS_H

#include "detect/cpuid/decode.h"

struct ccc_leaf {
    uint32_t leaf, subleaf;
    struct ccc_registers registers;
};

enum ccc_line_kind {
    CCC_OTHER_LINE, /* such as a title or a shell prompt */
    CCC_HEADING,
    CCC_LEAF,
    CCC_DAMAGED_LEAF,
};

struct ccc_dump_line {
    enum ccc_line_kind kind;
    long cpu; /* of a heading */
    struct ccc_leaf leaf;
    bool has_subleaf;
    bool loose;     /* the format may repeat leaves, and headings may be missing or start again */
    bool maybe_cut; /* the last value has fewer digits than its format writes */
    const char *expected; /* what a damaged leaf should look like */
};

/* `text` is in lower case, with a space for any other blank. */
struct ccc_dump_line ccc_parse_dump_line(const char *text);

#endif
