/* An outer loop that cannot be vectorised, as when it keeps the nearest rows, still gains if its
 * inner loops are. They are run a tile ahead, in a nest of their own:
 *
 *     for (r) { if (r % 64 == 0) for (t in tile) sums[t % 64] = inner(t);  use(sums[r % 64]); } */
#include "vectorize/loop/version.h"

#include "opt/edit.h"
#include "vectorize/loop/grid.h"

enum { TILE = 64, MOST_RESULTS = 4 };

static bool needs_turns(const Recurrences *rows)
{
    VEC_FOR (r, &rows->all)
        if (r->payload || r->form == RECURRENCE_UNKNOWN)
            return true;
    return false;
}

/* Whether nothing that the outer loop does can change what the inner one computes. */
static bool may_run_ahead(const Grid *g)
{
    IR_FOR_VALUES (value, g->inner->header)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (is_store(value) || (loop_is_invariant(g->inner, value->operands[i]) &&
                                    recurrence_sources(g->rows, value->operands[i])))
                return false;
    VEC_FOR (array, &g->arrays)
        if (array->cell.stores && array->cell.accesses > array->cell.stores)
            return false;
    return !g->rows->previous && g->rows->all.count < MAX_RECURRENCES &&
           grid_arrays_are_separate(g);
}

/* What the inner loop hands on; none if that is not all reductions. */
static IrValues results_of(const Grid *g)
{
    IrValues results = {0};
    IR_FOR_VALUES (value, g->inner->header) {
        uint32_t outside = g->survey->uses[value->id] - edit_uses_in(value, g->inner->header);
        bool reduces = false;
        VEC_FOR (r, &g->columns->all)
            reduces |= r->update == value && !r->payload && r->type != IR_I1;
        if (outside && (!reduces || value->type == IR_I1))
            return (IrValues){0};
        if (outside)
            VEC_PUSH(g->survey->arena, &results, value);
    }
    return results;
}

static IrValue *element(IrBuilder *b, IrValue *tile, IrValue *number, IrType type)
{
    return ir_binary(b, IR_PTRADD, tile, ir_binary_const(b, IR_MUL, number, ir_size(type)));
}

/* Copies the inner loop as it runs in the frame's iteration. */
static void copy_inner(const Grid *g, Frame *frame, IrClone *clone)
{
    IrBuilder *b = frame->b;
    IrBlock *header = g->inner->header;
    IR_FOR_VALUES (value, header)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (loop_is_invariant(g->inner, value->operands[i]) &&
                !loop_is_invariant(g->outer, value->operands[i]))
                ir_clone_set(clone, value->operands[i], frame_value(frame, value->operands[i]));
    IrBlock *copy = ir_clone_blocks(clone, g->inner->blocks, b->block);
    ir_move_phi_source(copy, g->inner->preheader, b->block);
    ir_br(b, copy);
    b->block = copy->last->blocks[copy->last->blocks[0] == copy] = ir_new_block(b->function, copy);
}

static void fill_tiles(Grid *g, IrBuilder *b, IrValue *row, IrValues results, IrValue *const *tiles)
{
    IrValue *count = ir_binary_const(b, IR_SMIN, flow_subtract(b, g->row_count, row), TILE);
    IrValue *number = flow_number(b, 0);
    Join again = join_new(b, 1);
    number = *join_fall(b, &again, &number);
    Frame frame = frame_at(&g->origin, b, ir_binary(b, IR_ADD, row, number), 0);
    IrClone clone = {.from = b->function, .to = b->function};
    copy_inner(g, &frame, &clone);
    for (uint32_t i = 0; i < results.count; i++)
        ir_store(b, element(b, tiles[i], number, results.items[i]->type),
                 ir_cloned(&clone, results.items[i]));
    number = flow_add(b, number, 1);
    join_jump_if(b, flow_less(b, number, count), true, &again, &number);
}

bool version_ahead(Survey *survey, const Loop *loop)
{
    Grid g;
    if (!grid_find(&g, survey, loop) || g.guard || !needs_turns(g.rows) ||
        g.columns->refusal.code || !grid_find_arrays(&g) || !may_run_ahead(&g))
        return false;
    IrValues results = results_of(&g);
    if (!results.count || results.count > MOST_RESULTS)
        return false;
    Version v = version_begin(survey, loop);
    grid_count(&g, &v.b, &v.fallback);
    grid_check_arrays(&g, &v.fallback);
    IrBlock *header = g.inner->header;
    IrBuilder b = {survey->function, g.inner->preheader, NULL, loop->latch->last->loc};
    IrValue *row = grid_number(loop), *tiles[MOST_RESULTS];
    ir_remove(b.block->last);
    for (uint32_t i = 0; i < results.count; i++)
        tiles[i] = ir_alloca(&b, TILE * ir_size(results.items[i]->type), MAX_LANES);
    IrValue *number = ir_binary_const(&b, IR_AND, row, TILE - 1);
    Join filled = join_new(&b, 0);
    join_jump_if(&b, ir_compare(&b, IR_NE, number, flow_number(&b, 0)), true, &filled, NULL);
    fill_tiles(&g, &b, row, results, tiles);
    join_fall(&b, &filled, NULL);
    for (uint32_t i = 0; i < results.count; i++) {
        IrType type = results.items[i]->type;
        ir_replace(results.items[i], ir_load(&b, type, element(&b, tiles[i], number, type)));
    }
    ir_br(&b, header);
    ir_move_phi_source(header, g.inner->preheader, b.block);
    header->last->operands[0] = ir_const(b.function, IR_I1, header->last->blocks[0] != header);
    version_end(&v);
    return true;
}
