/* Turns calls of math.h into operations, which every pass may move and the vectoriser may widen.
 * One keeps IR_APPROXIMATE only if it has a form for whole vectors. */
#include "math/internal.h"

#include <limits.h>
#include <math.h>

/* The name of the function that `value` calls, if the module only declares that; else NULL. */
static const char *external_callee(const IrValue *value)
{
    const IrValue *callee = value->op == IR_CALL ? value->operands[0] : NULL;
    return callee && callee->op == IR_FUNCTION && !callee->function->first ? callee->function->name
                                                                           : NULL;
}

void math_permit(IrFunction *function, bool permitted)
{
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            if (!permitted)
                value->flags &= ~(unsigned)IR_FAST;
            else if (ir_is_libm(value->op) || value->op == IR_SQRT ||
                     (external_callee(value) && value->operand_count > 1 &&
                      (ir_is_float(value->type) ||
                       (value->type == IR_VOID && ir_is_float(value->operands[1]->type)))))
                value->flags |= IR_APPROXIMATE;
            else if (ir_can_regroup(value->op) || value->op == IR_FDIV)
                value->flags |= IR_CONTRACT | (ir_float_flags(value->op) & IR_FAST);
        }
}

bool math_is_declared_only(const MathContext *context, const IrModule *module, const char *name)
{
    const Strings *offered = context->host_symbols;
    const IrFunction *own = ir_find_function(module, name);
    if (ir_find_global(module, name) || ir_libm_has_effect(module, name))
        return false;
    return (!own || !own->first) &&
           !(offered && names_contain(offered->items, offered->count, name));
}

bool math_is_from_library(const MathContext *context, const IrModule *module, const char *name)
{
    const IrFunction *own = ir_find_function(module, name);
    return (!own || own->pure) && math_is_declared_only(context, module, name);
}

bool math_may_use(const MathContext *context, const IrModule *module, IrOp op, IrType type)
{
    return math_is_from_library(context, module, ir_libm_name(module->scratch, op, type)) &&
           math_has_vector_form(context, module, op, type);
}

IrValue *math_approximate(IrBuilder *b, IrOp op, IrValue *x, IrValue *y)
{
    IrValue *value = ir_emit(b, op, x->type, (uint32_t)ir_ops[op].arity, (IrValue *[]){x, y});
    value->flags = IR_APPROXIMATE;
    return value;
}

static IrValue *clamped(IrBuilder *b, IrValue *n, int least, int most)
{
    return ir_binary_const(b, IR_SMIN, ir_binary_const(b, IR_SMAX, n, (IrBits)least), (IrBits)most);
}

/* x 2^n, exactly. 2^n may be out of range, so it is three factors. The last takes as much as it
 * can, so that if an earlier product is rounded, the result is zero or infinite in any case. */
static IrValue *scaled(IrBuilder *b, IrValue *const *in)
{
    IrValue *x = in[0];
    int bias = x->type == IR_F64 ? 1023 : 127;
    IrType ints = ir_int_type(ir_bits(x->type));
    IrValue *n = ir_resize(b, IR_I32, clamped(b, in[1], 3 * (1 - bias), 3 * bias), true);
    IrValue *last = clamped(b, n, 1 - bias, bias), *rest = ir_binary(b, IR_SUB, n, last);
    IrValue *first = ir_binary_const(b, IR_ASHR, rest, 1);
    IrValue *powers[] = {first, ir_binary(b, IR_SUB, rest, first), last};
    for (unsigned i = 0; i < COUNT_OF(powers); i++) {
        IrValue *field =
            ir_resize(b, ints, ir_binary_const(b, IR_ADD, powers[i], (IrBits)bias), false);
        field = ir_binary_const(b, IR_SHL, field, x->type == IR_F64 ? 52 : 23);
        x = ir_binary(b, IR_FMUL, x, ir_cast(b, IR_BITCAST, x->type, field));
    }
    return x;
}

static IrValue *whole_exponent(IrBuilder *b, IrValue *const *in)
{
    static const struct {
        IrPredicate predicate;
        double exponent;
        int result;
    } specials[] = {
        {IR_EQ, -INFINITY, FP_ILOGB0}, {IR_EQ, INFINITY, INT_MAX}, {IR_UNORDERED, 0, FP_ILOGBNAN}};
    IrValue *exponent = ir_unary(b, IR_LOGB, in[0]);
    IrValue *result = ir_cast(b, IR_FPTOSI, IR_I32, exponent);
    for (unsigned i = 0; i < COUNT_OF(specials); i++) {
        IrValue *special = ir_const_float(b->function, exponent->type, specials[i].exponent);
        result = ir_select(b, ir_compare(b, specials[i].predicate, exponent, special),
                           ir_const(b->function, IR_I32, (IrBits)specials[i].result), result);
    }
    return result;
}

