/* Builds trials. */
#include "support/trial.h"

#include "ir/spelling.h"

#include <stdarg.h>
#include <stdio.h>

uint64_t trial_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    uint64_t mixed = (*state ^ *state >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ mixed >> 32;
}

const char *trial_type(const Trials *trials, IrType type)
{
    return ir_type_spelling(trials->module->arena, type);
}

Trial *trial_begin(Trials *trials, const char *format, ...)
{
    Arena *arena = trials->module->arena;
    char description[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);

    IrSignature signature = {0};
    for (unsigned i = 0; i <= TRIAL_MAX_INPUTS; i++)
        VEC_PUSH(arena, &signature.params, (IrParam){.type = IR_PTR});
    const char *name = arena_format(arena, "trial%u", trials->trials.count);
    IrFunction *function = ir_new_function(trials->module, name, signature);
    function->exported = true;
    Trial *trial = ARENA_NEW(arena, Trial);
    trial->description = arena_format(arena, "%s", description);
    trial->b = (IrBuilder){.function = function, .block = ir_new_block(function, NULL)};
    VEC_PUSH(arena, &trials->trials, trial);
    return trial;
}

IrValue *trial_buffer(Trial *trial, IrType type, Domain domain)
{
    trial->inputs[trial->input_count].type = type;
    trial->inputs[trial->input_count].domain = domain;
    return trial->b.function->params[++trial->input_count];
}

IrValue *trial_input(Trial *trial, IrType type, Domain domain)
{
    IrType stored = ir_element(type) == IR_I1 ? ir_with_element(type, IR_I8) : type;
    IrValue *loaded = ir_load(&trial->b, stored, trial_buffer(trial, stored, domain));
    return ir_cast(&trial->b, IR_TRUNC, type, loaded);
}

void trial_end(Trial *trial, IrValue *result)
{
    if (ir_element(result->type) == IR_I1)
        result = ir_resize(&trial->b, IR_I8, result, false);
    trial->result = result->type;
    ir_store(&trial->b, trial->b.function->params[0], result);
    ir_ret(&trial->b, NULL);
}

static Domain second_operand_domain(IrOp op)
{
    if (ir_ops[op].traits & IR_TRAPS)
        return DOMAIN_DIVISOR;
    return op == IR_SHL || op == IR_LSHR || op == IR_ASHR ? DOMAIN_COUNT : DOMAIN_ANY;
}

static void add_arithmetic(Trials *trials, IrOp op, IrType type)
{
    bool is_bit = ir_element(type) == IR_I1;
    bool is_partial = op == IR_BSWAP || second_operand_domain(op) != DOMAIN_ANY;
    /* These come from math/, or are gone after it. */
    bool is_math = ir_is_libm(op) || op == IR_SCALE || op == IR_MANTISSA || op == IR_ROOT_ESTIMATE;
    if (ir_element(type) == IR_F16 || (is_bit && is_partial) || is_math)
        return;
    Trial *trial = trial_begin(trials, "%s %s", ir_ops[op].spelling, trial_type(trials, type));
    IrValue *operands[3];
    for (int i = 0; i < ir_ops[op].arity; i++)
        operands[i] = trial_input(trial, type, i == 1 ? second_operand_domain(op) : DOMAIN_ANY);
    trial_end(trial, ir_emit(&trial->b, op, type, (uint32_t)ir_ops[op].arity, operands));
}

static void add_comparisons(Trials *trials, IrType type)
{
    IrOp op = ir_is_float(type) ? IR_FCMP : IR_ICMP;
    for (IrPredicate predicate = 0; predicate < 2 * IR_SIGNED; predicate++) {
        const char *spelling = ir_predicate_spelling(op, predicate);
        if (!spelling)
            continue;
        Trial *trial = trial_begin(trials, "compare %s %s", spelling, trial_type(trials, type));
        IrValue *x = trial_input(trial, type, DOMAIN_ANY);
        trial_end(trial, ir_compare(&trial->b, predicate, x, trial_input(trial, type, DOMAIN_ANY)));
    }
}

static void add_cast(Trials *trials, IrOp op, IrType to, IrType from)
{
    Trial *trial = trial_begin(trials, "%s %s to %s", ir_ops[op].spelling, trial_type(trials, from),
                               trial_type(trials, to));
    Domain domain = op == IR_FPTOSI   ? DOMAIN_SIGNED
                    : op == IR_FPTOUI ? DOMAIN_UNSIGNED
                                      : DOMAIN_ANY;
    trial_end(trial, ir_cast(&trial->b, op, to, trial_input(trial, from, domain)));
}

static void add_casts(Trials *trials, IrType to, IrType from)
{
    bool widens = ir_bits(to) > ir_bits(from);
    if (ir_is_float(to) && ir_is_float(from)) {
        add_cast(trials, widens ? IR_FPEXT : IR_FPTRUNC, to, from);
    } else if (ir_is_int(to) && ir_is_int(from)) {
        add_cast(trials, widens ? IR_ZEXT : IR_TRUNC, to, from);
        if (widens)
            add_cast(trials, IR_SEXT, to, from);
    } else if (ir_element(to) != IR_I1) {
        add_cast(trials, ir_is_int(to) ? IR_FPTOSI : IR_SITOFP, to, from);
        add_cast(trials, ir_is_int(to) ? IR_FPTOUI : IR_UITOFP, to, from);
        if (ir_bits(to) == ir_bits(from))
            add_cast(trials, IR_BITCAST, to, from);
    }
}

void trials_add_operations(Trials *trials, IrType type)
{
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        if (ir_ops[op].form == (ir_is_float(type) ? IR_FORM_FLOAT : IR_FORM_INT))
            add_arithmetic(trials, op, type);
    add_comparisons(trials, type);
    for (IrType element = IR_I1; element <= IR_F64; element++)
        if (element != ir_element(type) && !(element == IR_I128 && ir_is_vector(type)))
            add_casts(trials, ir_with_element(type, element), type);
}
