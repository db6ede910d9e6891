#include "parallel/cost.h"

#include "analysis/trip_count.h"
#include "cfront/regions.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "parallel/calls.h"
#include "parallel/carry.h"

/* In scalar instructions. Waking a team takes a microsecond or two, in which vector code gets
 * through about WORTH_A_TEAM of them. */
enum {
    WORTH_A_TEAM = 1 << 18,
    BLOCKS_AT_FIRST = 2,
    DIVISION = 16,
    LIBRARY_CALL = 200,
    LONGEST_KNOWN_LOOP = 1024,
};

/* A call that cannot be seen into may be long, and may ask which thread it is on. */
static int64_t weigh_value(const IrValue *value)
{
    switch (value->op) {
    case IR_CALL:
        return edit_is_opaque_call(value) ? WORTH_A_TEAM : LIBRARY_CALL;
    case IR_MEMMOVE:
    case IR_MEMSET: {
        uint64_t words = address_access_size(value) / sizeof(uint64_t);
        return words < WORTH_A_TEAM ? (int64_t)words + 1 : WORTH_A_TEAM;
    }
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM:
    case IR_FDIV:
        /* With a constant, it may yet be folded or become a multiplication. */
        return value->operands[0]->op == IR_CONST || value->operands[1]->op == IR_CONST ? 1
                                                                                        : DIVISION;
    case IR_SQRT:
        return DIVISION;
    default:
        return value->op != IR_PHI && value->op != IR_BR;
    }
}

/* One iteration, up to WORTH_A_TEAM, which is also what an inner loop of unknown length weighs. */
static int64_t weigh_loop(const Loop *loop)
{
    int64_t weight = 0;
    VEC_FOR (block, &loop->blocks)
        if (loop_of(loop->forest, *block) == loop)
            IR_FOR_VALUES (value, *block)
                weight += weigh_value(value);
    VEC_FOR (child, &loop->children) {
        uint32_t trips = trip_count_find(*child, LONGEST_KNOWN_LOOP).count;
        weight += trips ? trips * weigh_loop(*child) : WORTH_A_TEAM;
    }
    return weight < WORTH_A_TEAM ? weight : WORTH_A_TEAM;
}

static const Loop *find_marked_loop(IrFunction *region)
{
    IrValues marks = calls_find(region, REGIONS_ITERATION);
    if (!marks.count)
        return NULL;
    bool changed = false;
    const Loops *loops = loop_edit_normalize(region, &changed);
    return loop_of(loops, marks.items[0]->block);
}

Cost cost_of_task(const IrFunction *region)
{
    return (Cost){!edit_has_opaque_call(region), 1};
}

Cost cost_of_region(IrFunction *region)
{
    bool is_observable = carry_is_observable(region, find_marked_loop(region));
    /* Without their marks, the copies leave memory. */
    opt_clean_up(region);
    const Loop *loop = find_marked_loop(region);
    IrValues marks = calls_find(region, REGIONS_ITERATION);
    VEC_FOR (mark, &marks)
        ir_remove(*mark);
    int64_t weight = loop && !is_observable ? weigh_loop(loop) : 0;
    if (weight == 0 || weight == WORTH_A_TEAM)
        return (Cost){0, 1};
    int64_t alone = WORTH_A_TEAM / weight;
    return (Cost){alone, alone / BLOCKS_AT_FIRST + 1};
}
