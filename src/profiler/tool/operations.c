#include "profiler/tool/operations.h"

/* Each is a stretch of VEX's list, which keeps related operations together. The first match wins.
 */
static const struct {
    IROp first, last;
    enum ccc_operation operation;
} stretches[] = {
#define ONE(op) op, op
    {Iop_8Uto16, Iop_64HLto128, CCC_MOVE},
    {Iop_32to1, Iop_1Sto64, CCC_MOVE},
    {Iop_ReinterpF64asI64, Iop_ReinterpI32asF32, CCC_MOVE},
    {Iop_V128to64, Iop_SetV128lo32, CCC_MOVE},
    {Iop_V256to64_0, Iop_V128HLtoV256, CCC_MOVE},

    {Iop_Mul8, Iop_Mul64, CCC_INTEGER_MULTIPLY},
    {Iop_MullS8, Iop_MullU64, CCC_INTEGER_MULTIPLY},
    {Iop_DivU32, Iop_ModS128, CCC_INTEGER_DIVIDE},

    {ONE(Iop_DivF64), CCC_FLOAT_DIVIDE},
    {ONE(Iop_DivF32), CCC_FLOAT_DIVIDE},
    {ONE(Iop_Div32F0x4), CCC_FLOAT_DIVIDE},
    {ONE(Iop_Div64F0x2), CCC_FLOAT_DIVIDE},
    {ONE(Iop_Div32Fx4), CCC_FLOAT_DIVIDE},
    {ONE(Iop_Div64Fx2), CCC_FLOAT_DIVIDE},
    {ONE(Iop_Div32Fx8), CCC_FLOAT_DIVIDE},
    {ONE(Iop_Div64Fx4), CCC_FLOAT_DIVIDE},

    {Iop_SqrtF64, Iop_SqrtF32, CCC_FLOAT_SQRT},
    {Iop_AtanF64, Iop_2xm1F64, CCC_FLOAT_SQRT}, /* the x87's slow functions */
    {ONE(Iop_Sqrt32F0x4), CCC_FLOAT_SQRT},
    {ONE(Iop_Sqrt64F0x2), CCC_FLOAT_SQRT},
    {ONE(Iop_Sqrt32Fx4), CCC_FLOAT_SQRT},
    {ONE(Iop_Sqrt64Fx2), CCC_FLOAT_SQRT},
    {Iop_Sqrt32Fx8, Iop_Sqrt64Fx4, CCC_FLOAT_SQRT},

    /* Vector multiplies of integers use the same multiplier. */
    {ONE(Iop_MulF64), CCC_FLOAT_MULTIPLY},
    {ONE(Iop_MulF32), CCC_FLOAT_MULTIPLY},
    {Iop_MAddF32, Iop_MSubF64, CCC_FLOAT_MULTIPLY},
    {ONE(Iop_Mul32F0x4), CCC_FLOAT_MULTIPLY},
    {ONE(Iop_Mul64F0x2), CCC_FLOAT_MULTIPLY},
    {ONE(Iop_Mul32Fx4), CCC_FLOAT_MULTIPLY},
    {ONE(Iop_Mul64Fx2), CCC_FLOAT_MULTIPLY},
    {ONE(Iop_Mul32Fx8), CCC_FLOAT_MULTIPLY},
    {ONE(Iop_Mul64Fx4), CCC_FLOAT_MULTIPLY},
    {Iop_Mul8x16, Iop_PolynomialMulAdd64x2, CCC_FLOAT_MULTIPLY},
    {Iop_Mul16x16, Iop_MulHi16Sx16, CCC_FLOAT_MULTIPLY},

    {Iop_AddF64, Iop_F32toF16, CCC_FLOAT_ADD},
    {Iop_Add32Fx4, Iop_CmpUN64F0x2, CCC_FLOAT_ADD},
    {Iop_Add64Fx4, Iop_Min64Fx4, CCC_FLOAT_ADD},
    {Iop_I32UtoF32x2_DEP, Iop_LAST, CCC_VECTOR_ADD},
};

enum ccc_operation ccc_operation_of(IROp op)
{
    for (size_t i = 0; i < CCC_COUNT(stretches); i++) {
        if (op >= stretches[i].first && op <= stretches[i].last)
            return stretches[i].operation;
    }
    return CCC_SIMPLE;
}
