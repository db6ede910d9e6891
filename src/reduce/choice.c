/* A condition is evaluated for each way in which the key and the best can relate. Its table, not
 * its spelling, then says what it chooses. */
#include "reduce/choice.h"

#include <math.h>

/* The first three are the predicates IR_EQ, IR_GT and IR_LT of key against best. */
enum { KEY_NAN = 8, BEST_NAN = 16, BOTH_NAN = 32, EVERY_CASE = 63, UNKNOWN = -1, DEPTH = 6 };

typedef struct {
    const IrValue *key, *best;
    int is_signed; /* UNKNOWN until a comparison says */
} Pair;

static int cases_with_nan(const Pair *pair, const IrValue *x)
{
    if (x->op == IR_CONST)
        return isnan(ir_float_value(x->type, x->bits)) ? EVERY_CASE : 0;
    return x == pair->key ? KEY_NAN | BOTH_NAN : x == pair->best ? BEST_NAN | BOTH_NAN : UNKNOWN;
}

static int cases_of_nan_test(const Pair *pair, const IrValue *compare)
{
    const IrValue *x = compare->operands[0], *y = compare->operands[1];
    int nan = cases_with_nan(pair, x) | cases_with_nan(pair, y);
    IrPredicate outcomes = x == y ? IR_EQ : IR_EQ | IR_NE, held = compare->predicate & outcomes;
    if (nan == UNKNOWN || (held && held != outcomes))
        return UNKNOWN;
    return (held ? EVERY_CASE & ~nan : 0) | (compare->predicate & IR_UNORDERED ? nan : 0);
}

static int cases_of_comparison(Pair *pair, const IrValue *compare)
{
    const IrValue *x = compare->operands[0], *y = compare->operands[1];
    IrPredicate predicate = compare->predicate;
    if (x == pair->best && y == pair->key)
        predicate = ir_swap_predicate(predicate);
    else if (x != pair->key || y != pair->best)
        return compare->op == IR_FCMP ? cases_of_nan_test(pair, compare) : UNKNOWN;
    if (ir_swap_predicate(predicate) != predicate) {
        int is_signed = (predicate & IR_SIGNED) != 0;
        if (pair->is_signed == !is_signed)
            return UNKNOWN;
        pair->is_signed = is_signed;
    }
    return (int)(predicate & (IR_EQ | IR_NE)) |
           (predicate & IR_UNORDERED ? KEY_NAN | BEST_NAN | BOTH_NAN : 0);
}

/* The cases in which `condition` holds. */
static int cases_of(Pair *pair, const IrValue *condition, unsigned depth)
{
    if (condition->op == IR_CONST)
        return condition->bits ? EVERY_CASE : 0;
    if (condition->op == IR_ICMP || condition->op == IR_FCMP)
        return cases_of_comparison(pair, condition);
    IrOp op = condition->op;
    if (depth == 0 || (op != IR_AND && op != IR_OR && op != IR_XOR))
        return UNKNOWN;
    int x = cases_of(pair, condition->operands[0], depth - 1);
    int y = cases_of(pair, condition->operands[1], depth - 1);
    if (x == UNKNOWN || y == UNKNOWN)
        return UNKNOWN;
    return op == IR_AND ? x & y : op == IR_OR ? x | y : x ^ y;
}

Choice choice_of_condition(IrValue *condition, bool when, const IrValue *key, const IrValue *best)
{
    return choice_of_guards(&(Guards){&(Guard){condition, when}, 1, 1}, key, best);
}

Choice choice_of_guards(const Guards *guards, const IrValue *key, const IrValue *best)
{
    Pair pair = {key, best, UNKNOWN};
    int cases = EVERY_CASE;
    VEC_FOR (guard, guards) {
        int own = cases_of(&pair, guard->condition, DEPTH);
        if (own == UNKNOWN)
            return (Choice){0};
        cases &= guard->when ? own : ~own;
    }
    IrType type = key->type;
    if (!(cases & IR_GT) == !(cases & IR_LT) || type == IR_PTR || ir_bits(type) > 64 ||
        type == IR_F16)
        return (Choice){0};

    return (Choice){.kind = kind_of_extreme(type, cases & IR_GT, pair.is_signed == 1),
                    .takes_tie = cases & IR_EQ,
                    .takes_nan = ir_is_float(type) && cases & KEY_NAN,
                    .leaves_nan = ir_is_float(type) && cases & (BEST_NAN | BOTH_NAN)};
}

bool choice_operands(const IrValue *value, IrValue *operands[2])
{
    const Kind *kind = kind_of(value->op);
    if (value->op != IR_SELECT && !(kind && kind->traits & (KIND_LEAST | KIND_GREATEST)))
        return false;
    operands[0] = value->operands[value->operand_count - 2];
    operands[1] = value->operands[value->operand_count - 1];
    return operands[0] != operands[1] && !ir_is_vector(value->type);
}

Choice choice_of_value(const IrValue *value, const IrValue *key, const IrValue *best)
{
    IrValue *arms[2];
    if (!choice_operands(value, arms) ||
        !((arms[0] == key && arms[1] == best) || (arms[0] == best && arms[1] == key)))
        return (Choice){0};
    if (value->op == IR_SELECT)
        return choice_of_condition(value->operands[0], arms[0] == key, key, best);
    const Kind *kind = kind_of(value->op);
    if (kind->op != kind->lane_op)
        return (Choice){.kind = kind_of(kind->lane_op), .leaves_nan = true};
    /* LESSER and GREATER fall back on their second operand. */
    bool on_key = ir_is_float(value->type) && arms[1] == key;
    return (Choice){kind, on_key, on_key, on_key};
}

bool choice_may_take_zero(const Kind *kind, const IrValue *start, bool takes_tie)
{
    if (kind->op != IR_LESSER && kind->op != IR_GREATER)
        return false;
    if (!start || start->op != IR_CONST)
        return true;
    double lead = ir_float_value(start->type, start->bits) * (kind->op == IR_GREATER ? 1 : -1);
    return lead < 0 || (lead == 0 && takes_tie);
}

bool choice_is_number(const IrValue *value)
{
    return value->op == IR_CONST && ir_is_float(value->type) &&
           ir_is_const(value, ir_const_lane(value, 0)) &&
           !isnan(ir_float_value(value->type, ir_const_lane(value, 0)));
}

bool choice_has_one_zero(const IrValue *value)
{
    for (unsigned depth = 0; depth < DEPTH; depth++) {
        switch (value->op) {
        case IR_CONST:
            return value->bits != ir_sign_bit(value->type);
        case IR_FABS:
        case IR_SITOFP:
        case IR_UITOFP:
            return true;
        case IR_FMUL:
            return value->operands[0] == value->operands[1];
        case IR_FADD: /* gives a negative zero only from two of them */
        case IR_SQRT:
        case IR_FPEXT:
            value = value->operands[value->operand_count - 1];
            break;
        default:
            return false;
        }
    }
    return false;
}

IrPredicate choice_predicate(const Kind *kind, bool takes_tie)
{
    return (kind->traits & KIND_GREATEST ? IR_GT : IR_LT) | (takes_tie ? IR_EQ : 0) |
           (kind->traits & KIND_SIGNED ? IR_SIGNED : 0);
}
