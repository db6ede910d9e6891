/* The state holds what the loop's variables would be had they started as neutral. The function's
 * own start values enter once, in `finish`. */
#include "parallel/mergeable.h"

#include "ir/atomic.h"
#include "ir/clone.h"
#include "opt/edit.h"
#include "opt/opt.h"
#include "parallel/calls.h"
#include "parallel/split.h"

/* Starts the exported function NAME_`part`. */
static IrBuilder define_part(const Split *s, const char *part, IrSignature signature)
{
    IrModule *module = s->function->module;
    const char *name = arena_format(module->arena, "%s_%s", s->function->name, part);
    const IrFunction *other = ir_find_function(module, name);
    if (other || ir_find_global(module, name))
        diag_fail(module->arena->diag, other ? other->loc : s->function->loc,
                  "--mergeable needs the name '%s'", name);
    IrBuilder b = calls_define(module, name, signature, s->function->loc);
    b.function->exported = true;
    return b;
}

/* Up to three parameters: a pointer, and then either a pointer or two numbers. */
static IrSignature leading(const Split *s, IrType result, unsigned count)
{
    const IrType params[] = {IR_PTR, count == 2 ? IR_PTR : IR_I64, IR_I64};
    return calls_signature(s->function->module->arena, result, count, params);
}

static IrValue *load_slot(IrBuilder *b, IrValue *state, const Slot *slot)
{
    IrType type = slot->phi->type;
    IrValue *value = ir_load(b, type == IR_I1 ? IR_I8 : type, ir_offset(b, state, slot->offset));
    return ir_cast(b, IR_TRUNC, type, value);
}

static void store_slot(IrBuilder *b, IrValue *state, const Slot *slot, IrValue *value)
{
    ir_store(b, ir_offset(b, state, slot->offset),
             value->type == IR_I1 ? ir_cast(b, IR_ZEXT, IR_I8, value) : value);
}

/* Values by the offset of their slot. */
static IrValue **new_values(const Split *s)
{
    return ARENA_ARRAY(s->function->module->scratch, IrValue *, s->size);
}

static IrValue **load_state(IrBuilder *b, const Split *s, IrValue *state)
{
    IrValue **values = new_values(s);
    VEC_FOR (slot, &s->slots)
        values[(*slot)->offset] = load_slot(b, state, *slot);
    return values;
}

static Summary summary_of(IrBuilder *b, const Slot *slot, IrValue **values)
{
    return (Summary){values[slot->offset], slot->best ? values[slot->best->offset] : NULL,
                     slot->taken ? ir_cast(b, IR_TRUNC, IR_I1, values[slot->taken->offset]) : NULL};
}

static IrValue *merge(IrBuilder *b, const Slot *slot, IrValue **earlier, IrValue **later)
{
    if (!slot->reduction)
        return ir_binary(b, IR_OR, earlier[slot->offset], later[slot->offset]);
    Summary first = summary_of(b, slot, earlier);
    return reduction_merge(b, slot->reduction, first, summary_of(b, slot, later));
}

static void export_size_and_init(const Split *s)
{
    IrBuilder b = define_part(s, "state_size", leading(s, IR_I64, 0));
    ir_ret(&b, ir_const(b.function, IR_I64, s->size));

    b = define_part(s, "init", leading(s, IR_VOID, 1));
    IrValue *state = b.function->params[0];
    IrValue *clear[] = {state, ir_const(b.function, IR_I8, 0),
                        ir_const(b.function, IR_I64, s->size)};
    ir_emit(&b, IR_MEMSET, IR_VOID, COUNT_OF(clear), clear);
    VEC_FOR (slot, &s->slots)
        if ((*slot)->reduction)
            store_slot(&b, state, *slot, reduction_identity(b.function, (*slot)->reduction));
    ir_ret(&b, NULL);
}

static void export_combine(const Split *s)
{
    IrBuilder b = define_part(s, "combine", leading(s, IR_VOID, 2));
    IrValue **earlier = load_state(&b, s, b.function->params[0]);
    IrValue **later = load_state(&b, s, b.function->params[1]);
    VEC_FOR (slot, &s->slots)
        store_slot(&b, b.function->params[0], *slot, merge(&b, *slot, earlier, later));
    ir_ret(&b, NULL);
}

/* Atomic combining */

static IrValue *compare_and_swap(IrBuilder *b, IrValue *pointer, IrValue *old, IrValue *value)
{
    IrModule *module = b->function->module;
    const char *name =
        arena_format(module->arena, IR_COMPARE_AND_SWAP "%u", (unsigned)ir_size(old->type));
    const IrType params[] = {IR_PTR, old->type, old->type};
    IrFunction *callee = ir_find_function(module, name);
    if (!callee)
        callee = ir_new_function(
            module, name, calls_signature(module->arena, old->type, COUNT_OF(params), params));
    return calls_emit(b, callee, (IrValue *[]){pointer, old, value});
}

