/* Statements and function bodies. What follows a jump goes into a block that nothing leads to,
 * and such blocks are dropped at the end. */
#include "cfront/lower/lowerer.h"

#include <string.h>

/* A range in a designator is set by a loop if it has this many elements, of so many items each. */
enum { LEAST_REPEATS = 128, LONGEST_PATTERN = 16 };

IrBlock *lower_new_block(Lowerer *l)
{
    return ir_new_block(l->b.function, NULL);
}

void lower_enter(Lowerer *l, IrBlock *block)
{
    ir_move_block_to_end(block);
    l->b.block = block;
}

static IrBlock *block_of(Lowerer *l, Label *label)
{
    if (!label->block)
        label->block = lower_new_block(l);
    return label->block;
}

static void fall_into(Lowerer *l, IrBlock *block)
{
    ir_br(&l->b, block);
    lower_enter(l, block);
}

static void clear(Lowerer *l, IrValue *address, uint64_t size)
{
    IrFunction *function = l->b.function;
    IrValue *operands[] = {address, ir_const(function, IR_I8, 0), ir_const(function, IR_I64, size)};
    ir_emit(&l->b, IR_MEMSET, IR_VOID, COUNT_OF(operands), operands);
}

static bool covers(const Initializer *initializer, uint64_t size)
{
    uint64_t covered = 0;
    VEC_FOR (item, &initializer->items)
        covered += item->field ? 0 : item->size;
    return !initializer->overlaps && covered == size;
}

static void set_items(Lowerer *l, IrValue *object, const InitItem *items, uint32_t count,
                      uint8_t flags)
{
    for (const InitItem *item = items; item < items + count; item++) {
        IrValue *value = item->value ? lower_value(l, item->value) : NULL;
        IrValue *address = ir_offset(&l->b, object, (int64_t)item->offset);
        if (item->field)
            lower_field_store(l, address, value, item->field, flags);
        else if (item->value)
            lower_store(l, address, value, item->value->type, flags);
        else
            clear(l, address, item->size);
    }
}

/* How often the first `length` items come again before `end`, each time moved as far. */
static uint32_t count_repeats(const InitItem *items, const InitItem *end, uint32_t length)
{
    const InitItem *next = items + length;
    for (const InitItem *like = items;
         next < end && next->value == like->value && next->size == like->size &&
         next->field == like->field &&
         next->offset - like->offset == items[length].offset - items->offset;
         like++)
        next++;
    return (uint32_t)(next - items) / length - 1;
}

/* Their values are shared, so the first time has evaluated them. */
static void repeat_items(Lowerer *l, IrValue *object, const InitItem *items, uint32_t length,
                         uint32_t repeats, uint8_t flags)
{
    uint64_t stride = items[length].offset - items->offset;
    IrBlock *before = l->b.block, *body = lower_new_block(l), *after = lower_new_block(l);
    fall_into(l, body);
    IrValue *done = ir_phi(body, IR_I64, l->b.loc), *next = ir_binary_const(&l->b, IR_ADD, done, 1);
    set_items(l, ir_binary(&l->b, IR_PTRADD, object, ir_binary_const(&l->b, IR_MUL, next, stride)),
              items, length, flags);
    ir_phi_add(done, ir_const(l->b.function, IR_I64, 0), before);
    ir_phi_add(done, next, l->b.block);
    ir_condbr(&l->b, ir_compare(&l->b, IR_LT, next, ir_const(l->b.function, IR_I64, repeats)), body,
              after);
    lower_enter(l, after);
}

static void initialize(Lowerer *l, Symbol *symbol)
{
    IrValue *slot = lower_address(l, symbol);
    uint8_t flags = type_qualifiers(symbol->type) & QUALIFIER_VOLATILE ? IR_VOLATILE : 0;
    if (!covers(symbol->initializer, type_size(symbol->type)))
        clear(l, slot, type_size(symbol->type));
    const InitItem *all = symbol->initializer->items.items;
    for (uint32_t at = 0, count = symbol->initializer->items.count; at < count;) {
        uint32_t length = 0, repeats = 0;
        while (repeats < LEAST_REPEATS && ++length <= LONGEST_PATTERN && at + length < count)
            repeats = count_repeats(all + at, all + count, length);
        if (repeats < LEAST_REPEATS) {
            set_items(l, slot, all + at++, 1, flags);
            continue;
        }
        set_items(l, slot, all + at, length, flags);
        repeat_items(l, slot, all + at, length, repeats, flags);
        at += length * (repeats + 1);
    }
}

