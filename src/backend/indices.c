/* Finds the arithmetic that GCC is told cannot overflow.
 *
 * GCC needs that promise to count a loop's iterations, and to widen an index and step it as a
 * pointer. Its analysis of loops also makes sums and products of its own and trusts them not to
 * overflow, which goes wrong for values that cross most of their type in a few steps. So IR_NSW is
 * passed on only for what goes into an address, for counters that step by one, and for the bounds
 * that either is compared with.
 *
 * It also computes an index's first value ahead of its loop, and derives other addresses from that,
 * even if the loop leaves before it gets to that index. Those must not overflow there either. */
#include "backend/emitter.h"

#include "analysis/loops.h"
#include "analysis/range.h"

enum { FIRST_DEPTH = 4 };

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

static bool always_runs(const Loop *loop, const LoopExits *exits, const IrBlock *block)
{
    const IrDominators *dominators = &loop->forest->dominators;
    bool always = block == loop->header || loop->latch;
    VEC_FOR (exit, exits)
        always = always && ir_dominates(dominators, block, exit->from);
    return always && (!loop->latch || ir_dominates(dominators, block, loop->latch));
}

/* What `value` may be in the loop's first iteration. */
static Range first_range(const Loop *loop, const IrValue *value, unsigned depth)
{
    if (value->op == IR_PHI && value->block == loop->header && loop->preheader)
        value = ir_phi_value(value, loop->preheader);
    if (depth == 0 || loop_is_invariant(loop, value) || ir_ops[value->op].form != IR_FORM_INT ||
        value->operand_count != 2)
        return range_of(value);
    return range_apply(value->op, value->type, value->type,
                       first_range(loop, value->operands[0], depth - 1),
                       first_range(loop, value->operands[1], depth - 1));
}

static bool may_overflow_at_first(const Loop *loop, const IrValue *value)
{
    Range x = range_as(first_range(loop, value->operands[0], FIRST_DEPTH), value->type, true);
    Range y = range_as(first_range(loop, value->operands[1], FIRST_DEPTH), value->type, true);
    Range exact = range_apply(value->op, IR_I64, IR_I64, x, y);
    return !range_fits(exact, IR_I64, ir_bits(value->type), true);
}

static void unmark_unreached(Search *s, IrFunction *function)
{
    const Loops *loops = loop_find(s->arena, function);
    VEC_FOR (it, &loops->all) {
        const Loop *loop = *it;
        LoopExits exits = loop_exits(s->arena, loop);
        VEC_FOR (block, &loop->blocks) {
            if (loop_of(loop->forest, *block) != loop || always_runs(loop, &exits, *block))
                continue;
            IR_FOR_VALUES (value, *block)
                if (s->is_index[value->id] && value->flags & IR_NSW && value->type < IR_I64)
                    s->is_index[value->id] = !may_overflow_at_first(loop, value);
        }
    }
}

const bool *find_indices(Arena *arena, IrFunction *function)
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
    unmark_unreached(&s, function);
    return s.is_index;
}
