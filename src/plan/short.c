/* A path for short inputs. Checks, searches and folds take as long as some dozens of scalar
 * iterations, and so does saving the registers that they need. So a function whose vector code has
 * much of that begins with a test of its loops' counts, and a copy of its scalar form:
 *
 *     if (n < 12) { the function as it was written } else { the vector code }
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

enum { MOST_LOOPS = 4, LARGEST_FUNCTION = 200 };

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
    IrBits most = (IrBits)llabs(counter->step) * limit;
    return ir_compare(b, IR_LT, distance, ir_const(b->function, distance->type, most));
}

/* One iteration of the loop, without those within it. Short loops overlap with what surrounds them,
 * so no latency counts. Addresses cost next to nothing, and a block under a condition runs every
 * other time. */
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
        for (IrValue *value = edit_body(*block); value; value = value->next)
            if (value->type == IR_VOID ||
                (value->op != IR_PTRADD && !induction_step(inductions, value, &step)))
                price_add(&pricer, value);
        cycles += price_total(&pricer).cycles /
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

static void put_ahead(IrFunction *function, IrFunction *scalar, const Loops *loops,
                      const Counter *counters, unsigned limit)
{
    IrBlock *entry = function->first;
    IrClone copy = {.from = scalar, .to = function};
    for (uint32_t i = 0; i < function->signature.params.count; i++)
        ir_clone_set(&copy, scalar->params[i], function->params[i]);
    IrBlock *vector = ir_split_block(edit_after_slots(function));
    IrBuilder b = {function, entry, NULL, vector->first->loc};
    IrValue *all = NULL;
    for (uint32_t i = 0; i < loops->all.count; i++) {
        IrValue *own = is_short(&copy, &b, loops->all.items[i], &counters[i], limit);
        all = all ? ir_binary(&b, IR_AND, all, own) : own;
        loops->all.items[i]->latch->last->loop.stays_scalar = true;
    }
    ir_condbr(&b, all, fallback_copy(scalar, entry), vector);
}

bool short_path_may_pay(const Planner *planner)
{
    return planner->setup_cycles >= LEAST_LIMIT &&
           edit_function_size(planner->scalar) <= LARGEST_FUNCTION;
}

void short_path_add(const Planner *planner)
{
    IrFunction *function = planner->function, *scalar = planner->scalar;
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, scalar);
    Counter counters[MOST_LOOPS];
    bool is_nest = false;
    if (!loops->all.count || loops->all.count > MOST_LOOPS)
        return;
    for (uint32_t i = 0; i < loops->all.count; i++) {
        const Loop *loop = loops->all.items[i];
        is_nest |= loop->parent != NULL;
        if (!loop->preheader || !loop->latch)
            return;
        counters[i] = induction_analysis(scratch, loop)->counter;
        if (!has_known_count(loop, &counters[i]))
            return;
    }
    unsigned limit = greatest_count(loops, planner->target, planner->setup_cycles) + is_nest;
    if (limit >= (is_nest ? LEAST_NEST_LIMIT : LEAST_LIMIT))
        put_ahead(function, scalar, loops, counters, limit);
}
