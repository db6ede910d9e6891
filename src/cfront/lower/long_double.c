/* The IR has operations of its own for long double, which no pass takes for a float's. */
#include "cfront/lower/lowerer.h"

static IrValue *test(IrBuilder *b, IrOp op, IrValue *x, IrValue *y)
{
    return ir_emit(b, op, IR_I1, 2, (IrValue *[]){x, y});
}

static IrValue *compare(IrBuilder *b, IrPredicate outcomes, IrValue *x, IrValue *y)
{
    if (outcomes & IR_UNORDERED)
        return ir_binary_const(b, IR_XOR, compare(b, ir_invert_predicate(IR_FCMP, outcomes), x, y),
                               1);
    if (outcomes & IR_LT && outcomes & IR_GT)
        return ir_binary(b, IR_OR, compare(b, outcomes & ~(unsigned)IR_GT, x, y),
                         compare(b, IR_GT, x, y));
    if (outcomes == IR_EQ)
        return test(b, IR_LONG_EQUAL, x, y);
    IrOp op = outcomes & IR_EQ ? IR_LONG_AT_MOST : IR_LONG_LESS;
    return outcomes & IR_LT ? test(b, op, x, y) : test(b, op, y, x);
}

IrValue *lower_long_double(Lowerer *l, const Expr *x, uint32_t count, IrValue *const *operands)
{
    static const IrOp ops[IR_OP_COUNT] = {
        [IR_FADD] = IR_LONG_ADD,        [IR_FSUB] = IR_LONG_SUB,
        [IR_FMUL] = IR_LONG_MUL,        [IR_FDIV] = IR_LONG_DIV,
        [IR_FNEG] = IR_LONG_NEG,        [IR_FABS] = IR_LONG_ABS,
        [IR_SQRT] = IR_LONG_SQRT,       [IR_FPEXT] = IR_LONG_CONVERT,
        [IR_FPTRUNC] = IR_LONG_CONVERT, [IR_SITOFP] = IR_LONG_CONVERT,
        [IR_FPTOSI] = IR_LONG_CONVERT,  [IR_UITOFP] = IR_LONG_UNSIGNED,
        [IR_FPTOUI] = IR_LONG_UNSIGNED, [IR_BITCAST] = IR_BITCAST,
    };
    if (x->op == IR_FCMP)
        return compare(&l->b, x->predicate, operands[0], operands[1]);
    return ir_emit(&l->b, ops[x->op], type_ir(x->type), count, operands);
}
