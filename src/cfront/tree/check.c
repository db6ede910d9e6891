#include "cfront/tree/check.h"

#include "cfront/tree/complex.h"
#include "cfront/tree/spell.h"

#include <string.h>

static const Operator operators[] = {
    {"+", 9, OPERATOR_ARITHMETIC, IR_ADD, IR_ADD, IR_FADD, 0},
    {"-", 9, OPERATOR_ARITHMETIC, IR_SUB, IR_SUB, IR_FSUB, 0},
    {"*", 10, OPERATOR_ARITHMETIC, IR_MUL, IR_MUL, IR_FMUL, 0},
    {"/", 10, OPERATOR_ARITHMETIC, IR_SDIV, IR_UDIV, IR_FDIV, 0},
    {"%", 10, OPERATOR_ARITHMETIC, IR_SREM, IR_UREM, IR_CONST, 0},
    {"<<", 8, OPERATOR_SHIFT, IR_SHL, IR_SHL, IR_CONST, 0},
    {">>", 8, OPERATOR_SHIFT, IR_ASHR, IR_LSHR, IR_CONST, 0},
    {"<", 7, OPERATOR_COMPARISON, IR_ICMP, IR_ICMP, IR_FCMP, IR_LT},
    {">", 7, OPERATOR_COMPARISON, IR_ICMP, IR_ICMP, IR_FCMP, IR_GT},
    {"<=", 7, OPERATOR_COMPARISON, IR_ICMP, IR_ICMP, IR_FCMP, IR_LE},
    {">=", 7, OPERATOR_COMPARISON, IR_ICMP, IR_ICMP, IR_FCMP, IR_GE},
    {"==", 6, OPERATOR_COMPARISON, IR_ICMP, IR_ICMP, IR_FCMP, IR_EQ},
    {"!=", 6, OPERATOR_COMPARISON, IR_ICMP, IR_ICMP, IR_FCMP, IR_NE | IR_UNORDERED},
    {"&", 5, OPERATOR_ARITHMETIC, IR_AND, IR_AND, IR_CONST, 0},
    {"^", 4, OPERATOR_ARITHMETIC, IR_XOR, IR_XOR, IR_CONST, 0},
    {"|", 3, OPERATOR_ARITHMETIC, IR_OR, IR_OR, IR_CONST, 0},
    {"&&", 2, OPERATOR_AND, IR_CONST, IR_CONST, IR_CONST, 0},
    {"||", 1, OPERATOR_OR, IR_CONST, IR_CONST, IR_CONST, 0},
};

const Operator *check_find_operator(const char *text, size_t length)
{
    for (const Operator *op = operators; op < operators + COUNT_OF(operators); op++)
        if (*op->spelling == *text && strlen(op->spelling) == length &&
            memcmp(op->spelling, text, length) == 0)
            return op;
    return NULL;
}

static const char *type_of(Site at, const Expr *x)
{
    return spell_type(at.arena, x->type);
}

static bool is_pointer(const Expr *x)
{
    return x->type->kind == TYPE_POINTER;
}

static bool is_null(const Expr *x)
{
    const CType *type = x->type;
    return x->kind == EXPR_CONSTANT && x->bits == 0 &&
           (type_is_integer(type) ||
            (is_pointer(x) && type->base->kind == TYPE_VOID && !type->base->qualifiers));
}

static Expr *as_int(Site at, Expr *flag)
{
    return expr_convert(at, flag, type_basic(TYPE_INT));
}

/* Values and conversions */

void check_supported(Site at, const CType *type)
{
    if (type->tag && type->tag->refusal)
        SITE_REFUSE(at, "%s", type->tag->refusal);
}

bool check_complete(Site at, const CType *type)
{
    if (type_is_complete(type))
        return true;
    check_supported(at, type);
    return false;
}

Expr *check_value(Site at, Expr *x)
{
    if (x->kind != EXPR_OBJECT)
        return x;
    Expr *address = x->operands[0];
    if (x->type->kind == TYPE_FUNCTION)
        return address;
    if (x->type->kind == TYPE_ARRAY)
        return expr_retype(at, address, type_pointer(at.arena, x->type->base));
    check_supported((Site){at.arena, x->loc}, x->type);
    if (type_is_record(x->type) && !type_is_complete(x->type))
        diag_fail(at.arena->diag, x->loc, "use of the incomplete type '%s'", type_of(at, x));
    const CType *type = type_unqualified(at.arena, x->type);
    if (address->kind == EXPR_ADDRESS && address->symbol->constant && address->offset == 0 &&
        x->type == address->symbol->type)
        return expr_constant((Site){at.arena, x->loc}, type, address->symbol->constant->bits);
    return expr_retype(at, x, type);
}

