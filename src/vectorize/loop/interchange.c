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
#include "vectorize/loop/loop.h"
#include "vectorize/loop/nest.h"

/* The prefetcher follows only so many long rows at once. */
enum { MOST_ACCESSES = 16, SHORT_ROW = 256, TILE_OF_SHORT_ROWS = 64, TILE_OF_LONG_ROWS = 8 };

/* The loads and stores through one pointer. */
typedef struct {
    IrValue *pointer;
    IrType type;
    Step down, across; /* from row to row, and from column to column */
    bool written, always_written, always_used;
    IrValue *first;        /* address */
    IrValue *address;      /* in the first row of a column */
    IrValue *before, *now; /* of a cell: its value before the tile, and in the row */
} Array;

typedef struct {
    Survey *survey;
    const Loop *outer, *inner;
    Recurrences *rows, *columns;
    VEC(Array) arrays;
    IrBuilder b;
    Frame origin;
} Swap;

static Array *array_of(const Swap *s, const IrValue *access)
{
    VEC_FOR (array, &s->arrays)
        if ((is_load(access) || is_store(access)) && array->pointer == access->operands[0])
            return array;
    return NULL;
}

static bool add_access(Swap *s, IrValue *access)
{
    if (!array_of(s, access)) {
        Array own = {.pointer = access->operands[0], .type = accessed_type(access)};
        if (!induction_step(s->rows->inductions, own.pointer, &own.down) ||
            !induction_step(s->columns->inductions, own.pointer, &own.across) ||
            !(step_is_zero(own.across) || step_is(own.across, ir_size(own.type))))
            return false;
        VEC_PUSH(s->survey->arena, &s->arrays, own);
    }
    Array *array = array_of(s, access);
    array->written |= is_store(access);
    array->always_written |= access->op == IR_STORE;
    array->always_used |= edit_is_plain_access(access);
    return array->type == accessed_type(access) && s->arrays.count <= MOST_ACCESSES &&
           (access->block == s->inner->header || step_is_zero(array->across));
}

/* Whether the nest does nothing but update one element of some arrays in each column. */
static bool find_arrays(Swap *s, const IrValue *guard)
{
    bool writes = false;
    IR_FOR_BLOCKS (block, s->survey->function)
        IR_FOR_VALUES (value, block) {
            bool inside = loop_contains(s->outer, block),
                 loops = block == s->inner->header || block == s->outer->header;
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (!loop_is_invariant(inside ? s->inner : s->outer, value->operands[i]) &&
                    block != s->inner->header)
                    return false;
            if (!inside)
                continue;
            if (is_load(value) || is_store(value) ? !add_access(s, value)
                : value->op == IR_PHI             ? !loops
                : value == block->last            ? value->op != IR_BR && value != guard &&
                                             block != s->inner->header && block != s->outer->latch
                                       : !edit_is_movable(value))
                return false;
        }
    VEC_FOR (array, &s->arrays) {
        if (array->written &&
            (!array->always_used || !step_is_zero(array->down) || step_is_zero(array->across)))
            return false;
        writes |= array->written;
    }
    return writes && !s->columns->inductions->assumptions.count;
}

static Extent extent_of(Swap *s, const Array *array, IrValue *rows, IrValue *columns)
{
    Extent one = extent_at(&s->b, array->first, ir_size(array->type));
    return extent_over(&s->origin, &s->b,
                       extent_over(&s->origin, &s->b, one, array->across, columns), array->down,
                       rows);
}

static void check_arrays(Swap *s, IrValue *rows, IrValue *columns, Join *fallback)
{
    Addresses *addresses = s->survey->addresses;
    VEC_FOR (array, &s->arrays) {
        array->first = frame_value(&s->origin, array->pointer);
        for (const Array *other = s->arrays.items; other < array; other++) {
            if ((!array->written && !other->written) ||
                address_in_distinct_objects(addresses, address_of(addresses, array->pointer),
                                            address_of(addresses, other->pointer)))
                continue;
            Extent own = extent_of(s, array, rows, columns);
            join_jump_if(&s->b, extents_meet(&s->b, own, extent_of(s, other, rows, columns)), true,
                         fallback, NULL);
        }
    }
}

