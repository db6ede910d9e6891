#include "cfront/tree/expr.h"

#include "ir/evaluate.h"

#include <math.h>

Expr *expr_new(Site at, ExprKind kind, const CType *type, Expr *x, Expr *y)
{
    Expr expr = {.kind = kind, .type = type, .loc = at.loc, .operands = {x, y}};
    return arena_copy(at.arena, &expr, sizeof expr);
}

Expr *expr_constant(Site at, const CType *type, IrBits bits)
{
    Expr *constant = expr_new(at, EXPR_CONSTANT, type, NULL, NULL);
    constant->bits = bits & ir_ones(type_ir(type));
    return constant;
}

Expr *expr_integer(Site at, TypeKind kind, IrBits bits)
{
    return expr_constant(at, type_basic(kind), bits);
}

Expr *expr_float(Site at, const CType *type, long double value)
{
    if (type->kind == TYPE_LDOUBLE)
        return expr_constant(at, type, ir_long_bits(value));
    double rounded = type->kind == TYPE_FLOAT ? (float)value : (double)value;
    return expr_constant(at, type, ir_float_bits(type_ir(type), rounded));
}

long double expr_float_value(const Expr *constant)
{
    IrType type = type_ir(constant->type);
    return type == IR_LONG_DOUBLE ? ir_long_value(constant->bits)
                                  : ir_float_value(type, constant->bits);
}

Expr *expr_retype(Site at, Expr *x, const CType *type)
{
    if (x->type == type && !x->is_lvalue)
        return x;
    Expr *copy = arena_copy(at.arena, x, sizeof *x);
    copy->type = type;
    copy->is_lvalue = false;
    return copy;
}

/* Out of range the result is undefined. It is the nearest, or 0 for a NaN, as gcc folds it. */
static Expr *fold_to_integer(Site at, const CType *type, long double value)
{
    bool is_signed = type_is_signed(type);
    IrBits most = ir_ones(type_ir(type)) >> is_signed;
    long double limit = ldexpl(1, (int)ir_bits(type_ir(type)) - is_signed);
    if (isnan(value) || (!is_signed && value < 0))
        return expr_constant(at, type, 0);
    if (fabsl(value) >= limit)
        return expr_constant(at, type, value < 0 ? ~most : most);
    return expr_constant(at, type, value < 0 ? (IrBits)(IrSigned)value : (IrBits)value);
}

/* The compiler runs on its target's architecture, so its own long double is the right one. */
static Expr *fold_long_double(Site at, Expr *x)
{
    const Expr *first = x->operands[0];
    if (x->op == IR_SITOFP || x->op == IR_UITOFP)
        return expr_float(at, x->type,
                          x->op == IR_UITOFP ? (long double)first->bits
                                             : (long double)expr_integer_value(first));
    if (x->op == IR_BITCAST)
        return expr_constant(at, x->type, first->bits);
    long double a = expr_float_value(first),
                b = x->operands[1] ? expr_float_value(x->operands[1]) : 0;
    switch (x->op) {
    case IR_FADD:
        return expr_float(at, x->type, a + b);
    case IR_FSUB:
        return expr_float(at, x->type, a - b);
    case IR_FMUL:
        return expr_float(at, x->type, a * b);
    case IR_FDIV:
        return expr_float(at, x->type, a / b);
    case IR_FNEG:
        return expr_float(at, x->type, -a);
    case IR_FABS:
        return expr_float(at, x->type, fabsl(a));
    case IR_FPEXT:
    case IR_FPTRUNC:
        return expr_float(at, x->type, a);
    case IR_FCMP: {
        unsigned outcome = a < b ? IR_LT : a > b ? IR_GT : a == b ? IR_EQ : IR_UNORDERED;
        return expr_constant(at, x->type, (x->predicate & outcome) != 0);
    }
    default:
        return x;
    }
}

/* What would trap stays an operation, as it may never be reached. */
static Expr *fold(Site at, Expr *x)
{
    IrValue operands[COUNT_OF(x->operands)];
    IrValue *pointers[COUNT_OF(x->operands)] = {0};
    IrBits inputs[COUNT_OF(x->operands)] = {0}, result = 0;
    for (size_t i = 0; i < COUNT_OF(x->operands) && (i == 0 || x->operands[i]); i++) {
        if (x->operands[i]->kind != EXPR_CONSTANT)
            return x;
        operands[i] = (IrValue){.type = type_ir(x->operands[i]->type)};
        pointers[i] = &operands[i];
        inputs[i] = x->operands[i]->bits;
    }
    if (x->op == IR_FPTOSI || x->op == IR_FPTOUI)
        return fold_to_integer(at, x->type, expr_float_value(x->operands[0]));
    if (x->type->kind == TYPE_LDOUBLE || x->operands[0]->type->kind == TYPE_LDOUBLE)
        return fold_long_double(at, x);
    IrValue value = {
        .op = x->op, .type = type_ir(x->type), .predicate = x->predicate, .operands = pointers};
    return ir_evaluate(&value, inputs, &result) ? expr_constant(at, x->type, result) : x;
}

