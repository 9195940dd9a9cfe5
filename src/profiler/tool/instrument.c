#include "profiler/tool/instrument.h"

#include "arch/guest.h"
#include "profiler/tool/flow.h"
#include "profiler/tool/threads.h"
#include "profiler/tool/tidy.h"

struct translation {
    struct ccc_flow flow;
    IRSB *out;
    size_t patch_count;
    IRConst *patches[CCC_BLOCK_NODES]; /* each is a node's index until the block has its place */
};

static IRExpr *computed(IRSB *out, IRType type, IRExpr *expression)
{
    IRTemp temporary = newIRTemp(out->tyenv, type);

    addStmtToIRSB(out, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *read_register(IRSB *out, int offset)
{
    return offset == CCC_NO_REGISTER ? mkIRExpr_HWord(0)
                                     : computed(out, Ity_I64, IRExpr_Get(offset, Ity_I64));
}

/* Stores the address in the last node. */
static void record_address(struct translation *translation, IRExpr *address)
{
    IRConst *place = IRConst_U64(translation->flow.builder.block.node_count - 1);

    if (translation->patch_count == CCC_BLOCK_NODES)
        return;
    translation->patches[translation->patch_count++] = place;
    addStmtToIRSB(translation->out, IRStmt_Store(Iend_LE, IRExpr_Const(place), address));
}

/* Returns the block as an argument for a call. */
static IRExpr *end_block(struct translation *translation, enum ccc_ending ending,
                         struct ccc_value condition, enum ccc_exit exit)
{
    struct ccc_flow *flow = &translation->flow;

    ccc_end_block(&flow->builder, ending, condition);

    struct ccc_code *code = ccc_keep_code(&flow->builder, flow->instructions, exit);
    for (size_t i = 0; i < translation->patch_count; i++) {
        ULong *place = &translation->patches[i]->Ico.U64;

        *place = (HWord)&code->block.nodes[*place].address;
    }
    translation->patch_count = 0;
    return mkIRExpr_HWord((HWord)code);
}

#define CALL(out, function, arguments)                                                             \
    addStmtToIRSB(out, IRStmt_Dirty(unsafeIRDirty_0_N(                                             \
                           0, #function, __extension__(void *)(function), arguments)))

static void play_block(struct translation *translation, enum ccc_ending ending,
                       struct ccc_value condition, enum ccc_exit exit)
{
    IRExpr *code = end_block(translation, ending, condition, exit);

    CALL(translation->out, ccc_on_block,
         mkIRExprVec_2(code, read_register(translation->out, translation->flow.stack_pointer)));
}

static void add_prefetch(struct translation *translation,
                         const struct ccc_guest_instruction *prefetch)
{
    struct ccc_flow *flow = &translation->flow;
    IRSB *out = translation->out;
    IRExpr *at = read_register(out, prefetch->index);

    if (prefetch->narrow_index)
        at = computed(out, Ity_I64,
                      IRExpr_Unop(prefetch->signed_index ? Iop_32Sto64 : Iop_32Uto64,
                                  computed(out, Ity_I32, IRExpr_Unop(Iop_64to32, at))));
    at = computed(out, Ity_I64,
                  IRExpr_Binop(Iop_Shl64, at, IRExpr_Const(IRConst_U8((UChar)prefetch->shift))));
    at = computed(out, Ity_I64, IRExpr_Binop(Iop_Add64, at, read_register(out, prefetch->base)));
    at = computed(out, Ity_I64,
                  IRExpr_Binop(Iop_Add64, at, mkIRExpr_HWord((HWord)prefetch->displacement)));
    ccc_prefetch(&flow->builder, ccc_join(&flow->builder, ccc_flow_register(flow, prefetch->base),
                                          ccc_flow_register(flow, prefetch->index)));
    record_address(translation, at);
}

/* It is a block of its own, and the last of a translation. Its first node follows the target. */
static void play_string(struct translation *translation, const struct ccc_guest_instruction *string)
{
    struct ccc_flow *flow = &translation->flow;
    const int loaded[] = {string->compared, string->read};
    IRSB *out = translation->out;

    if (string->written != CCC_NO_REGISTER) {
        ccc_store(&flow->builder, ccc_flow_register(flow, string->written), CCC_FLOAT_STORE);
        record_address(translation, read_register(out, string->written));
    }
    for (size_t i = 0; i < CCC_COUNT(loaded); i++) {
        if (loaded[i] != CCC_NO_REGISTER) {
            ccc_load(&flow->builder, ccc_flow_register(flow, loaded[i]), CCC_FLOAT_STORE);
            record_address(translation, read_register(out, loaded[i]));
        }
    }
    ccc_flow_end_instruction(flow);

    IRExpr *code = end_block(translation, CCC_FALLS_THROUGH, (struct ccc_value){}, CCC_GOES_ON);
    CALL(out, ccc_on_string,
         mkIRExprVec_4(code, read_register(out, flow->stack_pointer),
                       read_register(out, string->count), mkIRExpr_HWord(string->element_size)));
}

/* Returns whether the rest of the translation needs no more. */
static bool begin_instruction(struct translation *translation, Int mark)
{
    struct ccc_flow *flow = &translation->flow;
    Addr address = flow->in->stmts[mark]->Ist.IMark.addr;
    UInt size = flow->in->stmts[mark]->Ist.IMark.len;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the program's code is in our address space
    struct ccc_guest_instruction decoded = ccc_decode_guest((const uint8_t *)address, size);
    bool is_string = decoded.kind == CCC_GUEST_STRING;

    if (flow->instruction)
        ccc_flow_end_instruction(flow);
    if (flow->instruction && is_string)
        play_block(translation, CCC_FALLS_THROUGH, (struct ccc_value){}, CCC_GOES_ON);
    if (!flow->instruction || is_string)
        ccc_begin_block(&flow->builder, &ccc_process.parameters, address);
    ccc_flow_begin_instruction(flow, mark);
    if (decoded.kind == CCC_GUEST_PREFETCH)
        add_prefetch(translation, &decoded);
    if (is_string)
        play_string(translation, &decoded);
    return is_string;
}

/* The last exit, if it is a conditional branch. Any other raises a signal or retries an atomic. */
static const IRStmt *branch_of(const IRSB *in)
{
    for (Int i = in->stmts_used - 1; i >= 0; i--) {
        const IRStmt *statement = in->stmts[i];

        if (statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_Boring)
            return statement;
        if (statement->tag != Ist_NoOp && statement->tag != Ist_Put)
            break;
    }
    return nullptr;
}

static void play_last_block(struct translation *translation, const IRStmt *branch)
{
    struct ccc_flow *flow = &translation->flow;
    const IRSB *in = flow->in;
    bool indirect = in->next->tag != Iex_Const && in->jumpkind != Ijk_Ret;
    bool in_kernel = in->jumpkind >= Ijk_Sys_syscall;

    ccc_flow_end_instruction(flow);
    if (in->jumpkind == Ijk_Call || in->jumpkind == Ijk_Ret)
        ccc_call_or_return(&flow->builder);
    play_block(translation,
               branch      ? CCC_CONDITIONAL
               : indirect  ? CCC_INDIRECT
               : in_kernel ? CCC_ENTERS_KERNEL
                           : CCC_JUMPS,
               ccc_flow_value(flow, branch ? branch->Ist.Exit.guard : in->next),
               in->jumpkind == Ijk_Call  ? CCC_CALLS
               : in->jumpkind == Ijk_Ret ? CCC_RETURNS
               : indirect                ? CCC_FORWARDS
                                         : CCC_GOES_ON);
}

IRSB *ccc_instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                     const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                     IRType host_word)
{
    static struct translation translation;
    struct ccc_flow *flow = &translation.flow;
    const IRStmt *branch = branch_of(in);
    bool done = false;

    (void)closure, (void)extents, (void)host, (void)guest_word, (void)host_word;
    translation.out = deepCopyIRSBExceptStmts(in);
    flow->in = in;
    flow->stack_pointer = layout->offset_SP;
    flow->instruction = 0;
    flow->temporaries = ccc_allocate((size_t)in->tyenv->types_used * sizeof *flow->temporaries + 1);
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];
        IRExpr *address;

        if (!done && statement == branch) {
            play_last_block(&translation, branch);
            done = true;
        }
        addStmtToIRSB(translation.out, statement);
        if (!done && statement->tag == Ist_IMark && statement->Ist.IMark.len)
            done = begin_instruction(&translation, i);
        else if (!done && flow->instruction && (address = ccc_flow_follow(flow, statement)))
            record_address(&translation, address);
    }
    if (!done && flow->instruction)
        play_last_block(&translation, nullptr);
    ccc_release(flow->temporaries);
    ccc_drop_needless_puts(translation.out, layout);
    return translation.out;
}