Expr *check_condition(Site at, Expr *x)
{
    x = check_value(at, x);
    if (type_is_complex(x->type))
        return complex_nonzero(at, x);
    if (!type_is_scalar(x->type))
        SITE_FAIL(at, "a condition must be a number or a pointer, not '%s'", type_of(at, x));
    return expr_nonzero(at, x);
}

Expr *check_integer(Site at, Expr *x, const char *what)
{
    x = check_value(at, x);
    if (!type_is_integer(x->type))
        SITE_FAIL(at, "%s must be an integer, not '%s'", what, type_of(at, x));
    return expr_convert(at, x, type_promoted(x->type));
}

/* Differences of qualifier and of sign, at which gcc only warns, are let through. */
static bool alike(const CType *x, const CType *y)
{
    while (x->kind == y->kind && (x->kind == TYPE_POINTER || x->kind == TYPE_ARRAY)) {
        if (x->has_length && y->has_length && x->length != y->length)
            return false;
        x = x->base;
        y = y->base;
    }
    if (type_is_integer(x) && type_is_integer(y))
        return type_size(x) == type_size(y);
    return type_compatible_unqualified(x, y);
}

static bool pointers_convert(const CType *x, const CType *y)
{
    return x->base->kind == TYPE_VOID || y->base->kind == TYPE_VOID || alike(x, y);
}

static bool converts(const Expr *x, const CType *type)
{
    if (type->kind == TYPE_POINTER)
        return is_null(x) || (is_pointer(x) && pointers_convert(x->type, type));
    if (type_is_arithmetic(type))
        return type_is_arithmetic(x->type) || (type->kind == TYPE_BOOL && is_pointer(x));
    return type_is_record(type) && type_compatible_unqualified(x->type, type);
}

Expr *check_conversion(Site at, Expr *x, const CType *type, const char *what)
{
    x = check_value(at, x);
    type = type_unqualified(at.arena, type);
    check_supported(at, type);
    if (complex_involves(x->type, type))
        return complex_convert(at, x, type);
    if (!converts(x, type))
        SITE_FAIL(at, "cannot convert '%s' to '%s' in %s", type_of(at, x),
                  spell_type(at.arena, type), what);
    return type_is_record(type) ? x : expr_convert(at, x, type);
}

Expr *check_cast(Site at, Expr *x, const CType *type)
{
    x = check_value(at, x);
    type = type_unqualified(at.arena, type);
    check_supported(at, type);
    if (complex_involves(x->type, type))
        return complex_convert(at, x, type);
    if (type_is_record(type) && type_compatible(x->type, type))
        return x;
    if (type->kind == TYPE_UNION)
        SITE_FAIL(at, "a cast to a union is not supported: use a compound literal");
    bool mixes = (is_pointer(x) && type_is_float(type)) ||
                 (type->kind == TYPE_POINTER && type_is_float(x->type));
    if (type->kind != TYPE_VOID && (!type_is_scalar(type) || !type_is_scalar(x->type) || mixes))
        SITE_FAIL(at, "cannot cast '%s' to '%s'", type_of(at, x), spell_type(at.arena, type));
    return expr_convert(at, x, type);
}

/* Arithmetic. That of _Float16 is done in float. */

static Expr *to_working_type(Site at, Expr *x, const CType *type)
{
    return expr_convert(at, x, type->kind == TYPE_HALF ? type_basic(TYPE_FLOAT) : type);
}

static Expr *from_working_type(Site at, Expr *x, const CType *type)
{
    return type->kind == TYPE_HALF ? expr_with_excess(at, x) : expr_wrap(at, x);
}

static Expr *negate(Site at, Expr *x)
{
    if (type_is_float(x->type))
        return expr_unary(at, IR_FNEG, x);
    return expr_no_overflow(expr_binary(at, IR_SUB, expr_constant(at, x->type, 0), x));
}

