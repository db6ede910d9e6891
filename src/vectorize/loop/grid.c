#include "vectorize/loop/grid.h"

#include "opt/edit.h"
#include "vectorize/loop/nest.h"

IrValue *grid_guard(const Loop *loop)
{
    const Loop *inner = nest_inner_loop(loop);
    if (!inner || inner->preheader->preds.count != 1)
        return NULL;
    IrValue *guard = inner->preheader->preds.items[0]->last;
    bool is_guard = guard->op == IR_CONDBR && loop_contains(loop, guard->block) &&
                    loop_is_invariant(loop, guard->operands[0]);
    return is_guard ? guard : NULL;
}

static Recurrences *recurrences_of(const Survey *survey, const Loop *loop)
{
    return recurrence_find(survey->arena, induction_analysis(survey->arena, loop), survey->uses);
}

/* Whether every block runs in each turn, but for what the guard skips. */
static bool is_straight(const Grid *grid)
{
    VEC_FOR (block, &grid->outer->blocks)
        if ((*block)->last->op != IR_BR && (*block)->last != grid->guard &&
            *block != grid->inner->header && *block != grid->outer->latch)
            return false;
    return true;
}

bool grid_find(Grid *grid, Survey *survey, const Loop *loop)
{
    *grid = (Grid){survey, loop, nest_inner_loop(loop), .guard = grid_guard(loop)};
    if (!grid->inner || !is_straight(grid))
        return false;
    grid->rows = recurrences_of(survey, loop);
    grid->columns = recurrences_of(survey, grid->inner);
    return grid->rows->inductions->counter.value &&
           nest_has_one_count(grid->rows->inductions, &grid->columns->inductions->counter);
}

GridArray *grid_array(const Grid *grid, const IrValue *value)
{
    VEC_FOR (array, &grid->arrays)
        if ((is_load(value) || is_store(value)) && array->cell.pointer == value->operands[0])
            return array;
    return NULL;
}

bool grid_is_even(const Grid *grid, Step across)
{
    return !across.factor || loop_is_invariant(grid->outer, across.factor);
}

static const IrValue *object_of(const Grid *grid, const GridArray *array)
{
    Addresses *addresses = grid->survey->addresses;
    return address_object(addresses, address_of(addresses, array->cell.pointer));
}

bool grid_arrays_are_separate(const Grid *grid)
{
    VEC_FOR (array, &grid->arrays)
        VEC_FOR (other, &grid->arrays)
            if (other != array && array->cell.stores &&
                object_of(grid, array) == object_of(grid, other))
                return false;
    return true;
}

static bool add_access(Grid *grid, IrValue *access)
{
    if (!grid_array(grid, access)) {
        GridArray own = {.cell.pointer = access->operands[0]};
        if (!induction_step(grid->rows->inductions, own.cell.pointer, &own.down) ||
            !induction_step(grid->columns->inductions, own.cell.pointer, &own.across) ||
            !grid_is_even(grid, own.across))
            return false;
        VEC_PUSH(grid->survey->arena, &grid->arrays, own);
    }
    GridArray *array = grid_array(grid, access);
    *(access->block == grid->inner->header ? &array->in_inner : &array->in_outer) = true;
    return cell_note(&array->cell, access) && grid->arrays.count <= GRID_MOST_ARRAYS;
}

bool grid_find_arrays(Grid *grid)
{
    VEC_FOR (block, &grid->outer->blocks)
        IR_FOR_VALUES (value, *block)
            if (is_load(value) || is_store(value)
                    ? !add_access(grid, value)
                    : value->op != IR_PHI && value != (*block)->last && !edit_is_movable(value))
                return false;
    return !grid->columns->inductions->assumptions.count;
}

IrValue *grid_number(const Loop *loop)
{
    IrBuilder b = ir_builder_before(loop->latch->last);
    IrValue *number = ir_phi(loop->header, IR_I64, b.loc);
    ir_phi_add(number, flow_number(&b, 0), loop->preheader);
    ir_phi_add(number, flow_add(&b, number, 1), loop->latch);
    return number;
}

void grid_count(Grid *grid, IrBuilder *b, Join *fallback)
{
    if (grid->guard)
        join_jump_if(b, grid->guard->operands[0], grid->guard->blocks[0] != grid->inner->preheader,
                     fallback, NULL);
    grid->b = b;
    grid->early = flow_mark(b);
    grid->origin = frame_origin(&grid->early, grid->rows, NULL);
    Frame first_row = frame_origin(&grid->early, grid->columns, &grid->origin);
    grid->row_count = loop_count(b, &grid->origin, fallback);
    grid->column_count = loop_count(b, &first_row, fallback);
    loop_check_wraps(b, &grid->origin, grid->row_count, fallback);
}

Extent grid_extent(Grid *grid, Extent extent, Step down, Step across)
{
    extent = extent_over(&grid->origin, grid->b, extent, across, grid->column_count);
    return extent_over(&grid->origin, grid->b, extent, down, grid->row_count);
}

static Extent extent_of(Grid *grid, const GridArray *array)
{
    return grid_extent(grid, extent_at(grid->b, array->first, ir_size(array->cell.type)),
                       array->down, array->across);
}

void grid_check_arrays(Grid *grid, Join *fallback)
{
    Addresses *addresses = grid->survey->addresses;
    VEC_FOR (array, &grid->arrays) {
        array->first = frame_value(&grid->origin, array->cell.pointer);
        for (const GridArray *other = grid->arrays.items; other < array; other++) {
            if ((!array->cell.stores && !other->cell.stores) ||
                address_in_distinct_objects(addresses, address_of(addresses, array->cell.pointer),
                                            address_of(addresses, other->cell.pointer)))
                continue;
            Extent own = extent_of(grid, array);
            join_jump_if(grid->b, extents_meet(grid->b, own, extent_of(grid, other)), true,
                         fallback, NULL);
        }
    }
}
