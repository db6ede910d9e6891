/* Rules for comparisons. */
#include "ir/evaluate.h"
#include "opt/edit.h"
#include "opt/folder.h"

static IrValue *answer(Folder *f, bool holds)
{
    return fold_const(f, IR_I1, holds);
}

static bool holds_for(const IrValue *compare, IrBits x)
{
    IrBits result = 0;
    ir_evaluate(compare, (IrBits[]){x, compare->operands[1]->bits}, &result);
    return result != 0;
}

/* A comparison with a constant, of a value that is `then` if `condition` and else `otherwise`. */
static IrValue *of_two_values(Folder *f, const IrValue *compare, IrValue *condition, IrBits then,
                              IrBits otherwise)
{
    return fold_select(f, condition, answer(f, holds_for(compare, then)),
                       answer(f, holds_for(compare, otherwise)));
}

/* Settles the comparison if every value that the operand's type or extension allows agrees. */
static IrValue *by_range(Folder *f, const IrValue *compare)
{
    const IrValue *x = compare->operands[0];
    IrBits bias = compare->predicate & IR_SIGNED ? ir_sign_bit(x->type) : 0;
    bool equality = ir_swap_predicate(compare->predicate) == compare->predicate;
    IrBits least = 0, most = ir_ones(x->type); /* with `bias` added, which makes order unsigned */
    if (x->op == IR_ZEXT) {
        least = bias;
        most = bias + ir_ones(x->operands[0]->type);
    } else if (x->op == IR_SEXT && (bias || equality)) {
        bias = ir_sign_bit(x->type);
        least = bias - ir_sign_bit(x->operands[0]->type);
        most = bias + ir_sign_bit(x->operands[0]->type) - 1;
    }
    IrBits limit = compare->operands[1]->bits ^ bias;
    unsigned possible = (least < limit ? IR_LT : 0) | (most > limit ? IR_GT : 0) |
                        (least <= limit && limit <= most ? IR_EQ : 0);
    unsigned accepted = possible & compare->predicate;
    return accepted == 0 || accepted == possible ? answer(f, accepted != 0) : NULL;
}

/* Multiplying by the inverse of an odd divisor takes its multiples, and only those, to their
 * quotients. */
static IrValue *is_multiple(Folder *f, IrValue *x, bool is_signed, uint64_t divisor)
{
    uint64_t twos = divisor & -divisor, odd = divisor / twos, inverse = odd;
    while (odd * inverse != 1)
        inverse *= 2 - odd * inverse;
    IrBits most = (ir_ones(x->type) >> is_signed) / odd, bias = is_signed ? most : 0;
    IrValue *quotient =
        fold_binary_const(f, IR_ADD, fold_binary_const(f, IR_MUL, x, inverse), bias);
    IrValue *low = fold_binary_const(f, IR_AND, x, twos - 1);
    IrValue *fits = fold_compare(f, IR_LE, quotient, fold_const(f, x->type, most + bias));
    return fold_binary(f, IR_AND, fits, fold_compare(f, IR_EQ, low, fold_const(f, x->type, 0)));
}

/* x % 6 == 0 */
static IrValue *by_divisibility(Folder *f, const IrValue *compare)
{
    const IrValue *rest = compare->operands[0];
    IrPredicate predicate = compare->predicate & ~(unsigned)IR_SIGNED;
    if ((predicate != IR_EQ && predicate != IR_NE) || !ir_is_const(compare->operands[1], 0) ||
        (rest->op != IR_SREM && rest->op != IR_UREM) || rest->operands[1]->op != IR_CONST ||
        ir_bits(rest->type) > 64 || !fold_has_one_use(f, rest))
        return NULL;
    IrValue *x = rest->operands[0];
    IrBits divisor = rest->operands[1]->bits;
    bool is_signed = rest->op == IR_SREM && x->op != IR_ZEXT;
    if (x->op == (is_signed ? IR_SEXT : IR_ZEXT))
        x = x->operands[0];
    if (divisor == 0 || is_power_of_two(divisor) || divisor > ir_ones(x->type) >> is_signed)
        return NULL;
    IrValue *holds = is_multiple(f, x, is_signed, (uint64_t)divisor);
    return predicate == IR_EQ ? holds : fold_not(f, holds);
}

