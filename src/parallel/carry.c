/* One thread may run all the iterations with one set of copies, if no result depends on it:
 *
 *     s += a[i];                  the copy feeds only itself, and is merged at the end
 *     out[i] = seen; seen = 1;    each thread's first iteration differs from its others
 *
 * The marks have kept the copies in memory, and loads of what the same iteration stored have been
 * forwarded. So the loads that remain are followed, through values and through branches. */
#include "parallel/carry.h"

#include "cfront/regions.h"
#include "parallel/calls.h"
#include "parallel/usage.h"

typedef struct {
    const Loop *loop;
    const IrValue *copy;
    bool *depends;   /* on the copy, by value id */
    uint32_t *place; /* in the loop's blocks, by block id */
    bool *is_open;   /* by block id: a path from the branch in hand has come this far */
    bool grew;
} Flow;

static bool is_in_copy(const Flow *flow, const IrValue *pointer)
{
    return usage_object(pointer) == flow->copy;
}

static bool writes_copy(const Flow *flow, const IrValue *value)
{
    bool is_write = value->op == IR_STORE || value->op == IR_MEMSET || value->op == IR_MEMMOVE;
    return is_write && is_in_copy(flow, value->operands[0]);
}

static bool writes_elsewhere(const Flow *flow, const IrValue *value)
{
    return ir_traits(value) & IR_WRITES && !writes_copy(flow, value);
}

static bool reads_copy(const Flow *flow, const IrValue *value)
{
    return (value->op == IR_LOAD && is_in_copy(flow, value->operands[0])) ||
           (value->op == IR_MEMMOVE && is_in_copy(flow, value->operands[1]));
}

static void note_dependence(Flow *flow, const IrValue *value)
{
    flow->grew |= !flow->depends[value->id];
    flow->depends[value->id] = true;
}

/* Opens the block's targets. False if one of them is not later in the iteration. */
static bool open_targets(Flow *flow, const IrBlock *block, uint32_t *open)
{
    for (uint32_t i = 0; i < block->last->block_count; i++) {
        const IrBlock *target = block->last->blocks[i];
        if (!loop_contains(flow->loop, target) || flow->place[target->id] <= flow->place[block->id])
            return false;
        *open += !flow->is_open[target->id];
        flow->is_open[target->id] = true;
    }
    return true;
}

/* A branch decides what happens until its paths have all met again. */
static bool branch_shows(Flow *flow, const IrBlock *from)
{
    uint32_t open = 0;
    if (!open_targets(flow, from, &open))
        return true;
    for (IrBlock *const *next = flow->loop->blocks.items + flow->place[from->id] + 1;; next++) {
        const IrBlock *block = *next;
        if (!flow->is_open[block->id])
            continue;
        flow->is_open[block->id] = false;
        IR_FOR_PHIS (phi, block)
            note_dependence(flow, phi);
        if (--open == 0)
            return false;
        IR_FOR_VALUES (value, block)
            if (writes_elsewhere(flow, value))
                return true;
        if (!open_targets(flow, block, &open))
            return true;
    }
}

static bool value_shows(Flow *flow, const IrValue *value)
{
    bool depends = reads_copy(flow, value);
    for (uint32_t i = 0; i < value->operand_count; i++)
        depends |= value->operands[i]->block && flow->depends[value->operands[i]->id];
    if (!depends)
        return false;
    note_dependence(flow, value);
    if (value == value->block->last)
        return branch_shows(flow, value->block);
    bool outlives_iteration = value->op == IR_PHI && value->block == flow->loop->header;
    return outlives_iteration || writes_elsewhere(flow, value);
}

static bool loads_show(Flow *flow)
{
    const IrFunction *region = flow->loop->header->function;
    Arena *scratch = region->module->scratch;
    flow->depends = ARENA_ARRAY(scratch, bool, region->value_count);
    flow->is_open = ARENA_ARRAY(scratch, bool, region->block_count);
    flow->place = ARENA_ARRAY(scratch, uint32_t, region->block_count);
    for (uint32_t i = 0; i < flow->loop->blocks.count; i++)
        flow->place[flow->loop->blocks.items[i]->id] = i;
    do {
        flow->grew = false;
        VEC_FOR (block, &flow->loop->blocks)
            IR_FOR_VALUES (value, *block)
                if (value_shows(flow, value))
                    return true;
    } while (flow->grew);
    return false;
}

static bool is_written(const Flow *flow)
{
    VEC_FOR (block, &flow->loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (writes_copy(flow, value))
                return true;
    return false;
}

/* A reduction's address may escape to the code that merges it. */
static bool copy_shows(Flow *flow, CopyKind kind, const Usage *usage)
{
    if (kind != COPY_REDUCED && usage[flow->copy->id].escapes)
        return true;
    return is_written(flow) && (kind == COPY_FIRST_AND_LAST || loads_show(flow));
}

bool carry_is_observable(IrFunction *region, const Loop *loop)
{
    IrValues marks = calls_find(region, REGIONS_COPY);
    VEC_FOR (mark, &marks)
        ir_remove(*mark);
    if (!loop || !marks.count)
        return false;
    const Usage *usage = usage_of(&(Map){0}, region);
    VEC_FOR (mark, &marks) {
        Flow flow = {.loop = loop, .copy = usage_object((*mark)->operands[1])};
        if (copy_shows(&flow, (CopyKind)(*mark)->operands[2]->bits, usage))
            return true;
    }
    return false;
}
