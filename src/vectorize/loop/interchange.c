/* `for (r) for (c) out[c] += m[r][c]` is turned inside out, so that each out[c] is a cell of the
 * inner loop and stays in a register. It takes in the rows in their order, as before. To keep
 * memory read in long runs, the rows go in tiles:
 *
 *     for (tile) for (c) { s = out[c]; for (r in tile) s += m[r][c]; out[c] = s; }
 *
 * The nest as it was written stays behind, for when a check fails. */
#include "vectorize/loop/version.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "vectorize/loop/grid.h"

/* The prefetcher follows only so many long rows at once. */
enum { SHORT_ROW = 256, TILE_OF_SHORT_ROWS = 64, TILE_OF_LONG_ROWS = 8 };

/* An array in one column of a tile. */
typedef struct {
    IrValue *address;      /* in the first row */
    IrValue *before, *now; /* of a cell: its value before the tile, and in the row */
} Column;

/* Whether the outer loop takes nothing from the inner, and hands nothing on. */
static bool only_stores(const Grid *g)
{
    IR_FOR_BLOCKS (block, g->survey->function)
        IR_FOR_VALUES (value, block) {
            bool inside = loop_contains(g->outer, block);
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (!loop_is_invariant(inside ? g->inner : g->outer, value->operands[i]) &&
                    block != g->inner->header)
                    return false;
            if (inside && value->op == IR_PHI && block != g->inner->header &&
                block != g->outer->header)
                return false;
        }
    return !g->rows->all.count && !g->columns->all.count;
}

/* Whether the nest does nothing but update one element of some arrays in each column. */
static bool updates_columns(const Grid *g)
{
    bool writes = false;
    VEC_FOR (array, &g->arrays) {
        bool stays = step_is_zero(array->across);
        if ((!stays && (array->in_outer || !step_is(array->across, ir_size(array->cell.type)))) ||
            (array->cell.stores &&
             (!array->cell.always_used || !step_is_zero(array->down) || stays)))
            return false;
        writes |= array->cell.stores > 0;
    }
    return writes;
}

/* Copies one iteration of the nest, with each cell's `now` in place of its memory. */
static void do_element(Grid *g, Column *columns, IrValue *row, IrValue *column)
{
    IrBuilder *b = g->b;
    Frame down = frame_at(&g->origin, b, row, 0), start = frame_origin(b, g->columns, &down);
    Frame frame = frame_at(&start, b, column, 0);
    VEC_FOR (array, &g->arrays)
        if (!array->cell.stores)
            frame_set(step_is_zero(array->across) ? &down : &frame, array->cell.pointer,
                      frame_advance(&down, columns[array - g->arrays.items].address, array->down));
    IR_FOR_VALUES (value, g->inner->header) {
        const GridArray *array = grid_array(g, value);
        if (!array || !array->cell.stores)
            continue;
        Column *own = &columns[array - g->arrays.items];
        IrValue *condition = edit_is_plain_access(value)
                                 ? NULL
                                 : frame_value(&frame, value->operands[value->operand_count - 1]);
        if (is_store(value))
            own->now =
                cell_after_store(b, own->now, frame_value(&frame, value->operands[1]), condition);
        else
            frame_set(&frame, value, cell_loaded(b, own->now, condition));
    }
    /* These were no sums in the source, so they have no permission to be regrouped. */
    IR_FOR_VALUES (value, b->block)
        value->flags &= ~(unsigned)(IR_REASSOC | IR_CONTRACT);
}

/* Ends a loop whose first value counts up to `end`. */
static void repeat(IrBuilder *b, Join *again, IrValue **values, IrValue *step, IrValue *end)
{
    values[0] = ir_binary(b, IR_ADD, again->phis[0], step);
    join_jump_if(b, flow_less(b, values[0], end), true, again, values);
}

static void do_column(Grid *g, IrValue *column, IrValue *first_row, IrValue *end_row)
{
    IrBuilder *b = g->b;
    Column columns[GRID_MOST_ARRAYS] = {{0}}, *cells[GRID_MOST_ARRAYS];
    IrValue *values[1 + GRID_MOST_ARRAYS] = {first_row};
    unsigned count = 0;
    Frame across = frame_at(&g->origin, b, column, 0);
    VEC_FOR (array, &g->arrays) {
        Column *own = &columns[array - g->arrays.items];
        own->address = frame_advance(&across, array->first, array->across);
        if (!array->cell.stores)
            continue;
        cells[count++] = own;
        values[count] = own->before = ir_load(b, array->cell.type, own->address);
    }
    Join again = join_new(b, 1 + count);
    IrValue **phis = join_fall(b, &again, values);
    for (unsigned i = 0; i < count; i++)
        cells[i]->now = phis[1 + i];
    do_element(g, columns, phis[0], column);
    for (unsigned i = 0; i < count; i++)
        values[1 + i] = cells[i]->now;
    repeat(b, &again, values, flow_number(b, 1), end_row);
    for (unsigned i = 0; i < count; i++)
        cell_write_back(b, cells[i]->address, cells[i]->now,
                        g->arrays.items[cells[i] - columns].cell.always_written ? NULL
                                                                                : cells[i]->before);
}

static void do_tiles(Grid *g)
{
    IrBuilder *b = g->b;
    IrValue *zero = flow_number(b, 0), *counter = NULL;
    IrValue *height =
        ir_select(b, flow_less(b, flow_number(b, SHORT_ROW), g->column_count),
                  flow_number(b, TILE_OF_LONG_ROWS), flow_number(b, TILE_OF_SHORT_ROWS));
    Join next_tile = join_new(b, 1), next_column = join_new(b, 1);
    IrValue *first_row = *join_fall(b, &next_tile, &zero);
    IrValue *end_row = ir_binary(b, IR_SMIN, ir_binary(b, IR_ADD, first_row, height), g->row_count);
    do_column(g, *join_fall(b, &next_column, &zero), first_row, end_row);
    repeat(b, &next_column, &counter, flow_number(b, 1), g->column_count);
    repeat(b, &next_tile, &counter, height, g->row_count);
}

bool version_interchange(Survey *survey, const Loop *loop)
{
    Grid g;
    if (!grid_find(&g, survey, loop) || !grid_find_arrays(&g) || !updates_columns(&g) ||
        !only_stores(&g))
        return false;
    IrBuilder b = {survey->function, loop->preheader, NULL, g.inner->latch->last->loc};
    ir_remove(b.block->last);
    Join fallback = join_new(&b, 0);
    fallback.block->cold = true;
    ir_br(&(IrBuilder){b.function, fallback.block, NULL, b.loc}, loop->header);
    grid_count(&g, &b, &fallback);
    grid_check_arrays(&g, &fallback);
    do_tiles(&g);
    ir_br(&b, loop_edit_split_exit(loop));
    ir_move_phi_source(loop->header, loop->preheader, fallback.block);
    VEC_FOR (block, &loop->blocks)
        (*block)->cold = true;
    return true;
}
