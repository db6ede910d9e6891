#include "opt/semantics.h"

#include "ir/ir.h"
#include "support/trial.h"

#include <float.h>
#include <math.h>

unsigned semantics_bits(IrType type)
{
    return type >> 8 ? type >> 8 : ir_bits(type);
}

IrBits semantics_ones(IrType type)
{
    return ~(IrBits)0 >> (128 - semantics_bits(type));
}

static IrBits sign_of(IrType type)
{
    return semantics_ones(type) / 2 + 1;
}

static IrSigned as_signed(IrType type, IrBits bits)
{
    return (IrSigned)((bits ^ sign_of(type)) - sign_of(type));
}

static bool is_pointer(IrType type)
{
    return ir_element(type) == IR_PTR;
}

static bool is_cast_typed(IrOp op, IrType to, IrType from)
{
    int growth = (int)semantics_bits(to) - (int)semantics_bits(from);
    switch (op) {
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT:
        return ir_is_int(to) && ir_is_int(from) && (op == IR_TRUNC ? growth < 0 : growth > 0);
    case IR_FPTRUNC:
    case IR_FPEXT:
        return ir_is_float(to) && ir_is_float(from) && (op == IR_FPTRUNC ? growth < 0 : growth > 0);
    case IR_FPTOSI:
    case IR_FPTOUI:
        return ir_is_int(to) && ir_is_float(from);
    case IR_SITOFP:
    case IR_UITOFP:
        return ir_is_float(to) && ir_is_int(from);
    case IR_PTRTOINT:
        return ir_is_int(to) && is_pointer(from) && growth == 0;
    case IR_INTTOPTR:
        return is_pointer(to) && ir_is_int(from) && growth == 0;
    default:
        return !is_pointer(to) && !is_pointer(from) && to != from && growth == 0;
    }
}

bool semantics_is_typed(const RuleView *model, const IrType *operands)
{
    IrType type = model->type, first = operands[0], last = operands[ir_ops[model->op].arity - 1];
    switch (ir_ops[model->op].form) {
    case IR_FORM_INT:
        return ir_is_int(type) && first == type && last == type;
    case IR_FORM_FLOAT:
        return ir_is_float(type) && type != IR_F16 && first == type && last == type;
    case IR_FORM_COMPARE:
        return type == IR_I1 && first == last && ir_is_float(first) == (model->op == IR_FCMP);
    case IR_FORM_SELECT:
        return first == IR_I1 && operands[1] == type && last == type;
    case IR_FORM_CAST:
        return is_cast_typed(model->op, type, first);
    default:
        return model->op == IR_PTRADD && is_pointer(type) && first == type && ir_is_int(last) &&
               semantics_bits(last) == semantics_bits(type);
    }
}

static bool overflows(IrOp op, IrType type, IrSigned x, IrSigned y)
{
    IrSigned exact = 0;
    bool beyond = true;
    if (op == IR_ADD)
        beyond = __builtin_add_overflow(x, y, &exact);
    if (op == IR_SUB)
        beyond = __builtin_sub_overflow(x, y, &exact);
    if (op == IR_MUL)
        beyond = __builtin_mul_overflow(x, y, &exact);
    return beyond || as_signed(type, (IrBits)exact & semantics_ones(type)) != exact;
}

static unsigned count_bits(IrOp op, unsigned bits, IrBits x)
{
    unsigned count = 0;
    for (unsigned i = 0; i < bits; i++) {
        bool is_set = x >> (op == IR_CTLZ ? bits - 1 - i : i) & 1;
        if (is_set && op != IR_CTPOP)
            break;
        count += is_set == (op == IR_CTPOP);
    }
    return count;
}

static bool is_defined(const RuleView *model, IrType type, IrBits x, IrBits y)
{
    IrOp op = model->op;
    if (op == IR_SHL || op == IR_LSHR || op == IR_ASHR)
        return y < semantics_bits(type) && !(model->flags & IR_NSW);
    if (op == IR_PTRADD)
        return !((x | (x + y)) & sign_of(type));
    if (ir_ops[op].traits & IR_TRAPS)
        return y &&
               (op == IR_UDIV || op == IR_UREM || x != sign_of(type) || y != semantics_ones(type));
    return !(model->flags & IR_NSW) || !overflows(op, type, as_signed(type, x), as_signed(type, y));
}