static void lower_if(Lowerer *l, const Stmt *stmt)
{
    IrBlock *join = lower_new_block(l);
    for (; stmt && stmt->kind == STMT_IF; stmt = stmt->otherwise) {
        IrBlock *then = lower_new_block(l);
        IrBlock *otherwise = stmt->otherwise ? lower_new_block(l) : join;
        lower_branch(l, stmt->value, then, otherwise);
        lower_enter(l, then);
        lower_statement(l, stmt->body);
        ir_br(&l->b, join);
        lower_enter(l, otherwise);
    }
    if (stmt) {
        lower_statement(l, stmt);
        fall_into(l, join);
    }
}

static void lower_loop(Lowerer *l, const Stmt *loop)
{
    IrBlock *header = lower_new_block(l), *exit = block_of(l, loop->exit);
    fall_into(l, header);
    if (loop->value && !loop->tests_last) {
        IrBlock *body = lower_new_block(l);
        lower_branch(l, loop->value, body, exit);
        lower_enter(l, body);
    }
    lower_statement(l, loop->body);
    l->b.loc = loop->loc;
    fall_into(l, block_of(l, loop->again));
    if (loop->step)
        lower_value(l, loop->step);
    if (loop->tests_last)
        lower_branch(l, loop->value, header, exit);
    else
        ir_br(&l->b, header);
    /* Reports find a loop's line on these two branches. */
    header->last->loc = l->b.block->last->loc = loop->loc;
    lower_enter(l, exit);
}

/* Ends the present block with a binary search for `value` among sorted ranges. */
static void search_ranges(Lowerer *l, IrValue *value, const Case *ranges, uint32_t count,
                          IrBlock *fallback)
{
    enum { MOST_IN_A_ROW = 3 };
    IrBuilder *b = &l->b;
    if (count > MOST_IN_A_ROW) {
        uint32_t half = count / 2;
        IrBlock *below = lower_new_block(l), *above = lower_new_block(l);
        IrValue *middle = ir_const(b->function, value->type, ranges[half].value);
        ir_condbr(b, ir_compare(b, IR_LT, value, middle), below, above);
        lower_enter(l, below);
        search_ranges(l, value, ranges, half, fallback);
        lower_enter(l, above);
        search_ranges(l, value, ranges + half, count - half, fallback);
        return;
    }
    for (const Case *range = ranges; range < ranges + count; range++) {
        IrBlock *next = lower_new_block(l);
        IrValue *offset = ir_binary_const(b, IR_SUB, value, range->value);
        ir_condbr(b, ir_compare(b, IR_LE, offset, ir_const(b->function, value->type, range->span)),
                  block_of(l, range->label), next);
        lower_enter(l, next);
    }
    ir_br(b, fallback);
}

static void lower_switch(Lowerer *l, const Stmt *stmt)
{
    IrValue *value = lower_value(l, stmt->value);
    uint32_t count = stmt->cases.count;
    IrValue **cases = ARENA_ARRAY(l->scratch, IrValue *, count);
    IrBlock **targets = ARENA_ARRAY(l->scratch, IrBlock *, count);
    for (uint32_t i = 0; i < count; i++) {
        cases[i] = ir_const(l->b.function, value->type, stmt->cases.items[i].value);
        targets[i] = block_of(l, stmt->cases.items[i].label);
    }
    l->b.loc = stmt->loc;
    IrBlock *fallback = block_of(l, stmt->fallback ? stmt->fallback : stmt->exit);
    IrBlock *search = stmt->ranges.count ? lower_new_block(l) : NULL;
    ir_switch(&l->b, value, search ? search : fallback, count, cases, targets);
    if (search) {
        lower_enter(l, search);
        search_ranges(l, value, stmt->ranges.items, stmt->ranges.count, fallback);
    }
    lower_enter(l, lower_new_block(l));
    lower_statement(l, stmt->body);
    fall_into(l, block_of(l, stmt->exit));
}

