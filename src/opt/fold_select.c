/* Rules for selects. No value is poison, so both arms may be evaluated. A float select keeps its
 * comparison as written, because that decides what NaNs and zeros do. */
#include "opt/folder.h"

enum { CONJUNCT_SEARCH_DEPTH = 3 };

typedef struct {
    IrValue *condition, *then, *otherwise;
} Choice;

typedef IrValue *ChoiceRule(Folder *f, Choice choice);

static IrValue *trivial(Folder *f, Choice c)
{
    bool then_undefined = c.then->op == IR_UNDEF, otherwise_undefined = c.otherwise->op == IR_UNDEF;
    if (then_undefined || otherwise_undefined)
        return then_undefined ? c.otherwise : c.then;
    if (c.condition->op == IR_CONST || c.then == c.otherwise)
        return ir_is_const(c.condition, 1) ? c.then : c.otherwise;
    IrValue *opposite = fold_complemented(c.condition);
    return opposite ? fold_select(f, opposite, c.otherwise, c.then) : NULL;
}

static IrValue *as_logic(Folder *f, Choice c)
{
    IrType type = c.then->type;
    if (!ir_is_int(type))
        return NULL;
    if (ir_is_const(c.then, 1) && ir_is_const(c.otherwise, 0))
        return fold_cast(f, IR_ZEXT, type, c.condition);
    if (ir_is_const(c.then, 0) && ir_is_const(c.otherwise, 1))
        return fold_cast(f, IR_ZEXT, type, fold_not(f, c.condition));
    if (type != IR_I1)
        return NULL;
    if (ir_is_const(c.otherwise, 0) || c.otherwise == c.condition)
        return fold_binary(f, IR_AND, c.condition, c.then);
    if (ir_is_const(c.then, 1) || c.then == c.condition)
        return fold_binary(f, IR_OR, c.condition, c.otherwise);
    if (ir_is_const(c.then, 0))
        return fold_binary(f, IR_AND, fold_not(f, c.condition), c.otherwise);
    if (ir_is_const(c.otherwise, 1))
        return fold_binary(f, IR_OR, fold_not(f, c.condition), c.then);
    return NULL;
}

/* Whether `value` is `compared`, or the same number in a wider type. */
static bool is_same_number(const IrValue *value, const IrValue *compared, bool is_signed)
{
    if (value->op == IR_CONST && compared->op == IR_CONST)
        return is_signed ? ir_sign_extend(value->type, value->bits) ==
                               ir_sign_extend(compared->type, compared->bits)
                         : value->bits == compared->bits;
    return value == compared ||
           (value->op == (is_signed ? IR_SEXT : IR_ZEXT) && value->operands[0] == compared);
}

/* The predicate with which `condition` orders x against y, or 0 if it does not. */
static IrPredicate ordering(const IrValue *condition, const IrValue *x, const IrValue *y)
{
    IrPredicate predicate = condition->predicate, swapped = ir_swap_predicate(predicate);
    if (condition->op != IR_ICMP || predicate == swapped || !ir_is_int(x->type) ||
        !ir_is_int(condition->operands[0]->type))
        return 0;
    bool is_signed = predicate & IR_SIGNED;
    for (unsigned i = 0; i < 2; i++)
        if (is_same_number(x, condition->operands[i], is_signed) &&
            is_same_number(y, condition->operands[1 - i], is_signed))
            return i == 0 ? predicate : swapped;
    return 0;
}

/* The operation that picks x where `x predicate y` holds. */
static IrOp extremum(IrPredicate predicate)
{
    if (predicate & IR_SIGNED)
        return predicate & IR_LT ? IR_SMIN : IR_SMAX;
    return predicate & IR_LT ? IR_UMIN : IR_UMAX;
}

/* As `ordering`, but `x > 4` counts as `x >= 5` too. */
static IrPredicate ordering_near(Folder *f, const IrValue *condition, const IrValue *x,
                                 const IrValue *y)
{
    IrPredicate predicate = ordering(condition, x, y);
    if (predicate || y->op != IR_CONST || condition->op != IR_ICMP || !ir_is_int(y->type))
        return predicate;
    predicate = condition->predicate;
    bool rises = !(predicate & IR_GT) != !(predicate & IR_EQ);
    IrBits neighbour = (rises ? y->bits - 1 : y->bits + 1) & ir_ones(y->type);
    IrBits lowest = predicate & IR_SIGNED ? ir_sign_bit(y->type) : 0;
    if ((rises ? y->bits : neighbour) == lowest || condition->operands[1]->op != IR_CONST ||
        x->op == IR_CONST)
        return 0;
    return ordering(condition, x, fold_const(f, y->type, neighbour));
}

