/* `for (r) for (c) out[c] += m[r][c]` is turned inside out, so that out[c] stays put in the inner
 * loop and can be promoted. Each element takes in the rows in their order, as before. To keep
 * memory read in long runs, the rows go in tiles:
 *
 *     for (tile) for (c) for (r in tile) out[c] += m[r][c];
 *
 * That is right unless an iteration depends on one in an earlier row and a later column. */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"

/* Whether the outer loop only counts and loads: it takes nothing from the inner, and hands nothing
 * on. */
static bool is_perfect(const Transform *t, const Level *inner)
{
    IR_FOR_BLOCKS (block, t->survey->function) {
        const Loop *source = loop_contains(t->loop, block) ? inner->loop : t->loop;
        for (IrValue *value = block == inner->loop->header ? NULL : block->first; value;
             value = value->next)
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (!loop_is_invariant(source, value->operands[i]))
                    return false;
    }
    return transform_is_straight(t) && !transform_recurrences(t, t->root)->all.count &&
           !transform_recurrences(t, inner)->all.count;
}

/* Whether every store stays put from row to row, and the columns lie side by side. */
static bool updates_columns(const Transform *t, const Level *inner)
{
    bool writes = false;
    VEC_FOR (access, &t->nest->accesses) {
        const Step *steps = nest_steps(t->nest, access->level, access->pointer);
        bool moves = steps && access->level == inner && !step_is_zero(steps[1]);
        if (!steps || (moves && !step_is(steps[1], access->bytes)) ||
            (access->writes && !(moves && step_is_zero(steps[0]))))
            return false;
        writes |= access->writes;
    }
    return writes;
}

static bool may_interchange(Transform *t, const Level *inner)
{
    const Distance crossing[] = {{1, ALL_ITERATIONS}, {-ALL_ITERATIONS, -1}};
    VEC_FOR (a, &t->nest->accesses)
        VEC_FOR (b, &t->nest->accesses)
            if (a->level == inner && b->level == inner
                    ? !dependence_is_ruled_out(t->nest, a, b, crossing, 2, &t->predicates)
                    : !dependence_is_apart(t->nest, a, b, NULL, &t->predicates))
                return false;
    return transform_count(t, t->root) && transform_count(t, inner);
}

/* Copies one iteration of the nest. `columns` has each access's address in the first row. */
static void do_element(Transform *t, const Level *inner, IrValue *const *columns, IrValue *row,
                       IrValue *column)
{
    IrBuilder *b = &t->b;
    Frame down = frame_at(&t->checks.origin, b, row, 0);
    Frame start = frame_origin(b, inner->inductions, &down), frame = frame_at(&start, b, column, 0);
    VEC_FOR (access, &t->nest->accesses) {
        Step step = *nest_steps(t->nest, access->level, access->pointer);
        frame_set(loop_is_invariant(inner->loop, access->pointer) ? &down : &frame, access->pointer,
                  frame_advance(&down, columns[access->position], step));
    }
    VEC_FOR (access, &t->nest->accesses)
        frame_value(&frame, access->instruction);
    /* These were no sums in the source, so they have no permission to be regrouped. */
    IR_FOR_VALUES (value, b->block)
        value->flags &= ~(unsigned)(IR_REASSOC | IR_CONTRACT);
}

/* Ends a loop that counts up to `end`. Returns its branch. */
static IrValue *repeat(IrBuilder *b, Join *again, IrValue *step, IrValue *end)
{
    IrValue *next = ir_binary(b, IR_ADD, again->phis[0], step);
    return flow_repeat_if(b, flow_less(b, next, end), again, &next);
}

static void do_tiles(Transform *t, const Level *inner)
{
    const VariantTuning *tuning = transform_tuning(t);
    const float tile_share = 1.0F / 16;
    IrBuilder *b = &t->b;
    IrValue *rows = t->checks.counts[t->root->index], *columns = t->checks.counts[inner->index];
    IrValue *zero = flow_number(b, 0), *one = flow_number(b, 1);
    IrValue *height =
        ir_select(b, flow_less(b, flow_number(b, tuning->short_row), columns),
                  flow_number(b, tuning->long_rows), flow_number(b, tuning->short_rows));
    Join next_tile = join_new(b, 1), next_column = join_new(b, 1), next_row = join_new(b, 1);
    IrValue *first_row = *join_fall(b, &next_tile, &zero);
    IrValue *end_row = ir_binary(b, IR_SMIN, ir_binary(b, IR_ADD, first_row, height), rows);
    Frame across = frame_at(&t->checks.origin, b, *join_fall(b, &next_column, &zero), 0);
    IrValue **addresses = ARENA_ARRAY(t->survey->arena, IrValue *, t->nest->accesses.count);
    VEC_FOR (access, &t->nest->accesses)
        addresses[access->position] = frame_advance(
            &across, frame_value(&t->checks.origin, access->pointer),
            access->level == inner ? nest_steps(t->nest, inner, access->pointer)[1] : (Step){0});
    do_element(t, inner, addresses, *join_fall(b, &next_row, &first_row), across.iteration);
    repeat(b, &next_row, one, end_row)->loop.share = tile_share;
    repeat(b, &next_column, one, columns);
    repeat(b, &next_tile, height, rows)->loop.share = tile_share;
}

bool transform_interchange(Transform *t)
{
    const Level *inner = nest_only_child(t->nest, t->root);
    if (!inner || t->nest->opaque || !updates_columns(t, inner) || !is_perfect(t, inner) ||
        !may_interchange(t, inner) || !transform_version(t))
        return false;
    t->b.loc = inner->loop->latch->last->loc;
    do_tiles(t, inner);
    Join after = {.block = loop_edit_split_exit(t->loop)};
    join_jump_if(&t->b, ir_const(t->b.function, IR_I1, 1), true, &after, NULL);
    transform_finish(t);
    return true;
}