/* `value` is NULL where the function gives none. */
static void leave_function(Lowerer *l, IrValue *value)
{
    IrType type = l->b.function->signature.result.type;
    if (type == IR_VOID)
        ir_ret(&l->b, NULL);
    else
        ir_ret(&l->b, value ? value : ir_undef(l->b.function, type));
}

static void lower_return(Lowerer *l, const Stmt *stmt)
{
    IrValue *value = stmt->value ? lower_value(l, stmt->value) : NULL;
    l->b.loc = stmt->loc;
    if (stmt->value && type_is_record(stmt->value->type))
        lower_store(l, l->b.function->params[0], value, stmt->value->type, 0);
    leave_function(l, value);
    lower_enter(l, lower_new_block(l));
}

void lower_statement(Lowerer *l, const Stmt *stmt)
{
    l->b.loc = stmt->loc;
    switch (stmt->kind) {
    case STMT_BLOCK:
        VEC_FOR (item, &stmt->items)
            lower_statement(l, *item);
        break;
    case STMT_EXPRESSION:
        lower_value(l, stmt->value);
        break;
    case STMT_INITIALIZE:
        initialize(l, stmt->symbol);
        break;
    case STMT_IF:
        lower_if(l, stmt);
        break;
    case STMT_LOOP:
        lower_loop(l, stmt);
        break;
    case STMT_SWITCH:
        lower_switch(l, stmt);
        break;
    case STMT_LABEL:
        fall_into(l, block_of(l, stmt->label));
        break;
    case STMT_GOTO:
        ir_br(&l->b, block_of(l, stmt->label));
        lower_enter(l, lower_new_block(l));
        break;
    case STMT_RETURN:
        lower_return(l, stmt);
        break;
    case STMT_REGION:
        lower_region(l, stmt);
        break;
    }
}

static void receive_params(Lowerer *l, const CType *type)
{
    IrValue **values = l->b.function->params + (type_is_record(type->base) ? 1 : 0);
    VEC_FOR (item, &type->prototype->params) {
        Symbol *param = *item;
        IrParam *passed = &l->b.function->signature.params.items[(*values)->index];
        passed->name =
            param->name ? arena_format(l->b.function->module->arena, "%s", param->name) : NULL;
        passed->is_bool = param->type->kind == TYPE_BOOL;
        l->b.loc = param->loc;
        if (type_is_record(param->type))
            param->slot = *values++;
        else
            ir_store(&l->b, lower_address(l, param), *values++);
    }
    VEC_FOR (length, &type->prototype->lengths)
        lower_value(l, *length);
}

static void drop_unreachable_blocks(Lowerer *l, IrFunction *function)
{
    bool *reached = ARENA_ARRAY(l->scratch, bool, function->block_count);
    IrBlocks work = {0};
    reached[function->first->id] = true;
    VEC_PUSH(l->scratch, &work, function->first);
    while (work.count) {
        const IrValue *branch = VEC_POP(&work)->last;
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (!reached[branch->blocks[i]->id]) {
                reached[branch->blocks[i]->id] = true;
                VEC_PUSH(l->scratch, &work, branch->blocks[i]);
            }
    }
    IR_FOR_BLOCKS (block, function) {
        if (reached[block->id])
            continue;
        for (uint32_t i = 0; i < block->last->block_count; i++)
            if (reached[block->last->blocks[i]->id])
                ir_move_phi_source(block->last->blocks[i], block, NULL);
        ir_remove_block(block);
    }
}

void lower_finish(Lowerer *l, IrValue *result)
{
    leave_function(l, result);
    drop_unreachable_blocks(l, l->b.function);
    ir_find_preds(l->b.function);
}

void lower_body(Lowerer *l, const Symbol *function)
{
    IrFunction *ir = function->function;
    l->b = (IrBuilder){ir, ir_new_block(ir, NULL), NULL, function->loc};
    receive_params(l, function->type);
    lower_statement(l, function->body);
    l->b.loc = function->end;
    bool is_main = strcmp(function->name, "main") == 0 && ir->signature.result.type == IR_I32;
    lower_finish(l, is_main ? ir_const(ir, IR_I32, 0) : NULL);
}