/* `type` is that of x. */
static IrBits compute_integer(const RuleView *model, IrType type, IrBits x, IrBits y)
{
    IrSigned a = as_signed(type, x), b = as_signed(type, y);
    switch (model->op) {
    case IR_ADD:
    case IR_PTRADD:
        return x + y;
    case IR_SUB:
        return x - y;
    case IR_MUL:
        return x * y;
    case IR_SDIV:
        return (IrBits)(a / b);
    case IR_UDIV:
        return x / y;
    case IR_SREM:
        return (IrBits)(a % b);
    case IR_UREM:
        return x % y;
    case IR_AND:
        return x & y;
    case IR_OR:
        return x | y;
    case IR_XOR:
        return x ^ y;
    case IR_SHL:
        return x << y;
    case IR_LSHR:
        return x >> y;
    case IR_ASHR:
        return (IrBits)(a >> y);
    case IR_SMIN:
    case IR_SMAX:
        return (a < b) == (model->op == IR_SMIN) ? x : y;
    case IR_UMIN:
    case IR_UMAX:
        return (x < y) == (model->op == IR_UMIN) ? x : y;
    case IR_ABS:
        return a < 0 ? -x : x;
    case IR_CTPOP:
    case IR_CTLZ:
    case IR_CTTZ:
        return count_bits(model->op, semantics_bits(type), x);
    case IR_ICMP:
        return !!(model->predicate & (x == y                                           ? IR_EQ
                                      : (model->predicate & IR_SIGNED ? a < b : x < y) ? IR_LT
                                                                                       : IR_GT));
    case IR_SEXT:
        return (IrBits)a;
    default:
        return x;
    }
}

bool semantics_compute(const RuleView *model, IrType from, const IrBits *operands, IrBits *result)
{
    IrBits x = operands[0], y = operands[1];
    if (model->op == IR_SELECT) {
        *result = x ? y : operands[2];
        return true;
    }
    if ((model->op == IR_FMIN || model->op == IR_FMAX) && x != y && (x | y) == sign_of(from))
        return false;
    if (ir_is_float(from) || ir_is_float(model->type) || model->op == IR_BSWAP)
        return !((from | model->type) >> 8) && rule_arithmetic.fold(model, from, operands, result);
    if (!is_defined(model, from, x, y))
        return false;
    *result = compute_integer(model, from, x, y) & semantics_ones(model->type);
    return true;
}

static bool fold(const RuleView *model, IrType from, const IrBits *operands, IrBits *result)
{
    if (!((from | model->type) >> 8))
        return rule_arithmetic.fold(model, from, operands, result);
    RuleView wrapping = *model;
    wrapping.flags = 0;
    return semantics_compute(&wrapping, from, operands, result);
}

/* A small type's is that of bytes, without some of the bits in the middle. */
static bool identity(IrOp op, IrType type, IrBits *bits)
{
    bool has = rule_arithmetic.identity(op, ir_element(type), bits);
    if (type >> 8)
        *bits = (*bits >> 7 ? sign_of(type) : 0) | (*bits & (sign_of(type) - 1));
    return has;
}

const RuleArithmetic semantics_arithmetic = {semantics_bits, fold, identity};

bool semantics_agree(IrType type, IrBits x, IrBits y)
{
    return x == y ||
           (ir_is_float(type) && isnan(ir_float_value(type, x)) && isnan(ir_float_value(type, y)));
}

static IrBits sample_float(uint64_t choice, IrBits any, IrType type, IrType near_type, IrBits near)
{
    static const double edges[] = {0,       1,       NAN,          INFINITY, 0.5,     3,
                                   0.1,     0.1F,    FLT_TRUE_MIN, FLT_MIN,  FLT_MAX, DBL_TRUE_MIN,
                                   DBL_MIN, DBL_MAX, 0x1p-24,      65504,    0x1p24,  0x1p53};
    IrBits sign = any & sign_of(type);
    switch (choice % 8) {
    case 0:
        return any;
    case 1:
        return ir_float_bits(type, ir_float_value(IR_F32, any));
    case 2:
        return ir_is_float(near_type) ? ir_float_bits(type, ir_float_value(near_type, near)) ^ sign
                                      : sign;
    case 3:
        return sign | ir_float_bits(type, edges[choice / 8 % 4]);
    default:
        return sign | ir_float_bits(type, edges[choice / 8 % COUNT_OF(edges)]);
    }
}

static IrBits sample_integer(uint64_t choice, IrBits any, IrType type, IrType near_type,
                             IrBits near)
{
    unsigned bits = semantics_bits(type), place = (unsigned)(choice >> 16) % bits;
    IrBits step = (IrBits)(choice >> 8 & 0xff) % 3 - 1, flip = -(IrBits)(choice >> 63);
    switch (choice % 12) {
    case 0:
        return any;
    case 1:
        return (any & semantics_ones(type)) >> place ^ flip;
    case 2:
        return ((IrBits)1 << place) + step;
    case 3:
        return (((IrBits)1 << (8U << place % 5) % bits >> (any & 1)) + step) ^ flip;
    case 4:
        return sign_of(type) + step;
    case 5:
        return bits + step;
    case 6:
        return any % 16 ^ flip;
    case 7:
        return near * (any % 8) ^ flip;
    case 8:
    case 9:
        return (flip ? (IrBits)as_signed(near_type, near) : near) + step;
    default:
        return step;
    }
}

IrBits semantics_sample(uint64_t *random, IrType type, IrType near_type, IrBits near)
{
    uint64_t choice = trial_random(random);
    IrBits any = (IrBits)trial_random(random) << 64;
    any |= trial_random(random);
    return (ir_is_float(type) ? sample_float : sample_integer)(choice, any, type, near_type, near) &
           semantics_ones(type);
}
