#include "vectorize/lanes/flow.h"

Join join_new(IrBuilder *b, unsigned count)
{
    return (Join){ir_new_block(b->function, b->block), NULL, count};
}

static void add_edge(IrBuilder *b, Join *join, IrValue *const *values)
{
    if (!join->phis) {
        join->phis = ARENA_ARRAY(b->function->module->scratch, IrValue *, join->count);
        for (unsigned i = join->count; i-- > 0;)
            join->phis[i] = ir_phi(join->block, values[i]->type, b->loc);
    }
    for (unsigned i = 0; i < join->count; i++)
        ir_phi_add(join->phis[i], values[i], b->block);
}

void join_jump(IrBuilder *b, Join *join, IrValue *const *values)
{
    add_edge(b, join, values);
    ir_br(b, join->block);
}

void join_jump_if(IrBuilder *b, IrValue *condition, bool when, Join *join, IrValue *const *values)
{
    if (!condition)
        return;
    IrBlock *next = ir_new_block(b->function, b->block);
    add_edge(b, join, values);
    ir_condbr(b, condition, when ? join->block : next, when ? next : join->block);
    b->block = next;
}

IrValue *flow_repeat_if(IrBuilder *b, IrValue *condition, Join *again, IrValue *const *values)
{
    const IrBlock *latch = b->block;
    join_jump_if(b, condition, true, again, values);
    return latch->last;
}

IrValue **join_enter(IrBuilder *b, Join *join)
{
    b->block = join->block;
    return join->phis;
}

IrValue **join_fall(IrBuilder *b, Join *join, IrValue *const *values)
{
    join_jump(b, join, values);
    return join_enter(b, join);
}

IrBuilder flow_mark(IrBuilder *b)
{
    IrBlock *here = b->block;
    Join next = join_new(b, 0);
    join_fall(b, &next, NULL);
    return ir_builder_before(here->last);
}

IrValue *flow_add(IrBuilder *b, IrValue *x, int64_t y)
{
    if (x->op == IR_CONST)
        return ir_const(b->function, x->type, x->bits + (IrBits)y);
    return y ? ir_binary_const(b, IR_ADD, x, (IrBits)y) : x;
}

IrValue *flow_subtract(IrBuilder *b, IrValue *x, IrValue *y)
{
    return y->op == IR_CONST ? flow_add(b, x, (int64_t)-y->bits) : ir_binary(b, IR_SUB, x, y);
}

IrValue *flow_less(IrBuilder *b, IrValue *x, IrValue *y)
{
    return ir_compare(b, IR_LT | IR_SIGNED, x, y);
}
