#include "profiler/model/builder.h"

void ccc_begin_block(struct ccc_builder *builder, const struct ccc_parameters *parameters,
                     uint64_t address)
{
    builder->parameters = parameters;
    builder->block = (struct ccc_block){.address = address, .nodes = builder->nodes};
    builder->slots_used = builder->temporaries = 0;
    for (size_t i = 0; i < CCC_COUNT(builder->busy_ps); i++)
        builder->busy_ps[i] = 0;
    for (size_t i = 0; i < CCC_COUNT(builder->written); i++)
        builder->written[i] = false;
}

void ccc_begin_instruction(struct ccc_builder *builder, uint32_t size)
{
    builder->block.size += size;
    builder->block.instructions++;
    builder->slots_used++;
}

void ccc_use_unit(struct ccc_builder *builder, enum ccc_operation operation)
{
    builder->busy_ps[operation] += builder->parameters->operations[operation].throughput_ps;
}

static uint32_t slots_ps(const struct ccc_builder *builder, uint32_t slots)
{
    return slots * builder->parameters->operations[CCC_SIMPLE].latency_ps /
           builder->parameters->width;
}

static uint32_t longer(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static struct ccc_value in_slot(uint8_t slot)
{
    return (struct ccc_value){.sources = {slot}};
}

struct ccc_value ccc_get(struct ccc_builder *builder, uint8_t slot)
{
    builder->block.reads_flags |= slot == CCC_CONDITION_SLOT;
    return builder->written[slot] ? builder->registers[slot] : in_slot(slot);
}

void ccc_put(struct ccc_builder *builder, uint8_t slot, struct ccc_value value)
{
    builder->registers[slot] = value;
    builder->written[slot] = slot != CCC_READY_SLOT;
}

struct ccc_value ccc_later_by(struct ccc_value value, uint32_t ps)
{
    value.dispatch_delay += ps;
    for (int i = 0; i < 2; i++)
        value.delays[i] += value.sources[i] ? ps : 0;
    return value;
}

struct ccc_value ccc_delay(const struct ccc_builder *builder, struct ccc_value value, uint32_t ps)
{
    value.dispatch_delay = longer(value.dispatch_delay, slots_ps(builder, builder->slots_used - 1));
    return ccc_later_by(value, ps);
}

/* A block that outgrows the nodes or the slots reuses them, and so only loses dependencies. */
static struct ccc_node *add_node(struct ccc_builder *builder, enum ccc_node_kind kind,
                                 struct ccc_value start)
{
    uint32_t index = builder->block.node_count - (builder->block.node_count == CCC_BLOCK_NODES);

    builder->block.node_count = index + 1;
    builder->owners[index] = (uint8_t)(builder->block.instructions - 1);
    builder->nodes[index] = (struct ccc_node){
        .kind = (uint8_t)kind,
        .result = (uint8_t)(CCC_FIRST_TEMPORARY +
                            builder->temporaries++ % (CCC_SLOTS - CCC_FIRST_TEMPORARY)),
        .sources = {start.sources[0], start.sources[1]},
        .delays = {start.delays[0], start.delays[1]},
        .dispatch_delay = start.dispatch_delay,
        .site = (uint8_t)(ccc_scatter(builder->block.address + builder->block.size + kind) >> 56),
    };
    return &builder->nodes[index];
}

/* The same value from one slot, which an earlier node may hold already but for a delay. */
static struct ccc_value narrow(struct ccc_builder *builder, struct ccc_value value)
{
    for (uint32_t i = builder->block.node_count; i-- > 0;) {
        const struct ccc_node *node = &builder->nodes[i];
        uint32_t delay = value.delays[0] - node->delays[0];

        if (node->kind == CCC_COMPUTE_NODE && node->sources[0] == value.sources[0] &&
            node->sources[1] == value.sources[1] && node->delays[0] <= value.delays[0] &&
            node->delays[1] + delay == value.delays[1] &&
            node->dispatch_delay + delay <= value.dispatch_delay)
            return (struct ccc_value){{node->result}, {delay}, value.dispatch_delay};
    }
    return in_slot(add_node(builder, CCC_COMPUTE_NODE, value)->result);
}

static bool add_source(struct ccc_value *value, uint8_t slot, uint32_t delay)
{
    for (int i = 0; slot && i < 2; i++) {
        if (value->sources[i] == slot || !value->sources[i]) {
            value->sources[i] = slot;
            value->delays[i] = longer(value->delays[i], delay);
            return true;
        }
    }
    return !slot;
}

struct ccc_value ccc_join(struct ccc_builder *builder, struct ccc_value a, struct ccc_value b)
{
    for (;;) {
        struct ccc_value both = a;

        both.dispatch_delay = longer(a.dispatch_delay, b.dispatch_delay);
        if (add_source(&both, b.sources[0], b.delays[0]) &&
            add_source(&both, b.sources[1], b.delays[1]))
            return both;
        if (a.sources[1])
            a = narrow(builder, a);
        else
            b = narrow(builder, b);
    }
}

static struct ccc_node *add_operation(struct ccc_builder *builder, enum ccc_node_kind kind,
                                      struct ccc_value operands)
{
    return add_node(builder, kind, ccc_delay(builder, operands, 0));
}

struct ccc_value ccc_load(struct ccc_builder *builder, struct ccc_value address,
                          enum ccc_operation store)
{
    const struct ccc_parameters *parameters = builder->parameters;
    struct ccc_node *node = add_operation(builder, CCC_LOAD_NODE, address);

    node->latency_ps = parameters->levels[0].latency_ps;
    node->extra_ps = parameters->operations[store].latency_ps;
    ccc_use_unit(builder, CCC_LOAD);
    if (store == CCC_FLOAT_STORE)
        ccc_use_unit(builder, CCC_FLOAT_LOAD);
    return in_slot(node->result);
}

void ccc_store(struct ccc_builder *builder, struct ccc_value address_and_data,
               enum ccc_operation store)
{
    add_operation(builder, CCC_STORE_NODE, address_and_data);
    ccc_use_unit(builder, CCC_STORE);
    if (store == CCC_FLOAT_STORE)
        ccc_use_unit(builder, store);
}

void ccc_prefetch(struct ccc_builder *builder, struct ccc_value address)
{
    add_operation(builder, CCC_PREFETCH_NODE, address);
    ccc_use_unit(builder, CCC_LOAD);
}

struct ccc_value ccc_divide(struct ccc_builder *builder, struct ccc_value operands,
                            enum ccc_operation operation)
{
    struct ccc_node *node = add_operation(
        builder, operation == CCC_INTEGER_DIVIDE ? CCC_INTEGER_DIVIDE_NODE : CCC_FLOAT_DIVIDE_NODE,
        operands);

    node->latency_ps = builder->parameters->operations[operation].latency_ps;
    node->extra_ps = builder->parameters->operations[operation].throughput_ps;
    return in_slot(node->result);
}

struct ccc_value ccc_fence(struct ccc_builder *builder, struct ccc_value operands)
{
    return in_slot(add_operation(builder, CCC_FENCE_NODE, operands)->result);
}

void ccc_call_or_return(struct ccc_builder *builder)
{
    builder->block.fetch_ps = builder->parameters->operations[CCC_CALL].throughput_ps / 2;
}

static bool reads(const uint8_t sources[2], uint8_t slot)
{
    return sources[0] == slot || sources[1] == slot;
}

static void rename_in(uint8_t sources[2], uint8_t from, uint8_t to)
{
    for (int i = 0; i < 2; i++)
        sources[i] = sources[i] == from ? to : sources[i];
}

/* Lets the node that computes a register's value write it, unless a later one needs the old one. */
static bool write_directly(struct ccc_builder *builder, uint8_t slot, struct ccc_value value)
{
    uint32_t index = builder->block.node_count;

    if (value.sources[0] < CCC_FIRST_TEMPORARY || value.sources[1] || value.delays[0])
        return false;
    while (builder->nodes[--index].result != value.sources[0]) {
        if (reads(builder->nodes[index].sources, slot) || builder->nodes[index].result == slot)
            return false;
    }
    builder->nodes[index].result = slot;
    while (++index < builder->block.node_count)
        rename_in(builder->nodes[index].sources, value.sources[0], slot);
    rename_in(builder->block.condition.sources, value.sources[0], slot);
    for (size_t other = 0; other < CCC_FIRST_TEMPORARY; other++)
        rename_in(builder->registers[other].sources, value.sources[0], slot);
    return true;
}

/* All registers change at once, so one that reads another's old value is computed first. */
static void write_register(struct ccc_builder *builder, uint8_t slot)
{
    builder->written[slot] = false;
    for (size_t other = 0; other < CCC_FIRST_TEMPORARY; other++) {
        struct ccc_value *value = &builder->registers[other];

        if (builder->written[other] && reads(value->sources, slot))
            *value = in_slot(add_node(builder, CCC_COMPUTE_NODE, *value)->result);
    }
    if (!write_directly(builder, slot, builder->registers[slot]))
        add_node(builder, CCC_COMPUTE_NODE, builder->registers[slot])->result = slot;
}

/* A core can rename a store only if the load's base register has not changed since. */
static void forbid_renaming(struct ccc_builder *builder)
{
    const struct ccc_parameters *parameters = builder->parameters;

    for (uint32_t i = 0; i < builder->block.node_count; i++) {
        struct ccc_node *node = &builder->nodes[i];
        uint8_t base = node->sources[0];

        if (node->kind == CCC_LOAD_NODE && (base >= CCC_FIRST_TEMPORARY || builder->written[base]))
            node->extra_ps = longer(node->extra_ps, parameters->operations[CCC_STORE].latency_ps);
    }
}

/*
 * Only a mispredict needs the condition, so it gets no node if the slots that the block leaves
 * still tell: it reads no register that changes, or only a counter that then stands in for itself.
 */
static void set_condition(struct ccc_builder *builder, struct ccc_value condition)
{
    struct ccc_value later = condition;

    for (int i = 0; i < 2; i++) {
        uint8_t slot = later.sources[i];

        if (slot >= CCC_FIRST_TEMPORARY || !builder->written[slot])
            continue;

        const struct ccc_value *next = &builder->registers[slot];
        if (next->sources[0] != slot || next->sources[1] || next->delays[0] > later.delays[i]) {
            later = in_slot(add_node(builder, CCC_COMPUTE_NODE, condition)->result);
            break;
        }
        later.delays[i] -= next->delays[0];
    }
    builder->block.condition = later;
}

void ccc_end_block(struct ccc_builder *builder, enum ccc_ending ending, struct ccc_value condition)
{
    const struct ccc_parameters *parameters = builder->parameters;
    struct ccc_block *block = &builder->block;

    if (ending == CCC_CONDITIONAL || ending == CCC_INDIRECT) {
        set_condition(builder, ccc_delay(builder, condition, 0));
        builder->slots_used -= ending == CCC_CONDITIONAL && builder->slots_used > 1;
    }
    forbid_renaming(builder);
    for (uint8_t slot = 0; slot < CCC_FIRST_TEMPORARY; slot++) {
        if (builder->written[slot])
            write_register(builder, slot);
    }
    block->reach =
        longer(builder->parameters->window, block->instructions / 2U + CCC_WINDOW_GROUP) -
        block->instructions / 2U;
    if (ending != CCC_FALLS_THROUGH && !block->fetch_ps)
        block->fetch_ps = parameters->operations[CCC_TAKEN_BRANCH].throughput_ps;
    block->ending = (uint8_t)ending;
    block->dispatch_ps = slots_ps(builder, builder->slots_used);
    for (size_t i = 0; i < CCC_COUNT(builder->busy_ps); i++)
        block->dispatch_ps = longer(block->dispatch_ps, builder->busy_ps[i]);
}