Expr *check_unary(Site at, char sign, Expr *x)
{
    if (sign == '&') {
        if (!x->is_lvalue)
            SITE_FAIL(at, "cannot take the address of a value that is not an object");
        if (x->type->field)
            SITE_FAIL(at, "cannot take the address of a bit-field");
        return expr_address(at, x);
    }
    x = check_value(at, x);
    if (sign == '*' && is_pointer(x))
        return expr_object(at, x);
    if (sign == '!' && type_is_scalar(type_real(x->type)))
        return as_int(at, expr_not(at, check_condition(at, x)));
    if (sign != '*' && type_is_complex(x->type))
        return complex_unary(at, sign, x);
    if (sign == '*' || !(sign == '~' ? type_is_integer(x->type) : type_is_arithmetic(x->type)))
        SITE_FAIL(at, "invalid operand to unary '%c': '%s'", sign, type_of(at, x));
    const CType *type = type_promoted(x->type);
    x = to_working_type(at, x, type);
    if (sign == '~')
        return expr_wrap(at, expr_binary(at, IR_XOR, x, expr_constant(at, type, ~(IrBits)0)));
    return from_working_type(at, sign == '-' ? negate(at, x) : x, type);
}

static Expr *arithmetic(Site at, const Operator *op, Expr *x, Expr *y)
{
    const CType *type = type_common(x->type, y->type);
    if (type_is_float(type) && op->float_op == IR_CONST)
        return NULL;
    if (op->kind == OPERATOR_SHIFT)
        type = type_promoted(x->type);
    x = to_working_type(at, x, type);
    y = to_working_type(at, y, type);
    if (op->kind == OPERATOR_COMPARISON)
        return as_int(at, expr_compare(at, op->predicate, x, y));
    IrOp code = type_is_float(type)    ? op->float_op
                : type_is_signed(type) ? op->signed_op
                                       : op->unsigned_op;
    return from_working_type(at, expr_no_overflow(expr_binary(at, code, x, y)), type);
}

/* Pointers */

static bool is_one(const Expr *x)
{
    return x->kind == EXPR_CONSTANT && x->bits == 1;
}

static Expr *stride_of(Site at, const Expr *pointer)
{
    const CType *element = pointer->type->base;
    if (element->kind != TYPE_VOID && !check_complete(at, element))
        SITE_FAIL(at, "arithmetic on a pointer to '%s', which has no size",
                  spell_type(at.arena, element));
    return expr_size(at, element);
}

static Expr *step_pointer(Site at, Expr *pointer, Expr *count, bool backwards)
{
    Expr *stride = stride_of(at, pointer);
    Expr *bytes = expr_convert(at, count, type_basic(TYPE_LONG));
    if (!is_one(stride))
        bytes = expr_no_overflow(expr_binary(at, IR_MUL, bytes, stride));
    return expr_advance(at, pointer, backwards ? negate(at, bytes) : bytes);
}

static Expr *pointer_difference(Site at, Expr *x, Expr *y)
{
    const CType *type = type_basic(TYPE_LONG);
    Expr *stride = stride_of(at, x);
    Expr *bytes = NULL;
    if (x->kind == EXPR_ADDRESS && y->kind == EXPR_ADDRESS && x->symbol == y->symbol)
        bytes = expr_constant(at, type, (IrBits)x->offset - (IrBits)y->offset);
    else
        bytes = expr_binary(at, IR_SUB, expr_convert(at, x, type), expr_convert(at, y, type));
    if (stride->kind != EXPR_CONSTANT || stride->bits == 0 || stride->bits & (stride->bits - 1))
        return expr_binary(at, IR_SDIV, bytes, stride);
    /* The division is exact, so a shift does it. */
    int shift = __builtin_ctzll((uint64_t)stride->bits);
    return shift ? expr_binary(at, IR_ASHR, bytes, expr_constant(at, type, (IrBits)shift)) : bytes;
}

static Expr *pointer_arithmetic(Site at, const Operator *op, Expr *x, Expr *y)
{
    bool adds = op->signed_op == IR_ADD, subtracts = op->signed_op == IR_SUB;
    if (op->kind == OPERATOR_COMPARISON) {
        if (!(is_pointer(x) || is_null(x)) || !(is_pointer(y) || is_null(y)))
            return NULL;
        const CType *type = is_pointer(x) ? x->type : y->type;
        return as_int(at, expr_compare(at, op->predicate, expr_convert(at, x, type),
                                       expr_convert(at, y, type)));
    }
    if ((adds || subtracts) && type_is_integer(y->type))
        return step_pointer(at, x, y, subtracts);
    if (adds && type_is_integer(x->type))
        return step_pointer(at, y, x, false);
    if (subtracts && is_pointer(x) && is_pointer(y) && alike(x->type, y->type))
        return pointer_difference(at, x, y);
    return NULL;
}

