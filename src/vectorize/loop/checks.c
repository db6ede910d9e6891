#include "vectorize/loop/checks.h"

#include "analysis/range.h"

#include <stdlib.h>

/* For a loop with no counter: more iterations than there are bytes. */
static const int64_t ENDLESS = (int64_t)1 << 62;
/* No sum of a nest's strides overflows if each stays within this. */
static const int64_t FARTHEST = (int64_t)1 << 58, LONGEST_UNKNOWN_STEP = (int64_t)1 << 27;

static const char FAILURE_COUNTS[] = "fj.failure_counts";

void checks_count_failures(IrModule *module)
{
    IrGlobal *counts = ir_new_global(module, FAILURE_COUNTS);
    counts->align = sizeof(int64_t);
    counts->size = PREDICATE_KINDS * sizeof(int64_t);
    IrFunction *getter =
        ir_new_function(module, "fj_failed_checks", (IrSignature){.result.type = IR_PTR});
    getter->exported = true;
    ir_ret(&(IrBuilder){.function = getter, .block = ir_new_block(getter, NULL)},
           ir_global_address(getter, counts));
}

static IrGlobal *failure_counts(const IrModule *module)
{
    VEC_FOR (global, &module->globals)
        if ((*global)->name == FAILURE_COUNTS)
            return *global;
    return NULL;
}

static void require(Checks *c, PredicateKind kind, IrValue *condition, bool when)
{
    IrBuilder *b = c->b;
    IrGlobal *counts = failure_counts(b->function->module);
    if (!counts) {
        join_jump_if(b, condition, !when, c->fallback, NULL);
        return;
    }
    Join failed = join_new(b, 0);
    IrBuilder cold = {b->function, failed.block, NULL, b->loc};
    failed.block->cold = true;
    join_jump_if(b, condition, !when, &failed, NULL);
    IrValue *count = ir_offset(&cold, ir_global_address(b->function, counts), 8 * kind);
    ir_store(&cold, count, flow_add(&cold, ir_load(&cold, IR_I64, count), 1));
    join_jump(&cold, c->fallback, NULL);
}

static void require_at_most(Checks *c, PredicateKind kind, IrValue *x, IrValue *y)
{
    require(c, kind, flow_less(c->b, y, x), false);
}

static IrValue *first_value(Checks *c, IrValue *value)
{
    value = c->nest->levels.count ? frame_value(&c->origin, value) : value;
    return value->type == IR_PTR ? ir_cast(c->b, IR_PTRTOINT, IR_I64, value) : value;
}

static IrValue *emit_count(Checks *c, const Counter *counter)
{
    IrBuilder *b = c->b;
    IrPredicate predicate = counter->predicate;
    uint64_t stride = counter->step < 0 ? -(uint64_t)counter->step : (uint64_t)counter->step;
    bool rises = counter->step > 0, is_signed = predicate & IR_SIGNED;
    IrValue *bound = first_value(c, counter->bound);
    IrValue *before = flow_add(b, first_value(c, counter->value), -counter->step);
    /* This mostly repeats the loop's own guard, and GCC then drops it. */
    require(c, PREDICATE_COUNT, ir_compare(b, predicate, before, bound), true);
    IrValue *distance =
        ir_resize(b, IR_I64,
                  rises ? flow_subtract(b, bound, before) : flow_subtract(b, before, bound), false);
    uint64_t beyond = stride - !(predicate & IR_EQ);
    if (predicate == IR_NE && stride > 1) {
        IrValue *rest = ir_binary_const(b, IR_UREM, distance, stride);
        require(c, PREDICATE_NO_WRAP, ir_compare(b, IR_NE, rest, flow_number(b, 0)), false);
    } else if (beyond && counter->value->type != IR_PTR &&
               !(is_signed && counter->value->flags & IR_NSW)) {
        /* The counter could wrap round instead of passing the bound. */
        Range whole = range_whole(ir_bits(bound->type), is_signed);
        IrValue *limit = ir_const(b->function, bound->type,
                                  (IrBits)(rises ? whole.hi - beyond : whole.lo + beyond));
        require(c, PREDICATE_NO_WRAP,
                ir_compare(b, (rises ? IR_GT : IR_LT) | (predicate & IR_SIGNED), bound, limit),
                false);
    }
    IrValue *count = predicate == IR_NE ? distance : flow_add(b, distance, (int64_t)beyond);
    return stride > 1 ? ir_binary_const(b, IR_UDIV, count, stride) : count;
}

