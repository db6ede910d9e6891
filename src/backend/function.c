/* A function's blocks. A phi is two locals: its predecessors write one, and its block begins by
 * copying that to the other, so all the phis of a block change at once. */
#include "backend/emitter.h"

#include "analysis/loops.h"

typedef struct {
    Emitter *e;
    JitBlock **starts, **ends; /* by block id; NULL for an unreachable one */
    JitPlace **incoming;       /* by a phi's id */
    const bool *is_fenced;     /* by block id; may be NULL */
} Body;

static bool is_extension(const IrValue *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT;
}

/* An index such as `a[i] - b[i]`. Its operands can be loaded wide, which spares the extension. */
static bool is_narrow_difference(const Emitter *e, const IrValue *x)
{
    return x->op == IR_SUB && cannot_wrap(e, x) && is_extension(x->operands[0]) &&
           is_extension(x->operands[1]);
}

static JitValue *sign_extended(Emitter *e, IrType type, const IrValue *x)
{
    return jit_cast(e, jit_int_type(e, ir_size(type), true), jit_integer(e, x, true));
}

static JitValue *emit_cast(Emitter *e, const IrValue *value)
{
    const IrValue *x = value->operands[0];
    if (value->op == IR_BITCAST || value->op == IR_PTRTOINT || value->op == IR_INTTOPTR)
        return emit_bitcast(e, value);
    if (ir_is_float(value->type) || ir_is_float(x->type))
        return emit_conversion(e, value);
    if (e->overflows[value->id])
        return emit_tested_arithmetic(e, value);
    if (value->op == IR_SEXT && is_narrow_difference(e, x))
        return jit_binary(e, GCC_JIT_BINARY_OP_MINUS, sign_extended(e, value->type, x->operands[0]),
                          sign_extended(e, value->type, x->operands[1]));
    if (value->op == IR_SEXT)
        return sign_extended(e, value->type, x);
    return jit_resize(e, value->type, jit_integer(e, x, false));
}

static JitValue *emit_own_form(Emitter *e, const IrValue *value)
{
    switch (value->op) {
    case IR_CALL:
        return emit_call(e, value);
    case IR_EXTRACT:
    case IR_INSERT:
        return emit_lane_access(e, value);
    case IR_MACHINE:
        return emit_machine(e, value);
    default:
        return emit_memory(e, value);
    }
}

/* NULL for an instruction without a result. */
static JitValue *emit_instruction(Emitter *e, const IrValue *value)
{
    switch (ir_ops[value->op].form) {
    case IR_FORM_INT:
        return emit_integer(e, value);
    case IR_FORM_FLOAT:
        return emit_real(e, value);
    case IR_FORM_COMPARE:
        return value->op == IR_ICMP ? emit_integer_compare(e, value) : emit_real_compare(e, value);
    case IR_FORM_SELECT:
        return emit_select(e, value);
    case IR_FORM_LONG:
        return emit_long_double(e, value);
    case IR_FORM_CAST:
        return emit_cast(e, value);
    default:
        return emit_own_form(e, value);
    }
}

/* GCC widens a counter only if it is signed all the way round its loop. */
static JitType *phi_type(Emitter *e, const IrValue *phi)
{
    for (uint32_t i = 0; i < phi->operand_count; i++)
        if (cannot_wrap(e, phi->operands[i]) && ir_bits(phi->type) > 1 && !ir_is_vector(phi->type))
            return jit_int_type(e, ir_size(phi->type), true);
    return jit_type(e, phi->type);
}

/* Whether `result` is a local already, which no later statement changes. */
static bool is_kept(const Emitter *e, const IrValue *value, const JitValue *result)
{
    return value->op == IR_MACHINE || value->op == IR_SELECT || value->op == IR_EXTRACT ||
           (value->op == IR_LOAD && !is_small_vector(value->type)) ||
           (value->op == IR_BITCAST && result == e->values[value->operands[0]->id]);
}

/* GCC may give a loaded vector no register, though some are free, and load it for each use. */
static bool might_be_reloaded(const Emitter *e, const IrValue *value)
{
    return value->op == IR_LOAD && in_vector_register(value->type) &&
           !is_small_vector(value->type) && e->uses[value->id] > 1 &&
           e->target->arch == ARCH_X86_64 && !e->target->mask_registers &&
           loop_of(e->loops, value->block);
}

static void emit_block(Body *body, const IrBlock *block)
{
    Emitter *e = body->e;
    IR_FOR_VALUES (value, block)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->block == block)
                e->uses[value->operands[i]->id]++;
    e->block = body->starts[block->id];
    if (body->is_fenced && body->is_fenced[block->id])
        gcc_jit_extended_asm_set_volatile_flag(
            gcc_jit_block_add_extended_asm(e->block, e->location, ""), true);
    for (const IrValue *value = block->first; value != block->last; value = value->next) {
        JitValue *result = NULL;
        if (is_alias(e, value))
            continue;
        jit_move_to(e, value->loc);
        if (value->op == IR_PHI) {
            body->incoming[value->id] = jit_local(e, phi_type(e, value));
            result = gcc_jit_lvalue_as_rvalue(body->incoming[value->id]);
        } else {
            result = emit_instruction(e, value);
            result = might_be_reloaded(e, value) ? jit_in_register(e, result) : result;
        }
        e->values[value->id] = !result || is_kept(e, value, result) ? result : jit_keep(e, result);
    }
    body->ends[block->id] = e->block;
}

