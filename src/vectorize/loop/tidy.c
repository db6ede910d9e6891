/* Brings a nest to the form in which its outer loop can be vectorised, behind tests ahead of it:
 *
 *     if (k > 0) for (...)     the inner loop runs, so the branch goes
 *     s += *p++                p leaves the inner loop as its start plus a product
 *     m[r * k + c], unsigned   the index does not wrap, and is computed in 64 bits
 *     out[r] += ...            out lies outside the other arrays, and is written once */
#include "vectorize/loop/version.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "vectorize/loop/grid.h"

enum { ADDRESS_DEPTH = 6 };

/* The copy runs where the inner loop does not, and, unless that is `all`, in other cases too. */
static void drop_guard(Version *v, IrValue *guard, bool all)
{
    bool runs = guard->blocks[0] == v->loop->children.items[0]->preheader;
    if (all)
        ir_cloned_block(&v->clone, guard->block)->last->operands[0] =
            ir_const(v->b.function, IR_I1, !runs);
    guard->operands[0] = ir_const(v->b.function, IR_I1, runs);
}

bool version_guard(Survey *survey, const Loop *loop)
{
    IrValue *guard = grid_guard(loop);
    if (!guard)
        return false;
    Version v = version_begin(survey, loop);
    join_jump_if(&v.b, guard->operands[0], guard->blocks[0] != loop->children.items[0]->preheader,
                 &v.fallback, NULL);
    drop_guard(&v, guard, true);
    version_end(&v);
    return true;
}

/* The phi whose last value the operand is, if that is an induction of the inner loop. */
static IrValue *walker_of(const Grid *g, const IrValue *operand)
{
    Step step;
    IR_FOR_PHIS (phi, g->inner->header)
        if (ir_phi_value(phi, g->inner->latch) == operand &&
            induction_known(g->columns->inductions, phi, &step) && !step_is_zero(step))
            return phi;
    return NULL;
}

/* With no `v`, only says whether there are any. */
static bool replace_walks(Grid *g, const Version *v)
{
    bool found = false;
    VEC_FOR (block, &g->outer->blocks)
        for (IrValue *user = *block == g->inner->header ? NULL : (*block)->first; user;
             user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                IrValue *phi = walker_of(g, user->operands[i]);
                found |= phi != NULL;
                if (!phi || !v)
                    continue;
                Step step;
                induction_known(g->columns->inductions, phi, &step);
                IrBuilder b = ir_builder_before(g->inner->preheader->last);
                Frame start = frame_origin(&b, g->columns, NULL);
                Frame end = frame_at(&start, &b, g->column_count, 0);
                user->operands[i] = frame_value(&end, phi);
            }
    return found;
}

/* An extension that has steps only if its operand, which has them, does not wrap. */
typedef struct {
    IrValue *value;
    Step down, across;
} Index;

typedef VEC(Index) Indices;

static bool is_index(const Grid *g, IrValue *value, Index *index)
{
    Inductions *rows = g->rows->inductions, *columns = g->columns->inductions;
    IrValue *narrow = value->op == IR_SEXT || value->op == IR_ZEXT ? value->operands[0] : NULL;
    *index = (Index){.value = value};
    if (!narrow || narrow->type != IR_I32 || !induction_step(rows, narrow, &index->down) ||
        !induction_step(columns, narrow, &index->across) || !grid_is_even(g, index->across))
        return false;
    Step step;
    bool is_sure = induction_step(rows, value, &step) && induction_step(columns, value, &step);
    VEC_FOR (assumed, &columns->assumptions)
        is_sure &= assumed->value != narrow;
    return !is_sure;
}

/* Only an address is searched: a number that is data may well be meant to wrap. */
static void find_indices(const Grid *g, IrValue *value, unsigned depth, Indices *indices)
{
    Index index;
    VEC_FOR (known, indices)
        if (known->value == value)
            return;
    if (value->block != g->inner->header || value->op == IR_PHI || is_load(value) || depth == 0)
        return;
    if (is_index(g, value, &index))
        VEC_PUSH(g->survey->arena, indices, index);
    else
        for (uint32_t i = 0; i < value->operand_count; i++)
            find_indices(g, value->operands[i], depth - 1, indices);
}

/* The shortest step that does the same to an i32. */
static Step step_in_32_bits(Grid *g, Step step)
{
    IrValue *amount = ir_resize(g->b, IR_I64, frame_step(&g->origin, step, IR_I32), true);
    return step.factor ? (Step){1, amount} : (Step){(int32_t)step.scale, NULL};
}