static bool shortens(const Checks *c, const Level *level)
{
    return c->may_shorten && !level->outer;
}

static void shorten(Checks *c, IrValue *most)
{
    c->counts[0] = ir_binary(c->b, IR_UMIN, c->counts[0], most);
}

static bool takes_all(const Stride *stride)
{
    return stride->least == -ALL_ITERATIONS || stride->most == ALL_ITERATIONS;
}

/* Whether a check does without the root's count, and says how great that may be instead. */
static bool is_solved_for(const Checks *c, const Stride *stride)
{
    return takes_all(stride) && shortens(c, stride->level) && !stride->step.factor;
}

/* The greatest count that the predicate allows the level, or 0 if it needs no count of it. */
static int64_t greatest_count(const Checks *c, const Predicate *predicate, const Level *level)
{
    int64_t most = predicate->level == level ? predicate->hi : 0;
    VEC_FOR (stride, &predicate->strides) {
        if (stride->level != level || !takes_all(stride))
            continue;
        IrSigned scale = stride->step.factor ? LONGEST_UNKNOWN_STEP : stride->step.scale;
        int64_t own = predicate->may_overflow && !is_solved_for(c, stride)
                          ? (int64_t)(FARTHEST / (scale < 0 ? -scale : scale)) + 1
                          : ALL_ITERATIONS;
        most = most && most < own ? most : own;
    }
    return most;
}

/* Returns the greatest count. */
static IrValue *count_triangle(Checks *c, Triangle *triangle, IrValue *first)
{
    IrBuilder *b = c->b;
    IrValue *rows = flow_add(b, c->counts[triangle->slant.with->index], -1);
    triangle->first = first;
    triangle->last = ir_binary(b, IR_ADD, first,
                               ir_binary_const(b, IR_MUL, rows, (IrBits)triangle->slant.slope));
    if (triangle->slant.slope > 0)
        return triangle->last;
    require_at_most(c, PREDICATE_COUNT, flow_number(b, 1), triangle->last);
    return first;
}

static IrValue *least_count(const Checks *c, const Level *level)
{
    const Triangle *own = &c->triangles[level->index];
    return !own->slant.with       ? c->counts[level->index]
           : own->slant.slope > 0 ? own->first
                                  : own->last;
}

static void count_level(Checks *c, const Predicates *predicates, const Level *level)
{
    const Counter *counter = &level->inductions->counter;
    int64_t most = 0;
    VEC_FOR (predicate, predicates) {
        int64_t own = greatest_count(c, predicate, level);
        most = own && (!most || own < most) ? own : most;
    }
    if (!most)
        return;
    IrValue *count = counter->value ? emit_count(c, counter) : flow_number(c->b, ENDLESS);
    Triangle *triangle = &c->triangles[level->index];
    triangle->slant = nest_slant(c->nest, level);
    count = c->counts[level->index] =
        triangle->slant.with ? count_triangle(c, triangle, count) : count;
    /* A loop that leaves early may have any bound, and counts are compared as signed. */
    bool may_be_huge = level->may_break && counter->value && ir_bits(counter->value->type) == 64;
    if (most == ALL_ITERATIONS && !may_be_huge)
        return;
    IrValue *limit = flow_number(c->b, most < ENDLESS ? most : ENDLESS);
    if (shortens(c, level))
        shorten(c, limit);
    else
        require(c, PREDICATE_COUNT, ir_compare(c->b, IR_GT, count, limit), false);
}

/* The least and the greatest that a sum of strides comes to. Where the root's count is solved for,
 * they move apart by `slopes` in each of its iterations. */
