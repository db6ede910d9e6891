#include "cfront/tree/complex.h"

#include <complex.h>

/* Shared nodes, which `setup` evaluates if there is one. A real number has no imaginary part, which
 * is not the same as a zero: it cannot change a sign or make a NaN. */
typedef struct {
    Expr *setup, *re, *im;
} Parts;

static bool is_number(const CType *type)
{
    return type_is_arithmetic(type) || type_is_complex(type);
}

bool complex_involves(const CType *x, const CType *y)
{
    return is_number(x) && is_number(y) && (type_is_complex(x) || type_is_complex(y));
}

const CType *complex_common(const CType *x, const CType *y)
{
    return type_complex(type_common(type_real(x), type_real(y))->kind);
}

Expr *complex_new(Site at, Expr *real, Expr *imaginary)
{
    return expr_new(at, EXPR_COMPLEX, type_complex(real->type->kind), real, imaginary);
}

static Expr *after(Site at, Expr *setup, Expr *x)
{
    return !setup ? x : !x ? setup : expr_sequence(at, setup, x);
}

static Expr *keep(Site at, Expr **setup, Expr *x)
{
    Expr *shared = expr_share(at, x);
    if (shared->kind != EXPR_CONSTANT)
        *setup = after(at, *setup, shared);
    return shared;
}

static bool is_constant(const Expr *x)
{
    return x->kind == EXPR_COMPLEX && x->operands[0]->kind == EXPR_CONSTANT &&
           x->operands[1]->kind == EXPR_CONSTANT;
}

static Expr *part_at(Site at, Expr *address, const Expr *whole, bool imaginary)
{
    unsigned qualifiers = whole->type->qualifiers;
    if (whole->kind == EXPR_OBJECT && whole->flags & IR_VOLATILE)
        qualifiers |= QUALIFIER_VOLATILE;
    const CType *type = type_qualified(at.arena, type_real(whole->type), qualifiers);
    address = expr_advance(at, address, expr_integer(at, TYPE_LONG, imaginary * type_size(type)));
    return expr_object(at, expr_retype(at, address, type_pointer(at.arena, type)));
}

Expr *complex_part(Site at, Expr *x, bool imaginary)
{
    if (!type_is_complex(x->type)) {
        if (!imaginary)
            return x;
        x = check_value(at, x);
        Expr *zero = expr_constant(at, x->type, 0);
        return x->kind == EXPR_CONSTANT ? zero : expr_sequence(at, x, zero);
    }
    if (is_constant(x))
        return x->operands[imaginary];
    Expr *part = part_at(at, expr_address(at, x), x, imaginary);
    return x->is_lvalue ? part : check_value(at, part);
}

static Parts split(Site at, Expr *x, const CType *part)
{
    Parts parts = {0};
    Expr *re = x, *im = NULL;
    if (x->kind == EXPR_COMPLEX) {
        re = x->operands[0];
        im = x->operands[1];
    } else if (type_is_complex(x->type)) {
        Expr *address = expr_share(at, expr_address(at, x));
        re = check_value(at, part_at(at, address, x, false));
        im = check_value(at, part_at(at, address, x, true));
    }
    parts.re = keep(at, &parts.setup, expr_convert(at, re, part));
    parts.im = im ? keep(at, &parts.setup, expr_convert(at, im, part)) : NULL;
    return parts;
}

static Expr *imaginary_or_zero(Site at, Parts x)
{
    return x.im ? x.im : expr_constant(at, x.re->type, 0);
}

/* The setup goes within, so that the next operation finds the parts. */
static Expr *join(Site at, Expr *setup, Expr *re, Expr *im)
{
    return complex_new(at, after(at, setup, re), im);
}

Expr *complex_nonzero(Site at, Expr *x)
{
    Parts z = split(at, x, type_real(x->type));
    return after(at, z.setup,
                 expr_binary(at, IR_OR, expr_nonzero(at, z.re), expr_nonzero(at, z.im)));
}

Expr *complex_convert(Site at, Expr *x, const CType *type)
{
    if (type->kind == TYPE_BOOL)
        return expr_convert(at, complex_nonzero(at, x), type);
    if (!type_is_complex(type))
        return expr_convert(at, complex_part(at, x, false), type);
    Parts z = split(at, x, type_real(type));
    return join(at, z.setup, z.re, imaginary_or_zero(at, z));
}

