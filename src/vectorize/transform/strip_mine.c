/* An outer loop that cannot be vectorised, as when it keeps the nearest rows, still gains if its
 * inner loops are. It is strip-mined, and they are distributed into a nest of their own:
 *
 *     for (r) { if (r % 64 == 0) for (t in strip) sums[t % 64] = inner(t);  use(sums[r % 64]); } */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"

enum { STRIP = 64, MOST_RESULTS = 4 };

static bool needs_turns(const Recurrences *rows)
{
    VEC_FOR (r, &rows->all)
        if (r->search)
            return true;
    return rows->unknown != 0;
}

/* Whether nothing that the outer loop does can change what the inner one computes. */
static bool may_run_ahead(Transform *t, const Loop *inner, const Recurrences *rows)
{
    IR_FOR_VALUES (value, inner->header)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (is_store(value) || (loop_is_invariant(inner, value->operands[i]) &&
                                    recurrence_sources(rows, value->operands[i])))
                return false;
    VEC_FOR (load, &t->nest->accesses)
        VEC_FOR (store, &t->nest->accesses)
            if (!load->writes &&
                !dependence_may_overtake(t->nest, load, store, STRIP, &t->predicates))
                return false;
    return !rows->previous && rows->all.count < MAX_RECURRENCES;
}

/* What the inner loop hands on; none if that is not all reductions. */
static IrValues results_of(const Transform *t, const Level *inner)
{
    const Recurrences *columns = transform_recurrences(t, inner);
    IrValues results = {0};
    IR_FOR_VALUES (value, inner->loop->header) {
        if (t->survey->uses[value->id] == edit_uses_in(value, value->block))
            continue;
        bool reduces = false;
        VEC_FOR (r, &columns->all)
            reduces |=
                r->result == value && (!r->search || r->search->only_for_zero) && r->type != IR_I1;
        if (!reduces || value->type == IR_I1 || columns->refusal.code)
            return (IrValues){0};
        VEC_PUSH(t->survey->arena, &results, value);
    }
    return results;
}

static IrValue *element(IrBuilder *b, IrValue *strip, IrValue *number, IrType type)
{
    return ir_binary(b, IR_PTRADD, strip, ir_binary_const(b, IR_MUL, number, ir_size(type)));
}

/* Copies the inner loop as it runs in the frame's iteration. */
static void copy_inner(const Loop *inner, Frame *frame, IrClone *clone)
{
    IR_FOR_VALUES (value, inner->header)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (loop_is_invariant(inner, value->operands[i]) &&
                !loop_is_invariant(inner->parent, value->operands[i]))
                ir_clone_set(clone, value->operands[i], frame_value(frame, value->operands[i]));
    transform_run_copy(frame->b, clone, inner);
}

static void fill_strips(Transform *t, IrBuilder *b, IrValue *row, IrValues results,
                        IrValue *const *strips)
{
    IrValue *count = ir_binary_const(b, IR_SMIN, flow_subtract(b, t->checks.counts[0], row), STRIP);
    IrValue *number = flow_number(b, 0);
    Join again = join_new(b, 1);
    number = *join_fall(b, &again, &number);
    Frame frame = frame_at(&t->checks.origin, b, ir_binary(b, IR_ADD, row, number), 0);
    IrClone clone = {.from = b->function, .to = b->function};
    copy_inner(t->loop->children.items[0], &frame, &clone);
    for (uint32_t i = 0; i < results.count; i++)
        ir_store(b, element(b, strips[i], number, results.items[i]->type),
                 ir_cloned(&clone, results.items[i]));
    number = flow_add(b, number, 1);
    /* It runs once for each row, on average. */
    flow_repeat_if(b, flow_less(b, number, count), &again, &number)->loop.share =
        1.0F / ORDINARY_ITERATIONS;
}

bool transform_strip_mine(Transform *t)
{
    const Level *inner = nest_only_child(t->nest, t->root);
    const Recurrences *rows =
        inner && transform_is_straight(t) ? transform_recurrences(t, t->root) : NULL;
    if (!rows || !needs_turns(rows) || !nest_is_counted(t->nest, inner))
        return false;
    IrValues results = results_of(t, inner);
    if (!results.count || results.count > MOST_RESULTS || !may_run_ahead(t, inner->loop, rows) ||
        !transform_count(t, t->root) || !transform_version(t))
        return false;
    IrBlock *header = inner->loop->header, *preheader = inner->loop->preheader;
    IrBuilder b = {t->b.function, preheader, NULL, t->b.loc};
    IrValue *row = loop_edit_number(t->loop, flow_number(&b, 0)), *strips[MOST_RESULTS];
    ir_remove(preheader->last);
    for (uint32_t i = 0; i < results.count; i++)
        strips[i] = ir_alloca(&b, STRIP * ir_size(results.items[i]->type), MAX_LANES);
    IrValue *number = ir_binary_const(&b, IR_AND, row, STRIP - 1);
    Join filled = join_new(&b, 0);
    join_jump_if(&b, ir_compare(&b, IR_NE, number, flow_number(&b, 0)), true, &filled, NULL);
    fill_strips(t, &b, row, results, strips);
    join_fall(&b, &filled, NULL);
    for (uint32_t i = 0; i < results.count; i++) {
        IrType type = results.items[i]->type;
        ir_replace(results.items[i], ir_load(&b, type, element(&b, strips[i], number, type)));
    }
    /* What is left of the inner loop runs once, and nothing uses it. */
    ir_br(&b, header);
    ir_move_phi_source(header, preheader, b.block);
    header->last->operands[0] = ir_const(b.function, IR_I1, header->last->blocks[0] != header);
    transform_finish(t);
    return true;
}
