/* Replaces calls of libm that plain operations can do. */
#include "opt/simplify/simplifier.h"

#include <string.h>

/* Whether `call` is of that function, for doubles or for floats. */
static bool calls(const IrValue *call, const char *name, uint32_t arguments)
{
    const char *own = call->operands[0]->function->name;
    size_t length = strlen(name);
    return call->operand_count == 1 + arguments && strncmp(own, name, length) == 0 &&
           call->operands[1]->type == (own[length] ? IR_F32 : IR_F64) &&
           (!own[length] || strcmp(own + length, "f") == 0);
}

static IrValue *rounding(Simplifier *s, const IrValue *call)
{
    static const struct {
        const char *name;
        IrOp op;
        bool to_integer;
    } functions[] = {
        {"round", IR_ROUND, false},         {"lround", IR_ROUND, true}, {"llround", IR_ROUND, true},
        {"roundeven", IR_ROUNDEVEN, false}, {"lrint", IR_RINT, true},   {"llrint", IR_RINT, true},
    };
    for (unsigned i = 0; i < COUNT_OF(functions); i++) {
        if (!calls(call, functions[i].name, 1) ||
            call->type != (functions[i].to_integer ? IR_I64 : call->operands[1]->type))
            continue;
        return simplify_cast(s, IR_FPTOSI, call->type,
                             simplify_unary(s, functions[i].op, call->operands[1]));
    }
    return NULL;
}

IrValue *simplify_call(Simplifier *s, IrValue *value)
{
    if (ir_traits(value) != 0 || value->operands[0]->function->first)
        return NULL;
    /* pow(x, 2) is a product, as it is to other compilers. It is rounded once, so it is never
     * fused. */
    if (calls(value, "pow", 2) && value->type == value->operands[1]->type &&
        value->operands[2] == simplify_const(s, value->type, ir_float_bits(value->type, 2)))
        return simplify_binary(s, IR_FMUL, value->operands[1], value->operands[1]);
    return rounding(s, value);
}
