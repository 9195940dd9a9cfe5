#include "profiler/tool/flow.h"

#include "arch/guest.h"
#include "profiler/tool/operations.h"

/* The x87's registers form a stack that is not followed, so one slot stands for them all. */
#define X87_SLOT (CCC_FIRST_TEMPORARY - 1)

static uint32_t latency_of(const struct ccc_flow *flow, enum ccc_operation operation)
{
    return flow->builder.parameters->operations[operation].latency_ps;
}

static struct ccc_instruction *current(struct ccc_flow *flow)
{
    return &flow->instructions[flow->builder.block.instructions - 1];
}

static bool is_vector(int offset)
{
    const struct ccc_guest_registers *guest = &ccc_guest_registers;

    return offset >= guest->vectors &&
           offset < guest->vectors + guest->vector_size * guest->vector_count;
}

void ccc_flow_begin_instruction(struct ccc_flow *flow, Int mark)
{
    IRStmt *const *statements = flow->in->stmts;
    Addr address = statements[mark]->Ist.IMark.addr;

    ccc_begin_instruction(&flow->builder, statements[mark]->Ist.IMark.len);
    flow->writes_vector = flow->has_barrier = false;
    for (Int i = mark + 1; i < flow->in->stmts_used && statements[i]->tag != Ist_IMark; i++)
        flow->writes_vector |=
            statements[i]->tag == Ist_Put && is_vector(statements[i]->Ist.Put.offset);
    *current(flow) = (struct ccc_instruction){.place = ccc_place_at(address)};
    flow->instruction++;
    flow->operation = CCC_MOVE;
    flow->load_root = flow->store_root = IRTemp_INVALID;
}

static struct ccc_value fence(struct ccc_flow *flow, struct ccc_value operands)
{
    current(flow)->weight += flow->builder.parameters->atomic_ps;
    return ccc_fence(&flow->builder, operands);
}

void ccc_flow_end_instruction(struct ccc_flow *flow)
{
    struct ccc_instruction *instruction = current(flow);

    if (!ccc_needs_divider(flow->operation))
        ccc_use_unit(&flow->builder, flow->operation);
    /* Beside an access, a barrier only stands for the acquire or release that it has. */
    if (flow->has_barrier && flow->load_root == IRTemp_INVALID &&
        flow->store_root == IRTemp_INVALID)
        fence(flow, (struct ccc_value){});
    instruction->weight += latency_of(flow, CCC_SIMPLE) / 2 + latency_of(flow, flow->operation);
}

/* `*is_start` is false for the later bytes of a register. */
static uint8_t slot_of(const struct ccc_flow *flow, int offset, bool *is_start)
{
    const struct ccc_guest_registers *guest = &ccc_guest_registers;
    int integer = offset - guest->integers, vector = offset - guest->vectors;

    if (integer >= 0 && integer < 8 * guest->integer_count && offset != flow->stack_pointer) {
        *is_start = integer % 8 == 0;
        return (uint8_t)(CCC_FIRST_REGISTER + integer / 8);
    }
    if (is_vector(offset)) {
        *is_start = vector % guest->vector_size == 0;
        return (uint8_t)(CCC_FIRST_REGISTER + guest->integer_count + vector / guest->vector_size);
    }
    return offset >= guest->flags && offset < guest->flags + guest->flags_size ? CCC_CONDITION_SLOT
                                                                               : CCC_READY_SLOT;
}

struct ccc_value ccc_flow_register(struct ccc_flow *flow, int offset)
{
    bool is_start;

    return ccc_get(&flow->builder, slot_of(flow, offset, &is_start));
}

/* Within a block VEX passes flags as temporaries. They outlive it only beside a branch. */
static void put(struct ccc_flow *flow, int offset, struct ccc_value value)
{
    bool is_start = true;
    uint8_t slot = slot_of(flow, offset, &is_start);

    if (slot >= CCC_FIRST_REGISTER && (is_start || value.sources[0]))
        ccc_put(&flow->builder, slot,
                is_start ? value : ccc_join(&flow->builder, ccc_get(&flow->builder, slot), value));
}

static struct ccc_value completed(const struct ccc_temporary *temporary)
{
    return ccc_later_by(temporary->operands, temporary->latency_ps);
}

/* An atom as the current instruction sees it. */
static struct ccc_temporary operand(const struct ccc_flow *flow, const IRExpr *atom)
{
    if (atom->tag != Iex_RdTmp)
        return (struct ccc_temporary){.root = IRTemp_INVALID, .indexed = true};

    const struct ccc_temporary *temporary = &flow->temporaries[atom->Iex.RdTmp.tmp];
    return temporary->instruction == flow->instruction
               ? *temporary
               : (struct ccc_temporary){completed(temporary), .root = atom->Iex.RdTmp.tmp,
                                        .is_product = temporary->is_product,
                                        .in_vector = temporary->in_vector};
}

struct ccc_value ccc_flow_value(struct ccc_flow *flow, const IRExpr *atom)
{
    struct ccc_temporary temporary = operand(flow, atom);

