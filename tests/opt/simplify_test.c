/* Random expressions must keep their value through the passes that apply the rules, with the real
 * ranges and counts of uses, and those passes must settle. Operands are mostly recent values, and
 * constants are few, so that the patterns of the rules come up often. */
#include "ir/clone.h"
#include "ir/interpret.h"
#include "ir/verify.h"
#include "opt/opt.h"
#include "support/trial.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

enum { EXPRESSIONS = 5000, STEPS = 9, INPUTS = 24, RECENT = 4 };

static const IrType types[] = {IR_I1, IR_I8, IR_I8, IR_I16, IR_I32, IR_I32, IR_I64, IR_I128};
static const int64_t numbers[] = {0, 0, 1,   1,    -1,  -1,  2,         -2,       4,
                                  5, 7, 127, -128, 128, 255, INT32_MIN, INT32_MAX};
static const IrOp operations[] = {IR_ADD, IR_SUB,  IR_SUB,  IR_MUL,  IR_AND, IR_OR,
                                  IR_XOR, IR_SMIN, IR_SMAX, IR_UMIN, IR_UMAX};
static const IrOp by_constant[] = {IR_SDIV, IR_UDIV, IR_SREM, IR_UREM, IR_SHL, IR_LSHR, IR_ASHR};
static const IrPredicate predicates[] = {IR_EQ, IR_NE, IR_LT, IR_LE, IR_GT, IR_GE};

typedef struct {
    IrBuilder b;
    IrValues values;
    uint64_t random;
} Maker;

static unsigned below(Maker *m, size_t limit)
{
    return (unsigned)(trial_random(&m->random) % limit);
}

#define PICK(m, array) (array)[below(m, COUNT_OF(array))]

static IrValue *operand(Maker *m, IrType type)
{
    if (below(m, 4) == 0)
        return ir_const(m->b.function, type, (IrBits)PICK(m, numbers));
    uint32_t count = m->values.count;
    IrValue *value = m->values.items[count - 1 - below(m, count < RECENT ? count : RECENT)];
    return ir_resize(&m->b, type, value, below(m, 2));
}

static IrValue *comparison(Maker *m, IrValue *x, IrValue *y)
{
    IrPredicate predicate = PICK(m, predicates);
    return ir_compare(&m->b, predicate | (below(m, 2) ? IR_SIGNED : 0), x, y);
}

/* A select whose arms are made from the values that it compares. */
static IrValue *related_select(Maker *m, IrValue *x, IrValue *y)
{
    IrBuilder *b = &m->b;
    IrValue *condition = comparison(m, x, y);
    if (below(m, 3) == 0)
        condition = ir_binary(b, below(m, 2) ? IR_AND : IR_OR, operand(m, IR_I1), condition);
    IrValue *other = operand(m, x->type);
    IrValue *arms[][2] = {
        {x, y},
        {x, ir_binary_const(b, IR_ADD, y, below(m, 2) ? 1 : -1)},
        {x, ir_binary(b, IR_SUB, ir_const(b->function, x->type, 0), x)},
        {ir_binary(b, IR_SUB, x, y), ir_binary(b, IR_SUB, y, x)},
        {y, ir_binary(b, PICK(m, operations), x, other)},
        {other, ir_binary(b, PICK(m, operations), other, x)},
        {ir_binary(b, IR_ADD, other, x), ir_binary(b, IR_SUB, other, y)},
    };
    IrValue **pair = PICK(m, arms);
    IrType type = below(m, 3) ? x->type : PICK(m, types);
    unsigned first = below(m, 2);
    bool is_signed = below(m, 2);
    IrValue *then = ir_resize(b, type, pair[first], is_signed);
    return ir_select(b, condition, then, ir_resize(b, type, pair[!first], is_signed));
}

/* All ones or 0, by a comparison of x and y or by the sign of their difference. */
static IrValue *mask_from(Maker *m, IrValue *x, IrValue *y)
{
    IrBuilder *b = &m->b;
    IrValue *condition = comparison(m, x, y), *flag = ir_resize(b, x->type, condition, false);
    IrValue *masks[] = {
        flag,
        ir_resize(b, x->type, condition, true),
        ir_binary(b, IR_SUB, ir_const(b->function, x->type, 0), flag),
        ir_binary_const(b, IR_ADD, flag, ~(IrBits)0),
        ir_binary_const(b, IR_ASHR, ir_binary(b, IR_SUB, x, y), ir_bits(x->type) - 1 - below(m, 2)),
    };
    return PICK(m, masks);
}