Expr *check_binary(Site at, const Operator *op, Expr *x, Expr *y)
{
    if (op->kind == OPERATOR_AND || op->kind == OPERATOR_OR) {
        x = check_condition(at, x);
        y = check_condition(at, y);
        return as_int(at, expr_logical(at, op->kind == OPERATOR_AND ? EXPR_AND : EXPR_OR, x, y));
    }
    x = check_value(at, x);
    y = check_value(at, y);
    Expr *result = NULL;
    if (type_is_arithmetic(x->type) && type_is_arithmetic(y->type))
        result = arithmetic(at, op, x, y);
    else if (complex_involves(x->type, y->type))
        result = complex_binary(at, op, x, y);
    else if (is_pointer(x) || is_pointer(y))
        result = pointer_arithmetic(at, op, x, y);
    if (!result)
        SITE_FAIL(at, "invalid operands to '%s': '%s' and '%s'", op->spelling, type_of(at, x),
                  type_of(at, y));
    return result;
}

/* NULL if the two cannot be the arms of one `?:`. */
static const CType *choice_type(Site at, const Expr *x, const Expr *y)
{
    if (type_is_arithmetic(x->type) && type_is_arithmetic(y->type))
        return type_common(x->type, y->type);
    if (x->type->kind == TYPE_VOID || y->type->kind == TYPE_VOID)
        return type_basic(TYPE_VOID);
    if (is_pointer(x) && is_null(y))
        return x->type;
    if (is_pointer(y) && is_null(x))
        return y->type;
    if (is_pointer(x) && is_pointer(y) && pointers_convert(x->type, y->type)) {
        const CType *first = x->type->base, *second = y->type->base;
        const CType *base = second->kind == TYPE_VOID ? second : first;
        return type_pointer(at.arena,
                            type_qualified(at.arena, base, first->qualifiers | second->qualifiers));
    }
    return type_is_record(x->type) && type_compatible(x->type, y->type) ? x->type : NULL;
}

Expr *check_choice(Site at, Expr *flag, Expr *then, Expr *otherwise)
{
    then = check_value(at, then);
    otherwise = check_value(at, otherwise);
    if (complex_involves(then->type, otherwise->type)) {
        const CType *common = complex_common(then->type, otherwise->type);
        then = complex_convert(at, then, common);
        otherwise = complex_convert(at, otherwise, common);
    }
    const CType *type = choice_type(at, then, otherwise);
    if (!type)
        SITE_FAIL(at, "the arms of '?:' do not match: '%s' and '%s'", type_of(at, then),
                  type_of(at, otherwise));
    if (type_is_record(type))
        return expr_choice(at, flag, then, otherwise);
    if (type->kind == TYPE_VOID && otherwise->type->kind == TYPE_VOID)
        return expr_choice(at, flag, expr_convert(at, then, type), otherwise);
    Expr *choice = expr_choice(at, flag, to_working_type(at, then, type),
                               to_working_type(at, otherwise, type));
    return from_working_type(at, choice, type);
}

/* Objects */

Expr *check_index(Site at, Expr *x, Expr *index)
{
    x = check_value(at, x);
    index = check_value(at, index);
    if (!is_pointer(x) && !is_pointer(index))
        SITE_FAIL(at, "only an array or a pointer can be indexed, not '%s'", type_of(at, x));
    Expr *count = check_integer(at, is_pointer(x) ? index : x, "an index");
    return expr_object(at, step_pointer(at, is_pointer(x) ? x : index, count, false));
}

Expr *check_member(Site at, Expr *x, const char *name)
{
    check_supported(at, x->type);
    if (!type_is_record(x->type) || type_is_complex(x->type))
        SITE_FAIL(at, "'%s' is not a struct or union, so it has no member '%s'", type_of(at, x),
                  name);
    if (!type_is_complete(x->type))
        SITE_FAIL(at, "use of the incomplete type '%s'", type_of(at, x));
    const CType *type = x->type;
    const Member *member = NULL;
    uint64_t offset = 0;
    do {
        member = type_find_member(type->tag, name);
        if (!member)
            SITE_FAIL(at, "'%s' has no member '%s'", type_of(at, x), name);
        offset += member->offset;
        type = type_qualified(at.arena, type_of_member(at.arena, member), type->qualifiers);
    } while (!member->name);
    Expr *address = expr_advance(at, expr_address(at, x), expr_integer(at, TYPE_LONG, offset));
    Expr *object = expr_object(at, expr_retype(at, address, type_pointer(at.arena, type)));
    object->is_lvalue = x->is_lvalue;
    return object;
}

Expr *check_sizeof(Site at, const CType *type)
{
    if (type->field)
        SITE_FAIL(at, "a bit-field has no size");
    /* As in gcc, void counts as one byte. */
    if (type->kind != TYPE_VOID && !check_complete(at, type))
        SITE_FAIL(at, "'%s' has no size", spell_type(at.arena, type));
    return expr_retype(at, expr_size(at, type), type_basic(TYPE_ULONG));
}

