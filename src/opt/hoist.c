/* Takes out of a loop what need not be done on every trip: invariant values and loads, and the
 * stores to a place that nothing else in the loop can see. */
#include "analysis/dependence.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"

/* Accesses are compared in pairs, so a loop with more keeps them. */
enum { MAX_ACCESSES = 1024, MAX_LOOK_BACK = 256 };

typedef struct {
    const Loop *loop;
    Addresses *addresses;
    LoopExits exits;
    IrValues writers, accesses;
    bool calls;
    const IrBlock *last_certain; /* it and its dominators run before the loop repeats or ends */
} Survey;

static Survey survey_loop(Addresses *addresses, const Loop *loop)
{
    Arena *scratch = loop->header->function->module->scratch;
    const IrDominators *tree = &loop->forest->dominators;
    Survey survey = {loop, addresses, loop_exits(scratch, loop), .last_certain = loop->latch};
    VEC_FOR (exit, &survey.exits)
        while (!ir_dominates(tree, survey.last_certain, exit->from))
            survey.last_certain = tree->nodes[survey.last_certain->id].parent;
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block) {
            survey.calls |= edit_is_opaque_call(value);
            if (ir_traits(value) & IR_WRITES)
                VEC_PUSH(scratch, &survey.writers, value);
            if (ir_traits(value) & (IR_READS | IR_WRITES))
                VEC_PUSH(scratch, &survey.accesses, value);
        }
    return survey;
}

/* Whether `value` runs whenever the loop is entered. */
static bool is_certain(const Survey *survey, const IrValue *value)
{
    return !survey->calls &&
           ir_dominates(&survey->loop->forest->dominators, value->block, survey->last_certain);
}

static bool hoist_load(const Survey *survey, IrValue *load)
{
    Address address = address_of(survey->addresses, load->operands[0]);
    if (survey->writers.count > MAX_ACCESSES)
        return false;
    VEC_FOR (writer, &survey->writers)
        if (dependence_may_write(survey->addresses, *writer, address, ir_size(load->type)))
            return false;
    IrBuilder b = ir_builder_before(survey->loop->preheader->last);
    if (!is_certain(survey, load)) {
        if (!address_is_readable(survey->addresses, address, ir_size(load->type)))
            return false;
        load->operands[0] = edit_emit_address(&b, address);
    }
    edit_move(load, b.before);
    return true;
}

static bool hoist_value(const Survey *survey, IrValue *value)
{
    unsigned traits = ir_traits(value);
    if (traits & (IR_WRITES | IR_PINNED | IR_ENDS))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!loop_is_invariant(survey->loop, value->operands[i]))
            return false;
    if (traits & IR_READS)
        return value->op == IR_LOAD && hoist_load(survey, value);
    if (!is_certain(survey, value)) {
        bool is_call = ir_is_libm(value->op) && !(value->flags & IR_APPROXIMATE);
        if (!edit_is_movable(value) || is_call || value->block->cold)
            return false;
        value->flags &= ~(unsigned)IR_NSW;
    }
    edit_move(value, survey->loop->preheader->last);
    return true;
}

static bool hoist_invariants(const Survey *survey)
{
    bool changed = false;
    VEC_FOR (block, &survey->loop->blocks)
        if (loop_of(survey->loop->forest, *block) == survey->loop)
            IR_FOR_VALUES (value, *block)
                changed |= hoist_value(survey, value);
    return changed;
}

/* A place in memory that a loop uses as a variable. */
typedef struct {
    Address address;
    IrType type;
    IrValues accesses;
    bool readable; /* before the loop */
    bool written;  /* by the source in any case, so that one more store does no harm */
} Cell;

static void note_certain_access(Cell *cell, const IrValue *access)
{
    cell->readable = true;
    cell->written |= access->op == IR_STORE;
}

static void look_before_loop(const Survey *survey, Cell *cell)
{
    const IrDominatorNode *nodes = survey->loop->forest->dominators.nodes;
    unsigned budget = MAX_LOOK_BACK;
    for (const IrBlock *block = survey->loop->preheader; block; block = nodes[block->id].parent)
        for (const IrValue *value = block->last; value; value = value->prev) {
            if (budget-- == 0)
                return;
            if (edit_covers(survey->addresses, value, cell->address, ir_size(cell->type)))
                note_certain_access(cell, value);
        }
}

/* False if the loop may reach the cell by any other kind of access. */
static bool find_accesses(const Survey *survey, Cell *cell)
{
    Addresses *addresses = survey->addresses;
    unsigned size = ir_size(cell->type);
    VEC_FOR (at, &survey->accesses) {
        IrValue *access = *at;
        if (edit_covers(addresses, access, cell->address, size) &&
            edit_accessed_type(access) == cell->type) {
            VEC_PUSH(access->block->function->module->scratch, &cell->accesses, access);
            if (is_certain(survey, access))
                note_certain_access(cell, access);
        } else if (dependence_may_read(addresses, access, cell->address, size) ||
                   dependence_may_write(addresses, access, cell->address, size)) {
            return false;
        }
    }
    return true;
}

