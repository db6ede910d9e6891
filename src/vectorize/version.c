/* Three tests are worth a copy: that an inner loop runs at all, so that a nest has no branches;
 * that a loop's cells, the places that it uses in every iteration, lie outside its arrays, so that
 * they can be kept in registers; and that its strides are 1. */
#include "vectorize/version.h"

#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "vectorize/loop.h"

enum { MOST_INSTRUCTIONS = 2000, MOST_CHECKS = 64 };

typedef struct {
    IrValue *pointer;
    IrType type;
    bool written, always_written, always_used;
} Cell;

typedef struct {
    Survey *survey;
    const Loop *loop;
    VEC(Cell) cells;
    IrValues arrays; /* the other accesses */
    IrValues slots;
    IrClone clone;
} Versioner;

/* Returns a builder for the tests, which ends the preheader. */
static IrBuilder begin_version(Versioner *v, Join *fallback)
{
    IrFunction *function = v->survey->function;
    const void **regions = ARENA_ARRAY(v->survey->arena, const void *, function->block_count);
    VEC_FOR (block, &v->loop->blocks)
        regions[(*block)->id] = v->loop;
    v->slots = variables_from_regions(function, regions);
    v->clone = (IrClone){.from = function, .to = function};
    *fallback = (Join){.block = loop_edit_copy(&v->clone, v->loop)};
    IrBuilder b = {function, v->loop->preheader, NULL, v->loop->latch->last->loc};
    ir_remove(b.block->last);
    return b;
}

static void end_version(Versioner *v, IrBuilder *b)
{
    ir_br(b, v->loop->header);
    ir_move_phi_source(v->loop->header, v->loop->preheader, b->block);
    ir_apply_replacements(b->function);
    variables_to_ssa(b->function, v->slots);
}

static bool version_nest(Versioner *v)
{
    const Loop *loop = v->loop, *inner = loop->children.items[0];
    if (loop->children.count > 1 || inner->blocks.count > 1 || !inner->preheader ||
        inner->preheader->preds.count != 1)
        return false;
    IrValue *guard = inner->preheader->preds.items[0]->last;
    if (guard->op != IR_CONDBR || !loop_contains(loop, guard->block) ||
        !loop_is_invariant(loop, guard->operands[0]))
        return false;
    bool runs = guard->blocks[0] == inner->preheader;
    Join fallback;
    IrBuilder b = begin_version(v, &fallback);
    join_jump_if(&b, guard->operands[0], !runs, &fallback, NULL);
    ir_cloned_block(&v->clone, guard->block)->last->operands[0] =
        ir_const(b.function, IR_I1, !runs);
    guard->operands[0] = ir_const(b.function, IR_I1, runs);
    end_version(v, &b);
    return true;
}

static Cell *cell_at(const Versioner *v, const IrValue *access)
{
    VEC_FOR (cell, &v->cells)
        if (cell->pointer == access->operands[0])
            return cell;
    return NULL;
}

static bool find_cells(Versioner *v)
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
            VEC_PUSH(arena, &v->cells,
                     (Cell){.pointer = value->operands[0], .type = accessed_type(value)});
        Cell *cell = cell_at(v, value);
        cell->written |= is_store(value);
        cell->always_written |= value->op == IR_STORE;
        cell->always_used |= edit_is_plain_access(value);
        if (cell->type != accessed_type(value))
            return false;
    }
    VEC_FOR (cell, &v->cells)
        if (!cell->always_used)
            return false;
    return stores && v->cells.count &&
           v->cells.count * (v->arrays.count + v->cells.count) <= MOST_CHECKS;
}

/* A cell that no iteration is sure to write is written back only if it has changed. */
static void write_back(IrBuilder *b, const Cell *cell, IrValue *slot, IrValue *first)
{
    IrValue *last = ir_load(b, cell->type, slot);
    IrType bits = ir_int_type(ir_bits(cell->type));
    vector_store(b, cell->pointer, last,
                 cell->always_written ? NULL
                                      : ir_compare(b, IR_NE, edit_reinterpret(b, bits, last),
                                                   edit_reinterpret(b, bits, first)));
}

