/* A cell is a place that a loop uses at the same address in every iteration. If it lies outside the
 * loop's arrays, it can be kept in a register, where an accumulator is recognised. */
#include "vectorize/loop/version.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "vectorize/loop/cell.h"
#include "vectorize/loop/loop.h"

enum { MOST_ACCESSES = 256, MOST_CHECKS = 64, LOOK_BACK = 64 };

/* Accesses that touch one another, which one check covers. */
typedef struct {
    IrValue *pointer; /* of the first that was seen */
    Address address;
    int64_t first, end; /* offsets from that */
    bool written;
} Region;

typedef VEC(Region) Regions;

typedef struct {
    Survey *survey;
    const Loop *loop;
    VEC(Cell) cells;
    IrValues arrays; /* the other accesses */
    Regions cell_regions, array_regions;
    Version version;
} Cells;

static Cell *cell_at(const Cells *v, const IrValue *access)
{
    VEC_FOR (cell, &v->cells)
        if (cell->pointer == access->operands[0])
            return cell;
    return NULL;
}

/* `x`, if the cell's only use is `if (c) cell += x`, or the same with `|=` or `^=`. Such a cell may
 * not exist unless c holds, so the loop starts from 0 and touches it only to add something else. */
static IrValue *counted_term(const Cells *v, const Cell *cell)
{
    const IrValue *update = cell->store ? cell->store->operands[1] : NULL;
    const Kind *kind = update ? kind_of(update->op) : NULL;
    if (cell->always_used || cell->accesses != 2 || !kind || kind->neutral != NEUTRAL_ZERO ||
        v->survey->uses[update->id] != 1)
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        const IrValue *old = update->operands[side];
        if (old->op == IR_LOAD_IF && old->operands[0] == cell->pointer &&
            old->operands[1] == cell->store->operands[2] && v->survey->uses[old->id] == 1)
            return update->operands[!side];
    }
    return NULL;
}

static void add_region(const Cells *v, Regions *regions, IrValue *pointer, IrType type,
                       bool written)
{
    Address address = address_of(v->survey->addresses, pointer);
    VEC_FOR (region, regions) {
        int64_t first = address.offset - region->address.offset, end = first + ir_size(type);
        if (region->address.origin != address.origin || first > region->end || end < region->first)
            continue;
        region->first = first < region->first ? first : region->first;
        region->end = end > region->end ? end : region->end;
        region->written |= written;
        return;
    }
    VEC_PUSH(v->survey->arena, regions, (Region){pointer, address, 0, ir_size(type), written});
}

static bool cells_overlap(const Cells *v)
{
    Addresses *addresses = v->survey->addresses;
    VEC_FOR (cell, &v->cells)
        for (const Cell *other = v->cells.items; other < cell; other++) {
            Address x = address_of(addresses, cell->pointer),
                    y = address_of(addresses, other->pointer);
            if (x.origin == y.origin && (cell->stores || other->stores) &&
                address_may_overlap(addresses, x, ir_size(cell->type), y, ir_size(other->type)))
                return true;
        }
    return false;
}

static bool find_cells(Cells *v)
{
    Arena *arena = v->survey->arena;
    bool stores = false;
    IR_FOR_VALUES (value, v->loop->header) {
        if (!(ir_traits(value) & (IR_READS | IR_WRITES)))
            continue;
        if (!is_load(value) && !is_store(value))
            return false;
        stores |= is_store(value);
        if (!loop_is_invariant(v->loop, value->operands[0])) {
            VEC_PUSH(arena, &v->arrays, value);
            continue;
        }
        if (!cell_at(v, value))
            VEC_PUSH(arena, &v->cells, (Cell){.pointer = value->operands[0]});
        if (!cell_note(cell_at(v, value), value))
            return false;
    }
    VEC_FOR (cell, &v->cells)
        if (!cell->always_used && !counted_term(v, cell))
            return false;
    if (!stores || !v->cells.count || v->cells.count + v->arrays.count > MOST_ACCESSES)
        return false;
    VEC_FOR (cell, &v->cells)
        add_region(v, &v->cell_regions, cell->pointer, cell->type, cell->stores);
    VEC_FOR (access, &v->arrays)
        add_region(v, &v->array_regions, (*access)->operands[0], accessed_type(*access),
                   is_store(*access));
    return !cells_overlap(v) &&
           v->cell_regions.count * (v->array_regions.count + v->cell_regions.count) <= MOST_CHECKS;
}

/* What was stored to the cell just before the loop, if that is plain to see; else NULL. The stores
 * to other cells are passed over, as the checks keep those apart. */
static IrValue *stored_before(const Cells *v, const Cell *cell)
{
    unsigned budget = LOOK_BACK;
    for (const IrBlock *block = v->loop->preheader; block;
         block = block->preds.count == 1 ? block->preds.items[0] : NULL)
        for (const IrValue *value = block->last; value; value = value->prev) {
            const Cell *own = value->op == IR_STORE && is_store(value) ? cell_at(v, value) : NULL;
            bool is_whole = own && own->stores && own->type == accessed_type(value);
            if (--budget == 0 || (ir_traits(value) & IR_WRITES && !is_whole))
                return NULL;
            if (own == cell)
                return value->operands[1];
        }
    return NULL;
}