typedef struct {
    IrValue *ends[2];
    int64_t slopes[2];
} Bounds;

static IrValue *plus(IrBuilder *b, IrValue *x, IrValue *y)
{
    return y->op == IR_CONST   ? flow_add(b, x, (int64_t)y->bits)
           : x->op == IR_CONST ? flow_add(b, y, (int64_t)x->bits)
                               : ir_binary(b, IR_ADD, x, y);
}

static IrValue *times(IrBuilder *b, IrValue *x, int64_t y)
{
    if (x->op == IR_CONST || y == 0)
        return flow_number(b, x->op == IR_CONST ? (int64_t)(x->bits * (IrBits)y) : 0);
    return y == 1 ? x : ir_binary_const(b, IR_MUL, x, (IrBits)y);
}

static IrValue *step_value(Checks *c, Step step)
{
    return c->nest->levels.count
               ? frame_step(&c->origin, step, IR_I64)
               : times(c->b, ir_resize(c->b, IR_I64, step.factor, true), step.scale);
}

static IrValue *checked_step(Checks *c, const Predicate *predicate, const Stride *stride)
{
    IrBuilder *b = c->b;
    IrValue *step = step_value(c, stride->step);
    if (stride->step.factor && predicate->may_overflow)
        require(c, predicate->kind,
                ir_compare(b, IR_GT, flow_add(b, step, LONGEST_UNKNOWN_STEP),
                           flow_number(b, 2 * LONGEST_UNKNOWN_STEP)),
                false);
    return step;
}

static void add_stride(Checks *c, const Predicate *predicate, const Stride *stride, Bounds *bounds)
{
    IrBuilder *b = c->b;
    IrValue *step = checked_step(c, predicate, stride), *ends[2];
    for (unsigned side = 0; side < 2; side++) {
        int64_t taken = side ? stride->most : stride->least, sign = taken < 0 ? -1 : 1;
        if (taken != sign * ALL_ITERATIONS) {
            ends[side] = times(b, step, taken);
        } else if (is_solved_for(c, stride)) {
            int64_t slope = sign * stride->step.scale;
            bounds->slopes[slope > 0] += slope > 0 ? slope : -slope;
            ends[side] = flow_number(b, 0);
        } else {
            IrValue *last = flow_add(b, c->counts[stride->level->index], -1);
            /* With one iteration there is no such distance, and the nearest will do. */
            if (stride->least > 0 || stride->most < 0)
                last = ir_binary_const(b, IR_SMAX, last, 1);
            ends[side] = ir_binary(b, IR_MUL, last, times(b, step, sign));
        }
    }
    for (unsigned side = 0; side < 2; side++)
        bounds->ends[side] =
            plus(b, bounds->ends[side],
                 stride->step.factor ? ir_binary(b, side ? IR_SMAX : IR_SMIN, ends[0], ends[1])
                                     : ends[side == (stride->step.scale > 0)]);
}

/* The first of the strides that take one value along the rows of a triangle, if `down` takes it
 * from row to row; else NULL. */
static const Stride *along_rows(const Checks *c, const Predicate *predicate, const Stride *down)
{
    VEC_FOR (stride, &predicate->strides)
        if (down->side && stride->side == down->side &&
            c->triangles[stride->level->index].slant.with == down->level)
            return stride;
    return NULL;
}

/* The value is least and greatest at corners. */
static void add_triangle(Checks *c, const Predicate *predicate, const Stride *down,
                         const Stride *along, Bounds *bounds)
{
    IrBuilder *b = c->b;
    const Triangle *triangle = &c->triangles[along->level->index];
    IrValue *step = checked_step(c, predicate, along), *rows = c->counts[down->level->index];
    IrValue *last_row =
        ir_binary(b, IR_MUL, flow_add(b, rows, -1), checked_step(c, predicate, down));
    IrValue *corners[] = {
        ir_binary(b, IR_MUL, flow_add(b, triangle->first, -1), step), last_row,
        plus(b, last_row, ir_binary(b, IR_MUL, flow_add(b, triangle->last, -1), step))};
    for (unsigned side = 0; side < 2; side++) {
        IrValue *end = flow_number(b, 0);
        for (unsigned i = 0; i < COUNT_OF(corners); i++)
            end = ir_binary(b, side ? IR_SMAX : IR_SMIN, corners[i], end);
        bounds->ends[side] = plus(b, bounds->ends[side], end);
    }
}