/* The loop must not write where the source does not, so it stores only a value that has changed. */
static void store_if_changed(IrBuilder *b, IrValue *pointer, IrValue *value, IrValue *initial)
{
    IrValue *differs = edit_bits_differ(b, value, initial);
    IrBlock *test = b->block, *rest = ir_split_block(b->before);
    IrBuilder branch = {b->function, test, NULL, b->loc};
    IrBuilder arm = {b->function, ir_new_block(b->function, test), NULL, b->loc};
    ir_condbr(&branch, differs, arm.block, rest);
    ir_store(&arm, pointer, value);
    ir_br(&arm, rest);
}

/* `exits` are the jumps of blocks that stand on the loop's exit edges. Returns the cell's slot. */
static IrValue *move_to_slot(const Loop *loop, const Cell *cell, IrValues exits)
{
    IrBuilder b = ir_builder_before(loop->preheader->last);
    b.loc = cell->accesses.items[0]->loc;
    IrValue *slot = ir_alloca(&b, ir_size(cell->type), 1);
    IrValue *pointer = edit_emit_address(&b, cell->address);
    IrValue *initial = ir_load(&b, cell->type, pointer);
    ir_store(&b, slot, initial);
    VEC_FOR (access, &cell->accesses)
        (*access)->operands[0] = slot;
    VEC_FOR (exit, &exits) {
        b = (IrBuilder){b.function, (*exit)->block, *exit, b.loc};
        IrValue *value = ir_load(&b, cell->type, slot);
        if (cell->written)
            ir_store(&b, pointer, value);
        else
            store_if_changed(&b, pointer, value, initial);
    }
    return slot;
}

typedef VEC(Cell) Cells;

static Cells find_cells(Arena *scratch, const Survey *survey, bool function_calls)
{
    Cells cells = {0};
    Map tried = {0};
    if (survey->calls || survey->accesses.count > MAX_ACCESSES)
        return cells;
    VEC_FOR (writer, &survey->writers) {
        IrValue *store = *writer;
        if (!edit_is_plain_access(store) || !loop_is_invariant(survey->loop, store->operands[0]) ||
            ir_is_vector(edit_accessed_type(store)))
            continue;
        Cell cell = {.address = address_of(survey->addresses, store->operands[0]),
                     .type = edit_accessed_type(store)};
        void **seen = map_slot(scratch, &tried, &cell.address, sizeof cell.address);
        if (*seen)
            continue;
        *seen = store;
        if (!find_accesses(survey, &cell))
            continue;
        /* A call on the way to the loop might free what was accessed before it. */
        if (!function_calls)
            look_before_loop(survey, &cell);
        if (cell.readable ||
            address_is_readable(survey->addresses, cell.address, ir_size(cell.type)))
            VEC_PUSH(scratch, &cells, cell);
    }
    return cells;
}

static void promote_cells(const Survey *survey, Cells cells, IrValues *slots)
{
    Arena *scratch = survey->loop->header->function->module->scratch;
    IrValues exits = {0};
    VEC_FOR (exit, &survey->exits)
        if (edit_branches_to(exit->from, exit->to))
            VEC_PUSH(scratch, &exits,
                     edit_gather_edges((IrBlocks){&exit->from, 1, 1}, exit->to)->last);
    VEC_FOR (cell, &cells)
        VEC_PUSH(scratch, slots, move_to_slot(survey->loop, cell, exits));
}

/* One level of a nest at a time, because the new blocks at the exits are in no known loop. */
static bool keep_cells_in_phis(IrFunction *function, Addresses *addresses, const Loops *loops)
{
    Arena *scratch = function->module->scratch;
    bool *stale = ARENA_ARRAY(scratch, bool, function->block_count);
    bool function_calls = edit_has_opaque_call(function);
    IrValues slots = {0};
    VEC_FOR (at, &loops->all) {
        const Loop *loop = *at;
        if (!stale[loop->header->id]) {
            Survey survey = survey_loop(addresses, loop);
            Cells cells = find_cells(scratch, &survey, function_calls);
            if (cells.count == 0)
                continue;
            promote_cells(&survey, cells, &slots);
        }
        if (loop->parent)
            stale[loop->parent->header->id] = true;
    }
    variables_to_ssa(function, slots);
    return slots.count > 0;
}

bool opt_hoist(IrFunction *function)
{
    bool changed = false, hoisted = false;
    const Loops *loops = loop_edit_normalize(function, &changed);
    if (loops->all.count == 0)
        return false;
    Arena *scratch = function->module->scratch;
    Addresses *addresses = address_analysis(scratch, function);
    VEC_FOR (loop, &loops->all) {
        Survey survey = survey_loop(addresses, *loop);
        hoisted |= hoist_invariants(&survey);
    }
    if (hoisted)
        addresses = address_analysis(scratch, function);
    return keep_cells_in_phis(function, addresses, loops) || hoisted || changed;
}
