/* Selects. GCC branches for those that share a comparison of floats, as the two of an argmin do,
 * and a search among a few candidates mispredicts that branch often. Without it the carried chain
 * is longer, so it is avoided only in a loop whose inner loops hide the chain. */
#include "analysis/loops.h"
#include "backend/emitter.h"

/* y ^ ((x ^ y) & -condition), in which GCC cannot see the condition. */
static JitValue *select_by_mask(Emitter *e, const IrValue *value)
{
    JitValue *x = jit_integer(e, value->operands[1], false);
    JitValue *y = jit_integer(e, value->operands[2], false);
    JitValue *bit = jit_cast(e, gcc_jit_rvalue_get_type(x), jit_value(e, value->operands[0]));
    JitValue *mask = jit_unary(e, GCC_JIT_UNARY_OP_MINUS, jit_opaque(e, bit));
    JitValue *changes = jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_XOR, x, y);
    changes = jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_AND, changes, mask);
    return jit_keep(e, jit_binary(e, GCC_JIT_BINARY_OP_BITWISE_XOR, y, changes));
}

/* NULL unless it is `x < y ? x : y` or the like, and the target has an instruction for that. */
static JitValue *select_extreme(Emitter *e, const IrValue *value)
{
    const IrValue *test = value->operands[0], *x = value->operands[1], *y = value->operands[2];
    bool is_swapped = test->operands[0] != x;
    if ((test->predicate != IR_LT && test->predicate != IR_GT) || test->operands[is_swapped] != x ||
        test->operands[!is_swapped] != y)
        return NULL;
    IrOp op = (test->predicate == IR_LT) != is_swapped ? IR_LESSER : IR_GREATER;
    return emit_scalar_instruction(e, op, jit_value(e, x), jit_value(e, y));
}

JitValue *emit_select(Emitter *e, const IrValue *value)
{
    const Loop *loop = loop_of(e->loops, value->block);
    JitValue *result = NULL;
    const IrValue *test = value->operands[0];
    if (loop && loop->children.count && test->op == IR_FCMP) {
        if ((value->type == IR_I32 || value->type == IR_I64) && e->uses[test->id] != 1)
            result = select_by_mask(e, value);
        else if (value->type == IR_F32 || value->type == IR_F64)
            result = select_extreme(e, value);
    }
    return result ? result
                  : jit_select(e, jit_value(e, value->operands[0]),
                               jit_value(e, value->operands[1]), jit_value(e, value->operands[2]));
}