static IrValue *as_extremum(Folder *f, Choice c)
{
    IrPredicate predicate = ordering_near(f, c.condition, c.then, c.otherwise);
    if (predicate)
        return fold_binary(f, extremum(predicate), c.otherwise, c.then);
    predicate = ordering_near(f, c.condition, c.otherwise, c.then);
    if (!predicate)
        return NULL;
    return fold_binary(f, extremum(ir_swap_predicate(predicate)), c.otherwise, c.then);
}

/* x > low ? min(x, high) : low, and its mirror images. */
static IrValue *as_clamp(Folder *f, Choice c)
{
    bool bound_first = c.then->op == IR_CONST;
    IrValue *inner = bound_first ? c.otherwise : c.then,
            *bound = bound_first ? c.then : c.otherwise;
    if (bound->op != IR_CONST || inner->operand_count != 2 || inner->operands[1]->op != IR_CONST ||
        ir_ops[inner->op].form != IR_FORM_INT)
        return NULL;
    IrPredicate predicate = ordering_near(f, c.condition, inner->operands[0], bound);
    IrPredicate keeps_x = bound_first ? ir_swap_predicate(predicate) : predicate;
    if (!predicate || inner->op != extremum(ir_swap_predicate(keeps_x)) ||
        fold_binary(f, inner->op, bound, inner->operands[1]) != bound)
        return NULL;
    return fold_binary(f, extremum(keeps_x), inner, bound);
}

static bool is_truncation_of(const IrValue *narrow, const IrValue *wide)
{
    if (narrow->op == IR_CONST && wide->op == IR_CONST)
        return narrow->bits == (wide->bits & ir_ones(narrow->type));
    return (narrow->op == IR_TRUNC && narrow->operands[0] == wide) ||
           ((wide->op == IR_ZEXT || wide->op == IR_SEXT) && wide->operands[0] == narrow);
}

/* `if (v > m) m = v`, where m is narrower than v. */
static IrValue *as_truncated_extremum(Folder *f, Choice c)
{
    if (c.condition->op != IR_ICMP || !ir_is_int(c.then->type))
        return NULL;
    for (unsigned i = 0; i < 2; i++) {
        IrValue *x = c.condition->operands[i], *y = c.condition->operands[1 - i];
        IrPredicate predicate = ordering(c.condition, x, y);
        if (predicate && ir_bits(x->type) > ir_bits(c.then->type) && is_truncation_of(c.then, x) &&
            is_truncation_of(c.otherwise, y))
            return fold_cast(f, IR_TRUNC, c.then->type, fold_binary(f, extremum(predicate), y, x));
    }
    return NULL;
}

/* In a chain of `op`, finds the comparison that orders x against y. Returns the rest. */
static IrValue *split_off_ordering(Folder *f, IrOp op, IrValue *chain, Choice *c, unsigned depth)
{
    for (unsigned i = 0; chain->op == op && depth > 0 && i < 2; i++) {
        IrValue *part = chain->operands[i], *other = chain->operands[1 - i];
        if (ordering(part, c->then, c->otherwise)) {
            c->condition = part;
            return other;
        }
        IrValue *rest = split_off_ordering(f, op, part, c, depth - 1);
        if (rest)
            return fold_binary(f, op, rest, other);
    }
    return NULL;
}

/* `if (wanted && x < m) m = x`, and `if (unwanted || x >= m) continue; m = x` */
static IrValue *as_guarded_extremum(Folder *f, Choice c)
{
    IrOp op = c.condition->op;
    if (op != IR_AND && op != IR_OR)
        return NULL;
    IrValue *guard = split_off_ordering(f, op, c.condition, &c, CONJUNCT_SEARCH_DEPTH);
    if (!guard)
        return NULL;
    IrValue *picked = as_extremum(f, c);
    return op == IR_AND ? fold_select(f, guard, picked, c.otherwise)
                        : fold_select(f, guard, c.then, picked);
}

static bool is_negation_of(const IrValue *value, const IrValue *x)
{
    return value->op == IR_SUB && ir_is_const(value->operands[0], 0) && value->operands[1] == x;
}

