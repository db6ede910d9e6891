/* Visits each instruction after its operands, applies the rules, and numbers what is left, so that
 * a value is replaced by an equal one that dominates it. Vector values are only numbered. */
#include "analysis/address.h"
#include "ir/evaluate.h"
#include "opt/edit.h"
#include "opt/folder.h"
#include "opt/opt.h"

enum { MAX_OPERANDS = 4, MAX_DEPTH = 24 };

struct Folder {
    IrBuilder builder;
    Arena *scratch;
    IrDominators tree;
    Addresses *addresses;
    Map numbered;
    VEC(uint32_t) uses; /* by value id; dead values count until the pass ends */
    unsigned depth;     /* of rules that build values to which rules apply */
};

static uint32_t *uses_of(Folder *f, const IrValue *value)
{
    while (f->uses.count <= value->id)
        VEC_PUSH(f->scratch, &f->uses, 0);
    return &f->uses.items[value->id];
}

bool fold_has_one_use(Folder *f, const IrValue *value)
{
    return *uses_of(f, value) <= 1;
}

static IrValue *evaluate(Folder *f, const IrValue *value)
{
    IrBits operands[MAX_OPERANDS], result = 0;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (value->operands[i]->op != IR_CONST)
            return NULL;
        operands[i] = value->operands[i]->bits;
    }
    return ir_evaluate(value, operands, &result) ? fold_const(f, value->type, result) : NULL;
}

static IrValue *load_constant(Folder *f, const IrValue *load)
{
    Address address = address_of(f->addresses, load->operands[0]);
    const IrValue *base = address.origin->base;
    unsigned size = ir_size(load->type);
    const IrGlobal *global = base->op == IR_GLOBAL ? base->global : NULL;
    if (!global || load->flags & IR_VOLATILE || !global->constant || global->external ||
        global->relocations.count > 0)
        return NULL;
    if (address.origin->term_count == 1)
        return fold_counting_table(f, load, address);
    if (address.origin->term_count > 0 || !address_is_readable(f->addresses, address, size))
        return NULL;
    IrBits bits = 0;
    for (unsigned i = size; global->bytes && i-- > 0;)
        bits = bits << 8 | global->bytes[address.offset + i];
    return fold_const(f, load->type, bits);
}

/* An undefined operand may be taken to equal the others, where they are available. */
static IrValue *only_phi_value(Folder *f, const IrValue *phi)
{
    IrValue *only = NULL;
    bool undefined = false;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        IrValue *operand = phi->operands[i];
        undefined |= operand->op == IR_UNDEF;
        if (operand == phi || operand == only || operand->op == IR_UNDEF)
            continue;
        if (only)
            return NULL;
        only = operand;
    }
    if (!only)
        return ir_undef(f->builder.function, phi->type);
    bool available = !undefined || !only->block ||
                     (only->block != phi->block && ir_dominates(&f->tree, only->block, phi->block));
    return available ? only : NULL;
}

static void put_constant_last(IrValue *value)
{
    bool compares = ir_ops[value->op].form == IR_FORM_COMPARE;
    IrValue *first = value->operands[0];
    if (!(compares || ir_ops[value->op].traits & IR_COMMUTES) || first->op != IR_CONST)
        return;
    value->operands[0] = value->operands[1];
    value->operands[1] = first;
    value->predicate = (uint8_t)ir_swap_predicate(value->predicate);
}

static IrValue *apply_rules(Folder *f, IrValue *value)
{
    static FoldRule *const rules[IR_FORM_OWN + 1] = {
        [IR_FORM_INT] = fold_integer_rules,     [IR_FORM_FLOAT] = fold_float_rules,
        [IR_FORM_COMPARE] = fold_compare_rules, [IR_FORM_SELECT] = fold_select_rules,
        [IR_FORM_CAST] = fold_cast_rules,
    };
    if (value->op == IR_PHI)
        return only_phi_value(f, value);
    if (value->operand_count == 0 || ir_is_vector(value->type) ||
        ir_is_vector(value->operands[0]->type))
        return NULL;
    if (value->op == IR_LOAD)
        return load_constant(f, value);
    if (value->op == IR_CALL)
        return fold_call_rules(f, value);
    FoldRule *rule = value->op == IR_PTRADD ? fold_offset_rules : rules[ir_ops[value->op].form];
    if (!rule)
        return NULL;
    IrValue *constant = evaluate(f, value);
    if (constant)
        return constant;
    put_constant_last(value);
    return f->depth < MAX_DEPTH ? rule(f, value) : NULL;
}

/* Equal for values that compute the same. NSW is no part of it: whichever value comes first has
 * been computed, with or without overflow, by the time that the second would be. */
typedef struct {
    uint32_t op, type, flags, predicate;
    uint32_t operands[MAX_OPERANDS];
} Number;

