/* Finds the arithmetic that GCC is told cannot overflow.
 *
 * GCC needs that promise to count a loop's iterations, and to widen an index and step it as a
 * pointer. Its analysis of loops also makes sums and products of its own and trusts them not to
 * overflow, which goes wrong for values that cross most of their type in a few steps. So IR_NSW is
 * passed on only for what goes into an address, for counters that step by one, and for the bounds
 * that either is compared with. */
#include "backend/emitter.h"

typedef struct {
    Arena *arena;
    bool *is_index;
    IrValues work;
} Search;

static bool passes_index_on(IrOp op)
{
    return ir_ops[op].form == IR_FORM_INT || op == IR_SEXT || op == IR_ZEXT || op == IR_PHI;
}

static void mark_with_sources(Search *s, IrValue *index)
{
    VEC_PUSH(s->arena, &s->work, index);
    while (s->work.count) {
        const IrValue *value = VEC_POP(&s->work);
        if (s->is_index[value->id] || !passes_index_on(value->op))
            continue;
        s->is_index[value->id] = true;
        for (uint32_t i = 0; i < value->operand_count; i++)
            VEC_PUSH(s->arena, &s->work, value->operands[i]);
    }
}

static bool adds_one(const IrValue *value)
{
    return value->op == IR_ADD &&
           (ir_is_const(value->operands[1], 1) || ir_is_const(value->operands[1], ~(IrBits)0));
}

const bool *find_indices(Arena *arena, const IrFunction *function)
{
    Search s = {.arena = arena, .is_index = ARENA_ARRAY(arena, bool, function->value_count)};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (value->op == IR_PTRADD || (adds_one(value) && value->operands[0]->op == IR_PHI))
                mark_with_sources(&s, value->op == IR_PTRADD ? value->operands[1] : value);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            for (unsigned side = 0; side < 2 && value->op == IR_ICMP; side++)
                if (s.is_index[value->operands[side]->id])
                    mark_with_sources(&s, value->operands[!side]);
    /* GCC computes `n - 1` for a loop's count, and may take this one for it. */
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            s.is_index[value->id] |= adds_one(value);
    return s.is_index;
}