/* A choice between x and y by a mask, or something near one. */
static IrValue *blend(Maker *m, IrValue *x, IrValue *y)
{
    static const IrOp joins[] = {IR_ADD, IR_SUB, IR_XOR, IR_OR};
    IrBuilder *b = &m->b;
    IrValue *mask = mask_from(m, x, y), *inverse = ir_binary_const(b, IR_XOR, mask, ~(IrBits)0);
    IrOp join = PICK(m, joins), apply = below(m, 4) ? IR_AND : IR_MUL;
    bool in_halves = below(m, 3) == 0;
    IrValue *kept = in_halves ? x : ir_binary(b, PICK(m, joins), x, y);
    IrValue *sides[] = {ir_binary(b, apply, kept, below(m, 4) ? mask : inverse),
                        in_halves     ? ir_binary(b, IR_AND, inverse, y)
                        : below(m, 2) ? x
                                      : y};
    unsigned first = below(m, 2);
    return ir_binary(b, join, sides[first], sides[!first]);
}

static IrValue *divisibility(Maker *m, IrValue *x)
{
    static const int64_t divisors[] = {3, 5, 6, 7, 12, 127, 254, -3};
    IrValue *rest =
        ir_binary_const(&m->b, below(m, 2) ? IR_SREM : IR_UREM, x, (IrBits)PICK(m, divisors));
    return comparison(m, rest, ir_const(m->b.function, x->type, 0));
}

static IrValue *step(Maker *m)
{
    IrType type = PICK(m, types);
    IrValue *x = operand(m, type), *y = operand(m, type);
    unsigned choice = below(m, type == IR_I1 ? 10 : 14);
    if (choice >= 10)
        return choice == 10 ? divisibility(m, x) : blend(m, x, y);
    if (choice < 2)
        return comparison(m, x, y);
    if (choice < 3)
        return ir_select(&m->b, operand(m, IR_I1), x, y);
    if (choice < 4 && type != IR_I1) {
        IrOp op = PICK(m, by_constant);
        return ir_binary_const(&m->b, op, x, 1U << below(m, 3));
    }
    return choice < 7 ? related_select(m, x, y) : ir_binary(&m->b, PICK(m, operations), x, y);
}

static IrFunction *make_expression(IrModule *module, uint64_t seed)
{
    IrSignature signature = {.result.type = IR_I32};
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_I8});
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_I8});
    VEC_PUSH(module->arena, &signature.params, (IrParam){.type = IR_I32});
    IrFunction *function = ir_new_function(module, "expression", signature);
    Maker m = {.b = {function, ir_new_block(function, NULL), NULL, NO_LOC}, .random = seed};
    for (uint32_t i = 0; i < signature.params.count; i++)
        VEC_PUSH(module->arena, &m.values, function->params[i]);
    IrValue *sum = ir_const(function, IR_I32, 0);
    for (unsigned i = 0; i < STEPS; i++) {
        VEC_PUSH(module->arena, &m.values, step(&m));
        if (i % 3 == 2)
            sum = ir_binary(&m.b, IR_ADD, sum, ir_resize(&m.b, IR_I32, VEC_LAST(&m.values), false));
    }
    ir_ret(&m.b, sum);
    return function;
}

static void check_expression(Workspace *workspace, uint64_t seed)
{
    IrModule *module = ir_new_module(&workspace->arena, &workspace->scratch);
    IrFunction *simplified = make_expression(module, seed), *plain = ir_copy_function(simplified);
    opt_clean_up(simplified);
    ir_verify(module, "simplify");
    cr_assert(!opt_clean_up(simplified), "expression %lu does not settle", seed);

    IrInterpreter *interpreter = ir_new_interpreter(module);
    Maker m = {.random = seed};
    bool same = true;
    for (unsigned i = 0; i < INPUTS; i++) {
        IrBits arguments[] = {(uint8_t)PICK(&m, numbers), 0, 0};
        arguments[1] = (uint8_t)PICK(&m, numbers);
        arguments[2] = (uint32_t)PICK(&m, numbers);
        same &= ir_interpret(interpreter, plain, arguments) ==
                ir_interpret(interpreter, simplified, arguments);
    }
    cr_assert(same, "expression %lu changes its value", seed);
}

static void check_expressions(Workspace *workspace, void *unused)
{
    (void)unused;
    for (uint64_t seed = 1; seed <= EXPRESSIONS; seed++) {
        check_expression(workspace, seed);
        arena_release(&workspace->arena);
        arena_release(&workspace->scratch);
    }
}

Test(opt_simplify, random_expressions_keep_their_value)
{
    workspace_run(workspace_new(), check_expressions, NULL);
}