static Number number_of(const IrValue *value)
{
    Number number = {
        value->op, value->type, value->flags & ~(unsigned)IR_NSW, value->predicate, {0}};
    for (uint32_t i = 0; i < value->operand_count; i++)
        number.operands[i] = value->operands[i]->id + 1;
    bool symmetric =
        ir_ops[value->op].traits & IR_COMMUTES || ir_ops[value->op].form == IR_FORM_COMPARE;
    if (symmetric && number.operands[0] > number.operands[1]) {
        number.operands[0] = value->operands[1]->id + 1;
        number.operands[1] = value->operands[0]->id + 1;
        number.predicate = ir_swap_predicate(value->predicate);
    }
    return number;
}

static IrValue *find_equal(Folder *f, IrValue *value)
{
    if (ir_traits(value) & (IR_READS | IR_WRITES | IR_PINNED | IR_ENDS) ||
        value->operand_count > MAX_OPERANDS || value->op == IR_SHUFFLE || value->op == IR_MACHINE)
        return NULL;
    Number number = number_of(value);
    void **slot = map_slot(f->scratch, &f->numbered, &number, sizeof number);
    IrValue *earlier = *slot;
    if (earlier && ir_dominates(&f->tree, earlier->block, value->block))
        return earlier;
    *slot = value;
    return NULL;
}

/* Returns what stands for `value` from now on. */
static IrValue *visit(Folder *f, IrValue *value)
{
    IrBuilder outer = f->builder;
    f->builder = ir_builder_before(value);
    f->depth++;
    IrValue *equal = apply_rules(f, value);
    f->depth--;
    f->builder = outer;
    if (!equal)
        equal = find_equal(f, value);
    if (!equal)
        return value;
    for (uint32_t i = 0; i < value->operand_count; i++)
        --*uses_of(f, value->operands[i]);
    uint32_t moved = *uses_of(f, value);
    *uses_of(f, equal) += moved;
    ir_replace(value, equal);
    return equal;
}

static IrValue *visit_new(Folder *f, IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        ++*uses_of(f, value->operands[i]);
    return visit(f, value);
}

IrValue *fold_const(Folder *f, IrType type, IrBits bits)
{
    return ir_const(f->builder.function, type, bits);
}

IrValue *fold_unary(Folder *f, IrOp op, IrValue *x)
{
    return visit_new(f, ir_unary(&f->builder, op, x));
}

IrValue *fold_flagged(Folder *f, IrOp op, unsigned flags, IrValue *x, IrValue *y)
{
    IrValue *value = ir_binary(&f->builder, op, x, y);
    value->flags = (uint8_t)flags;
    return visit_new(f, value);
}

IrValue *fold_binary(Folder *f, IrOp op, IrValue *x, IrValue *y)
{
    return fold_flagged(f, op, 0, x, y);
}

IrValue *fold_binary_const(Folder *f, IrOp op, IrValue *x, IrBits y)
{
    return fold_binary(f, op, x, fold_const(f, x->type, y));
}

IrValue *fold_cast(Folder *f, IrOp op, IrType type, IrValue *x)
{
    return x->type == type ? x : visit_new(f, ir_cast(&f->builder, op, type, x));
}

IrValue *fold_compare(Folder *f, IrPredicate predicate, IrValue *x, IrValue *y)
{
    return visit_new(f, ir_compare(&f->builder, predicate, x, y));
}

IrValue *fold_select(Folder *f, IrValue *condition, IrValue *then, IrValue *otherwise)
{
    return visit_new(f, ir_select(&f->builder, condition, then, otherwise));
}

IrValue *fold_not(Folder *f, IrValue *x)
{
    return fold_binary_const(f, IR_XOR, x, ir_ones(x->type));
}

/* Simplifies in place what has a condition but no value to be replaced by. */
static bool settle_condition(IrValue *value)
{
    if (value->op == IR_CONDBR && fold_complemented(value->operands[0])) {
        IrBlock *then = value->blocks[0];
        value->operands[0] = fold_complemented(value->operands[0]);
        value->blocks[0] = value->blocks[1];
        value->blocks[1] = then;
        return true;
    }
    if ((value->op != IR_LOAD_IF && value->op != IR_STORE_IF) ||
        !ir_is_const(value->operands[value->operand_count - 1], 1))
        return false;
    value->op = value->op == IR_LOAD_IF ? IR_LOAD : IR_STORE;
    value->operand_count--;
    return true;
}

bool opt_fold(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Folder f = {
        .scratch = scratch,
        .tree = ir_find_dominators(scratch, function),
        .addresses = address_analysis(scratch, function),
        .uses = {ir_count_uses(scratch, function), function->value_count, function->value_count}};
    IrBlocks preorder = edit_preorder(scratch, &f.tree);
    bool changed = false;
    VEC_FOR (block, &preorder)
        IR_FOR_VALUES (value, *block) {
            ir_resolve_operands(value);
            changed |= settle_condition(value);
            changed |= visit(&f, value) != value;
        }
    if (changed)
        ir_apply_replacements(function);
    return changed;
}
