#include "profiler/tool/tidy.h"

/* Larger than the guest state of x86-64 and of arm64. */
#define STATE_ROOM 2048

static Bool may_fault(const IRExpr *expression)
{
    return expression->tag == Iex_Load || expression->tag == Iex_GetI ||
           (expression->tag == Iex_Binop && primopMightTrap(expression->Iex.Binop.op));
}

void ccc_drop_needless_puts(IRSB *block, const VexGuestLayout *layout)
{
    static UInt replaced[STATE_ROOM], stretch; /* a byte is dead if it has the stretch's number */

    tl_assert(layout->total_sizeB <= STATE_ROOM);
    stretch++;
    for (Int i = 0; i < layout->sizeof_IP; i++)
        replaced[layout->offset_IP + i] = stretch;
    for (Int i = block->stmts_used - 1; i >= 0; i--) {
        const IRStmt *s = block->stmts[i];

        if (s->tag == Ist_Put) {
            Int end = s->Ist.Put.offset + sizeofIRType(typeOfIRExpr(block->tyenv, s->Ist.Put.data));
            Bool needed = False;

            for (Int at = s->Ist.Put.offset; at < end; at++) {
                needed |= replaced[at] != stretch;
                replaced[at] = stretch;
            }
            if (!needed)
                block->stmts[i] = IRStmt_NoOp();
        } else if (s->tag == Ist_WrTmp && s->Ist.WrTmp.data->tag == Iex_Get) {
            const IRExpr *get = s->Ist.WrTmp.data;

            for (Int at = 0; at < sizeofIRType(get->Iex.Get.ty); at++)
                replaced[get->Iex.Get.offset + at] = 0;
        } else if (s->tag == Ist_WrTmp ? may_fault(s->Ist.WrTmp.data) : s->tag > Ist_AbiHint) {
            stretch++;
        }
    }
}