/* Starts from a guess of zero, as a failed swap tells the true value. */
static void merge_atomically(IrBuilder *b, const Slot *slot)
{
    IrValue *later = load_slot(b, b->function->params[1], slot);
    IrValue *pointer = ir_offset(b, b->function->params[0], slot->offset);
    IrType type = later->type, bits = ir_int_type(type == IR_I1 ? 8 : ir_bits(type));
    IrBlock *again = ir_new_block(b->function, NULL), *done = ir_new_block(b->function, NULL);
    IrValue *guess = ir_phi(again, bits, b->loc);
    ir_phi_add(guess, ir_const(b->function, bits, 0), b->block);
    ir_br(b, again);
    b->block = again;
    IrValue *earlier = ir_cast(b, type == IR_I1 ? IR_TRUNC : IR_BITCAST, type, guess);
    IrValue *merged =
        reduction_merge(b, slot->reduction, (Summary){.value = earlier}, (Summary){.value = later});
    merged = ir_cast(b, type == IR_I1 ? IR_ZEXT : IR_BITCAST, bits, merged);
    IrValue *found = compare_and_swap(b, pointer, guess, merged);
    ir_phi_add(guess, found, again);
    ir_condbr(b, ir_compare(b, IR_EQ, found, guess), done, again);
    b->block = done;
}

static void export_combine_atomic(const Split *s)
{
    VEC_FOR (slot, &s->slots)
        if (!(*slot)->reduction || !((*slot)->reduction->traits & PERMITS_ATOMIC_MERGING))
            return;
    IrBuilder b = define_part(s, "combine_atomic", leading(s, IR_VOID, 2));
    VEC_FOR (slot, &s->slots)
        merge_atomically(&b, *slot);
    ir_ret(&b, NULL);
    ir_find_preds(b.function);
}

/* The parts that are made of the function's own code */

/* The function's parameters follow those of `signature`. Returns the place before the loop. */
static IrBuilder copy_as_part(const Split *s, const char *part, IrSignature signature,
                              IrClone *clone)
{
    const IrSignature *own = &s->function->signature;
    bool has_result = own->params.count && own->params.items[0].is_result;
    uint32_t first = signature.params.count - has_result;
    for (uint32_t i = has_result; i < own->params.count; i++)
        VEC_PUSH(s->function->module->arena, &signature.params, own->params.items[i]);
    IrBuilder b = define_part(s, part, signature);
    ir_remove_block(b.block);
    *clone = (IrClone){.from = s->function, .to = b.function};
    for (uint32_t i = 0; i < own->params.count; i++)
        ir_clone_set(clone, s->function->params[i],
                     b.function->params[i < has_result ? 0 : first + i]);
    ir_clone_blocks(clone, ir_list_blocks(s->function), NULL);
    return ir_builder_before(ir_cloned_block(clone, s->loop->preheader)->last);
}

static IrValue *as_number(IrBuilder *b, IrValue *x)
{
    return x->type == IR_PTR ? ir_cast(b, IR_PTRTOINT, IR_I64, x) : x;
}

/* An induction's value in iteration `times`. */
static IrValue *induction_at(IrBuilder *b, const Split *s, const IrClone *clone, IrValue *phi,
                             IrValue *times)
{
    Step step;
    induction_known(s->inductions, phi, &step);
    IrValue *start = ir_cloned(clone, ir_phi_value(phi, s->loop->preheader));
    IrValue *distance = ir_binary_const(b, IR_MUL, times, (IrBits)step.scale);
    if (step.factor)
        distance = ir_binary(b, IR_MUL, distance,
                             ir_resize(b, IR_I64, ir_cloned(clone, step.factor), true));
    if (phi->type == IR_PTR)
        return ir_binary(b, IR_PTRADD, start, distance);
    return ir_binary(b, IR_ADD, start, ir_resize(b, phi->type, distance, true));
}

/* How often the loop runs, once it is entered. */
static IrValue *trip_count(IrBuilder *b, const Split *s, const IrClone *clone)
{
    const Counter *counter = &s->inductions->counter;
    IrValue *times = ir_const(b->function, IR_I64, counter->value != s->counted);
    IrValue *first = induction_at(b, s, clone, s->counted, times);
    IrValue *bound = ir_cloned(clone, counter->bound);
    IrValue *goes_on = ir_compare(b, counter->predicate, first, bound);
    bool rises = counter->step > 0;
    IrValue *distance = ir_binary(b, IR_SUB, as_number(b, rises ? bound : first),
                                  as_number(b, rises ? first : bound));
    distance = ir_binary_const(b, IR_SUB, ir_resize(b, IR_I64, distance, false),
                               !(counter->predicate & IR_EQ));
    IrValue *more =
        ir_binary_const(b, IR_UDIV, distance, (IrBits)(rises ? counter->step : -counter->step));
    return ir_select(b, goes_on, ir_binary_const(b, IR_ADD, more, 2),
                     ir_const(b->function, IR_I64, 1));
}

static void set_start(const Split *s, const IrClone *clone, IrValue *phi, IrValue *start)
{
    IrValue *copy = ir_cloned(clone, phi);
    for (uint32_t i = 0; i < phi->operand_count; i++)
        if (phi->blocks[i] == s->loop->preheader)
            copy->operands[i] = start;
}

