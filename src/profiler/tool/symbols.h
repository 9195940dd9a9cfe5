/* The function, file and line of an address. Each text and function is kept once, and numbered. */
#ifndef CCC_PROFILER_TOOL_SYMBOLS_H
#define CCC_PROFILER_TOOL_SYMBOLS_H

#include "profiler/model/calls.h"
#include "profiler/tool/valgrind.h"

struct ccc_place {
    uint32_t file, line;
};

struct ccc_symbol {
    VgHashNode node;
    struct ccc_function function;
    uint32_t number, name, object;
    struct ccc_place start;
    bool unnamed; /* it stands for all of an object's code that has no symbol */
};

/* Functions that have this name, which may be null, are selected. */
void ccc_symbols_open(const char *only);

struct ccc_symbol *ccc_symbol_at(Addr address);
struct ccc_place ccc_place_at(Addr address);

/* By number; null after the last. */
const char *ccc_text_numbered(uint32_t number);
const struct ccc_symbol *ccc_symbol_numbered(uint32_t number);

static inline const struct ccc_symbol *ccc_symbol_of(const struct ccc_function *function)
{
    return (const void *)((const char *)function - offsetof(struct ccc_symbol, function));
}

#endif
