#include "profiler/tool/code.h"

/* The longest stub: arm64's, with a landing pad and an authentication. */
#define LONGEST_STUB 6

VgHashTable *ccc_codes, *ccc_calls;

static void *copy_of(const void *items, size_t size)
{
    return VG_(memcpy)(VG_(perm_malloc)(size + 1, 8), items, size);
}

/* Other code can come to the same address, by dlclose() or from a compiler in the program. */
static Word compare_codes(const void *left, const void *right)
{
    const struct ccc_code *a = left, *b = right;

    if (a->symbol != b->symbol || a->exit != b->exit || a->block.size != b->block.size ||
        a->block.ending != b->block.ending || a->block.instructions != b->block.instructions ||
        a->block.node_count != b->block.node_count)
        return 1;
    for (uint32_t i = 0; i < a->block.node_count; i++) {
        if (VG_(memcmp)(&a->block.nodes[i], &b->block.nodes[i], offsetof(struct ccc_node, address)))
            return 1;
    }
    return 0;
}

struct ccc_code *ccc_keep_code(const struct ccc_builder *builder,
                               const struct ccc_instruction *instructions, enum ccc_exit exit)
{
    const struct ccc_block *block = &builder->block;
    struct ccc_code wanted = {
        .node.key = block->address, .symbol = ccc_symbol_at(block->address), .block = *block};
    const char *name;

    if (exit == CCC_FORWARDS && !(wanted.symbol->unnamed && block->instructions <= LONGEST_STUB))
        exit = CCC_GOES_ON;
    wanted.exit = (uint8_t)exit;

    struct ccc_code *code = VG_(HT_gen_lookup)(ccc_codes, &wanted, compare_codes);
    if (code)
        return code;
    code = copy_of(&wanted, sizeof wanted);
    code->block.nodes = copy_of(block->nodes, block->node_count * sizeof *block->nodes);
    code->instructions = copy_of(instructions, block->instructions * sizeof *instructions);
    code->owners = copy_of(builder->owners, block->node_count);
    code->is_entry = VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), block->address, &name);
    VG_(HT_add_node)(ccc_codes, code);
    return code;
}

static Word compare_calls(const void *left, const void *right)
{
    const struct ccc_call *a = left, *b = right;

    return a->site != b->site || a->arc->callee != b->arc->callee;
}

struct ccc_arc *ccc_find_arc(struct ccc_code *site, struct ccc_function *callee, size_t event_count)
{
    struct ccc_arc arc = {.callee = callee};
    struct ccc_call wanted = {{.key = (UWord)site + 31 * (UWord)callee}, site, &arc};
    struct ccc_call *call = VG_(HT_gen_lookup)(ccc_calls, &wanted, compare_calls);

    if (!call) {
        call = copy_of(&wanted, sizeof wanted);
        call->arc = ccc_allocate(sizeof arc + event_count * sizeof *arc.events);
        call->arc->callee = callee;
        VG_(HT_add_node)(ccc_calls, call);
    }
    return site->last_arc = call->arc;
}
