/* How long a loop runs, and the checks that the vector code rests on. */
#include "vectorize/loop.h"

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

static void check_no_wrap(LoopEmitter *e, const NoWrap *assumed, IrValue *count)
{
    IrBuilder *b = &e->b;
    IrType type = assumed->value->type;
    Range whole = range_whole(ir_bits(type), assumed->is_signed);
    IrValue *first =
        ir_resize(b, IR_I64, frame_value(&e->origin, assumed->value), assumed->is_signed);
    /* Each factor has at most 32 bits, so the product does not overflow. */
    join_jump_if(b, ir_compare(b, IR_GT, count, flow_number(b, UINT32_MAX)), true, &e->scalar,
                 NULL);
    IrValue *step = frame_step(&e->origin, assumed->step, IR_I64);
    if (assumed->step.factor) {
        IrValue *cut = ir_resize(b, IR_I64, ir_resize(b, type, step, false), true);
        join_jump_if(b, ir_compare(b, IR_NE, step, cut), true, &e->scalar, NULL);
    }
    IrValue *last = ir_binary(b, IR_ADD, first, ir_binary(b, IR_MUL, step, flow_add(b, count, -1)));
    IrValue *above = flow_add(b, last, (int64_t)-whole.lo);
    join_jump_if(b, ir_compare(b, IR_GT, above, flow_number(b, (int64_t)(whole.hi - whole.lo))),
                 true, &e->scalar, NULL);
}

static IrValue *start_of(LoopEmitter *e, const Span *span)
{
    return as_integer(&e->b, frame_value(&e->origin, span->access->operands[0]));
}

/* The lowest byte that the span ever covers, and the one after the highest. */
static void extent_of(LoopEmitter *e, const Span *span, IrValue *count, IrValue *ends[2])
{
    IrBuilder *b = &e->b;
    Frame frame = frame_at(&e->origin, b, count, -1);
    IrValue *first = start_of(e, span), *last = frame_advance(&frame, first, span->step);
    bool falls = span->step.scale < 0;
    ends[0] = span->step.factor ? ir_binary(b, IR_UMIN, first, last) : falls ? last : first;
    ends[1] = flow_add(b,
                       span->step.factor ? ir_binary(b, IR_UMAX, first, last)
                       : falls           ? first
                                         : last,
                       span->bytes);
}

static IrValue *overlaps(LoopEmitter *e, const Hazard *hazard, IrValue *count)
{
    IrBuilder *b = &e->b;
    if (hazard->apart) {
        IrValue *x[2], *y[2];
        extent_of(e, &hazard->early, count, x);
        extent_of(e, &hazard->late, count, y);
        return ir_binary(b, IR_AND, ir_compare(b, IR_LT, x[0], y[1]),
                         ir_compare(b, IR_LT, y[0], x[1]));
    }
    int64_t lo = 0, hi = 0;
    hazard_distances(hazard, e->body->iterations, &lo, &hi);
    if (hi - lo <= 1)
        return NULL;
    IrValue *distance =
        ir_binary(b, IR_SUB, start_of(e, &hazard->late), start_of(e, &hazard->early));
    return ir_compare(b, IR_LT, flow_add(b, distance, -lo - 1), flow_number(b, hi - lo - 1));
}

void loop_check_wraps(LoopEmitter *e, IrValue *count)
{
    VEC_FOR (assumed, &e->origin.recurrences->inductions->assumptions)
        check_no_wrap(e, assumed, count);
}

void loop_check_overlaps(LoopEmitter *e, IrValue *count)
{
    VEC_FOR (hazard, &e->body->model->hazards)
        join_jump_if(&e->b, overlaps(e, hazard, count), true, &e->scalar, NULL);
}