static Bounds bounds_of(Checks *c, const Predicate *predicate)
{
    Bounds bounds = {.ends = {flow_number(c->b, 0), flow_number(c->b, 0)}};
    bool *done = ARENA_ARRAY(c->nest->arena, bool, predicate->strides.count);
    VEC_FOR (down, &predicate->strides) {
        const Stride *along = along_rows(c, predicate, down);
        if (!along)
            continue;
        add_triangle(c, predicate, down, along, &bounds);
        done[down - predicate->strides.items] = done[along - predicate->strides.items] = true;
    }
    VEC_FOR (stride, &predicate->strides)
        if (!done[stride - predicate->strides.items])
            add_stride(c, predicate, stride, &bounds);
    return bounds;
}

/* The iterations that a bound may move for before it has used up `room`, which is not negative. */
static IrValue *iterations_within(Checks *c, IrValue *room, int64_t slope)
{
    return slope ? flow_add(c->b, ir_binary_const(c->b, IR_UDIV, room, (IrBits)slope), 1)
                 : flow_number(c->b, ENDLESS);
}

static void check_no_wrap(Checks *c, const Predicate *predicate)
{
    IrBuilder *b = c->b;
    IrValue *first =
        ir_resize(b, IR_I64, first_value(c, predicate->x), predicate->comparison & IR_SIGNED);
    Bounds bounds = bounds_of(c, predicate);
    IrValue *lo = flow_number(b, predicate->lo), *hi = flow_number(b, predicate->hi);
    if (predicate->from_start)
        require(c, PREDICATE_NO_WRAP,
                ir_compare(b, IR_GT, flow_subtract(b, first, lo), flow_subtract(b, hi, lo)), false);
    for (unsigned side = 0; side < 2; side++) {
        IrValue *end = plus(b, first, bounds.ends[side]);
        IrValue *lower = side ? end : lo, *upper = side ? hi : end;
        if (!ir_is_const(bounds.ends[side], 0))
            require_at_most(c, PREDICATE_NO_WRAP, lower, upper);
        if (bounds.slopes[side])
            shorten(c, iterations_within(c, flow_subtract(b, upper, lower), bounds.slopes[side]));
    }
}

/* The step from row to row, if the two lie in one array whose rows have a length that is known only
 * at run time; else one of 0. */
static Step pitch_of(const Checks *c, const Predicate *predicate)
{
    Addresses *addresses = c->nest->addresses;
    const IrValue *object = address_object(addresses, address_of(addresses, predicate->x));
    Step pitch = {0};
    if (predicate->x == predicate->y || !object ||
        object != address_object(addresses, address_of(addresses, predicate->y)))
        return pitch;
    VEC_FOR (stride, &predicate->strides) {
        Step own = {llabs(stride->step.scale), stride->step.factor};
        if (is_solved_for(c, stride) || (own.factor && pitch.factor && !step_equals(own, pitch)))
            return (Step){0};
        pitch = own.factor ? own : pitch;
    }
    return pitch;
}

/* Whether the two keep to different columns, whatever their rows: no difference that the other
 * strides can make is a multiple of the pitch. */
static IrValue *in_other_columns(Checks *c, const Predicate *predicate, IrValue *difference,
                                 Step step)
{
    IrBuilder *b = c->b;
    Bounds bounds = {.ends = {flow_number(b, -predicate->hi), flow_number(b, -predicate->lo)}};
    VEC_FOR (stride, &predicate->strides)
        if (!stride->step.factor)
            add_stride(c, predicate, stride, &bounds);
    IrValue *pitch = ir_unary(b, IR_ABS, step_value(c, step));
    pitch = ir_binary_const(b, IR_SMAX, pitch, 1);
    IrValue *rest = ir_binary(b, IR_SREM, plus(b, difference, bounds.ends[0]), pitch);
    /* From the least difference up to the next multiple. */
    IrValue *room = flow_subtract(
        b, ir_select(b, flow_less(b, flow_number(b, 0), rest), pitch, flow_number(b, 0)), rest);
    return flow_less(b, flow_subtract(b, bounds.ends[1], bounds.ends[0]), room);
}

