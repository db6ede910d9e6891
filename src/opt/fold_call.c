/* Rules for calls of libm that plain operations can do. */
#include "opt/folder.h"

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

/* Adding a whole half would take the greatest number below a half to 1. */
static IrValue *round_away(Folder *f, IrValue *x)
{
    IrValue *nearly_half = fold_const(f, x->type, ir_float_bits(x->type, 0.5) - 1);
    IrValue *step = fold_binary(f, IR_COPYSIGN, nearly_half, x);
    return fold_unary(f, IR_FTRUNC, fold_binary(f, IR_FADD, x, step));
}

static IrValue *rounding(Folder *f, const IrValue *call)
{
    static const struct {
        const char *name;
        bool away, to_integer;
    } functions[] = {
        {"round", true, false},      {"lround", true, true}, {"llround", true, true},
        {"roundeven", false, false}, {"lrint", false, true}, {"llrint", false, true},
    };
    for (unsigned i = 0; i < COUNT_OF(functions); i++) {
        if (!calls(call, functions[i].name, 1) ||
            call->type != (functions[i].to_integer ? IR_I64 : call->operands[1]->type))
            continue;
        IrValue *x = call->operands[1];
        return fold_cast(f, IR_FPTOSI, call->type,
                         functions[i].away ? round_away(f, x) : fold_unary(f, IR_RINT, x));
    }
    return NULL;
}

IrValue *fold_call_rules(Folder *f, IrValue *value)
{
    if (ir_traits(value) != 0 || value->operands[0]->function->first)
        return NULL;
    /* pow(x, 2) is a product, as it is to other compilers. It is rounded once, so it is never
     * fused. */
    if (calls(value, "pow", 2) && value->type == value->operands[1]->type &&
        value->operands[2] == fold_const(f, value->type, ir_float_bits(value->type, 2)))
        return fold_binary(f, IR_FMUL, value->operands[1], value->operands[1]);
    return rounding(f, value);
}
