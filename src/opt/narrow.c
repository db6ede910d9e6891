/* Narrowing that spans whole chains and cycles, which the local rules of opt_simplify cannot see.
 * Those rules then cancel the casts that are left here. */
#include "opt/edit.h"
#include "opt/opt.h"
#include "opt/rules/scalar.h"

static uint32_t first_data_operand(const IrValue *value)
{
    return value->op == IR_SELECT;
}

static bool is_wide_integer(IrType type)
{
    return ir_is_int(type) && !ir_is_vector(type) && type != IR_I1;
}

/* Whether the result is 0 or 1 whenever the operands are. */
static bool keeps_flags(const IrValue *value)
{
    IrOp op = value->op;
    return is_wide_integer(value->type) &&
           (op == IR_PHI || op == IR_SELECT || op == IR_AND || op == IR_OR || op == IR_XOR);
}

static bool is_flag_source(const IrValue *value)
{
    return (value->op == IR_CONST && value->bits <= 1) ||
           (value->op == IR_ZEXT && value->operands[0]->type == IR_I1);
}

typedef struct User {
    IrValue *value;
    struct User *next;
} User;

/* Assumes that every candidate is a flag, and withdraws that from whatever depends on a value that
 * is none. Returns a mark by value id. */
static bool *find_flags(Arena *scratch, const IrFunction *function, IrValues candidates)
{
    bool *is_flag = ARENA_ARRAY(scratch, bool, function->value_count);
    User **users = ARENA_ARRAY(scratch, User *, function->value_count);
    IrValues refuted = {0};
    VEC_FOR (candidate, &candidates) {
        IrValue *value = *candidate;
        is_flag[value->id] = true;
        for (uint32_t i = first_data_operand(value); i < value->operand_count; i++) {
            const IrValue *operand = value->operands[i];
            if (keeps_flags(operand))
                users[operand->id] =
                    arena_copy(scratch, &(User){value, users[operand->id]}, sizeof(User));
            else if (!is_flag_source(operand))
                VEC_PUSH(scratch, &refuted, value);
        }
    }
    while (refuted.count > 0) {
        uint32_t id = VEC_POP(&refuted)->id;
        for (const User *user = users[id]; is_flag[id] && user; user = user->next)
            VEC_PUSH(scratch, &refuted, user->value);
        is_flag[id] = false;
    }
    return is_flag;
}

static bool narrow_flags(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    IrValues candidates = {0}, narrowed = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (keeps_flags(value))
                VEC_PUSH(scratch, &candidates, value);
    if (candidates.count == 0)
        return false;
    const bool *is_flag = find_flags(scratch, function, candidates);
    VEC_FOR (candidate, &candidates) {
        IrValue *wide = *candidate;
        if (!is_flag[wide->id])
            continue;
        IrValue *bit = ir_copy_value(function, wide);
        bit->type = IR_I1;
        ir_insert(wide->block, wide, bit);
        IrBuilder b = ir_builder_before(wide->op == IR_PHI ? edit_body(wide->block) : wide);
        ir_replace(wide, ir_cast(&b, IR_ZEXT, wide->type, bit));
        VEC_PUSH(scratch, &narrowed, bit);
    }
    VEC_FOR (bit, &narrowed)
        for (uint32_t i = first_data_operand(*bit); i < (*bit)->operand_count; i++) {
            const IrValue *source = ir_resolve((*bit)->operands[i]);
            (*bit)->operands[i] = source->op == IR_CONST ? ir_const(function, IR_I1, source->bits)
                                                         : source->operands[0];
        }
    if (narrowed.count > 0)
        ir_apply_replacements(function);
    return narrowed.count > 0;
}

typedef struct {
    ScalarHost scalar;
    IrValues work; /* truncations */
} Pusher;

static void *build(RuleHost *host, const RuleView *model)
{
    Pusher *p = (Pusher *)host;
    IrValue *value = rules_emit(&p->scalar.builder, model);
    if (value->op == IR_TRUNC)
        VEC_PUSH(p->scalar.builder.function->module->scratch, &p->work, value);
    return value;
}

/* An operation whose only use is a truncation is done on truncated operands, if a rule allows. */
static bool push_truncations(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Pusher p = {.scalar = rules_scalar_host()};
    p.scalar.host.build = build;
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (value->op == IR_TRUNC && is_wide_integer(value->type))
                VEC_PUSH(scratch, &p.work, value);
    if (p.work.count == 0)
        return false;
    const uint32_t *uses = ir_count_uses(scratch, function), counted = function->value_count;
    bool changed = false;
    while (p.work.count > 0) {
        IrValue *truncation = VEC_POP(&p.work), *wide = truncation->operands[0];
        if (!wide->block || wide->id >= counted || uses[wide->id] != 1)
            continue;
        p.scalar.builder = ir_builder_before(wide);
        IrValue *narrow =
            rules_rewrite(scratch, &p.scalar.host, RULES_NARROW_SCALAR, truncation, IR_VOID);
        if (!narrow)
            continue;
        ir_replace(truncation, narrow);
        ir_remove(wide);
        changed = true;
    }
    ir_apply_replacements(function);
    return changed;
}

bool opt_narrow(IrFunction *function)
{
    bool changed = narrow_flags(function);
    return push_truncations(function) || changed;
}
