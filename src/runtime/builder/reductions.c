/* Reductions, scans, grouped reductions and compaction. Each is written out as the scalar code that
 * it stands for, in which the compiler finds it again. */
#include "runtime/builder/builder.h"

static void check_operation(fj_builder *b, unsigned op)
{
    if (op != FJ_ADD && op != FJ_MUL && (op < FJ_MIN || op > FJ_XOR))
        builder_fail(b, "the operation must be FJ_ADD, FJ_MUL, FJ_MIN, FJ_MAX, FJ_AND, FJ_OR or "
                        "FJ_XOR");
}

/* NULL for every iteration. */
static IrValue *mask_of(fj_builder *b, const Arguments *a)
{
    return builder_is_none(a->mask) ? NULL : builder_operand(b, a->mask, CLASS_BOOL, "the mask").ir;
}

/* A variable that is set as the loop begins. */
static Value loop_variable(const Scope *loop, Value start)
{
    IrBuilder before = ir_builder_before(loop->before->last);
    return builder_new_slot(&before, start);
}

static Value value_after(fj_builder *b, const Scope *loop, Value slot)
{
    Value result =
        builder_read_slot(&(IrBuilder){.function = b->ir.function, .block = loop->next}, slot);
    result.scope = loop->outer;
    result.pending = loop;
    return result;
}

typedef struct {
    Value slot, old, updated;
} Accumulator;

static Accumulator accumulate(fj_builder *b, const Arguments *a)
{
    const Scope *loop = builder_innermost_loop(b);
    check_operation(b, a->op);
    Value start = builder_operand(b, a->x, CLASS_ANY, "the start");
    if (start.scope->depth >= loop->depth)
        builder_fail(b, "the start must be made before the loop");
    Value term = builder_operand_like(b, a->y, start.type, "the term");
    Value slot = loop_variable(loop, start), old = builder_read_slot(&b->ir, slot);
    Value updated = builder_combine(b, a->op, old, term);
    IrValue *mask = mask_of(b, a);
    updated.ir = mask ? ir_select(&b->ir, mask, updated.ir, old.ir) : updated.ir;
    ir_store(&b->ir, slot.ir, builder_pack(&b->ir, updated));
    return (Accumulator){slot, old, updated};
}

static Value reduce(fj_builder *b, const Arguments *a)
{
    Value slot = accumulate(b, a).slot;
    return value_after(b, builder_innermost_loop(b), slot);
}

fj_value fj_reduce(fj_builder *builder, fj_op op, fj_value start, fj_value term, fj_value mask)
{
    return RUN(NEEDS_BLOCK, reduce, .op = op, .x = start, .y = term, .mask = mask);
}

static Value scan(fj_builder *b, const Arguments *a)
{
    return accumulate(b, a).updated;
}

fj_value fj_scan(fj_builder *builder, fj_op op, fj_value start, fj_value term, fj_value mask)
{
    return RUN(NEEDS_BLOCK, scan, .op = op, .x = start, .y = term, .mask = mask);
}

static Value exclusive_scan(fj_builder *b, const Arguments *a)
{
    return accumulate(b, a).old;
}

fj_value fj_exclusive_scan(fj_builder *builder, fj_op op, fj_value start, fj_value term,
                           fj_value mask)
{
    return RUN(NEEDS_BLOCK, exclusive_scan, .op = op, .x = start, .y = term, .mask = mask);
}

/* What is built up to end_guarded runs only if `mask`, which may be NULL, is true. */
static IrBlock *begin_guarded(fj_builder *b, IrValue *mask)
{
    if (!mask)
        return NULL;
    IrBlock *inside = ir_new_block(b->ir.function, NULL),
            *after = ir_new_block(b->ir.function, NULL);
    ir_condbr(&b->ir, mask, inside, after);
    b->ir.block = inside;
    return after;
}

static void end_guarded(fj_builder *b, IrBlock *after)
{
    if (!after)
        return;
    ir_br(&b->ir, after);
    b->ir.block = after;
}

static Value reduce_at(fj_builder *b, const Arguments *a)
{
    check_operation(b, a->op);
    Value pointer = builder_operand(b, a->x, CLASS_POINTER, "the pointer");
    Value index = builder_operand(b, a->y, CLASS_INTEGER, "the index");
    Value term = builder_operand(b, a->z, CLASS_ANY, "the term");
    IrBlock *after = begin_guarded(b, mask_of(b, a));
    Value cell = {.type = term.type,
                  .ir = builder_element(b, pointer, index, ir_size(term.type->stored)).ir};
    Value updated = builder_combine(b, a->op, builder_read_slot(&b->ir, cell), term);
    ir_store(&b->ir, cell.ir, builder_pack(&b->ir, updated));
    end_guarded(b, after);
    return (Value){0};
}

void fj_reduce_at(fj_builder *builder, fj_op op, fj_value pointer, fj_value index, fj_value term,
                  fj_value mask)
{
    RUN(NEEDS_BLOCK, reduce_at, .op = op, .x = pointer, .y = index, .z = term, .mask = mask);
}

static Value append(fj_builder *b, const Arguments *a)
{
    const Scope *loop = builder_innermost_loop(b);
    Value pointer = builder_operand(b, a->x, CLASS_POINTER, "the pointer");
    Value value = builder_operand(b, a->y, CLASS_ANY, "the value");
    Value zero = {.type = builder_type(b, FJ_I64, CLASS_SIGNED, "the result"),
                  .ir = ir_const(b->ir.function, IR_I64, 0)};
    Value slot = loop_variable(loop, zero);
    IrBlock *after = begin_guarded(b, mask_of(b, a));
    Value count = builder_read_slot(&b->ir, slot);
    ir_store(&b->ir, builder_element(b, pointer, count, ir_size(value.type->stored)).ir,
             builder_pack(&b->ir, value));
    ir_store(&b->ir, slot.ir, ir_binary_const(&b->ir, IR_ADD, count.ir, 1));
    end_guarded(b, after);
    return value_after(b, loop, slot);
}

fj_value fj_append(fj_builder *builder, fj_value pointer, fj_value value, fj_value mask)
{
    return RUN(NEEDS_BLOCK, append, .x = pointer, .y = value, .mask = mask);
}
