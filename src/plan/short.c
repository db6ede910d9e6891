/* A path for short inputs. Checks, searches and folds take as long as some dozens of scalar
 * iterations, and so does saving the registers that they need. So a function whose vector code has
 * much of that begins with a test of its loops' counts, and a copy of its scalar form:
 *
 *     if (n < 12) { the function as it was written } else { the vector code }
 *
 * A nest in which only inner loops are in lanes pays for them in every row. It takes the copy,
 * however many its rows are, if each of those loops is too short to repay its own start.
 *
 * Both are right for any arguments, so the test need only be a good guess. */
#include "plan/short.h"

#include "analysis/induction.h"
#include "ir/clone.h"
#include "opt/edit.h"
#include "plan/fallback.h"
#include "plan/price.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LOOPS = 8, OVERLAPPING_RUNS = 3, LARGEST_FUNCTION = 200 };

/* Below this count the vector code loses too little to be worth a copy; no guess goes above that.
 */
enum { LEAST_LIMIT = 6, LEAST_NEST_LIMIT = 3, GREATEST_LIMIT = 64 };

static bool has_known_count(const Loop *loop, const Counter *counter)
{
    return counter->value && llabs(counter->step) < INT16_MAX &&
           ir_bits(counter->value->type) > 16 &&
           edit_from_parameters(NULL, NULL, loop, counter->value) &&
           edit_from_parameters(NULL, NULL, loop, counter->bound);
}

static IrValue *is_short(IrClone *copy, IrBuilder *b, const Loop *loop, const Counter *counter,
                         unsigned limit)
{
    IrValue *ends[] = {counter->value, counter->bound};
    for (unsigned i = 0; i < 2; i++) {
        ends[i] = edit_from_parameters(b, copy, loop, ends[i]);
        ends[i] = ends[i]->type == IR_PTR ? ir_cast(b, IR_PTRTOINT, IR_I64, ends[i]) : ends[i];
    }
    bool rises = counter->step > 0;
    IrValue *distance = ir_binary(b, IR_SUB, ends[rises], ends[!rises]);
    IrBits step = (IrBits)llabs(counter->step);
    /* The latch's counter has taken its first step, and a loop that is skipped is short too. */
    return ir_compare(b, IR_LE, ir_binary_const(b, IR_ADD, distance, step),
                      ir_const(b->function, distance->type, step * limit));
}

/* One iteration of the loop, without those within it. Short loops overlap with what surrounds them,
 * so only a part of their latency counts. Addresses cost next to nothing, and a block under a
 * condition runs every other time. */
static double iteration_cycles(const Loop *loop, const Target *target)
{
    Arena *scratch = loop->header->function->module->scratch;
    Inductions *inductions = induction_analysis(scratch, loop);
    double cycles = 0;
    VEC_FOR (block, &loop->blocks) {
        Pricer pricer = {.arena = scratch, .target = target, .repeats = true};
        Step step;
        if (loop_of(loop->forest, *block) != loop)
            continue;
        IR_FOR_VALUES (value, *block)
            if (value->type == IR_VOID ||
                (value->op != IR_PTRADD && !induction_step(inductions, value, &step)))
                price_add(&pricer, value);
        PlanCost cost = price_total(&pricer);
        cycles += fmax(cost.cycles, cost.critical_path / OVERLAPPING_RUNS) /
                  (ir_dominates(&loop->forest->dominators, *block, loop->latch) ? 1 : 2);
    }
    return cycles;
}

/* The greatest count that every loop may have, for them all to take no more than `cycles`. */
static unsigned greatest_count(const Loops *loops, const Target *target, double cycles)
{
    double each[MOST_LOOPS] = {0}; /* by depth */
    VEC_FOR (loop, &loops->all) {
        unsigned depth = 0;
        for (const Loop *outer = (*loop)->parent; outer; outer = outer->parent)
            depth++;
        each[depth] += iteration_cycles(*loop, target);
    }
    for (unsigned count = 1; count <= GREATEST_LIMIT; count++) {
        double all = 0;
        for (unsigned depth = MOST_LOOPS; depth-- > 0;)
            all = (all + (each[depth] ? fmax(each[depth], 1) : 0)) * count;
        if (all > cycles)
            return count - 1;
    }
    return GREATEST_LIMIT;
}

/* For each loop, the count up to which it is short; 0 if any will do. */
typedef struct {
    unsigned of[MOST_LOOPS];
    bool any;
} Limits;

