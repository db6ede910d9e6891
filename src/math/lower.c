/* Functions of the C library that give or take several numbers, through memory. Each becomes
 * operations on single numbers, which the vectoriser can widen. */
#include "math/internal.h"

#include <math.h>

static IrValue *constant(IrBuilder *b, IrType type, double value)
{
    return ir_const_float(b->function, type, value);
}

static IrValue *part_of(IrBuilder *b, IrType type, IrValue *complex, unsigned which)
{
    return ir_load(b, type, ir_offset(b, complex, which * ir_size(type)));
}

static IrValue *complex_size(IrBuilder *b, IrType type, IrValue *const *in)
{
    IrValue *real = part_of(b, type, in[0], 0);
    return math_approximate(b, IR_HYPOT, real, part_of(b, type, in[0], 1));
}

static IrValue *complex_angle(IrBuilder *b, IrType type, IrValue *const *in)
{
    IrValue *real = part_of(b, type, in[0], 0);
    return math_approximate(b, IR_ATAN2, part_of(b, type, in[0], 1), real);
}

static IrValue *sine_and_cosine(IrBuilder *b, IrType type, IrValue *const *in)
{
    (void)type;
    ir_store(b, in[1], math_approximate(b, IR_SIN, in[0], NULL));
    return ir_store(b, in[2], math_approximate(b, IR_COS, in[0], NULL));
}

/* Exact. A subnormal is scaled up first, and zeros and what is not finite stay as they are. */
static IrValue *split_exponent(IrBuilder *b, IrType type, IrValue *const *in)
{
    unsigned digits = type == IR_F64 ? 52 : 23, bias = type == IR_F64 ? 1023 : 127;
    IrType ints = ir_int_type(ir_bits(type));
    IrValue *size = ir_unary(b, IR_FABS, in[0]), *zero = ir_const(b->function, IR_I32, 0);
    IrValue *is_small = ir_compare(b, IR_LT, size, constant(b, type, ldexp(1, 1 - (int)bias)));
    IrValue *raised = ir_binary(b, IR_FMUL, in[0], constant(b, type, ldexp(1, (int)digits)));
    IrValue *bits = ir_cast(b, IR_BITCAST, ints, ir_select(b, is_small, raised, in[0]));
    IrValue *field = ir_resize(b, IR_I32, ir_binary_const(b, IR_LSHR, bits, digits), false);
    IrValue *lowest = ir_select(b, is_small, ir_const(b->function, IR_I32, bias - 1 + digits),
                                ir_const(b->function, IR_I32, bias - 1));
    IrValue *exponent =
        ir_binary(b, IR_SUB, ir_binary_const(b, IR_AND, field, 2 * bias + 1), lowest);
    bits = ir_binary_const(b, IR_AND, bits, ~ir_float_bits(type, INFINITY));
    bits = ir_binary_const(b, IR_OR, bits, ir_float_bits(type, 0.5));
    IrValue *splits = ir_binary(b, IR_AND, ir_compare(b, IR_GT, size, constant(b, type, 0)),
                                ir_compare(b, IR_LT, size, constant(b, type, INFINITY)));
    ir_store(b, in[1], ir_select(b, splits, exponent, zero));
    return ir_select(b, splits, ir_cast(b, IR_BITCAST, type, bits), in[0]);
}

/* Exact. */
static IrValue *split_fraction(IrBuilder *b, IrType type, IrValue *const *in)
{
    IrValue *whole = ir_unary(b, IR_FTRUNC, in[0]);
    IrValue *fraction = ir_select(b, ir_compare(b, IR_EQ, whole, in[0]), constant(b, type, 0),
                                  ir_binary(b, IR_FSUB, in[0], whole));
    ir_store(b, in[1], whole);
    return ir_binary(b, IR_COPYSIGN, fraction, in[0]);
}

/* In `signature`, the result and then the parameters: a real, a pointer, a complex number, void. */
static const struct {
    const char *name, *signature;
    IrValue *(*emit)(IrBuilder *b, IrType type, IrValue *const *in);
    IrOp needs[2]; /* these must be the library's, and may be approximate; none if it is exact */
} rows[] = {
    {"cabs", "rc", complex_size, {IR_HYPOT, IR_HYPOT}},
    {"carg", "rc", complex_angle, {IR_ATAN2, IR_ATAN2}},
    {"sincos", "vrpp", sine_and_cosine, {IR_SIN, IR_COS}},
    {"frexp", "rrp", split_exponent, {0}},
    {"modf", "rrp", split_fraction, {0}},
};

static bool has_signature(const IrValue *call, const char *signature, IrType type)
{
    bool has = strlen(signature) == call->operand_count &&
               call->signature->params.count == call->operand_count - 1;
    for (uint32_t i = 0; has && signature[i]; i++) {
        const IrParam *param = i ? &call->signature->params.items[i - 1] : &call->signature->result;
        const IrShape *shape = param->shape;
        IrType wanted = signature[i] == 'r' ? type : signature[i] == 'v' ? IR_VOID : IR_PTR;
        has = param->type == wanted &&
              (signature[i] == 'c' ? shape && shape->size == 2 * ir_size(type) : !shape);
    }
    return has;
}

IrValue *math_lower(const MathContext *context, IrValue *call, const char *name)
{
    IrBuilder b = ir_builder_before(call);
    IrType type = call->type == IR_VOID ? call->operands[1]->type : call->type;
    for (unsigned i = 0; i < COUNT_OF(rows); i++) {
        bool fits = ir_libm_is_named(name, rows[i].name, type) &&
                    has_signature(call, rows[i].signature, type);
        for (unsigned k = 0; fits && k < COUNT_OF(rows->needs) && rows[i].needs[k]; k++)
            fits = call->flags & IR_APPROXIMATE &&
                   math_may_use(context, b.function->module, rows[i].needs[k], type);
        if (fits && math_is_declared_only(context, b.function->module, name))
            return rows[i].emit(&b, type, call->operands + 1);
    }
    return NULL;
}
