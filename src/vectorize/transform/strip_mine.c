/* An outer loop that cannot be vectorised, as when it keeps the two nearest rows, still gains if
 * its inner loops are. It is strip-mined, and they are distributed into a nest of their own. What
 * they take from its recurrences comes from a loop before that:
 *
 *     for (strip) {
 *         for (r in strip) means[r] = mean = next(mean, r);
 *         for (r in strip) sums[r] = inner(r, means[r]);
 *         for (r in strip) use(sums[r]);
 *     } */
#include "vectorize/transform/pieces.h"

#include "opt/edit.h"

enum { STRIP = 128, MOST_STRIPS = 6 };

typedef struct {
    Transform *t;
    const Loop *inner;
    IrValues inputs, results; /* of the inner loops; the first only if no frame can give them */
    Map ahead;                /* by id, all of the root's that they are computed from */
    Pieces pieces;
    IrValue *first, *length; /* of the strip in hand */
    IrValue *strips[MOST_STRIPS];
} Strips;

static bool has(const Map *values, const IrValue *value)
{
    return map_get(values, &value->id, sizeof value->id) != NULL;
}

static void add(const Strips *s, Map *values, IrValue *value)
{
    *map_slot(s->t->survey->arena, values, &value->id, sizeof value->id) = value;
}

static bool is_carried(const Strips *s, const IrValue *value)
{
    return value->op == IR_PHI && value->block == s->t->loop->header &&
           !induction_known(s->t->root->inductions, value, &(Step){0});
}

static void note(const Strips *s, IrValues *values, IrValue *value)
{
    if (!is_among(values, value))
        VEC_PUSH(s->t->survey->arena, values, value);
}

/* False if the inner loops need what they have computed themselves, in an earlier row. */
static bool find_ahead(Strips *s, IrValue *input)
{
    IrValues work = {0};
    for (note(s, &work, input); work.count;) {
        IrValue *value = VEC_POP(&work);
        if (loop_is_invariant(s->t->loop, value) || has(&s->ahead, value))
            continue;
        if (!loop_is_invariant(s->inner, value))
            return false;
        add(s, &s->ahead, value);
        for (uint32_t i = 0;
             (value->op != IR_PHI || is_carried(s, value)) && i < value->operand_count; i++)
            VEC_PUSH(s->t->survey->arena, &work, value->operands[i]);
    }
    return true;
}

static bool find_inputs_and_results(Strips *s)
{
    Map recurring = {0};
    VEC_FOR (block, &s->t->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            bool is_within = loop_contains(s->inner, *block), recurs = is_carried(s, value);
            for (uint32_t i = 0; i < value->operand_count; i++) {
                IrValue *x = value->operands[i];
                bool crosses = is_within == loop_is_invariant(s->inner, x);
                recurs |= has(&recurring, x);
                if (crosses && is_within && !find_ahead(s, x))
                    return false;
                if (crosses && (!is_within || has(&recurring, x)))
                    note(s, is_within ? &s->inputs : &s->results, x);
            }
            if (recurs)
                add(s, &recurring, value);
        }
    return s->results.count && s->inputs.count + s->results.count <= MOST_STRIPS;
}

static IrValue *value_of_strip(const Strips *s, uint32_t index)
{
    return index < s->inputs.count ? s->inputs.items[index]
                                   : s->results.items[index - s->inputs.count];
}