static IrValue *with_constant(Folder *f, const IrValue *compare)
{
    IrValue *x = compare->operands[0];
    if (x->type == IR_I1)
        return of_two_values(f, compare, x, 1, 0);
    if (x->op == IR_SELECT && x->operands[1]->op == IR_CONST && x->operands[2]->op == IR_CONST)
        return of_two_values(f, compare, x->operands[0], x->operands[1]->bits,
                             x->operands[2]->bits);
    IrValue *result = by_divisibility(f, compare);
    return result ? result : by_range(f, compare);
}

static IrValue *at_source_width(Folder *f, const IrValue *compare)
{
    IrValue *x = compare->operands[0], *y = compare->operands[1];
    Narrowing narrowing = fold_common_narrowing(x, y);
    if (narrowing.type == IR_VOID)
        return NULL;
    IrPredicate predicate = compare->predicate;
    if (narrowing.extension == IR_ZEXT)
        predicate &= ~(unsigned)IR_SIGNED;
    x = fold_narrowed(f, narrowing, x);
    return fold_compare(f, predicate, x, fold_narrowed(f, narrowing, y));
}

static IrValue *of_conditions(Folder *f, IrPredicate predicate, IrValue *x, IrValue *y)
{
    if (predicate == IR_NE)
        return fold_binary(f, IR_XOR, x, y);
    if (predicate == IR_EQ)
        return fold_binary(f, IR_XOR, x, fold_not(f, y));
    bool x_is_set = !(predicate & IR_GT) != !(predicate & IR_SIGNED);
    IrValue *clear = fold_not(f, x_is_set ? y : x);
    return fold_binary(f, predicate & IR_EQ ? IR_OR : IR_AND, x_is_set ? x : y, clear);
}

/* Splits off a constant that is added, if that keeps the answer to `predicate`. */
static const IrValue *without_offset(const IrValue *value, IrPredicate predicate, IrBits *offset)
{
    bool is_signed = predicate & IR_SIGNED, equality = ir_swap_predicate(predicate) == predicate;
    bool keeps_order = value->op == IR_PTRADD ? !is_signed : is_signed && value->flags & IR_NSW;
    if ((value->op != IR_ADD && value->op != IR_PTRADD) || value->operands[1]->op != IR_CONST ||
        !(equality || keeps_order))
        return value;
    *offset = value->operands[1]->bits;
    return value->operands[0];
}

/* a + 1 < a + 16, which is the guard of a rotated loop. */
static IrValue *by_offsets(Folder *f, const IrValue *compare)
{
    IrBits x = 0, y = 0;
    if (without_offset(compare->operands[0], compare->predicate, &x) !=
        without_offset(compare->operands[1], compare->predicate, &y))
        return NULL;
    IrType type = ir_int_type(ir_bits(compare->operands[0]->type));
    return fold_compare(f, compare->predicate | IR_SIGNED, fold_const(f, type, x),
                        fold_const(f, type, y));
}

IrValue *fold_compare_rules(Folder *f, IrValue *value)
{
    IrValue *x = value->operands[0], *y = value->operands[1];
    if (value->op == IR_FCMP)
        return at_source_width(f, value);
    if (x == y)
        return answer(f, value->predicate & IR_EQ);
    if (x->type == IR_I1 && y->op != IR_CONST)
        return of_conditions(f, value->predicate, x, y);
    IrValue *result = y->op == IR_CONST ? with_constant(f, value) : by_offsets(f, value);
    return result ? result : at_source_width(f, value);
}