static void count_in_register(Cells *v, IrBuilder *after, const Cell *cell)
{
    IrValue *store = cell->store, *update = store->operands[1], *term = counted_term(v, cell);
    IrValue *zero = ir_const(after->function, cell->type, 0),
            *slot = ir_alloca(after, ir_size(cell->type), 1);
    IrBuilder b = ir_builder_before(store);
    ir_store(&v->version.b, slot, zero);
    term = ir_select(&b, store->operands[2], term, zero);
    ir_store(&b, slot, ir_binary(&b, update->op, ir_load(&b, cell->type, slot), term));
    ir_remove(store);
    ir_replace(update->operands[update->operands[0] == term->operands[1]], zero);
    IrValue *total = ir_load(after, cell->type, slot),
            *changes = ir_compare(after, IR_NE, total, zero);
    IrValue *old = ir_emit(after, IR_LOAD_IF, cell->type, 2, (IrValue *[]){cell->pointer, changes});
    vector_store(after, cell->pointer, ir_binary(after, update->op, old, total), changes);
    VEC_PUSH(v->survey->arena, &v->version.slots, slot);
}

static void hoist_invariants(const Loop *loop, IrBuilder *b)
{
    IR_FOR_VALUES (value, loop->header) {
        bool invariant = edit_is_movable(value);
        ir_resolve_operands(value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            invariant &= loop_is_invariant(loop, value->operands[i]);
        if (invariant) {
            ir_remove(value);
            ir_insert(b->block, NULL, value);
        }
    }
}

static Extent extent_of(Frame *origin, const Region *region)
{
    IrValue *first = ir_offset(origin->b, frame_value(origin, region->pointer), region->first);
    return extent_at(origin->b, first, region->end - region->first);
}

static void check_region(const Cells *v, const Region *cells, Frame *origin, IrValue *count,
                         Join *fallback)
{
    IrBuilder *b = origin->b;
    Extent own = extent_of(origin, cells);
    for (const Region *other = v->cell_regions.items; other < cells; other++)
        if ((cells->written || other->written) && cells->address.origin != other->address.origin &&
            !address_in_distinct_objects(v->survey->addresses, cells->address, other->address))
            join_jump_if(b, extents_meet(b, own, extent_of(origin, other)), true, fallback, NULL);
    VEC_FOR (array, &v->array_regions) {
        Step step;
        induction_known(origin->recurrences->inductions, array->pointer, &step);
        if (cells->written || array->written)
            join_jump_if(
                b,
                extents_meet(b, own, extent_over(origin, b, extent_of(origin, array), step, count)),
                true, fallback, NULL);
    }
}

/* False if the loop does not say where its arrays lie. */
static bool check_cells(const Cells *v, IrBuilder *b, Join *fallback)
{
    Inductions *inductions = induction_analysis(v->survey->arena, v->loop);
    Step step;
    VEC_FOR (array, &v->array_regions)
        array->pointer = ir_resolve(array->pointer);
    VEC_FOR (access, &v->arrays)
        if (!induction_step(inductions, (*access)->operands[0], &step))
            return false;
    if (!inductions->counter.value)
        return false;
    Frame origin =
        frame_origin(b, &(Recurrences){.arena = v->survey->arena, .inductions = inductions}, NULL);
    IrValue *count = loop_count(b, &origin, fallback);
    loop_check_wraps(b, &origin, count, fallback);
    VEC_FOR (cells, &v->cell_regions)
        check_region(v, cells, &origin, count, fallback);
    return true;
}

/* The count may be in a cell, so the checks can be made only after the cells are taken out. */
bool version_cells(Survey *survey, const Loop *loop)
{
    Cells v = {.survey = survey, .loop = loop};
    IrBlock *body = loop->header;
    if (loop->blocks.count > 1 || body->last->op != IR_CONDBR || !find_cells(&v))
        return false;
    VEC_FOR (cell, &v.cells)
        cell->start = stored_before(&v, cell);
    v.version = version_begin(survey, loop);
    IrBuilder *b = &v.version.b, after = *b;
    Join *fallback = &v.version.fallback;
    after.block = loop_edit_split_exit(loop);
    after.before = after.block->last;
    VEC_FOR (cell, &v.cells) {
        if (cell->always_used)
            cell_keep(cell, loop, b, &after, &v.version.slots);
        else
            count_in_register(&v, &after, cell);
    }
    hoist_invariants(loop, b);
    if (!check_cells(&v, b, fallback)) {
        join_jump_if(b, ir_const(b->function, IR_I1, 1), true, fallback, NULL);
        fallback->block->cold = ir_cloned_block(&v.version.clone, body)->cold = false;
    }
    version_end(&v.version);
    return true;
}