static void check_no_overlap(Checks *c, const Predicate *predicate)
{
    IrBuilder *b = c->b;
    IrValue *from = first_value(c, predicate->x);
    IrValue *difference = flow_subtract(b, first_value(c, predicate->y), from);
    Bounds bounds = bounds_of(c, predicate);
    /* The differences at which they overlap. */
    IrValue *lo = flow_subtract(b, flow_number(b, predicate->lo), bounds.ends[1]);
    IrValue *hi = flow_subtract(b, flow_number(b, predicate->hi), bounds.ends[0]);
    IrValue *past_lo = flow_subtract(b, difference, lo);
    IrValue *is_apart = ir_compare(b, IR_GT, past_lo, flow_subtract(b, hi, lo));
    Step pitch = pitch_of(c, predicate);
    if (pitch.factor) {
        Join apart = join_new(b, 0);
        join_jump_if(b, is_apart, true, &apart, NULL);
        require(c, PREDICATE_NO_OVERLAP, in_other_columns(c, predicate, difference, pitch), true);
        join_fall(b, &apart, NULL);
        return;
    }
    require(c, PREDICATE_NO_OVERLAP, is_apart, true);
    if (!bounds.slopes[0] && !bounds.slopes[1])
        return;
    IrValue *room_above = flow_add(b, flow_subtract(b, difference, hi), -1);
    IrValue *room_below = ir_binary_const(b, IR_XOR, past_lo, ~(IrBits)0);
    IrValue *if_above = iterations_within(c, room_above, bounds.slopes[0]);
    IrValue *if_below = iterations_within(c, room_below, bounds.slopes[1]);
    shorten(c, ir_select(b, flow_less(b, past_lo, flow_number(b, 0)), if_below, if_above));
}

static void check(Checks *c, const Predicate *predicate)
{
    if (predicate->kind == PREDICATE_NO_WRAP) {
        check_no_wrap(c, predicate);
    } else if (predicate->kind == PREDICATE_NO_OVERLAP) {
        check_no_overlap(c, predicate);
    } else if (predicate->kind != PREDICATE_COUNT) {
        IrValue *x = first_value(c, predicate->x), *y = first_value(c, predicate->y);
        require(c, predicate->kind, ir_compare(c->b, predicate->comparison, x, y), true);
    }
}

static void check_least_counts(Checks *c, const Predicates *predicates, bool shortened)
{
    VEC_FOR (predicate, predicates)
        if (predicate->level && predicate->lo > 1 && shortens(c, predicate->level) == shortened)
            require_at_most(c, PREDICATE_COUNT, flow_number(c->b, predicate->lo),
                            least_count(c, predicate->level));
}

void checks_emit(Checks *c, Predicates predicates)
{
    const Nest *nest = c->nest;
    if (!c->ignores_steps && !predicates_no_wrap(&predicates, nest))
        require(c, PREDICATE_NO_WRAP, ir_const(c->b->function, IR_I1, 0), true);
    if (nest->levels.count) {
        c->early = flow_mark(c->b);
        c->origin = frame_origin(&c->early, nest_root(nest)->inductions, NULL);
    }
    c->counts = ARENA_ARRAY(nest->arena, IrValue *, nest->levels.count);
    c->triangles = ARENA_ARRAY(nest->arena, Triangle, nest->levels.count);
    VEC_FOR (level, &nest->levels) {
        (*level)->inductions->is_checked = true;
        count_level(c, &predicates, *level);
    }
    check_least_counts(c, &predicates, false);
    VEC_FOR (predicate, &predicates)
        check(c, predicate);
    check_least_counts(c, &predicates, true);
}