/* Copies one iteration of the nest, with each cell's `now` in place of its memory. */
static void do_element(Swap *s, IrValue *row, IrValue *column)
{
    IrBuilder *b = &s->b;
    Frame down = frame_at(&s->origin, b, row, 0), start = frame_origin(b, s->columns, &down);
    Frame frame = frame_at(&start, b, column, 0);
    VEC_FOR (array, &s->arrays)
        if (!array->written)
            frame_set(step_is_zero(array->across) ? &down : &frame, array->pointer,
                      frame_advance(&down, array->address, array->down));
    IR_FOR_VALUES (value, s->inner->header) {
        Array *cell = array_of(s, value);
        if (!cell || !cell->written)
            continue;
        IrValue *condition = edit_is_plain_access(value)
                                 ? NULL
                                 : frame_value(&frame, value->operands[value->operand_count - 1]);
        if (is_store(value))
            cell->now =
                cell_after_store(b, cell->now, frame_value(&frame, value->operands[1]), condition);
        else
            frame_set(&frame, value, cell_loaded(b, cell->now, condition));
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

static void do_column(Swap *s, IrValue *column, IrValue *first_row, IrValue *end_row)
{
    IrBuilder *b = &s->b;
    IrValue *values[1 + MOST_ACCESSES] = {first_row};
    unsigned count = 1;
    Frame across = frame_at(&s->origin, b, column, 0);
    VEC_FOR (array, &s->arrays) {
        array->address = frame_advance(&across, array->first, array->across);
        if (array->written)
            values[count++] = array->before = ir_load(b, array->type, array->address);
    }
    Join again = join_new(b, count);
    IrValue **phis = join_fall(b, &again, values);
    count = 1;
    VEC_FOR (array, &s->arrays)
        array->now = array->written ? phis[count++] : NULL;
    do_element(s, phis[0], column);
    count = 1;
    VEC_FOR (array, &s->arrays)
        if (array->written)
            values[count++] = array->now;
    repeat(b, &again, values, flow_number(b, 1), end_row);
    VEC_FOR (array, &s->arrays)
        if (array->written)
            cell_write_back(b, array->address, array->now,
                            array->always_written ? NULL : array->before);
}

static void do_tiles(Swap *s, IrValue *rows, IrValue *columns)
{
    IrBuilder *b = &s->b;
    IrValue *zero = flow_number(b, 0), *counter = NULL;
    IrValue *height =
        ir_select(b, flow_less(b, flow_number(b, SHORT_ROW), columns),
                  flow_number(b, TILE_OF_LONG_ROWS), flow_number(b, TILE_OF_SHORT_ROWS));
    Join next_tile = join_new(b, 1), next_column = join_new(b, 1);
    IrValue *first_row = *join_fall(b, &next_tile, &zero);
    IrValue *end_row = ir_binary(b, IR_SMIN, ir_binary(b, IR_ADD, first_row, height), rows);
    do_column(s, *join_fall(b, &next_column, &zero), first_row, end_row);
    repeat(b, &next_column, &counter, flow_number(b, 1), columns);
    repeat(b, &next_tile, &counter, height, rows);
}

static Recurrences *recurrences_of(const Survey *survey, const Loop *loop)
{
    return recurrence_find(survey->arena, induction_analysis(survey->arena, loop), survey->uses);
}

bool version_interchange(Survey *survey, const Loop *loop)
{
    Swap s = {.survey = survey, .outer = loop, .inner = nest_inner_loop(loop)};
    if (!s.inner)
        return false;
    const IrValue *guard = version_inner_guard(loop);
    s.rows = recurrences_of(survey, loop);
    s.columns = recurrences_of(survey, s.inner);
    if (s.rows->all.count || s.columns->all.count || !s.rows->inductions->counter.value ||
        !nest_has_one_count(s.rows->inductions, &s.columns->inductions->counter) ||
        !find_arrays(&s, guard))
        return false;
    IrBuilder *b = &s.b;
    *b = (IrBuilder){survey->function, loop->preheader, NULL, s.inner->latch->last->loc};
    ir_remove(b->block->last);
    Join fallback = join_new(b, 0);
    fallback.block->cold = true;
    ir_br(&(IrBuilder){b->function, fallback.block, NULL, b->loc}, loop->header);
    if (guard)
        join_jump_if(b, guard->operands[0], guard->blocks[0] != s.inner->preheader, &fallback,
                     NULL);
    IrBuilder early = flow_mark(b);
    s.origin = frame_origin(&early, s.rows, NULL);
    Frame first_row = frame_origin(&early, s.columns, &s.origin);
    IrValue *rows = loop_count(b, &s.origin, &fallback);
    IrValue *columns = loop_count(b, &first_row, &fallback);
    loop_check_wraps(b, &s.origin, rows, &fallback);
    check_arrays(&s, rows, columns, &fallback);
    do_tiles(&s, rows, columns);
    ir_br(b, loop_edit_split_exit(loop));
    ir_move_phi_source(loop->header, loop->preheader, fallback.block);
    VEC_FOR (block, &loop->blocks)
        (*block)->cold = true;
    return true;
}