Expr *complex_unary(Site at, char sign, Expr *x)
{
    Parts z = split(at, x, type_real(x->type));
    return join(at, z.setup, sign == '-' ? expr_unary(at, IR_FNEG, z.re) : z.re,
                sign == '+' ? z.im : expr_unary(at, IR_FNEG, z.im));
}

/* libgcc's function for a product or a quotient, which takes care over infinities and range. */
static Expr *call_careful(Site at, const char *operation, Parts x, Parts y)
{
    TypeKind kind = x.re->type->kind;
    char mode = kind == TYPE_FLOAT ? 's' : kind == TYPE_DOUBLE ? 'd' : IR_HAS_X87 ? 'x' : 't';
    const char *name = arena_format(at.arena, "__%s%cc3", operation, mode);
    return expr_call_runtime(at, name, type_complex(kind),
                             (Expr *[]){x.re, imaginary_or_zero(at, x), y.re, y.im, NULL});
}

static Expr *multiply(Site at, Expr *setup, Parts x, Parts y)
{
    Expr *re = expr_binary(at, IR_FSUB, expr_binary(at, IR_FMUL, x.re, y.re),
                           expr_binary(at, IR_FMUL, x.im, y.im));
    Expr *im = expr_binary(at, IR_FADD, expr_binary(at, IR_FMUL, x.re, y.im),
                           expr_binary(at, IR_FMUL, x.im, y.re));
    re = keep(at, &setup, re);
    im = keep(at, &setup, im);
    Expr *has_nan = expr_compare(at, IR_UNORDERED, re, im);
    if (has_nan->kind == EXPR_CONSTANT && !has_nan->bits)
        return join(at, setup, re, im);
    /* opt/complex.c knows this form. */
    Expr *mend =
        expr_new(at, EXPR_MENDED, type_complex(re->type->kind), complex_new(at, re, im), has_nan);
    mend->operands[2] = call_careful(at, "mul", x, y);
    return after(at, setup, mend);
}

static Expr *divide(Site at, Expr *setup, Parts x, Parts y)
{
    Expr *im = imaginary_or_zero(at, x);
    if (x.re->kind != EXPR_CONSTANT || im->kind != EXPR_CONSTANT || y.re->kind != EXPR_CONSTANT ||
        y.im->kind != EXPR_CONSTANT)
        return after(at, setup, call_careful(at, "div", x, y));
    union {
        long double parts[2];
        long double complex number;
    } a = {{expr_float_value(x.re), expr_float_value(im)}},
      b = {{expr_float_value(y.re), expr_float_value(y.im)}};
    a.number /= b.number;
    return join(at, setup, expr_float(at, im->type, a.parts[0]),
                expr_float(at, im->type, a.parts[1]));
}

static Expr *compare(Site at, const Operator *op, Expr *setup, Parts x, Parts y)
{
    bool is_equal = op->predicate == IR_EQ;
    if (!is_equal && op->predicate != (IR_NE | IR_UNORDERED))
        return NULL;
    Expr *flag = expr_binary(
        at, is_equal ? IR_AND : IR_OR, expr_compare(at, op->predicate, x.re, y.re),
        expr_compare(at, op->predicate, imaginary_or_zero(at, x), imaginary_or_zero(at, y)));
    return expr_convert(at, after(at, setup, flag), type_basic(TYPE_INT));
}

Expr *complex_binary(Site at, const Operator *op, Expr *left, Expr *right)
{
    const CType *part = type_real(complex_common(left->type, right->type));
    Parts x = split(at, left, part), y = split(at, right, part);
    Expr *setup = after(at, x.setup, y.setup), *im = NULL;
    IrOp code = op->float_op;
    if (code == IR_FCMP)
        return compare(at, op, setup, x, y);
    if (code == IR_FMUL && x.im && y.im)
        return multiply(at, setup, x, y);
    if (code == IR_FDIV && y.im)
        return divide(at, setup, x, y);
    if (code == IR_FMUL || code == IR_FDIV)
        im = expr_binary(at, code, x.im ? x.im : x.re, y.im ? y.im : y.re);
    else if (code != IR_FADD && code != IR_FSUB)
        return NULL;
    else if (x.im)
        im = y.im ? expr_binary(at, code, x.im, y.im) : x.im;
    else
        im = code == IR_FSUB ? expr_unary(at, IR_FNEG, y.im) : y.im;
    return join(at, setup, expr_binary(at, code, x.re, y.re), im);
}
