#include "vectorize/lanes/frame.h"

Frame frame_origin(IrBuilder *b, const Inductions *inductions, Frame *outer)
{
    return (Frame){.b = b, .inductions = inductions, .outer = outer};
}

Frame frame_at(Frame *origin, IrBuilder *b, IrValue *iteration, int64_t later)
{
    return (Frame){b, origin->inductions, origin, origin->outer, iteration, later, {0}, NULL};
}

Frame *frame_across(Frame *frame, const Inductions *moved, IrBuilder *b, IrValue *iteration,
                    int64_t later)
{
    Frame *own = ARENA_ARRAY(moved->arena, Frame, 2);
    if (frame->inductions == moved) {
        *own = frame_at(frame, b, iteration, later);
        return own;
    }
    own[1] =
        frame_origin(b, frame->inductions, frame_across(frame->outer, moved, b, iteration, later));
    *own = frame_at(&own[1], b, frame->iteration, frame->later);
    return own;
}

void frame_set(Frame *frame, const IrValue *value, IrValue *meaning)
{
    *map_slot(frame->inductions->arena, &frame->values, &value->id, sizeof value->id) = meaning;
}

IrValue *frame_step(Frame *origin, Step step, IrType type)
{
    if (!step.factor)
        return ir_const(origin->b->function, type, (IrBits)step.scale);
    IrValue *factor = ir_resize(origin->b, type, frame_value(origin, step.factor), true);
    return step.scale == 1 ? factor
                           : ir_binary_const(origin->b, IR_MUL, factor, (IrBits)step.scale);
}

IrValue *frame_advance(Frame *frame, IrValue *start, Step step)
{
    if (step_is_zero(step) || !frame->origin)
        return start;
    IrBuilder *b = frame->b;
    IrType type = start->type == IR_PTR ? IR_I64 : start->type;
    IrOp add = start->type == IR_PTR ? IR_PTRADD : IR_ADD;
    IrValue *each = frame_step(frame->origin, step, type);
    if (frame->iteration && !ir_is_const(frame->iteration, 0)) {
        IrValue *count = ir_resize(b, type, frame->iteration, false);
        start = ir_binary(b, add, start,
                          ir_is_const(each, 1) ? count : ir_binary(b, IR_MUL, count, each));
    }
    if (!frame->later)
        return start;
    step.scale = (int64_t)((uint64_t)step.scale * (uint64_t)frame->later);
    return ir_binary(b, add, start, frame_step(frame->origin, step, type));
}

/* The first iteration has none before it, and reads its own memory in vain. */
static IrValue *previous_value(Frame *frame, const IrValue *phi)
{
    const Loop *loop = frame->inductions->loop;
    IrBuilder *b = frame->b;
    IrValue *number = frame_advance(frame, ir_const(b->function, IR_I64, 0), (Step){1, NULL});
    IrValue *start = frame_value(frame, ir_phi_value(phi, loop->preheader));
    if (ir_is_const(number, 0))
        return start;
    IrValue *is_later = ir_compare(b, IR_NE, number, ir_const(b->function, IR_I64, 0));
    if (!frame->earlier) {
        IrValue *before = ir_binary(b, IR_SUB, number, ir_resize(b, IR_I64, is_later, false));
        Frame earlier = frame_at(frame->origin, b, before, 0);
        frame->earlier = arena_copy(frame->inductions->arena, &earlier, sizeof earlier);
    }
    return ir_select(b, is_later, frame_value(frame->earlier, ir_phi_value(phi, loop->latch)),
                     start);
}

static bool advances(const Frame *frame, IrValue *value, Step *step)
{
    const Inductions *inductions = frame->inductions;
    return frame->origin && loop_of(inductions->loop->forest, value->block) == inductions->loop &&
           induction_known(inductions, value, step);
}

static IrValue *compute(Frame *frame, IrValue *value)
{
    Step step;
    if (advances(frame, value, &step))
        return frame_advance(frame, frame_value(frame->origin, value), step);
    const Loop *owner = loop_of(frame->inductions->loop->forest, value->block);
    if (value->op == IR_PHI)
        return frame->origin && owner == frame->inductions->loop
                   ? previous_value(frame, value)
                   : frame_value(frame, ir_phi_value(value, owner->preheader));
    IrValue *copy = ir_copy_value(frame->b->function, value);
    copy->flags &= ~IR_NSW;
    for (uint32_t i = 0; i < copy->operand_count; i++)
        copy->operands[i] = frame_value(frame, value->operands[i]);
    ir_insert(frame->b->block, frame->b->before, copy);
    return copy;
}

static IrValue *known(const Frame *frame, const IrValue *value)
{
    return map_get(&frame->values, &value->id, sizeof value->id);
}

/* An operand that must be computed before `value` can be, or NULL. */
static IrValue *missing_operand(const Frame *frame, IrValue *value)
{
    Step step;
    if (value->op == IR_PHI || advances(frame, value, &step))
        return NULL;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!loop_is_invariant(frame->inductions->loop, value->operands[i]) &&
            !known(frame, value->operands[i]))
            return value->operands[i];
    return NULL;
}

IrValue *frame_value(Frame *frame, IrValue *value)
{
    if (!frame)
        return value;
    if (loop_is_invariant(frame->inductions->loop, value))
        return frame_value(frame->outer, value);
    IrValues waiting = {0};
    for (IrValue *next = value; !known(frame, value);) {
        IrValue *operand = missing_operand(frame, next);
        if (operand) {
            VEC_PUSH(frame->inductions->arena, &waiting, next);
            next = operand;
        } else {
            frame_set(frame, next, compute(frame, next));
            next = waiting.count ? VEC_POP(&waiting) : value;
        }
    }
    return known(frame, value);
}