Expr *expr_operation(Site at, IrOp op, const CType *type, Expr *x, Expr *y, Expr *z)
{
    Expr *operation = expr_new(at, EXPR_OPERATION, type, x, y);
    operation->op = op;
    operation->operands[2] = z;
    return fold(at, operation);
}

Expr *expr_unary(Site at, IrOp op, Expr *x)
{
    return expr_operation(at, op, x->type, x, NULL, NULL);
}

Expr *expr_binary(Site at, IrOp op, Expr *x, Expr *y)
{
    return expr_operation(at, op, x->type, x, y, NULL);
}

Expr *expr_no_overflow(Expr *x)
{
    if (x->kind == EXPR_OPERATION && (x->op == IR_ADD || x->op == IR_SUB || x->op == IR_MUL) &&
        type_is_signed(x->type))
        x->flags |= IR_NSW;
    return x;
}

static IrOp conversion(const CType *to, const CType *from)
{
    bool narrows = ir_bits(type_ir(to)) < ir_bits(type_ir(from));
    if (to->kind == TYPE_POINTER)
        return IR_INTTOPTR;
    if (from->kind == TYPE_POINTER)
        return IR_PTRTOINT;
    if (type_is_float(to) && type_is_float(from))
        return narrows ? IR_FPTRUNC : IR_FPEXT;
    if (type_is_float(to))
        return type_is_signed(from) ? IR_SITOFP : IR_UITOFP;
    if (type_is_float(from))
        return type_is_signed(to) ? IR_FPTOSI : IR_FPTOUI;
    return narrows ? IR_TRUNC : type_is_signed(from) ? IR_SEXT : IR_ZEXT;
}

static Expr *exact_value(Expr *x)
{
    return x->has_excess ? x->operands[0] : x;
}

Expr *expr_wrap(Site at, Expr *x)
{
    const CType *type = x->type;
    if (!type->width)
        return x;
    unsigned spare = ir_bits(type_ir(type)) - type->width;
    if (!type_is_signed(type))
        return expr_binary(at, IR_AND, x, expr_constant(at, type, ir_ones(type_ir(type)) >> spare));
    Expr *count = expr_constant(at, type, spare);
    return expr_binary(at, IR_ASHR, expr_binary(at, IR_SHL, x, count), count);
}

Expr *expr_convert(Site at, Expr *x, const CType *type)
{
    if (type->width && (x->type->width != type->width || x->type->kind != type->kind))
        return expr_wrap(at, expr_retype(at, expr_convert(at, x, type_basic(type->kind)), type));
    if (type->kind == TYPE_VOID)
        return expr_new(at, EXPR_SEQUENCE, type, x, NULL);
    x = exact_value(x);
    if (type->kind == TYPE_BOOL && x->type->kind != TYPE_BOOL)
        x = expr_nonzero(at, x);
    IrType to = type_ir(type), from = type_ir(x->type);
    if (to == from)
        return expr_retype(at, x, type);
    if (to == IR_F16 && from == IR_LONG_DOUBLE)
        SITE_REFUSE(at, "converting 'long double' to '_Float16' is not supported");
    if (to == IR_LONG_DOUBLE && from == IR_F16)
        return expr_convert(at, expr_convert(at, x, type_basic(TYPE_FLOAT)), type);
    if ((to == IR_PTR && from != IR_I64) || (from == IR_PTR && to != IR_I64))
        return expr_convert(at, expr_convert(at, x, type_basic(TYPE_LONG)), type);
    return expr_operation(at, conversion(type, x->type), type, x, NULL, NULL);
}

Expr *expr_with_excess(Site at, Expr *x)
{
    Expr *half = expr_convert(at, x, type_basic(TYPE_HALF));
    half->has_excess = true;
    half->operands[0] = x;
    return half;
}

Expr *expr_compare(Site at, IrPredicate predicate, Expr *x, Expr *y)
{
    Expr *test = expr_new(at, EXPR_OPERATION, type_basic(TYPE_FLAG), x, y);
    test->op = type_is_float(x->type) ? IR_FCMP : IR_ICMP;
    if (test->op == IR_ICMP)
        predicate &= ~(unsigned)IR_UNORDERED;
    if (type_is_signed(x->type) && ir_swap_predicate(predicate) != predicate)
        predicate |= IR_SIGNED;
    test->predicate = (uint8_t)predicate;
    return fold(at, test);
}

Expr *expr_nonzero(Site at, Expr *x)
{
    while (x->kind == EXPR_OPERATION && (x->op == IR_ZEXT || x->op == IR_SEXT))
        x = x->operands[0];
    if (x->type->kind == TYPE_FLAG)
        return x;
    if (x->kind == EXPR_ADDRESS)
        return expr_integer(at, TYPE_FLAG, true);
    if (x->type->kind == TYPE_HALF)
        x = expr_convert(at, x, type_basic(TYPE_FLOAT));
    return expr_compare(at, IR_NE | IR_UNORDERED, x, expr_constant(at, x->type, 0));
}

