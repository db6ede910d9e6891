/* How long a loop runs, and the checks that the vector code rests on. */
#include "vectorize/loop/loop.h"

#include "vectorize/loop/nest.h"

static IrValue *as_integer(IrBuilder *b, IrValue *value)
{
    return value->type == IR_PTR ? ir_cast(b, IR_PTRTOINT, IR_I64, value) : value;
}

IrValue *loop_count(IrBuilder *b, Frame *origin, Join *scalar)
{
    const Counter *counter = &origin->recurrences->inductions->counter;
    IrPredicate predicate = counter->predicate;
    uint64_t stride = counter->step < 0 ? -(uint64_t)counter->step : (uint64_t)counter->step;
    bool rises = counter->step > 0, is_signed = predicate & IR_SIGNED;
    IrValue *bound = as_integer(b, frame_value(origin, counter->bound));
    IrValue *before =
        flow_add(b, as_integer(b, frame_value(origin, counter->value)), -counter->step);
    /* The same test before the first iteration: mostly the loop's own guard, which GCC then drops.
     */
    join_jump_if(b, ir_compare(b, predicate, before, bound), false, scalar, NULL);
    IrValue *distance =
        ir_resize(b, IR_I64,
                  rises ? flow_subtract(b, bound, before) : flow_subtract(b, before, bound), false);
    uint64_t beyond = stride - !(predicate & IR_EQ);
    if (predicate == IR_NE && stride > 1) {
        IrValue *rest = ir_binary_const(b, IR_UREM, distance, stride);
        join_jump_if(b, ir_compare(b, IR_NE, rest, flow_number(b, 0)), true, scalar, NULL);
    } else if (beyond && counter->value->type != IR_PTR &&
               !(is_signed && counter->value->flags & IR_NSW)) {
        /* The counter could wrap round instead of passing the bound. */
        Range whole = range_whole(ir_bits(bound->type), is_signed);
        IrValue *limit = ir_const(b->function, bound->type,
                                  (IrBits)(rises ? whole.hi - beyond : whole.lo + beyond));
        join_jump_if(b,
                     ir_compare(b, (rises ? IR_GT : IR_LT) | (predicate & IR_SIGNED), bound, limit),
                     true, scalar, NULL);
    }
    IrValue *count = predicate == IR_NE ? distance : flow_add(b, distance, (int64_t)beyond);
    return stride > 1 ? ir_binary_const(b, IR_UDIV, count, stride) : count;
}

static void check_no_wrap(IrBuilder *b, Frame *origin, const NoWrap *assumed, IrValue *count,
                          Join *scalar)
{
    IrType type = assumed->value->type;
    Range whole = range_whole(ir_bits(type), assumed->is_signed);
    IrValue *first = ir_resize(b, IR_I64, frame_value(origin, assumed->value), assumed->is_signed);
    /* Each factor has at most 32 bits, so the product does not overflow. */
    join_jump_if(b, ir_compare(b, IR_GT, count, flow_number(b, UINT32_MAX)), true, scalar, NULL);
    IrValue *step = frame_step(origin, assumed->step, IR_I64);
    if (assumed->step.factor) {
        IrValue *cut = ir_resize(b, IR_I64, ir_resize(b, type, step, false), true);
        join_jump_if(b, ir_compare(b, IR_NE, step, cut), true, scalar, NULL);
    }
    IrValue *last = ir_binary(b, IR_ADD, first, ir_binary(b, IR_MUL, step, flow_add(b, count, -1)));
    IrValue *above = flow_add(b, last, (int64_t)-whole.lo);
    join_jump_if(b, ir_compare(b, IR_GT, above, flow_number(b, (int64_t)(whole.hi - whole.lo))),
                 true, scalar, NULL);
}

void loop_check_wraps(IrBuilder *b, Frame *origin, IrValue *count, Join *scalar)
{
    VEC_FOR (assumed, &origin->recurrences->inductions->assumptions)
        check_no_wrap(b, origin, assumed, count, scalar);
}

Extent extent_at(IrBuilder *b, IrValue *pointer, int64_t bytes)
{
    IrValue *first = as_integer(b, pointer);
    return (Extent){{first, flow_add(b, first, bytes)}};
}

Extent extent_over(Frame *origin, IrBuilder *b, Extent extent, Step step, IrValue *count)
{
    if (step_is_zero(step))
        return extent;
    IrValue *moved = ir_binary(b, IR_MUL, flow_add(b, count, -1), frame_step(origin, step, IR_I64));
    for (unsigned side = 0; side < 2; side++)
        if (step.factor || side == (step.scale > 0))
            extent.ends[side] = ir_binary(
                b, IR_ADD, extent.ends[side],
                step.factor ? ir_binary_const(b, side ? IR_SMAX : IR_SMIN, moved, 0) : moved);
    return extent;
}

IrValue *extents_meet(IrBuilder *b, Extent x, Extent y)
{
    IrValue *below = ir_compare(b, IR_LT, x.ends[0], y.ends[1]);
    return ir_binary(b, IR_AND, below, ir_compare(b, IR_LT, y.ends[0], x.ends[1]));
}

static IrValue *overlaps(LoopEmitter *e, const Hazard *hazard, IrValue *count)
{
    IrBuilder *b = &e->b;
    const Nest *nest = e->body->model->nest;
    Extent extents[2];
    for (unsigned i = 0; i < 2; i++) {
        const Span *span = i ? &hazard->late : &hazard->early;
        extents[i] = extent_at(b, frame_value(&e->origin, span->access->operands[0]), span->bytes);
        if (hazard->apart)
            extents[i] = extent_over(&e->origin, b, extents[i], span->step, count);
        if (nest)
            extents[i] = extent_over(&e->origin, b, extents[i], span->inner_step, nest->count);
    }
    if (hazard->apart)
        return extents_meet(b, extents[0], extents[1]);
    int64_t lo = 0, hi = 0;
    hazard_distances(hazard, e->body->iterations, &lo, &hi);
    IrValue *distance = ir_binary(b, IR_SUB, extents[1].ends[0], extents[0].ends[0]);
    return hi - lo > 1
               ? ir_compare(b, IR_LT, flow_add(b, distance, -lo - 1), flow_number(b, hi - lo - 1))
               : NULL;
}

void loop_check_overlaps(LoopEmitter *e, IrValue *count)
{
    VEC_FOR (hazard, &e->body->model->hazards)
        join_jump_if(&e->b, overlaps(e, hazard, count), true, &e->scalar, NULL);
}