static IrBuilder replace_branch(IrBlock *block)
{
    IrBuilder b = {block->function, block, NULL, block->last->loc};
    ir_remove(block->last);
    return b;
}

/* Makes the loop run from `begin` to below `end`, and go on to `done`. */
static void count_range(const Split *s, const IrClone *clone, IrValue *begin, IrValue *end,
                        IrBlock *done)
{
    IrBlock *header = ir_cloned_block(clone, s->loop->header);
    IrBuilder b = replace_branch(ir_cloned_block(clone, s->loop->latch));
    IrValue *counter = ir_phi(header, IR_I64, b.loc);
    IrValue *next = ir_binary_const(&b, IR_ADD, counter, 1);
    next->flags |= IR_NSW;
    ir_phi_add(counter, begin, ir_cloned_block(clone, s->loop->preheader));
    ir_phi_add(counter, next, b.block);
    ir_condbr(&b, ir_compare(&b, IR_LT | IR_SIGNED, next, end), header, done);
}

/* Every way past the loop returns at once. */
static void drop_all_after_loop(const Split *s, const IrClone *clone)
{
    IR_FOR_BLOCKS (block, s->function) {
        if (s->before_loop[block->id])
            continue;
        IrBuilder b = replace_branch(ir_cloned_block(clone, block));
        IR_FOR_VALUES (value, b.block)
            ir_remove(value);
        ir_ret(&b, NULL);
    }
}

static void export_accumulate(const Split *s)
{
    IrClone clone;
    IrBuilder b = copy_as_part(s, "accumulate", leading(s, IR_VOID, 3), &clone);
    IrValue *state = b.function->params[0];
    IrValue *begin = ir_binary_const(&b, IR_SMAX, b.function->params[1], 0);
    IrValue *end = ir_binary(&b, IR_SMIN, b.function->params[2], trip_count(&b, s, &clone));
    Step step;
    IR_FOR_PHIS (phi, s->loop->header)
        if (induction_known(s->inductions, phi, &step))
            set_start(s, &clone, phi, induction_at(&b, s, &clone, phi, begin));
    VEC_FOR (slot, &s->slots)
        set_start(s, &clone, (*slot)->phi, load_slot(&b, state, *slot));
    drop_all_after_loop(s, &clone);
    b = replace_branch(b.block);
    ir_condbr(&b, ir_compare(&b, IR_LT | IR_SIGNED, begin, end),
              ir_cloned_block(&clone, s->loop->header), ir_cloned_block(&clone, s->exit));

    b.block = ir_new_block(b.function, NULL);
    count_range(s, &clone, begin, end, b.block);
    VEC_FOR (slot, &s->slots)
        store_slot(&b, state, *slot, ir_cloned(&clone, (*slot)->update));
    ir_ret(&b, NULL);
    ir_find_preds(b.function);
    opt_simplify_cfg(b.function);
}

/* A struct that is returned is the first parameter, and stays so. */
static IrSignature finish_signature(const Split *s)
{
    const IrSignature *own = &s->function->signature;
    Arena *arena = s->function->module->arena;
    IrSignature signature = {.result = own->result};
    if (own->params.count && own->params.items[0].is_result)
        VEC_PUSH(arena, &signature.params, own->params.items[0]);
    VEC_PUSH(arena, &signature.params, (IrParam){.type = IR_PTR});
    return signature;
}

static void export_finish(const Split *s)
{
    IrClone clone;
    IrSignature signature = finish_signature(s);
    IrBuilder b = copy_as_part(s, "finish", signature, &clone);
    IrValue **state = load_state(&b, s, b.function->params[signature.params.count - 1]);
    IrValue **start = new_values(s);
    VEC_FOR (slot, &s->slots)
        start[(*slot)->offset] = ir_cloned(&clone, (*slot)->start);
    IrValue **results = new_values(s);
    VEC_FOR (slot, &s->slots)
        results[(*slot)->offset] = merge(&b, *slot, start, state);
    VEC_FOR (slot, &s->slots)
        ir_replace(ir_cloned(&clone, (*slot)->update), results[(*slot)->offset]);

    IrBlock *exit = ir_cloned_block(&clone, s->exit);
    ir_move_phi_source(exit, ir_cloned_block(&clone, s->loop->latch), b.block);
    edit_jump(b.block, exit);
    VEC_FOR (block, &s->loop->blocks)
        ir_remove_block(ir_cloned_block(&clone, *block));
    ir_apply_replacements(b.function);
    ir_find_preds(b.function);
}

void mergeable_export(IrModule *module, const char *name)
{
    IrFunction *function = ir_find_function(module, name);
    if (!function || !function->exported)
        diag_fail(module->arena->diag, NO_LOC, "--mergeable: no function '%s' is exported", name);
    Split split = split_function(function);
    export_size_and_init(&split);
    export_accumulate(&split);
    export_combine(&split);
    export_combine_atomic(&split);
    export_finish(&split);
}
