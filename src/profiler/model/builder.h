/*
 * Turns the data flow of a block into nodes. Arithmetic is folded into delays, so only memory
 * accesses, divisions, joins of three values and the registers that the block leaves need a node.
 */
#ifndef CCC_PROFILER_MODEL_BUILDER_H
#define CCC_PROFILER_MODEL_BUILDER_H

#include "profiler/model/block.h"

#define CCC_BLOCK_NODES 1024
#define CCC_MAX_INSTRUCTIONS 100

struct ccc_builder {
    const struct ccc_parameters *parameters;
    struct ccc_block block;
    uint32_t slots_used; /* for dispatch; a comparison and its branch take one */
    uint32_t busy_ps[CCC_OPERATION_COUNT + 2];
    uint32_t temporaries;
    bool written[CCC_FIRST_TEMPORARY];
    struct ccc_value registers[CCC_FIRST_TEMPORARY];
    struct ccc_node nodes[CCC_BLOCK_NODES];
    uint8_t owners[CCC_BLOCK_NODES]; /* the instruction of each node */
};

void ccc_begin_block(struct ccc_builder *builder, const struct ccc_parameters *parameters,
                     uint64_t address);
void ccc_begin_instruction(struct ccc_builder *builder, uint32_t size);

/* The current instruction takes a turn on a unit for this operation. */
void ccc_use_unit(struct ccc_builder *builder, enum ccc_operation operation);

struct ccc_value ccc_get(struct ccc_builder *builder, uint8_t slot);
void ccc_put(struct ccc_builder *builder, uint8_t slot, struct ccc_value value);

/* Ready when both are. */
struct ccc_value ccc_join(struct ccc_builder *builder, struct ccc_value a, struct ccc_value b);

struct ccc_value ccc_later_by(struct ccc_value value, uint32_t ps);

static inline bool ccc_needs_divider(enum ccc_operation operation)
{
    return operation == CCC_INTEGER_DIVIDE || operation == CCC_FLOAT_DIVIDE ||
           operation == CCC_FLOAT_SQRT;
}

/* The result of an operation of the current instruction that takes this long. */
struct ccc_value ccc_delay(const struct ccc_builder *builder, struct ccc_value value, uint32_t ps);

/*
 * Each of these adds the node builder->block.node_count - 1. `store` is the kind of store from
 * which a load would get its data.
 */
struct ccc_value ccc_load(struct ccc_builder *builder, struct ccc_value address,
                          enum ccc_operation store);
void ccc_store(struct ccc_builder *builder, struct ccc_value address_and_data,
               enum ccc_operation store);
void ccc_prefetch(struct ccc_builder *builder, struct ccc_value address);
struct ccc_value ccc_divide(struct ccc_builder *builder, struct ccc_value operands,
                            enum ccc_operation operation);
struct ccc_value ccc_fence(struct ccc_builder *builder, struct ccc_value operands);

/* The last instruction is one of these, which take longer to follow than other branches. */
void ccc_call_or_return(struct ccc_builder *builder);

/* Completes builder->block, whose nodes are still the builder's. */
void ccc_end_block(struct ccc_builder *builder, enum ccc_ending ending, struct ccc_value condition);

#endif
