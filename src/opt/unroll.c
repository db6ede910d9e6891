/* Complete unrolling: every iteration is peeled off, which leaves the loop unreachable. One call
 * takes one level of a nest, so that the next level is measured after folding. */
#include "analysis/dependence.h"
#include "analysis/trip_count.h"
#include "opt/edit.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "opt/variables.h"
#include "target/costs.h"

/* The size is that of all the copies, in instructions. */
typedef struct {
    uint32_t trips, size;
} Limit;

typedef struct {
    Limit tree;  /* for a loop that may become a tree, or frees a local array from memory */
    Limit other; /* for one that at best puts trees side by side */
    bool keeps_loops;
    Schedule *schedule;
} Limits;

/* A function stops growing here, whatever its loops. */
enum { LARGEST_FUNCTION = 100000 };

/* A loop of fewer trips does not fill a vector step. One that is better kept is tried unrolled only
 * if that is little code. */
enum { LEAST_PRICED_TRIPS = 8, LARGEST_TRIAL = 1024, MOST_CHECKED_STORES = 8 };

typedef struct {
    uint32_t size, loaded_bytes;
    bool calls, may_be_tree;
    bool needs_checks; /* only as a loop can it be vectorised, behind checks at run time */
} Survey;

static bool is_counter(const Loop *loop, const IrValue *phi)
{
    const IrValue *next = ir_phi_value(phi, loop->latch);
    return (next->op == IR_ADD || next->op == IR_SUB || next->op == IR_PTRADD) &&
           next->operands[0] == phi && loop_is_invariant(loop, next->operands[1]) &&
           !ir_is_float(phi->type);
}

static bool hints_at_tree(Addresses *addresses, const Loop *loop, const IrValue *value)
{
    if (value->op == IR_PHI)
        return value->block == loop->header && !is_counter(loop, value);
    if (!edit_is_plain_access(value))
        return false;
    const IrValue *object = address_object(addresses, address_of(addresses, value->operands[0]));
    return (object && object->op == IR_ALLOCA) ||
           (value->op == IR_STORE && loop_is_invariant(loop, value->operands[0]));
}

/* Address arithmetic and jumps mostly fold away. */
static bool survives_unrolling(const IrValue *value)
{
    return value->op != IR_PHI && value->op != IR_BR && value->op != IR_PTRADD &&
           !(value->type == IR_I64 && (value->op == IR_SEXT || value->op == IR_MUL) &&
             value->operands[0]->op != IR_LOAD);
}

/* Whether a flag that the loop carries decides a branch, as in `all = all && ...`. */
static bool branches_on_flag(const Loop *loop)
{
    VEC_FOR (block, &loop->blocks) {
        const IrValue *branch = (*block)->last;
        if (branch->op == IR_CONDBR && branch->operands[0]->op == IR_PHI &&
            branch->operands[0]->block == loop->header)
            return true;
    }
    return false;
}

/* Whether it may stop before memory that does not exist, or store to an array that it reads. */
static bool needs_checks(Addresses *addresses, const Loop *loop, bool may_stop)
{
    IrValue *stores[MOST_CHECKED_STORES];
    unsigned count = 0;
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block)
            if (value->op == IR_STORE && count < MOST_CHECKED_STORES)
                stores[count++] = value;
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block) {
            if (value->op != IR_LOAD || loop_is_invariant(loop, value->operands[0]))
                continue;
            Address own = address_of(addresses, value->operands[0]);
            const IrValue *object = address_object(addresses, own);
            bool is_whole =
                object &&
                (object->op == IR_ALLOCA || object->op == IR_GLOBAL ||
                 (object->op == IR_PARAM &&
                  loop->header->function->signature.params.items[object->index].dereferenceable));
            if (may_stop && !is_whole)
                return true;
            for (unsigned i = 0; i < count; i++)
                if (address_object(addresses, address_of(addresses, stores[i]->operands[0])) !=
                        object &&
                    dependence_may_ever_write(addresses, stores[i], own))
                    return true;
        }
    return false;
}

static Survey survey_loop(Addresses *addresses, const Loop *loop)
{
    Survey survey = {.may_be_tree =
                         loop_exits(loop->header->function->module->scratch, loop).count > 1};
    survey.needs_checks =
        !loop->children.count &&
        needs_checks(addresses, loop, survey.may_be_tree || branches_on_flag(loop));
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block) {
            survey.size += survives_unrolling(value);
            survey.loaded_bytes +=
                value->op == IR_LOAD && !loop_is_invariant(loop, value->operands[0])
                    ? ir_size(value->type)
                    : 0;
            survey.calls |= edit_is_opaque_call(value);
            survey.may_be_tree |= hints_at_tree(addresses, loop, value);
        }
    return survey;
}

/* Whether the inner loops, as in a triangular nest, get constant counts once this is unrolled. */
static bool fixes_inner_loops(const Loop *loop)
{
    VEC_FOR (inner, &loop->children)
        if (!trip_count_is_fixed_by(*inner, loop))
            return false;
    return true;
}

typedef struct {
    const Loop *loop;
    TripCount trips;
} Choice;

/* The first guess is to keep a loop that needs checks, or that is long enough to gain from aligning
 * its loads. The planner tries the other way by forbidding that. */