Expr *expr_not(Site at, Expr *flag)
{
    if (flag->kind != EXPR_OPERATION || ir_ops[flag->op].form != IR_FORM_COMPARE)
        return expr_binary(at, IR_XOR, flag, expr_integer(at, TYPE_FLAG, true));
    Expr *opposite = arena_copy(at.arena, flag, sizeof *flag);
    opposite->predicate = (uint8_t)ir_invert_predicate(flag->op, flag->predicate);
    return opposite;
}

Expr *expr_logical(Site at, ExprKind kind, Expr *x, Expr *y)
{
    if (x->kind == EXPR_CONSTANT)
        return (x->bits != 0) == (kind == EXPR_OR) ? x : y;
    return expr_new(at, kind, x->type, x, y);
}

Expr *expr_choice(Site at, Expr *flag, Expr *then, Expr *otherwise)
{
    if (flag->kind == EXPR_CONSTANT)
        return flag->bits ? then : otherwise;
    Expr *choice = expr_new(at, EXPR_CHOICE, then->type, flag, then);
    choice->operands[2] = otherwise;
    return choice;
}

Expr *expr_sequence(Site at, Expr *first, Expr *second)
{
    if (second->has_excess)
        return expr_with_excess(at, expr_sequence(at, first, exact_value(second)));
    return expr_new(at, EXPR_SEQUENCE, second->type, first, second);
}

Expr *expr_share(Site at, Expr *x)
{
    if (x->kind == EXPR_CONSTANT || x->kind == EXPR_ADDRESS)
        return x;
    if (x->has_excess)
        return expr_with_excess(at, expr_share(at, exact_value(x)));
    Expr *shared = expr_new(at, EXPR_SHARED, x->type, x, NULL);
    shared->shared = ARENA_NEW(at.arena, IrValue *);
    return shared;
}

Expr *expr_call_runtime(Site at, const char *name, const CType *result, Expr *const *arguments)
{
    Prototype *prototype = ARENA_NEW(at.arena, Prototype);
    Expr *call = expr_new(at, EXPR_CALL, result, NULL, NULL);
    for (; *arguments; arguments++) {
        Symbol param = {.type = (*arguments)->type};
        VEC_PUSH(at.arena, &prototype->params, arena_copy(at.arena, &param, sizeof param));
        VEC_PUSH(at.arena, &call->arguments, *arguments);
    }
    Symbol function = {.kind = SYMBOL_FUNCTION,
                       .name = name,
                       .type = type_function(at.arena, result, prototype),
                       .loc = at.loc,
                       .exported = true};
    call->operands[0] =
        expr_address(at, expr_symbol(at, arena_copy(at.arena, &function, sizeof function)));
    return call;
}

Expr *expr_symbol(Site at, Symbol *symbol)
{
    if (symbol->storage)
        return expr_object(
            at, expr_retype(at, expr_symbol(at, symbol->storage), symbol->storage->type));
    Expr *address = expr_new(at, EXPR_ADDRESS, type_pointer(at.arena, symbol->type), NULL, NULL);
    address->symbol = symbol;
    return expr_object(at, address);
}

Expr *expr_object(Site at, Expr *pointer)
{
    Expr *object = expr_new(at, EXPR_OBJECT, pointer->type->base, pointer, NULL);
    object->is_lvalue = true;
    object->flags = object->type->qualifiers & QUALIFIER_VOLATILE ? IR_VOLATILE : 0;
    return object;
}

Expr *expr_address(Site at, Expr *object)
{
    if (object->kind == EXPR_OBJECT)
        return object->operands[0];
    return expr_new(at, EXPR_LOCATE, type_pointer(at.arena, object->type), object, NULL);
}

Expr *expr_advance(Site at, Expr *pointer, Expr *bytes)
{
    if (bytes->kind == EXPR_CONSTANT && bytes->bits == 0)
        return pointer;
    if (bytes->kind != EXPR_CONSTANT || pointer->kind != EXPR_ADDRESS)
        return expr_binary(at, IR_PTRADD, pointer, bytes);
    Expr *moved = arena_copy(at.arena, pointer, sizeof *pointer);
    moved->offset = (int64_t)((uint64_t)pointer->offset + (uint64_t)bytes->bits);
    return moved;
}

Expr *expr_size(Site at, const CType *type)
{
    if (!type_is_variable(type))
        return expr_integer(at, TYPE_LONG, type_size(type));
    Expr *length = type->variable_length ? expr_symbol(at, type->variable_length)
                                         : expr_integer(at, TYPE_LONG, type->length);
    return expr_no_overflow(expr_binary(at, IR_MUL, length, expr_size(at, type->base)));
}

IrSigned expr_integer_value(const Expr *constant)
{
    if (type_is_signed(constant->type))
        return ir_sign_extend(type_ir(constant->type), constant->bits);
    IrBits largest = ir_ones(IR_I128) >> 1;
    return (IrSigned)(constant->bits < largest ? constant->bits : largest);
}

bool expr_is_static(const Expr *x)
{
    return x->kind == EXPR_CONSTANT || (x->kind == EXPR_ADDRESS && x->symbol->kind != SYMBOL_LOCAL);
}

bool expr_can_regroup(const Expr *x)
{
    return x->kind == EXPR_OPERATION && ir_can_regroup(x->op) && x->type->kind != TYPE_LDOUBLE;
}
