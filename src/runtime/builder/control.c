/* Variables, branches and loops. */
#include "runtime/builder/builder.h"

static const char *const endings[] = {
    [SCOPE_FUNCTION] = "fj_end_function",
    [SCOPE_THEN] = "fj_end_if",
    [SCOPE_ELSE] = "fj_end_if",
    [SCOPE_LOOP] = "fj_end_loop",
};

Scope *builder_open(fj_builder *b, ScopeKind kind)
{
    Scope *scope = ARENA_NEW(&b->arena, Scope);
    *scope = (Scope){.kind = kind,
                     .outer = b->scope,
                     .depth = b->scope ? b->scope->depth + 1 : 0,
                     .before = b->ir.block};
    return b->scope = scope;
}

Scope *builder_close(fj_builder *b, ScopeKind kind)
{
    Scope *scope = b->scope;
    if (scope->kind != kind)
        builder_fail(b, "%s is due here", endings[scope->kind]);
    scope->ended = true;
    b->scope = scope->outer;
    return scope;
}

static IrBlock *new_block(fj_builder *b)
{
    return ir_new_block(b->ir.function, NULL);
}

Value builder_new_slot(IrBuilder *ir, Value initial)
{
    unsigned size = ir_size(initial.type->stored);
    IrValue *slot = ir_alloca(ir, size, size);
    ir_store(ir, slot, builder_pack(ir, initial));
    return (Value){.type = initial.type, .ir = slot, .is_variable = true};
}

Value builder_read_slot(IrBuilder *ir, Value slot)
{
    return builder_unpack(ir, slot.type, ir_load(ir, slot.type->stored, slot.ir));
}

static Value new_variable(fj_builder *b, const Arguments *a)
{
    return builder_new_slot(&b->ir, builder_operand(b, a->x, CLASS_ANY, "the initial value"));
}

fj_value fj_variable(fj_builder *builder, fj_value initial)
{
    return RUN(NEEDS_BLOCK, new_variable, .x = initial);
}

static Value get(fj_builder *b, const Arguments *a)
{
    return builder_read_slot(&b->ir, builder_variable(b, a->x));
}

fj_value fj_get(fj_builder *builder, fj_value variable)
{
    return RUN(NEEDS_BLOCK, get, .x = variable);
}

static Value set(fj_builder *b, const Arguments *a)
{
    Value slot = builder_variable(b, a->x);
    Value value = builder_operand_like(b, a->y, slot.type, "the value");
    ir_store(&b->ir, slot.ir, builder_pack(&b->ir, value));
    return (Value){0};
}

void fj_set(fj_builder *builder, fj_value variable, fj_value value)
{
    RUN(NEEDS_BLOCK, set, .x = variable, .y = value);
}

/* Goes on in a new block if `condition` holds, and to the scope's `next` if not. */
static void branch(fj_builder *b, Scope *scope, IrValue *condition)
{
    IrBlock *inside = new_block(b);
    scope->next = new_block(b);
    ir_condbr(&b->ir, condition, inside, scope->next);
    b->ir.block = inside;
}

static Value begin_if(fj_builder *b, const Arguments *a)
{
    Value condition = builder_operand(b, a->x, CLASS_BOOL, "the condition");
    branch(b, builder_open(b, SCOPE_THEN), condition.ir);
    return (Value){0};
}

void fj_begin_if(fj_builder *builder, fj_value condition)
{
    RUN(NEEDS_BLOCK, begin_if, .x = condition);
}

static Value begin_else(fj_builder *b, const Arguments *a)
{
    (void)a;
    const Scope *then = builder_close(b, SCOPE_THEN);
    builder_open(b, SCOPE_ELSE)->then_end = b->ir.block;
    b->ir.block = then->next;
    return (Value){0};
}

void fj_else(fj_builder *builder)
{
    RUN(NEEDS_FUNCTION, begin_else, 0);
}

static Value end_if(fj_builder *b, const Arguments *a)
{
    if (b->scope->kind == SCOPE_THEN)
        begin_else(b, a);
    IrBlock *ends[] = {builder_close(b, SCOPE_ELSE)->then_end, b->ir.block};
    IrBlock *join = ends[0] || ends[1] ? new_block(b) : NULL;
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        b->ir.block = ends[i];
        if (ends[i])
            ir_br(&b->ir, join);
    }
    b->ir.block = join;
    return (Value){0};
}

void fj_end_if(fj_builder *builder)
{
    RUN(NEEDS_FUNCTION, end_if, 0);
}

static Value begin_loop(fj_builder *b, const Arguments *a)
{
    Value from = builder_operand(b, a->x, CLASS_INTEGER, "the first index");
    Value to = builder_operand_like(b, a->y, from.type, "the bound");
    Scope *loop = builder_open(b, SCOPE_LOOP);
    IrBlock *header = new_block(b);
    ir_br(&b->ir, header);
    b->ir.block = header;
    loop->is_signed = from.type->class == CLASS_SIGNED;
    loop->index = ir_phi(header, from.type->ir, NO_LOC);
    ir_phi_add(loop->index, from.ir, loop->before);
    branch(b, loop,
           ir_compare(&b->ir, IR_LT | (loop->is_signed ? IR_SIGNED : 0), loop->index, to.ir));
    return (Value){.type = from.type, .ir = loop->index};
}

fj_value fj_begin_loop(fj_builder *builder, fj_value from, fj_value to)
{
    return RUN(NEEDS_BLOCK, begin_loop, .x = from, .y = to);
}

static Value end_loop(fj_builder *b, const Arguments *a)
{
    (void)a;
    const Scope *loop = builder_close(b, SCOPE_LOOP);
    if (b->ir.block) {
        IrValue *next = ir_binary_const(&b->ir, IR_ADD, loop->index, 1);
        next->flags |= loop->is_signed ? IR_NSW : 0;
        ir_phi_add(loop->index, next, b->ir.block);
        ir_br(&b->ir, loop->index->block);
    }
    b->ir.block = loop->next;
    return (Value){0};
}

void fj_end_loop(fj_builder *builder)
{
    RUN(NEEDS_FUNCTION, end_loop, 0);
}

const Scope *builder_innermost_loop(fj_builder *b)
{
    for (const Scope *scope = b->scope; scope; scope = scope->outer)
        if (scope->kind == SCOPE_LOOP)
            return scope;
    builder_fail(b, "no loop has been begun");
}

static Value leave_loop(fj_builder *b, const Arguments *a)
{
    (void)a;
    ir_br(&b->ir, builder_innermost_loop(b)->next);
    b->ir.block = NULL;
    return (Value){0};
}

void fj_break(fj_builder *builder)
{
    RUN(NEEDS_BLOCK, leave_loop, 0);
}