static void keep_in_register(Versioner *v, IrBuilder *before, IrBuilder *after, const Cell *cell)
{
    IrValue *first = ir_load(before, cell->type, cell->pointer);
    IrValue *slot =
        cell->written ? ir_alloca(before, ir_size(cell->type), ir_size(cell->type)) : NULL;
    IR_FOR_VALUES (value, v->loop->header) {
        if ((!is_load(value) && !is_store(value)) || value->operands[0] != cell->pointer)
            continue;
        IrBuilder b = ir_builder_before(value);
        IrValue *now = slot ? ir_load(&b, cell->type, slot) : first;
        if (is_store(value)) {
            ir_store(&b, slot,
                     value->op == IR_STORE
                         ? value->operands[1]
                         : ir_select(&b, value->operands[2], value->operands[1], now));
            ir_remove(value);
        } else {
            ir_replace(value, value->op == IR_LOAD
                                  ? now
                                  : ir_select(&b, value->operands[1], now,
                                              ir_const(b.function, cell->type, 0)));
        }
    }
    if (!slot)
        return;
    ir_store(before, slot, first);
    write_back(after, cell, slot, first);
    VEC_PUSH(v->survey->arena, &v->slots, slot);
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

static void check_cell(const Versioner *v, const Cell *cell, Frame *origin, IrValue *count,
                       Join *fallback)
{
    IrBuilder *b = origin->b;
    Addresses *addresses = v->survey->addresses;
    Address address = address_of(addresses, cell->pointer);
    Extent own = extent_at(b, cell->pointer, ir_size(cell->type));
    for (const Cell *other = v->cells.items; other < cell; other++)
        if ((cell->written || other->written) &&
            address_may_overlap(addresses, address, ir_size(cell->type),
                                address_of(addresses, other->pointer), ir_size(other->type)))
            join_jump_if(b,
                         extents_meet(b, own, extent_at(b, other->pointer, ir_size(other->type))),
                         true, fallback, NULL);
    VEC_FOR (access, &v->arrays) {
        Step step;
        induction_known(origin->recurrences->inductions, (*access)->operands[0], &step);
        Extent array = extent_at(b, frame_value(origin, (*access)->operands[0]),
                                 ir_size(accessed_type(*access)));
        if (cell->written || is_store(*access))
            join_jump_if(b, extents_meet(b, own, extent_over(origin, b, array, step, count)), true,
                         fallback, NULL);
    }
}

/* False if the loop does not say where its arrays lie. */
static bool check_cells(const Versioner *v, IrBuilder *b, Join *fallback)
{
    Inductions *inductions = induction_analysis(v->survey->arena, v->loop);
    Step step;
    VEC_FOR (access, &v->arrays)
        if (!induction_step(inductions, (*access)->operands[0], &step))
            return false;
    if (!inductions->counter.value)
        return false;
    Frame origin =
        frame_origin(b, &(Recurrences){.arena = v->survey->arena, .inductions = inductions}, NULL);
    IrValue *count = loop_count(b, &origin, fallback);
    loop_check_wraps(b, &origin, count, fallback);
    VEC_FOR (cell, &v->cells)
        check_cell(v, cell, &origin, count, fallback);
    return true;
}

/* The count may be in a cell, so the checks can be made only after the cells are taken out. */
static bool version_cells(Versioner *v)
{
    IrBlock *body = v->loop->header;
    if (v->loop->blocks.count > 1 || body->last->op != IR_CONDBR || !find_cells(v))
        return false;
    Join fallback;
    IrBuilder b = begin_version(v, &fallback), after = b;
    IrBlock **exit = &body->last->blocks[body->last->blocks[0] == body], *target = *exit;
    *exit = after.block = ir_new_block(b.function, body);
    ir_move_phi_source(target, body, after.block);
    VEC_FOR (cell, &v->cells)
        keep_in_register(v, &b, &after, cell);
    ir_br(&after, target);
    hoist_invariants(v->loop, &b);
    if (!check_cells(v, &b, &fallback)) {
        join_jump_if(&b, ir_const(b.function, IR_I1, 1), true, &fallback, NULL);
        fallback.block->cold = ir_cloned_block(&v->clone, body)->cold = false;
    }
    end_version(v, &b);
    return true;
}

/* Strides that are known only at run time are mostly 1. The copy is vectorised too, if that pays.
 */
static bool version_strides(Versioner *v)
{
    Inductions *inductions = induction_analysis(v->survey->arena, v->loop);
    IrValues factors = {0};
    IrClone units = {.from = v->survey->function, .to = v->survey->function};
    VEC_FOR (block, &v->loop->blocks)
        IR_FOR_VALUES (value, *block) {
            Step step;
            if ((!is_load(value) && !is_store(value)) ||
                !induction_step(inductions, value->operands[0], &step) || !step.factor ||
                ir_cloned(&units, step.factor) != step.factor)
                continue;
            if (ir_size(accessed_type(value)) % step.scale)
                return false;
            VEC_PUSH(v->survey->arena, &factors, step.factor);
            ir_clone_set(&units, step.factor,
                         ir_const(units.to, step.factor->type,
                                  (IrBits)(ir_size(accessed_type(value)) / step.scale)));
        }
    if (!factors.count || v->loop->parent)
        return false;
    Join fallback;
    IrBuilder b = begin_version(v, &fallback);
    VEC_FOR (factor, &factors)
        join_jump_if(&b, ir_compare(&b, IR_NE, *factor, ir_cloned(&units, *factor)), true,
                     &fallback, NULL);
    VEC_FOR (block, &v->loop->blocks) {
        ir_cloned_block(&v->clone, *block)->cold = false;
        ir_clone_redirect(&units, *block);
    }
    fallback.block->cold = false;
    end_version(v, &b);
    return true;
}

static bool is_small(const Loop *loop)
{
    uint32_t size = 0;
    VEC_FOR (block, &loop->blocks)
        size += edit_block_size(*block);
    return size <= MOST_INSTRUCTIONS;
}

static bool version_loop(Survey *survey, const Loop *loop, void *context)
{
    Versioner v = {.survey = survey, .loop = loop};
    (void)context;
    return is_small(loop) &&
           (loop->children.count ? version_nest(&v) : version_cells(&v) || version_strides(&v));
}

bool version_loops(IrFunction *function)
{
    return survey_each_loop(function, version_loop, NULL);
}
