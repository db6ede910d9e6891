/* A binding stands for what the host passes. So the source's own calls go to an unbound copy:
 *
 *     int f(int n) { return n ? f(n - 1) : 0; }     with --bind=n=3 becomes
 *     int f(int n) { return 3 ? f.unbound(3 - 1) : 0; }
 */
#include "driver/bind.h"

#include "parallel/calls.h"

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

/* The index of the parameter that the binding sets in this function, or -1. */
static int find_bound(const IrFunction *function, const Binding *binding)
{
    for (uint32_t i = 0; function->exported && i < function->signature.params.count; i++) {
        const char *name = function->signature.params.items[i].name;
        if (function->first && name && strcmp(name, binding->name) == 0)
            return (int)i;
    }
    return -1;
}

static bool bind_in_function(IrFunction *function, const Binding *binding)
{
    int i = find_bound(function, binding);
    if (i < 0)
        return false;
    IrParam *param = &function->signature.params.items[i];
    IrValue *value = parse_value(function, param, binding);
    ir_replace_uses(function, function->params[i], value);
    param->bound = param->bound ? param->bound : value;
    return true;
}

typedef struct {
    const Options *options;
    Map copies; /* by the function that will be bound */
} Unbound;

static IrFunction *unbound_version(IrFunction *function, void *argument)
{
    Unbound *unbound = argument;
    VEC_FOR (binding, &unbound->options->bindings) {
        if (find_bound(function, binding) < 0)
            continue;
        void **copy =
            map_slot(function->module->scratch, &unbound->copies, &function, sizeof function);
        if (!*copy)
            *copy = calls_copy(function, ".unbound");
        return *copy;
    }
    return function;
}

/* An address that the source takes is the copy's too, as the source may call through it. */
static void unbind_own_calls(IrModule *module, const Options *options)
{
    Unbound unbound = {.options = options};
    VEC_FOR (global, &module->globals)
        VEC_FOR (relocation, &(*global)->relocations)
            if (relocation->function)
                relocation->function = unbound_version(relocation->function, &unbound);
    /* By index, as the copies are added on the way. */
    for (uint32_t i = 0; i < module->functions.count; i++)
        calls_redirect(module->functions.items[i], unbound_version, &unbound);
}

void bind_parameters(IrModule *module, const Options *options)
{
    if (options->bindings.count)
        unbind_own_calls(module, options);
    /* From the last, which takes all uses and so wins over an earlier one of the same name. */
    for (uint32_t i = options->bindings.count; i-- > 0;) {
        const Binding *binding = &options->bindings.items[i];
        bool found = false;
        VEC_FOR (function, &module->functions)
            found |= bind_in_function(*function, binding);
        if (!found)
            diag_fail(module->arena->diag, NO_LOC,
                      "--bind: no exported function has a parameter '%s'", binding->name);
    }
}