static bool takes_unrolled(Schedule *schedule, TripCount trips, uint64_t bodies, uint64_t size,
                           const Survey *survey)
{
    const CostTable *costs = costs_or_general(trips.test->function->module->costs);
    Loc loc = trips.test->last->loc;
    if ((survey->needs_checks || bodies * survey->loaded_bytes >= costs->variants.aligned_bytes) &&
        (size > LARGEST_TRIAL || schedule_take(schedule, (Move){SCHEDULE_KEEP_LOOP, loc})))
        return false;
    return schedule_take(schedule, (Move){SCHEDULE_UNROLL, loc});
}

static TripCount choose(Addresses *addresses, const Loop *loop, const Limits *limits,
                        uint64_t *room)
{
    if (!fixes_inner_loops(loop))
        return (TripCount){0};
    Survey survey = survey_loop(addresses, loop);
    Limit limit = survey.may_be_tree && loop->children.count == 0 ? limits->tree : limits->other;
    /* The header runs once more than the body, unless the test is at the bottom. */
    TripCount trips = trip_count_find(loop, limit.trips + 1);
    if (trips.count == 0)
        return trips;
    uint64_t bodies = trips.count - (trips.test != loop->latch);
    /* The rows of a triangle are half as long as its side. */
    uint64_t size = bodies * survey.size * (loop->children.count > 0 ? (bodies + 1) / 2 : 1);
    if (bodies > 1 && (survey.calls || loop->header->cold || bodies > limit.trips ||
                       size > limit.size || size > *room))
        return (TripCount){0};
    if (limits->keeps_loops && bodies >= LEAST_PRICED_TRIPS &&
        !takes_unrolled(limits->schedule, trips, bodies, size, &survey))
        return (TripCount){0};
    *room -= size < *room ? size : *room;
    return trips;
}

/* Whether `value` is the float that the loop carries, in a phi or in memory, with some terms. */
static bool is_accumulator(const Loop *loop, const Map *known, const IrValue *value)
{
    if (value->op == IR_LOAD)
        return loop_is_invariant(loop, value->operands[0]);
    if (value->op == IR_PHI && value->block == loop->header)
        return true;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (map_get(known, &value->operands[i]->id, sizeof value->id))
            return true;
    return false;
}

/* Once the loop is gone, only a mark tells the terms of `s += end - start` from its steps. */
static void mark_terms(const Loop *loop)
{
    Map known = {0};
    VEC_FOR (block, &loop->blocks)
        IR_FOR_VALUES (value, *block) {
            if (!ir_is_float(value->type) || !is_accumulator(loop, &known, value))
                continue;
            *map_slot((*block)->function->module->scratch, &known, &value->id, sizeof value->id) =
                value;
            for (uint32_t i = 0; ir_can_regroup(value->op) && i < value->operand_count; i++) {
                IrValue *x = value->operands[i];
                if (x->flags & IR_REASSOC && !loop_is_invariant(loop, x) &&
                    !map_get(&known, &x->id, sizeof x->id))
                    x->flags |= IR_TERM;
            }
        }
}

static void unroll(IrFunction *function, const Loop *loop, TripCount trips)
{
    IrClone clone = {.from = function, .to = function};
    IrBlock *entry = loop->preheader, *place = loop->preheader;
    mark_terms(loop);
    bool stays_if = loop_contains(loop, trips.test->last->blocks[0]);
    for (uint32_t trip = 1; trip <= trips.count; trip++) {
        loop_edit_peel(&clone, loop->blocks, entry, &place);
        ir_cloned_block(&clone, trips.test)->last->operands[0] =
            ir_const(function, IR_I1, stays_if == (trip < trips.count));
        entry = ir_cloned_block(&clone, loop->latch);
    }
}

static bool holds_chosen_loop(const Loop *loop, const void *const *regions)
{
    VEC_FOR (block, &loop->blocks)
        if (regions[(*block)->id])
            return true;
    return false;
}

static bool unroll_within(IrFunction *function, const Limits *limits)
{
    Arena *scratch = function->module->scratch;
    bool changed = false;
    const Loops *loops = loop_edit_normalize(function, &changed);
    Addresses *addresses = address_analysis(scratch, function);
    const void **regions = ARENA_ARRAY(scratch, const void *, function->block_count);
    uint32_t size = edit_function_size(function);
    uint64_t room = size < LARGEST_FUNCTION ? LARGEST_FUNCTION - size : 0;
    VEC(Choice) chosen = {0};
    VEC_FOR (loop, &loops->all) {
        if (holds_chosen_loop(*loop, regions))
            continue;
        TripCount trips = choose(addresses, *loop, limits, &room);
        if (trips.count == 0)
            continue;
        VEC_PUSH(scratch, &chosen, (Choice){*loop, trips});
        VEC_FOR (block, &(*loop)->blocks)
            regions[(*block)->id] = *loop;
    }
    if (chosen.count == 0)
        return changed;
    IrValues slots = variables_from_regions(function, regions);
    VEC_FOR (choice, &chosen)
        unroll(function, choice->loop, choice->trips);
    ir_apply_replacements(function);
    opt_simplify_cfg(function);
    variables_to_ssa(function, slots);
    return true;
}

bool opt_unroll_by(IrFunction *function, Schedule *schedule)
{
    return unroll_within(function, &(Limits){{1024, 4096}, {32, 2048}, true, schedule});
}

bool opt_unroll(IrFunction *function)
{
    return opt_unroll_by(function, NULL);
}

bool opt_unroll_short(IrFunction *function)
{
    return unroll_within(function, &(Limits){.tree = {16, 640}, .other = {8, 128}});
}