    return completed(&temporary);
}

static struct ccc_temporary operate(struct ccc_flow *flow, enum ccc_operation operation,
                                    IRExpr *const *atoms)
{
    struct ccc_temporary result = {.latency_ps = latency_of(flow, operation), .indexed = true};

    for (result.root = IRTemp_INVALID; *atoms; atoms++) {
        struct ccc_temporary next = operand(flow, *atoms);

        /* An adder that is faster than the multiplier is so only for what adders hand it. */
        if (operation == CCC_FLOAT_ADD && next.is_product &&
            latency_of(flow, operation) < latency_of(flow, CCC_FLOAT_MULTIPLY))
            next.operands = ccc_delay(&flow->builder, next.operands, latency_of(flow, CCC_SIMPLE));
        result.in_vector |= operation == CCC_MOVE && next.in_vector;
        result.is_product |=
            operation == CCC_FLOAT_MULTIPLY || (operation == CCC_MOVE && next.is_product);
        result.operands = ccc_join(&flow->builder, result.operands, next.operands);
        result.latency_ps = (uint32_t)ccc_later(result.latency_ps, next.latency_ps);
    }
    if (operation != CCC_MOVE)
        result.operands = ccc_delay(&flow->builder, result.operands, 0);
    if (latency_of(flow, operation) > latency_of(flow, flow->operation))
        flow->operation = operation;
    if (ccc_needs_divider(operation)) {
        result.operands = ccc_divide(&flow->builder, result.operands, operation);
        result.latency_ps = 0;
    }
    return result;
}

/* VEX moves a comparison into the instruction that uses its flags, which then stands for two. */
static struct ccc_temporary with_comparison(const struct ccc_flow *flow,
                                            struct ccc_temporary result)
{
    result.latency_ps = (uint32_t)ccc_later(result.latency_ps, 2 * latency_of(flow, CCC_SIMPLE));
    return result;
}

static struct ccc_temporary follow_binary(struct ccc_flow *flow, const IRExpr *expression)
{
    IRExpr *left = expression->Iex.Binop.arg1, *right = expression->Iex.Binop.arg2;
    IROp op = expression->Iex.Binop.op;
    struct ccc_temporary result = operate(flow, ccc_operation_of(op), (IRExpr *[]){left, right, 0});

    if (typeOfIRExpr(flow->in->tyenv, expression) == Ity_I1)
        return with_comparison(flow, result);
    if ((op == Iop_Add64 || op == Iop_Sub64) && right->tag == Iex_Const) {
        result.root = operand(flow, left).root;
        result.indexed = operand(flow, left).indexed;
    }
    return result;
}

/* Some cores pass an integer straight on if it is addressed by a register and a constant. */
static enum ccc_operation kind_of_store(bool in_vector, const struct ccc_temporary *address)
{
    return in_vector ? CCC_FLOAT_STORE : address->indexed ? CCC_STORE : CCC_STACK_STORE;
}

/* VEX splits some accesses into lanes, which are one access again here. */
static IRExpr *load(struct ccc_flow *flow, IRExpr *address)
{
    struct ccc_temporary from = operand(flow, address);

    if (from.root != IRTemp_INVALID && from.root == flow->load_root)
        return nullptr;
    flow->load_root = from.root;
    current(flow)->weight += flow->builder.parameters->levels[0].latency_ps;
    flow->loaded =
        ccc_load(&flow->builder, from.operands, kind_of_store(flow->writes_vector, &from));
    return address;
}

static IRExpr *store(struct ccc_flow *flow, IRExpr *address, struct ccc_value data, bool in_vector)
{
    struct ccc_temporary to = operand(flow, address);

    if (to.root != IRTemp_INVALID && to.root == flow->store_root)
        return nullptr;
    flow->store_root = to.root;
    ccc_store(&flow->builder, ccc_join(&flow->builder, to.operands, data),
              kind_of_store(in_vector, &to));
    return address;
}

static IRExpr *store_atom(struct ccc_flow *flow, IRExpr *address, const IRExpr *data)
{
    return store(flow, address, ccc_flow_value(flow, data), operand(flow, data).in_vector);
}

static void define(struct ccc_flow *flow, IRTemp name, struct ccc_temporary temporary)
{
    if (name == IRTemp_INVALID)
        return;
    temporary.instruction = flow->instruction;
    temporary.in_vector |= flow->writes_vector;
    temporary.root = temporary.root == IRTemp_INVALID ? name : temporary.root;
    flow->temporaries[name] = temporary;
}

static struct ccc_temporary plain(struct ccc_value value)
{
    return (struct ccc_temporary){value, .root = IRTemp_INVALID};
}

