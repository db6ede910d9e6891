#include "driver/bind.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only narrow parameters say whether they are signed, so a wide one takes either kind of number. */
static bool fits(const IrParam *param, IrSigned number)
{
    IrSigned half = (IrSigned)(ir_sign_bit(param->type) - 1);
    if (ir_bits(param->type) >= 32)
        return number >= -half - 1 && number / 2 <= half;
    if (param->sign_extend)
        return number >= -half - 1 && number <= half;
    return number >= 0 && number <= (param->is_bool ? 1 : 2 * half + 1);
}

static IrValue *parse_integer(IrFunction *function, const IrParam *param, const char *text)
{
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return ir_const(function, param->type, text[0] == 't');
    bool negative = text[0] == '-';
    const char *digits = text + (negative || text[0] == '+');
    char *end = NULL;
    errno = 0;
    IrSigned number = strtoull(digits, &end, 0);
    number = negative ? -number : number;
    bool valid = *digits >= '0' && *digits <= '9' && !*end && !errno && fits(param, number);
    return valid ? ir_const(function, param->type, (IrBits)number) : NULL;
}

/* The number is a double that is then converted, as it would be as an argument in C. */
static IrValue *parse_float(IrFunction *function, IrType type, const char *text)
{
    char *end = NULL;
    errno = 0;
    double number = strtod(text, &end);
    IrValue *constant = ir_const_float(function, type, number);
    bool overflows = isinf(ir_float_value(type, constant->bits)) && (errno || !isinf(number));
    return end == text || *end || overflows ? NULL : constant;
}

static IrValue *parse_value(IrFunction *function, const IrParam *param, const Binding *binding)
{
    Diag *diag = function->module->arena->diag;
    if (param->type == IR_PTR || ir_is_vector(param->type))
        diag_fail(diag, function->loc, "--bind: parameter '%s' of '%s' is not a number",
                  param->name, function->name);
    IrValue *constant = ir_is_float(param->type)
                            ? parse_float(function, param->type, binding->value)
                            : parse_integer(function, param, binding->value);
    if (!constant)
        diag_fail(diag, function->loc, "--bind: parameter '%s' of '%s' cannot hold '%s'",
                  param->name, function->name, binding->value);
    return constant;
}

static bool bind_in_function(IrFunction *function, const Binding *binding)
{
    for (uint32_t i = 0; function->first && i < function->signature.params.count; i++) {
        const IrParam *param = &function->signature.params.items[i];
        if (param->name && strcmp(param->name, binding->name) == 0) {
            ir_replace_uses(function, function->params[i], parse_value(function, param, binding));
            return true;
        }
    }
    return false;
}

void bind_parameters(IrModule *module, const Options *options)
{
    /* From the last, which takes all uses and so wins over an earlier one of the same name. */
    for (uint32_t i = options->bindings.count; i-- > 0;) {
        const Binding *binding = &options->bindings.items[i];
        bool found = false;
        VEC_FOR (function, &module->functions)
            found |= bind_in_function(*function, binding);
        if (!found)
            diag_fail(module->arena->diag, NO_LOC, "--bind: no function has a parameter '%s'",
                      binding->name);
    }
}