static void check_modifiable(Site at, const Expr *target)
{
    const CType *type = target->type;
    if (!target->is_lvalue)
        SITE_FAIL(at, "cannot assign to a value that is not an object");
    if (type->kind == TYPE_ARRAY || !check_complete(at, type))
        SITE_FAIL(at, "cannot assign to an object of type '%s'", type_of(at, target));
    if (type->qualifiers & QUALIFIER_CONST || (type_is_record(type) && type->tag->has_const_member))
        SITE_FAIL(at, "cannot assign to a read-only object of type '%s'", type_of(at, target));
}

static Expr *store(Site at, Expr *target, Expr *value)
{
    value = check_conversion(at, value, target->type, "an assignment");
    Expr *assignment = expr_new(at, EXPR_ASSIGN, value->type, expr_address(at, target), value);
    assignment->flags = target->flags;
    return assignment;
}

/* The same object, to be both read and written. */
static Expr *share_object(Site at, Expr *object)
{
    return expr_object((Site){at.arena, object->loc}, expr_share(at, expr_address(at, object)));
}

Expr *check_assignment(Site at, const Operator *op, Expr *target, Expr *value)
{
    check_modifiable(at, target);
    if (!op)
        return store(at, target, value);
    /* No call on the right may come between the reading and the writing of the target. */
    value = check_value(at, value);
    value = expr_share(at, type_is_complex(value->type) ? complex_convert(at, value, value->type)
                                                        : value);
    target = share_object(at, target);
    return expr_sequence(at, value, store(at, target, check_binary(at, op, target, value)));
}

Expr *check_increment(Site at, char sign, Expr *target, bool gives_old)
{
    check_modifiable(at, target);
    target = share_object(at, target);
    Expr *old = check_value(at, target);
    old = expr_share(at, type_is_complex(old->type) ? complex_convert(at, old, old->type) : old);
    Expr *one = expr_integer(at, TYPE_INT, 1);
    Expr *update = store(at, target, check_binary(at, check_find_operator(&sign, 1), old, one));
    return gives_old ? expr_sequence(at, update, old) : update;
}

/* Calls */

void check_passable(Site at, const CType *type)
{
    if (type->kind == TYPE_VOID)
        return;
    check_supported(at, type);
    if (!type_is_complete(type))
        SITE_FAIL(at, "the incomplete type '%s' cannot be passed or returned",
                  spell_type(at.arena, type));
    if (type_is_record(type) && type->tag->unnatural)
        SITE_REFUSE(at,
                    "passing or returning '%s' by value is not supported, as it is packed, "
                    "aligned, empty or flexible; use a pointer",
                    spell_type(at.arena, type));
}

const CType *check_promoted_argument(const CType *type)
{
    if (type->kind == TYPE_FLOAT)
        return type_basic(TYPE_DOUBLE);
    return type_is_integer(type) ? type_basic(type_promoted(type)->kind) : type;
}

Expr *check_call(Site at, Expr *callee, Exprs arguments)
{
    callee = check_value(at, callee);
    if (!is_pointer(callee) || callee->type->base->kind != TYPE_FUNCTION)
        SITE_FAIL(at, "only a function can be called, not '%s'", type_of(at, callee));
    const CType *type = callee->type->base;
    const Prototype *prototype = type->prototype;
    const char *name = callee->kind == EXPR_ADDRESS && callee->symbol->kind == SYMBOL_FUNCTION
                           ? arena_format(at.arena, "'%s'", callee->symbol->name)
                           : "the function";
    uint32_t named = prototype->params.count;
    bool takes_more = prototype->variadic || prototype->unspecified;
    if (arguments.count < named || (arguments.count > named && !takes_more))
        SITE_FAIL(at, "%s takes %s%u argument%s, not %u", name, takes_more ? "at least " : "",
                  named, named == 1 ? "" : "s", arguments.count);
    check_passable(at, type->base);
    Expr *call = expr_new(at, EXPR_CALL, type->base, callee, NULL);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Site here = {at.arena, arguments.items[i]->loc};
        const CType *wanted =
            i < named ? prototype->params.items[i]->type
                      : check_promoted_argument(check_value(here, arguments.items[i])->type);
        const char *what = arena_format(at.arena, "argument %u of %s", i + 1, name);
        check_passable(here, wanted);
        VEC_PUSH(at.arena, &call->arguments,
                 check_conversion(here, arguments.items[i], wanted, what));
    }
    return call;
}
