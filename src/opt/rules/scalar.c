#include "opt/rules/scalar.h"

#include "analysis/range.h"

static void view(const void *opaque, RuleView *view)
{
    const IrValue *value = opaque;
    bool is_open = !ir_is_vector(value->type) && value->operand_count <= RULE_OPERANDS;
    *view = (RuleView){.op = is_open ? value->op : IR_PARAM,
                       .type = value->type,
                       .predicate = value->predicate,
                       .flags = value->flags};
    view->is_uniform = view->op == IR_CONST;
    view->bits = view->is_uniform ? value->bits : 0;
    for (uint32_t i = 0; is_open && i < value->operand_count; i++)
        view->operands[i] = value->operands[i];
}

static void bounds(RuleHost *host, const void *value, bool is_signed, IrBits bounds[2])
{
    (void)host;
    range_bounds_of(value, is_signed, bounds);
}

static void *constant(RuleHost *host, IrType type, IrBits bits)
{
    return ir_const(((ScalarHost *)host)->builder.function, type, bits);
}

IrValue *rules_emit(IrBuilder *b, const RuleView *model)
{
    IrValue *operands[] = {model->operands[0], model->operands[1], model->operands[2]};
    if (ir_ops[model->op].form == IR_FORM_CAST)
        return ir_cast(b, model->op, model->type, operands[0]);
    IrValue *value =
        ir_emit(b, model->op, model->type, (uint32_t)ir_ops[model->op].arity, operands);
    value->predicate = model->predicate;
    value->flags = model->flags;
    return value;
}

static void *build(RuleHost *host, const RuleView *model)
{
    return rules_emit(&((ScalarHost *)host)->builder, model);
}

ScalarHost rules_scalar_host(void)
{
    return (ScalarHost){.host = {&rule_arithmetic, view, bounds, NULL, constant, build}};
}