static IrValue *as_abs(Folder *f, Choice c)
{
    bool negates_then = is_negation_of(c.then, c.otherwise);
    if (!negates_then && !is_negation_of(c.otherwise, c.then))
        return NULL;
    IrValue *x = negates_then ? c.otherwise : c.then, *zero = fold_const(f, x->type, 0);
    IrPredicate predicate = ordering_near(f, c.condition, x, zero);
    if (!(predicate & IR_SIGNED))
        return NULL;
    IrValue *magnitude = fold_unary(f, IR_ABS, x);
    return negates_then == !(predicate & IR_GT) ? magnitude
                                                : fold_binary(f, IR_SUB, zero, magnitude);
}

/* a > b ? a - b : b - a */
static IrValue *as_distance(Folder *f, Choice c)
{
    if (c.then->op != IR_SUB || c.otherwise->op != IR_SUB)
        return NULL;
    IrValue *a = c.then->operands[0], *b = c.then->operands[1];
    IrPredicate predicate = ordering(c.condition, a, b);
    if (c.otherwise->operands[0] != b || c.otherwise->operands[1] != a || !(predicate & IR_GT))
        return NULL;
    if (ir_bits(c.condition->operands[0]->type) < ir_bits(a->type))
        return fold_unary(f, IR_ABS, c.then);
    IrValue *high = fold_binary(f, extremum(predicate), a, b);
    return fold_binary(f, IR_SUB, high, fold_binary(f, extremum(predicate ^ IR_NE), a, b));
}

/* An arm that is itself a select on the same condition. */
static IrValue *with_known_condition(Folder *f, Choice c)
{
    IrValue *arms[] = {c.then, c.otherwise};
    for (unsigned i = 0; i < 2; i++) {
        if (arms[i]->op != IR_SELECT)
            continue;
        bool same = arms[i]->operands[0] == c.condition;
        if (!same && !fold_are_opposite(arms[i]->operands[0], c.condition))
            continue;
        arms[i] = arms[i]->operands[same ? 1 + i : 2 - i];
        return fold_select(f, c.condition, arms[0], arms[1]);
    }
    return NULL;
}

static IrValue *with_common_arm(Folder *f, Choice c)
{
    for (unsigned i = 1; i <= 2; i++) {
        if (c.then->op == IR_SELECT && c.then->operands[i] == c.otherwise &&
            fold_has_one_use(f, c.then)) {
            IrValue *inner = c.then->operands[0];
            IrValue *both =
                fold_binary(f, IR_AND, c.condition, i == 2 ? inner : fold_not(f, inner));
            return fold_select(f, both, c.then->operands[3 - i], c.otherwise);
        }
        if (c.otherwise->op == IR_SELECT && c.otherwise->operands[i] == c.then &&
            fold_has_one_use(f, c.otherwise)) {
            IrValue *inner = c.otherwise->operands[0];
            IrValue *either =
                fold_binary(f, IR_OR, c.condition, i == 1 ? inner : fold_not(f, inner));
            return fold_select(f, either, c.then, c.otherwise->operands[3 - i]);
        }
    }
    return NULL;
}

static IrValue *at_source_width(Folder *f, Choice c)
{
    Narrowing narrowing = fold_common_narrowing(c.then, c.otherwise);
    if (narrowing.type == IR_VOID)
        return NULL;
    IrValue *then = fold_narrowed(f, narrowing, c.then);
    IrValue *narrow = fold_select(f, c.condition, then, fold_narrowed(f, narrowing, c.otherwise));
    return fold_cast(f, narrowing.extension, c.then->type, narrow);
}

/* The first term of a conditional sum takes the form that fold_update.c gives the others. */
static IrValue *with_zero_last(Folder *f, Choice c)
{
    if (!ir_is_int(c.then->type) || !ir_is_const(c.then, 0) ||
        ir_ops[c.condition->op].form != IR_FORM_COMPARE || c.otherwise->op == IR_SELECT ||
        c.otherwise->op == IR_PHI || c.otherwise->op == IR_CONST)
        return NULL;
    return fold_select(f, fold_not(f, c.condition), c.otherwise, c.then);
}

IrValue *fold_select_rules(Folder *f, IrValue *value)
{
    static ChoiceRule *const rules[] = {
        trivial,
        as_logic,
        with_known_condition,
        as_abs,
        as_distance,
        as_extremum,
        as_clamp,
        as_truncated_extremum,
        as_guarded_extremum,
        at_source_width,
        with_common_arm,
        with_zero_last,
    };
    Choice choice = {value->operands[0], value->operands[1], value->operands[2]};
    for (unsigned i = 0; i < COUNT_OF(rules); i++) {
        IrValue *result = rules[i](f, choice);
        if (result)
            return result;
    }
    IrValue *count = fold_guarded_count(f, value);
    return count ? count : fold_conditional_update(f, value);
}