static double longest_setup(const Planner *planner)
{
    double cycles = 0;
    VEC_FOR (setup, &planner->setups)
        cycles = fmax(cycles, setup->cycles);
    return cycles;
}

/* One limit for all loops, with which the whole function is done before vector code has begun. */
static Limits limit_whole(const Planner *planner, const Loops *loops, const Counter *counters)
{
    Limits limits = {0};
    bool is_nest = false;
    for (uint32_t i = 0; i < loops->all.count; i++) {
        is_nest |= loops->all.items[i]->parent != NULL;
        if (!has_known_count(loops->all.items[i], &counters[i]))
            return limits;
    }
    unsigned limit = greatest_count(loops, planner->target, longest_setup(planner)) + is_nest;
    limits.any = limit >= (is_nest ? LEAST_NEST_LIMIT : LEAST_LIMIT);
    /* Below that count it would be scalar too, but in a cold copy and behind all the setting up. */
    if (loops->all.count == 1 && planner->setups.count == 1)
        limit = (unsigned)fmax(limit, planner->setups.items[0].fewest - 1.0);
    for (uint32_t i = 0; i < loops->all.count; i++)
        limits.of[i] = limit;
    return limits;
}

/* A limit for each loop that is in lanes, if those are innermost and one is within another. */
static Limits limit_rows(const Planner *planner, const Loops *loops, const Counter *counters)
{
    Limits limits = {0};
    VEC_FOR (setup, &planner->setups) {
        uint32_t i = 0;
        while (i < loops->all.count &&
               !loc_equals(loops->all.items[i]->latch->last->loc, setup->loc))
            i++;
        const Loop *loop = i < loops->all.count ? loops->all.items[i] : NULL;
        if (!loop || setup->has_inner || loop->children.count ||
            !has_known_count(loop, &counters[i]))
            return (Limits){0};
        double repaid = setup->cycles / fmax(iteration_cycles(loop, planner->target), 1);
        unsigned limit = (unsigned)fmin(fmax(fmax(repaid, setup->fewest - 1), 1), GREATEST_LIMIT);
        limits.of[i] = limits.of[i] && limits.of[i] < limit ? limits.of[i] : limit;
        limits.any |= loop->parent != NULL;
    }
    return limits;
}

static void put_ahead(IrFunction *function, IrFunction *scalar, const Loops *loops,
                      const Counter *counters, const Limits *limits)
{
    IrBlock *entry = function->first;
    IrClone copy = {.from = scalar, .to = function};
    for (uint32_t i = 0; i < function->signature.params.count; i++)
        ir_clone_set(&copy, scalar->params[i], function->params[i]);
    IrBlock *vector = ir_split_block(edit_after_slots(function));
    IrBuilder b = {function, entry, NULL, vector->first->loc};
    IrValue *all = NULL;
    for (uint32_t i = 0; i < loops->all.count; i++) {
        if (!limits->of[i])
            continue;
        IrValue *own = is_short(&copy, &b, loops->all.items[i], &counters[i], limits->of[i]);
        all = all ? ir_binary(&b, IR_AND, all, own) : own;
        loops->all.items[i]->latch->last->loop.stays_scalar = true;
    }
    ir_condbr(&b, all, fallback_copy(scalar, entry), vector);
    function->paths = IR_TWO_PATHS;
}

bool short_path_may_pay(const Planner *planner)
{
    bool has_rows = false;
    VEC_FOR (setup, &planner->setups)
        has_rows |= setup->is_within && !setup->has_inner;
    return (longest_setup(planner) >= LEAST_LIMIT || has_rows) &&
           edit_function_size(planner->scalar) <= LARGEST_FUNCTION;
}

void short_path_add(const Planner *planner)
{
    IrFunction *function = planner->function, *scalar = planner->scalar;
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, scalar);
    Counter counters[MOST_LOOPS];
    if (!loops->all.count || loops->all.count > MOST_LOOPS)
        return;
    for (uint32_t i = 0; i < loops->all.count; i++) {
        const Loop *loop = loops->all.items[i];
        if (!loop->preheader || !loop->latch)
            return;
        counters[i] = induction_analysis(scratch, loop)->counter;
    }
    Limits limits = limit_rows(planner, loops, counters);
    limits = limits.any ? limits : limit_whole(planner, loops, counters);
    if (limits.any)
        put_ahead(function, scalar, loops, counters, &limits);
}
