/* The rewrites that wait for constants and loops to be in their final form. */
#include "math/internal.h"

#include "opt/opt.h"

bool math_rewrite(const MathContext *context, IrFunction *function, MathRule *rule)
{
    bool changed = false;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            ir_resolve_operands(value);
            IrValue *result = rule(context, value);
            if (result)
                ir_replace(value, result);
            changed |= result != NULL;
        }
    if (changed)
        ir_apply_replacements(function);
    return changed;
}

/* One special case may lead to another, as a power of doubles to one of floats. */
enum { MOST_ROUNDS = 3 };

void math_simplify(const MathContext *context, IrFunction *function, bool guard_loads)
{
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        bool changed = math_rewrite(context, function, math_special_case);
        if (!math_share_reciprocals(function) && !changed)
            break;
        opt_canonicalize(function, guard_loads);
    }
    math_choose_products(function);
}