/* The functions that mix floats with integers. IR_VOID stands for the type of the first operand. */
static IrValue *with_integers(const MathContext *context, IrBuilder *b, const IrValue *call)
{
    static const struct {
        const char *name;
        IrType result, second;
        IrValue *(*emit)(IrBuilder *b, IrValue *const *in);
    } rows[] = {
        {"ldexp", IR_VOID, IR_I32, scaled},
        {"scalbn", IR_VOID, IR_I32, scaled},
        {"scalbln", IR_VOID, IR_I64, scaled},
        {"ilogb", IR_I32, IR_VOID, whole_exponent},
    };
    const IrModule *module = b->function->module;
    IrType type = call->operands[1]->type;
    for (unsigned i = 0; i < COUNT_OF(rows); i++)
        if (ir_libm_is_named(external_callee(call), rows[i].name, type) &&
            call->type == (rows[i].result ? rows[i].result : type) &&
            call->operand_count == (rows[i].second ? 3 : 2) &&
            (!rows[i].second || call->operands[2]->type == rows[i].second) &&
            (rows[i].emit != whole_exponent ||
             math_is_from_library(context, module, ir_libm_name(module->scratch, IR_LOGB, type))))
            return rows[i].emit(b, call->operands + 1);
    return NULL;
}

/* The operation whose name and types `call` has, or IR_CALL. */
static IrOp operation_of(const IrValue *call)
{
    IrOp op = ir_libm_op(external_callee(call), call->type);
    const IrSignature *declared = &call->operands[0]->function->signature;
    bool fits = op != IR_CALL && call->operand_count == 1 + (uint32_t)ir_ops[op].arity &&
                declared->params.count == call->operand_count - 1 &&
                declared->result.type == call->type;
    for (uint32_t i = 1; fits && i < call->operand_count; i++)
        fits = call->operands[i]->type == call->type &&
               declared->params.items[i - 1].type == call->type;
    return fits ? op : IR_CALL;
}

bool math_wants_permission(const Target *target, const IrValue *value)
{
    IrOp op = external_callee(value) ? operation_of(value) : value->op;
    return ir_is_libm(op) && !(value->flags & IR_APPROXIMATE) &&
           math_has_vector_form(&(MathContext){target, NULL}, value->block->function->module, op,
                                value->type);
}

/* A NaN fails the test, and the difference passes it on. */
static IrValue *excess(IrBuilder *b, IrValue *x, IrValue *y)
{
    return ir_select(b, ir_compare(b, IR_LE, x, y), ir_const(b->function, x->type, 0),
                     ir_binary(b, IR_FSUB, x, y));
}

static IrValue *recognized(const MathContext *context, IrValue *call)
{
    if (!external_callee(call) || call->operand_count < 2)
        return NULL;
    IrValue *lowered = math_lower(context, call, external_callee(call));
    if (lowered || !ir_is_float(call->operands[1]->type))
        return lowered;
    IrBuilder b = ir_builder_before(call);
    const IrModule *module = b.function->module;
    IrFunction *callee = call->operands[0]->function;
    IrOp op = operation_of(call);
    /* LLVM's declarations allow for errno, which no mode keeps. */
    bool was_pure = callee->pure;
    callee->pure |= op != IR_CALL && call->flags & IR_APPROXIMATE;
    if (!math_is_from_library(context, module, callee->name)) {
        callee->pure = was_pure;
        return NULL;
    }
    if (op == IR_CALL)
        return with_integers(context, &b, call);
    if (op == IR_FDIM)
        return excess(&b, call->operands[1], call->operands[2]);
    IrValue *value = ir_emit(&b, op, call->type, call->operand_count - 1, call->operands + 1);
    if (call->flags & IR_APPROXIMATE && math_has_vector_form(context, module, op, call->type))
        value->flags = IR_APPROXIMATE;
    return value;
}

void math_recognize(const MathContext *context, IrFunction *function)
{
    math_rewrite(context, function, recognized);
}