static void feed_phi(Body *body, const IrValue *phi)
{
    Emitter *e = body->e;
    JitType *type = gcc_jit_rvalue_get_type(e->values[phi->id]);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        e->block = body->ends[phi->blocks[i]->id];
        jit_move_to(e, phi->blocks[i]->last->loc);
        if (e->block)
            jit_assign(e, body->incoming[phi->id],
                       jit_cast(e, type, emit_start_value(e, phi->operands[i])));
    }
}

static JitBlock *target_of(const Body *body, const IrValue *branch, uint32_t index)
{
    return body->starts[branch->blocks[index]->id];
}

static int rank_in_layout(const IrBlock *block)
{
    return block->cold ? -1 : block->in_line;
}

static void emit_conditional(Body *body, const IrValue *branch)
{
    Emitter *e = body->e;
    JitValue *condition = jit_value(e, branch->operands[0]);
    int lead = rank_in_layout(branch->blocks[0]) - rank_in_layout(branch->blocks[1]);
    if (lead) {
        JitValue *expected = jit_constant(e, jit_type(e, IR_I64), lead > 0);
        condition = jit_compare_const(e, IR_NE, JIT_BUILTIN(e, "expect", condition, expected), 0);
    }
    gcc_jit_block_end_with_conditional(e->block, e->location, condition, target_of(body, branch, 0),
                                       target_of(body, branch, 1));
}

/* libgccjit takes no case that is wider than a long. */
static void emit_comparisons(Body *body, const IrValue *branch)
{
    Emitter *e = body->e;
    for (uint32_t i = 1; i < branch->operand_count; i++) {
        JitValue *matches = jit_compare(e, IR_EQ, jit_value(e, branch->operands[0]),
                                        jit_value(e, branch->operands[i]));
        JitBlock *next = gcc_jit_function_new_block(e->function, NULL);
        gcc_jit_block_end_with_conditional(e->block, e->location, matches,
                                           target_of(body, branch, i), next);
        e->block = next;
    }
    gcc_jit_block_end_with_jump(e->block, e->location, target_of(body, branch, 0));
}

static void emit_switch(Body *body, const IrValue *branch)
{
    Emitter *e = body->e;
    const IrValue *x = branch->operands[0];
    uint32_t count = branch->operand_count - 1;
    if (count == 0 || x->type == IR_I128) {
        emit_comparisons(body, branch);
        return;
    }
    JitType *type = jit_int_type(e, x->type == IR_I64 ? 8 : 4, true);
    gcc_jit_case **cases = ARENA_ARRAY(e->arena, gcc_jit_case *, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = (uint64_t)ir_sign_extend(x->type, branch->operands[1 + i]->bits);
        JitValue *label = jit_constant(e, type, bits);
        cases[i] =
            gcc_jit_context_new_case(e->context, label, label, target_of(body, branch, 1 + i));
    }
    gcc_jit_block_end_with_switch(e->block, e->location, jit_cast(e, type, jit_integer(e, x, true)),
                                  target_of(body, branch, 0), (int)count, cases);
}

static void emit_terminator(Body *body, const IrValue *last)
{
    Emitter *e = body->e;
    e->block = body->ends[last->block->id];
    jit_move_to(e, last->loc);
    switch (last->op) {
    case IR_BR:
        gcc_jit_block_end_with_jump(e->block, e->location, target_of(body, last, 0));
        break;
    case IR_CONDBR:
        emit_conditional(body, last);
        break;
    case IR_SWITCH:
        emit_switch(body, last);
        break;
    case IR_RET:
        emit_return(e, last);
        break;
    default: /* A trap costs little, and is kinder than running on into other code. */
        gcc_jit_block_add_eval(e->block, e->location, JIT_BUILTIN(e, "trap", NULL));
        gcc_jit_block_end_with_jump(e->block, e->location, e->block);
    }
}

void emit_function(Emitter *e, const Profile *profile)
{
    IrFunction *function = profile->function;
    IrDominators tree = ir_find_dominators(e->arena, function);
    Body body = {e, ARENA_ARRAY(e->arena, JitBlock *, function->block_count),
                 ARENA_ARRAY(e->arena, JitBlock *, function->block_count),
                 ARENA_ARRAY(e->arena, JitPlace *, function->value_count),
                 lets_gcc_vectorize(e->unit->treatment) ? profile->is_fenced : NULL};
    e->uses = ARENA_ARRAY(e->arena, uint32_t, function->value_count);
    e->function = jit_prototype(e, function);
    e->loops = profile->loops;
    e->values = ARENA_ARRAY(e->arena, JitValue *, function->value_count);
    e->places = ARENA_ARRAY(e->arena, ObjectPlace, function->value_count);
    e->is_index = find_indices(e->arena, function);
    find_overflow_tests(e, function);
    IR_FOR_BLOCKS (block, function)
        if (ir_is_reachable(&tree, block))
            body.starts[block->id] = gcc_jit_function_new_block(e->function, NULL);
    e->block = body.starts[function->first->id];
    e->location = jit_location(e, function->loc);
    emit_parameters(e, function);
    emit_fixed_addresses(e, function);
    VEC_FOR (block, &tree.order)
        emit_block(&body, *block);
    VEC_FOR (block, &tree.order)
        IR_FOR_PHIS (phi, *block)
            feed_phi(&body, phi);
    VEC_FOR (block, &tree.order)
        emit_terminator(&body, (*block)->last);
}