/* Whether nothing after the root uses what the inner loops compute, but by way of the root. */
static bool is_enclosed(const Strips *s)
{
    IR_FOR_BLOCKS (block, s->t->survey->function)
        for (IrValue *user = loop_contains(s->t->loop, block) ? NULL : block->first; user;
             user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (!loop_is_invariant(s->inner, user->operands[i]) &&
                    !is_among(&s->results, user->operands[i]))
                    return false;
    return true;
}

/* Whether nothing that the root does can change what the inner loops compute, and they could go
 * into lanes. */
static bool may_run_ahead(Strips *s)
{
    Transform *t = s->t;
    for (uint32_t i = 0; i < s->inputs.count + s->results.count; i++) {
        IrType type = value_of_strip(s, i)->type;
        if (type == IR_I1 || type == IR_PTR || ir_bits(type) > 64 || ir_is_vector(type))
            return false;
    }
    VEC_FOR (level, &t->nest->levels)
        if ((*level)->outer && ((*level)->may_break || !nest_is_counted(t->nest, *level)))
            return false;
    VEC_FOR (load, &t->nest->accesses) {
        bool is_within = load->level->outer != NULL;
        if (is_within &&
            (load->writes || (s->inputs.count && !nest_steps(t->nest, load->level, load->pointer))))
            return false;
        VEC_FOR (store, &t->nest->accesses)
            if ((is_within || has(&s->ahead, load->instruction)) &&
                !dependence_may_overtake(t->nest, load, store, STRIP, &t->predicates))
                return false;
    }
    return true;
}

static IrValue *element(IrBuilder *b, const Strips *s, uint32_t index, IrValue *number)
{
    return ir_binary(b, IR_PTRADD, s->strips[index],
                     ir_binary_const(b, IR_MUL, number, ir_size(value_of_strip(s, index)->type)));
}

/* Begins a loop over the strip, whose state has the number of the row in it first. */
static Frame begin_rows(Strips *s, Join *again, IrValues state)
{
    IrBuilder *b = &s->t->b;
    *again = join_new(b, state.count);
    IrValue *number = *join_fall(b, again, state.items);
    return frame_at(&s->t->checks.origin, b, ir_binary(b, IR_ADD, s->first, number), 0);
}

static void end_rows(Strips *s, Join *again, IrValue **state)
{
    IrBuilder *b = &s->t->b;
    state[0] = flow_add(b, again->phis[0], 1);
    flow_repeat_if(b, flow_less(b, state[0], s->length), again, state)->loop.share =
        s->t->loop->latch->last->loop.share;
}

/* The recurrences that run here are taken from here for the next turn, in `next`. */
static void fill_inputs(Strips *s, IrValue **next)
{
    Transform *t = s->t;
    const IrValues *carried = &s->pieces.carried;
    IrValues state = {
        arena_copy(t->survey->arena, s->pieces.top.phis, s->pieces.top.count * sizeof *next),
        s->pieces.top.count, 0};
    Join again;
    state.items[0] = flow_number(&t->b, 0);
    Frame frame = begin_rows(s, &again, state);
    for (uint32_t i = 0; i < carried->count; i++)
        frame_set(&frame, carried->items[i], again.phis[i + 1]);
    for (uint32_t i = 0; i < s->inputs.count; i++)
        ir_store(&t->b, element(&t->b, s, i, again.phis[0]),
                 frame_value(&frame, s->inputs.items[i]));
    for (uint32_t i = 0; i < carried->count; i++)
        if (has(&s->ahead, carried->items[i]))
            next[i + 1] = state.items[i + 1] = frame_value(&frame, next[i + 1]);
    end_rows(s, &again, state.items);
}

static void fill_results(Strips *s)
{
    IrBuilder *b = &s->t->b;
    IrClone clone = {.from = b->function, .to = b->function};
    IrValue *number = flow_number(b, 0);
    Join again;
    Frame frame = begin_rows(s, &again, (IrValues){&number, 1, 1});
    for (uint32_t i = 0; i < s->inputs.count; i++)
        frame_set(&frame, s->inputs.items[i],
                  ir_load(b, s->inputs.items[i]->type, element(b, s, i, again.phis[0])));
    VEC_FOR (block, &s->inner->blocks)
        IR_FOR_VALUES (value, *block)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (has(&s->ahead, value->operands[i]))
                    ir_clone_set(&clone, value->operands[i],
                                 frame_value(&frame, value->operands[i]));
    transform_run_copy(b, &clone, s->inner);
    for (uint32_t i = 0; i < s->results.count; i++)
        ir_store(b, element(b, s, s->inputs.count + i, again.phis[0]),
                 ir_cloned(&clone, s->results.items[i]));
    end_rows(s, &again, &number);
}

/* What is left of the inner loops runs once, and nothing uses it. */
static void take_results(const Strips *s, IrValue *number)
{
    IrBuilder b = ir_builder_before(s->inner->preheader->last);
    for (uint32_t i = 0; i < s->results.count; i++)
        ir_replace(s->results.items[i], ir_load(&b, s->results.items[i]->type,
                                                element(&b, s, s->inputs.count + i, number)));
    VEC_FOR (level, &s->t->nest->levels) {
        IrValue *branch = (*level)->loop->latch->last;
        if ((*level)->outer)
            branch->operands[0] =
                ir_const(b.function, IR_I1, branch->blocks[0] != (*level)->loop->header);
    }
}

/* Such stores would keep the lanes few, as when each result goes to both halves of a matrix. */
static bool scatters_results(const Transform *t)
{
    VEC_FOR (access, &t->nest->accesses) {
        Step step;
        if (access->writes &&
            !(induction_step(t->root->inductions, access->pointer, &step) && !step.factor))
            return true;
    }
    return false;
}

bool transform_strip_mine(Transform *t)
{
    if (!nest_only_child(t->nest, t->root) || !transform_is_straight(t))
        return false;
    bool in_place = nest_stores_in_place(t->nest), scatters = !in_place && scatters_results(t);
    if (!scatters && !transform_recurrences(t, t->root)->all.count)
        return false;
    Strips s = {.t = t, .inner = t->loop->children.items[0]};
    if (!find_inputs_and_results(&s) || !is_enclosed(&s) || !may_run_ahead(&s) ||
        !(scatters || transform_obstacle(t)) || !transform_count(t, t->root) ||
        !pieces_version(&s.pieces, t))
        return false;
    if (in_place)
        transform_warm_leaves(t);
    IrBuilder *b = &t->b;
    float *share = &t->loop->latch->last->loop.share;
    float all = t->root->count ? (float)t->root->count / ORDINARY_ITERATIONS
                : *share > 0   ? *share
                               : 1;
    unsigned turns = 1 + (unsigned)((all * ORDINARY_ITERATIONS - 1) / STRIP);
    *share = all / (float)turns;
    for (uint32_t i = 0; i < s.inputs.count + s.results.count; i++)
        s.strips[i] = ir_alloca(b, STRIP * ir_size(value_of_strip(&s, i)->type), MAX_LANES);
    s.first = pieces_begin(&s.pieces);
    s.length = ir_binary_const(b, IR_SMIN, flow_subtract(b, t->checks.counts[0], s.first), STRIP);
    IrValue **next = pieces_state(&s.pieces, NULL, ir_binary(b, IR_ADD, s.first, s.length));
    if (s.inputs.count)
        fill_inputs(&s, next);
    fill_results(&s);
    take_results(&s, pieces_run_root(&s.pieces, s.length, next));
    pieces_finish(&s.pieces, t->checks.counts[0], turns);
    return true;
}
