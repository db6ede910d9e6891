/* A region gets the addresses of outer variables, which would keep them in memory on both sides.
 * So what it only reads is passed by value, and what it writes goes through a stand-in that is
 * copied in and out. A short loop does not come that way at all: it runs in an inlined copy. */
#include "parallel/fork.h"

#include "cfront/regions.h"
#include "opt/opt.h"
#include "parallel/calls.h"
#include "parallel/cost.h"
#include "parallel/usage.h"

#include <string.h>

enum { LARGEST_STAND_IN = 128, FIELD = 16 /* bytes, for any scalar */ };

static IrFunction *region_of(const IrValue *fork)
{
    return fork->operands[FORK_REGION]->function;
}

static unsigned param_for(uint32_t operand)
{
    return operand - FORK_OPERANDS + REGION_PARAMS;
}

/* Passing by value */

static void receive_by_value(IrFunction *region, unsigned index, const IrValue *slot, IrType type)
{
    IrBuilder b = ir_builder_before(region->first->first);
    IrValue *own = ir_alloca(&b, slot->slot.size, slot->slot.align), *param = region->params[index];
    ir_replace_uses(region, param, own);
    param->type = region->signature.params.items[index].type = type;
    ir_store(&b, own, param);
}

static void pass_by_value(IrValue *fork, Map *known)
{
    IrBuilder b = ir_builder_before(fork);
    IrModule *module = b.function->module;
    IrFunction *general = region_of(fork);
    IrFunction *region = calls_copy(general, "");
    /* The first copy, which is usually the only one, keeps the plain name. */
    general->name = arena_format(module->arena, "%s.%u", region->name, module->functions.count);
    const Usage *outside = usage_of(known, b.function), *inside = usage_of(known, general);
    IrSignature *signature = ARENA_NEW(module->arena, IrSignature);
    for (uint32_t i = FORK_OPERANDS; i < fork->operand_count; i++) {
        IrValue *slot = fork->operands[i];
        Usage usage = inside[general->params[param_for(i)]->id];
        if (slot->op != IR_ALLOCA || outside[slot->id].escapes || usage.written ||
            usage.loaded == IR_VOID || ir_size(usage.loaded) != slot->slot.size)
            continue;
        fork->operands[i] = ir_load(&b, usage.loaded, slot);
        receive_by_value(region, param_for(i), slot, usage.loaded);
    }
    fork->operands[FORK_REGION] = ir_function_address(b.function, region);
    for (uint32_t i = 1; i < fork->operand_count; i++)
        VEC_PUSH(module->arena, &signature->params, (IrParam){.type = fork->operands[i]->type});
    fork->signature = signature;
}

static bool is_known(const IrValue *value)
{
    return ir_ops[value->op].form == IR_FORM_LEAF && value->op != IR_PARAM;
}

static void pass_constants(const IrValue *fork)
{
    for (uint32_t i = FORK_OPERANDS; i < fork->operand_count; i++)
        if (is_known(fork->operands[i]))
            calls_fix_param(region_of(fork), param_for(i), fork->operands[i]);
    opt_clean_up(region_of(fork));
}

/* The two ways to run a region */

