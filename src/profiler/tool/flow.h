/* Follows the data flow of VEX's statements, and builds the model's block from it. */
#ifndef CCC_PROFILER_TOOL_FLOW_H
#define CCC_PROFILER_TOOL_FLOW_H

#include "profiler/tool/code.h"

/* VEX splits an instruction into several operations, but only the slowest of them takes time. */
struct ccc_temporary {
    struct ccc_value operands;
    uint32_t latency_ps; /* still to be added, unless the instruction uses it as an address */
    uint32_t instruction;
    IRTemp root; /* what this is a constant away from */
    bool is_product, in_vector;
    bool indexed; /* the instruction computed it from more than a register and a constant */
};

struct ccc_flow {
    const IRSB *in;
    int stack_pointer; /* its offset in the guest state */
    struct ccc_builder builder;
    struct ccc_instruction instructions[CCC_MAX_INSTRUCTIONS];
    struct ccc_temporary *temporaries;

    uint32_t instruction;         /* counts from 1, across the blocks of one translation */
    enum ccc_operation operation; /* the slowest of the current instruction so far */
    bool writes_vector; /* VEX moves floating-point numbers as integers, so types do not tell */
    bool has_barrier;
    IRTemp load_root, store_root; /* of its last accesses */
    struct ccc_value loaded;
};

/* `mark` is the index of its first statement. */
void ccc_flow_begin_instruction(struct ccc_flow *flow, Int mark);
void ccc_flow_end_instruction(struct ccc_flow *flow);

/* The value of a constant or a temporary. */
struct ccc_value ccc_flow_value(struct ccc_flow *flow, const IRExpr *atom);

/* The value of a register, which may be CCC_NO_REGISTER. */
struct ccc_value ccc_flow_register(struct ccc_flow *flow, int offset);

/* Follows a statement. If that adds a memory access as the last node, returns its address. */
IRExpr *ccc_flow_follow(struct ccc_flow *flow, const IRStmt *statement);

#endif