static struct ccc_temporary follow_expression(struct ccc_flow *flow, IRExpr *e, IRExpr **accessed)
{
    switch (e->tag) {
    case Iex_Get:
        return (struct ccc_temporary){ccc_flow_register(flow, e->Iex.Get.offset),
                                      .root = IRTemp_INVALID,
                                      .in_vector = is_vector(e->Iex.Get.offset)};
    case Iex_GetI:
        return plain(ccc_get(&flow->builder,
                             e->Iex.GetI.descr->elemTy == Ity_F64 ? X87_SLOT : CCC_READY_SLOT));
    case Iex_Load:
        *accessed = load(flow, e->Iex.Load.addr);
        return plain(flow->loaded);
    case Iex_Unop:
        return operate(flow, ccc_operation_of(e->Iex.Unop.op), (IRExpr *[]){e->Iex.Unop.arg, 0});
    case Iex_Binop:
        return follow_binary(flow, e);
    case Iex_Triop: {
        const IRTriop *t = e->Iex.Triop.details;

        return operate(flow, ccc_operation_of(t->op), (IRExpr *[]){t->arg1, t->arg2, t->arg3, 0});
    }
    case Iex_Qop: {
        const IRQop *q = e->Iex.Qop.details;

        return operate(flow, ccc_operation_of(q->op),
                       (IRExpr *[]){q->arg1, q->arg2, q->arg3, q->arg4, 0});
    }
    case Iex_ITE:
        return operate(flow, CCC_SIMPLE,
                       (IRExpr *[]){e->Iex.ITE.cond, e->Iex.ITE.iftrue, e->Iex.ITE.iffalse, 0});
    case Iex_CCall:
        return with_comparison(flow, operate(flow, CCC_SIMPLE, e->Iex.CCall.args));
    default:
        return operand(flow, e);
    }
}

/* An instruction that VEX does in C, such as a string compare or a round of AES. */
static IRExpr *follow_helper(struct ccc_flow *flow, const IRDirty *helper)
{
    struct ccc_temporary result = operate(flow, CCC_FLOAT_MULTIPLY, helper->args);

    for (int i = 0; i < helper->nFxState; i++) {
        if (helper->fxState[i].fx != Ifx_Write)
            result.operands = ccc_join(&flow->builder, result.operands,
                                       ccc_flow_register(flow, helper->fxState[i].offset));
    }
    for (int i = 0; i < helper->nFxState; i++) {
        if (helper->fxState[i].fx != Ifx_Read)
            put(flow, helper->fxState[i].offset, completed(&result));
    }
    define(flow, helper->tmp, result);
    if (helper->mFx == Ifx_None)
        return nullptr;
    return helper->mFx == Ifx_Read ? load(flow, helper->mAddr)
                                   : store(flow, helper->mAddr, completed(&result), true);
}

static IRExpr *follow_atomic(struct ccc_flow *flow, IRExpr *address, const IRExpr *data, IRTemp low,
                             IRTemp high)
{
    struct ccc_value done = fence(flow, ccc_flow_value(flow, data));

    define(flow, low, plain(done));
    define(flow, high, plain(done));
    return store(flow, address, (struct ccc_value){}, false);
}

IRExpr *ccc_flow_follow(struct ccc_flow *flow, const IRStmt *s)
{
    IRExpr *accessed = nullptr;

    switch (s->tag) {
    case Ist_WrTmp:
        define(flow, s->Ist.WrTmp.tmp, follow_expression(flow, s->Ist.WrTmp.data, &accessed));
        break;
    case Ist_Put:
        put(flow, s->Ist.Put.offset, ccc_flow_value(flow, s->Ist.Put.data));
        break;
    case Ist_PutI:
        if (s->Ist.PutI.details->descr->elemTy == Ity_F64)
            ccc_put(&flow->builder, X87_SLOT, ccc_flow_value(flow, s->Ist.PutI.details->data));
        break;
    case Ist_Store:
        return store_atom(flow, s->Ist.Store.addr, s->Ist.Store.data);
    case Ist_StoreG:
        return store_atom(flow, s->Ist.StoreG.details->addr, s->Ist.StoreG.details->data);
    case Ist_LoadG:
        accessed = load(flow, s->Ist.LoadG.details->addr);
        define(flow, s->Ist.LoadG.details->dst, plain(flow->loaded));
        break;
    case Ist_CAS:
        return follow_atomic(flow, s->Ist.CAS.details->addr, s->Ist.CAS.details->dataLo,
                             s->Ist.CAS.details->oldLo, s->Ist.CAS.details->oldHi);
    case Ist_LLSC:
        if (s->Ist.LLSC.storedata)
            return follow_atomic(flow, s->Ist.LLSC.addr, s->Ist.LLSC.storedata, s->Ist.LLSC.result,
                                 IRTemp_INVALID);
        accessed = load(flow, s->Ist.LLSC.addr);
        define(flow, s->Ist.LLSC.result, plain(flow->loaded));
        break;
    case Ist_MBE:
        flow->has_barrier |= s->Ist.MBE.event == Imbe_Fence;
        break;
    case Ist_Dirty:
        return follow_helper(flow, s->Ist.Dirty.details);
    default:
        break;
    }
    return accessed;
}