static void call_region(IrBuilder *b, IrFunction *region, IrValue *task, IrValue *const *captured)
{
    uint32_t count = region->signature.params.count;
    IrValue **arguments = ARENA_ARRAY(region->module->scratch, IrValue *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = i < REGION_PARAMS ? ir_undef(b->function, region->params[i]->type)
                                         : captured[i - REGION_PARAMS];
    arguments[REGION_TASK] = task;
    calls_emit(b, region, arguments);
}

/* What a launcher calls, with the region's arguments in a row in memory, and the task. */
static IrFunction *make_entry(IrFunction *region)
{
    static const IrType params[] = {IR_PTR, IR_PTR};
    IrModule *module = region->module;
    IrBuilder b = calls_define(module, arena_format(module->arena, "%s.entry", region->name),
                               calls_signature(module->arena, IR_VOID, COUNT_OF(params), params),
                               region->loc);
    IrValues captured = {0};
    for (uint32_t i = REGION_PARAMS; i < region->signature.params.count; i++) {
        IrValue *field = ir_offset(&b, b.function->params[0], (int64_t)captured.count * FIELD);
        VEC_PUSH(module->scratch, &captured, ir_load(&b, region->params[i]->type, field));
    }
    call_region(&b, region, b.function->params[1], captured.items);
    ir_ret(&b, NULL);
    return b.function;
}

static void copy_slot(IrBuilder *b, IrValue *to, IrValue *from)
{
    IrValue *operands[] = {to, from, ir_const(b->function, IR_I64, to->slot.size)};
    ir_emit(b, IR_MEMMOVE, IR_VOID, COUNT_OF(operands), operands);
}

static void launch(IrBuilder *b, const IrValue *fork, const Usage *usage, Cost cost)
{
    IrValue *const *operands = fork->operands;
    uint32_t count = fork->operand_count - FORK_OPERANDS;
    IrValue **passed = arena_copy(b->function->module->scratch, operands + FORK_OPERANDS,
                                  count * sizeof(IrValue *));
    IrValue *context = ir_alloca(b, (uint64_t)(count + 1) * FIELD, FIELD);
    for (uint32_t i = 0; i < count; i++) {
        IrValue *slot = passed[i];
        if (slot->op == IR_ALLOCA && !usage[slot->id].escapes &&
            slot->slot.size <= LARGEST_STAND_IN) {
            passed[i] = ir_alloca(b, slot->slot.size, slot->slot.align);
            copy_slot(b, passed[i], slot);
        }
        ir_store(b, ir_offset(b, context, (int64_t)i * FIELD), passed[i]);
    }
    IrValue *arguments[] = {ir_function_address(b->function, make_entry(region_of(fork))),
                            context,
                            operands[FORK_AMOUNT],
                            operands[FORK_ENABLED],
                            operands[FORK_COUNT],
                            ir_const(b->function, IR_I64, (IrBits)cost.grain)};
    calls_emit(b, operands[FORK_LAUNCHER]->function, arguments);
    for (uint32_t i = 0; i < count; i++)
        if (passed[i] != operands[FORK_OPERANDS + i])
            copy_slot(b, operands[FORK_OPERANDS + i], passed[i]);
}

static void settle(IrFunction *region, bool alone, Cost cost)
{
    calls_fix_param(region, REGION_ALONE, ir_const(region, IR_I32, alone));
    calls_fix_param(region, REGION_GRAIN, ir_const(region, IR_I64, (IrBits)cost.grain));
    region->always_inline = alone;
    region->never_inline = !alone;
    opt_clean_up(region);
}

/* Leaves `b` in the block for a long loop, which the caller leads to the block returned. */
static IrBlock *run_short_loop_alone(IrBuilder *b, IrValue *fork, Cost cost)
{
    IrFunction *copy = calls_copy(region_of(fork), ".alone");
    settle(copy, true, cost);
    IrBlock *before = fork->block, *after = ir_split_block(fork);
    IrBlock *alone = ir_new_block(b->function, before), *team = ir_new_block(b->function, alone);
    *b = (IrBuilder){b->function, before, NULL, fork->loc};
    IrValue *most = ir_const(b->function, IR_I64, (IrBits)cost.alone);
    ir_condbr(b, ir_compare(b, IR_GT, fork->operands[FORK_COUNT], most), team, alone);
    b->block = alone;
    call_region(b, copy, ir_const(b->function, IR_PTR, 0), fork->operands + FORK_OPERANDS);
    ir_br(b, after);
    b->block = team;
    team->cold = true;
    return after;
}

static void expand(IrValue *fork, const Usage *usage)
{
    IrBuilder b = ir_builder_before(fork);
    bool is_task = strcmp(fork->operands[FORK_LAUNCHER]->function->name, REGIONS_RUN_TASK) == 0;
    Cost cost = is_task ? cost_of_task(region_of(fork)) : cost_of_region(region_of(fork));
    IrBlock *after = cost.alone ? run_short_loop_alone(&b, fork, cost) : NULL;
    settle(region_of(fork), false, cost);
    launch(&b, fork, usage, cost);
    if (after)
        ir_br(&b, after);
    ir_remove(fork);
}

void fork_expand_all(IrFunction *function)
{
    IrValues forks = calls_find(function, REGIONS_FORK);
    if (!forks.count)
        return;
    Map known = {0};
    VEC_FOR (fork, &forks)
        pass_by_value(*fork, &known);
    opt_clean_up(function);

    forks = calls_find(function, REGIONS_FORK);
    VEC_FOR (fork, &forks)
        pass_constants(*fork);
    const Usage *usage = usage_of(&(Map){0}, function);
    VEC_FOR (fork, &forks)
        expand(*fork, usage);
    ir_find_preds(function);
}