/* Adds to `sum` the step times the number of the loop's iteration. */
static IrValue *add_steps(Grid *g, IrBuilder *b, IrValue *sum, const Loop *loop, Step step)
{
    if (step_is_zero(step))
        return sum;
    IrValue *each = frame_step(&g->origin, step, IR_I64);
    return ir_binary(b, IR_ADD, sum, ir_binary(b, IR_MUL, grid_number(loop), each));
}

/* The wide index equals the narrow one modulo 2^32, so it is its extension while it is in range. */
static void widen_index(Grid *g, Index index, Join *fallback)
{
    IrBuilder *b = g->b;
    bool is_signed = index.value->op == IR_SEXT;
    Range whole = range_whole(32, is_signed);
    IrValue *first =
        ir_resize(b, IR_I64, frame_value(&g->origin, index.value->operands[0]), is_signed);
    Step down = step_in_32_bits(g, index.down), across = step_in_32_bits(g, index.across);
    Extent all = grid_extent(g, (Extent){{first, first}}, down, across);
    join_jump_if(b, flow_less(b, all.ends[0], flow_number(b, (int64_t)whole.lo)), true, fallback,
                 NULL);
    join_jump_if(b, flow_less(b, flow_number(b, (int64_t)whole.hi), all.ends[1]), true, fallback,
                 NULL);
    IrBuilder there = ir_builder_before(index.value);
    IrValue *wide =
        add_steps(g, &there, add_steps(g, &there, first, g->outer, down), g->inner, across);
    ir_replace(index.value, ir_resize(&there, index.value->type, wide, is_signed));
}

bool version_indices(Survey *survey, const Loop *loop)
{
    Grid g;
    Indices indices = {0};
    if (!grid_find(&g, survey, loop))
        return false;
    IR_FOR_VALUES (value, g.inner->header)
        if (is_load(value) || is_store(value))
            find_indices(&g, value->operands[0], ADDRESS_DEPTH, &indices);
    if (!indices.count && !replace_walks(&g, NULL))
        return false;
    Version v = version_begin(survey, loop);
    grid_count(&g, &v.b, &v.fallback);
    replace_walks(&g, &v);
    /* Then no product of a count and a step overflows. */
    IrValue *both = ir_binary(&v.b, IR_OR, g.row_count, g.column_count);
    if (indices.count)
        join_jump_if(&v.b, ir_compare(&v.b, IR_GT, both, flow_number(&v.b, INT32_MAX)), true,
                     &v.fallback, NULL);
    VEC_FOR (index, &indices)
        widen_index(&g, *index, &v.fallback);
    if (g.guard)
        drop_guard(&v, g.guard, false);
    version_end(&v);
    return true;
}

static bool is_row_cell(const Grid *g, const GridArray *array)
{
    return array->cell.stores && array->cell.always_used &&
           loop_is_invariant(g->inner, array->cell.pointer) &&
           (array->in_inner || array->cell.stores > 1);
}

static bool has_row_cells(const Grid *g)
{
    VEC_FOR (array, &g->arrays)
        if (is_row_cell(g, array))
            return true;
    return false;
}

bool version_row_cells(Survey *survey, const Loop *loop)
{
    Grid g;
    if (!grid_find(&g, survey, loop) || g.guard || !grid_find_arrays(&g) || !has_row_cells(&g) ||
        !grid_arrays_are_separate(&g))
        return false;
    Version v = version_begin(survey, loop);
    grid_count(&g, &v.b, &v.fallback);
    grid_check_arrays(&g, &v.fallback);
    IrBuilder after_nest = ir_builder_before(loop_edit_split_exit(loop)->last);
    IrBuilder after_row = ir_builder_before(loop->latch->last);
    VEC_FOR (array, &g.arrays) {
        IrValue *pointer = array->cell.pointer;
        if (!is_row_cell(&g, array))
            continue;
        if (loop_is_invariant(loop, pointer)) {
            cell_keep(&array->cell, loop, &v.b, &after_nest, &v.slots);
            continue;
        }
        IrBuilder before_row =
            ir_builder_before(pointer->op == IR_PHI ? edit_body(pointer->block) : pointer->next);
        cell_keep(&array->cell, loop, &before_row, &after_row, &v.slots);
    }
    version_end(&v);
    return true;
}
