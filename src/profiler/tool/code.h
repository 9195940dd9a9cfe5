/* Each block that has been translated, with where it is in the source. None is ever forgotten. */
#ifndef CCC_PROFILER_TOOL_CODE_H
#define CCC_PROFILER_TOOL_CODE_H

#include "profiler/model/builder.h"
#include "profiler/tool/symbols.h"

enum ccc_exit {
    CCC_GOES_ON,
    CCC_CALLS,
    CCC_RETURNS,
    CCC_FORWARDS, /* a stub, as in the PLT: the call that led here goes on */
};

struct ccc_instruction {
    struct ccc_place place;
    uint32_t weight; /* its share of the block's computing */
};

struct ccc_code {
    VgHashNode node;
    const struct ccc_code *usual; /* the next block, if going there needs no work; else null */
    struct ccc_block block;
    struct ccc_symbol *symbol;
    struct ccc_arc *last_arc;
    uint8_t exit;
    bool is_entry; /* of its function */
    struct ccc_instruction *instructions;
    uint8_t *owners; /* the instruction of each node */
};

/* The calls from one block to one function. */
struct ccc_call {
    VgHashNode node;
    const struct ccc_code *site;
    struct ccc_arc *arc;
};

extern VgHashTable *ccc_codes, *ccc_calls;

/* Keeps the builder's finished block, unless the same is there from an earlier translation. */
struct ccc_code *ccc_keep_code(const struct ccc_builder *builder,
                               const struct ccc_instruction *instructions, enum ccc_exit exit);

struct ccc_arc *ccc_find_arc(struct ccc_code *site, struct ccc_function *callee,
                             size_t event_count);

#endif
