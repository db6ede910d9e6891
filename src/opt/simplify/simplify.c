/* Visits each instruction after its operands. It folds constants, applies the table of rules, and
 * numbers what is left (GVN), so that a value is replaced by an equal one that dominates it. Vector
 * values are only numbered. A condition is a constant where a branch on it has led. */
#include "ir/evaluate.h"
#include "opt/edit.h"
#include "opt/opt.h"
#include "opt/rules/scalar.h"
#include "opt/simplify/simplifier.h"

enum { MAX_OPERANDS = 4, MAX_DEPTH = 24, MAX_CONDITION_DEPTH = 3 };
/* How many statements in one arm of a condition may update an accumulator. */
enum { MAX_UPDATES = 4 };

struct Simplifier {
    ScalarHost scalar;
    Arena *scratch;
    IrDominators tree;
    Addresses *addresses;
    Map numbered;
    Map outcomes;       /* by the id of a condition */
    VEC(uint32_t) uses; /* by value id; dead values count until the pass ends */
    unsigned depth;     /* of rules that build values to which rules apply */
};

static uint32_t *uses_of(Simplifier *s, const IrValue *value)
{
    while (s->uses.count <= value->id)
        VEC_PUSH(s->scratch, &s->uses, 0);
    return &s->uses.items[value->id];
}

static bool has_one_use(Simplifier *s, const IrValue *value)
{
    return *uses_of(s, value) <= 1;
}

static IrValue *fold_constants(Simplifier *s, const IrValue *value)
{
    IrBits operands[MAX_OPERANDS], result = 0;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (value->operands[i]->op != IR_CONST)
            return NULL;
        operands[i] = value->operands[i]->bits;
    }
    return ir_evaluate(value, operands, &result) ? simplify_const(s, value->type, result) : NULL;
}

static IrValue *load_constant(Simplifier *s, const IrValue *load)
{
    Address address = address_of(s->addresses, load->operands[0]);
    const IrValue *base = address.origin->base;
    unsigned size = ir_size(load->type);
    const IrGlobal *global = base->op == IR_GLOBAL ? base->global : NULL;
    if (!global || load->flags & IR_VOLATILE || !global->constant || global->external ||
        global->relocations.count > 0)
        return NULL;
    if (address.origin->term_count == 1)
        return simplify_counting_table(s, load, address);
    if (address.origin->term_count > 0 || !address_is_readable(s->addresses, address, size))
        return NULL;
    IrBits bits = 0;
    for (unsigned i = size; global->bytes && i-- > 0;)
        bits = bits << 8 | global->bytes[address.offset + i];
    return simplify_const(s, load->type, bits);
}

/* An undefined operand may be taken to equal the others, where they are available. */
static IrValue *only_phi_value(Simplifier *s, const IrValue *phi)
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
        return ir_undef(s->scalar.builder.function, phi->type);
    bool available = !undefined || !only->block ||
                     (only->block != phi->block && ir_dominates(&s->tree, only->block, phi->block));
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

static IrValue *rewrite(Simplifier *s, IrValue *value)
{
    if (value->op == IR_PHI)
        return only_phi_value(s, value);
    if (value->operand_count == 0 || ir_is_vector(value->type) ||
        ir_is_vector(value->operands[0]->type))
        return NULL;
    if (value->op == IR_LOAD)
        return load_constant(s, value);
    if (value->op == IR_CALL)
        return simplify_call(s, value);
    if (ir_ops[value->op].form == IR_FORM_OWN && value->op != IR_PTRADD)
        return NULL;
    IrValue *result = fold_constants(s, value);
    if (result)
        return result;
    put_constant_last(value);
    if (s->depth >= MAX_DEPTH)
        return NULL;
    result = rules_rewrite(s->scratch, &s->scalar.host, RULES_SCALAR, value, IR_VOID);
    result = result ? result : simplify_counted_fields(s, value);
    return result ? result : simplify_swapped_bytes(s, value);
}

/* Equal for values that compute the same. NSW is no part of it: whichever value comes first has
 * been computed, with or without overflow, by the time that the second would be. */
typedef struct {
    uint32_t op, type, flags, predicate;
    uint32_t operands[MAX_OPERANDS];
} Number;

static Number number_of(const IrValue *value)
{
    Number number = {value->op,
                     value->type,
                     value->flags & ~(unsigned)(IR_NSW | IR_TERM),
                     value->predicate,
                     {0}};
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

static IrValue *find_equal(Simplifier *s, IrValue *value)
{
    if (ir_traits(value) & (IR_READS | IR_WRITES | IR_PINNED | IR_ENDS) ||
        value->operand_count > MAX_OPERANDS || value->op == IR_SHUFFLE || value->op == IR_MACHINE)
        return NULL;
    Number number = number_of(value);
    void **slot = map_slot(s->scratch, &s->numbered, &number, sizeof number);
    IrValue *earlier = *slot;
    if (earlier && ir_dominates(&s->tree, earlier->block, value->block))
        return earlier;
    *slot = value;
    return NULL;
}

/* Returns what stands for `value` from now on. */
static IrValue *visit(Simplifier *s, IrValue *value)
{
    IrBuilder outer = s->scalar.builder;
    s->scalar.builder = ir_builder_before(value);
    s->depth++;
    IrValue *equal = rewrite(s, value);
    s->depth--;
    s->scalar.builder = outer;
    if (!equal)
        equal = find_equal(s, value);
    if (!equal)
        return value;
    for (uint32_t i = 0; i < value->operand_count; i++)
        --*uses_of(s, value->operands[i]);
    uint32_t moved = *uses_of(s, value);
    *uses_of(s, equal) += moved;
    ir_replace(value, equal);
    return equal;
}

static void *build(RuleHost *host, const RuleView *model)
{
    Simplifier *s = (Simplifier *)host;
    IrValue *value = rules_emit(&s->scalar.builder, model);
    if (value == model->operands[0])
        return value;
    for (uint32_t i = 0; i < value->operand_count; i++)
        ++*uses_of(s, value->operands[i]);
    return visit(s, value);
}

IrValue *simplify_const(Simplifier *s, IrType type, IrBits bits)
{
    return ir_const(s->scalar.builder.function, type, bits);
}

IrValue *simplify_unary(Simplifier *s, IrOp op, IrValue *x)
{
    return simplify_cast(s, op, x->type, x);
}

IrValue *simplify_binary(Simplifier *s, IrOp op, IrValue *x, IrValue *y)
{
    return build(&s->scalar.host, &(RuleView){.op = op, .type = x->type, .operands = {x, y}});
}

IrValue *simplify_cast(Simplifier *s, IrOp op, IrType type, IrValue *x)
{
    return build(&s->scalar.host, &(RuleView){.op = op, .type = type, .operands = {x}});
}

static IrOp as_addition(IrOp op)
{
    return op == IR_SUB ? IR_ADD : op == IR_FSUB ? IR_FADD : op;
}

/* The operand of `update` that is `start`, or leads to it through more updates; else NULL. */
static const IrValue *towards(Simplifier *s, const IrValue *update, const IrValue *start,
                              unsigned depth)
{
    if (depth == 0 || !has_one_use(s, update))
        return NULL;
    unsigned sides = ir_ops[update->op].traits & IR_COMMUTES ? 2 : 1;
    if (update->operands[0] == start || update->operands[sides - 1] == start)
        return start;
    for (unsigned side = 0; side < sides; side++)
        if (as_addition(update->operands[side]->op) == as_addition(update->op) &&
            towards(s, update->operands[side], start, depth - 1))
            return update->operands[side];
    return NULL;
}

static bool hint(RuleHost *host, RuleHint hint, void *const *values)
{
    Simplifier *s = (Simplifier *)host;
    const IrValue *x = values[0];
    switch (hint) {
    case HINT_ONCE:
        return has_one_use(s, x);
    case HINT_EXTENDED:
        return x->op == IR_CONST || x->op == IR_ZEXT || x->op == IR_SEXT;
    case HINT_PLAIN:
        return x->op != IR_SELECT && x->op != IR_PHI && x->op != IR_CONST;
    case HINT_UPDATES:
        return towards(s, x, values[2], MAX_UPDATES) == values[1];
    default:
        return false;
    }
}

/* Simplifies in place what has a condition but no value to be replaced by. */
static bool settle_condition(IrValue *value)
{
    IrValue *opposite = value->op == IR_CONDBR ? edit_without(value->operands[0], IR_XOR, 1) : NULL;
    if (opposite) {
        IrBlock *then = value->blocks[0];
        value->operands[0] = ir_resolve(opposite);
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

/* What a condition is in `block` and in those that it dominates. */
typedef struct {
    const IrBlock *block;
    bool holds;
} Outcome;

static void note_outcome(Simplifier *s, const IrValue *condition, Outcome outcome, unsigned depth)
{
    *map_slot(s->scratch, &s->outcomes, &condition->id, sizeof condition->id) =
        arena_copy(s->scratch, &outcome, sizeof outcome);
    for (unsigned i = 0; depth && condition->op == (outcome.holds ? IR_AND : IR_OR) && i < 2; i++)
        note_outcome(s, condition->operands[i], outcome, depth - 1);
}

/* The branch that ends `block`, if which way it goes tells a condition; else NULL. */
static const IrValue *telling_branch(const IrBlock *block)
{
    const IrValue *branch = block->last;
    return branch->op == IR_CONDBR && branch->blocks[0] != branch->blocks[1] ? branch : NULL;
}

static void note_way_in(Simplifier *s, const IrBlock *block)
{
    const IrValue *branch = block->preds.count == 1 ? telling_branch(block->preds.items[0]) : NULL;
    if (branch)
        note_outcome(s, branch->operands[0], (Outcome){block, branch->blocks[0] == block},
                     MAX_CONDITION_DEPTH);
}

static bool settle_operand(Simplifier *s, IrValue **operand, bool holds)
{
    --*uses_of(s, *operand);
    *operand = ir_const(s->tree.order.items[0]->function, IR_I1, holds);
    ++*uses_of(s, *operand);
    return true;
}

static bool use_outcome(Simplifier *s, IrValue **operand, const IrBlock *block)
{
    if ((*operand)->type != IR_I1 || (*operand)->op == IR_CONST)
        return false;
    const Outcome *known = map_get(&s->outcomes, &(*operand)->id, sizeof(*operand)->id);
    return known && ir_dominates(&s->tree, known->block, block) &&
           settle_operand(s, operand, known->holds);
}

/* A flag that would have ended a loop is not set when it goes round. */
static bool use_outcomes_on_edge(Simplifier *s, const IrBlock *from, const IrBlock *to)
{
    const IrValue *branch = telling_branch(from);
    bool changed = false;
    if (to->preds.count != 2 || !ir_dominates(&s->tree, to, from))
        return false;
    IR_FOR_PHIS (phi, to) {
        IrValue **operand = &phi->operands[phi->blocks[1] == from];
        *operand = ir_resolve(*operand);
        changed |= branch && *operand == branch->operands[0] && (*operand)->op != IR_CONST
                       ? settle_operand(s, operand, branch->blocks[0] == to)
                       : use_outcome(s, operand, from);
    }
    return changed;
}

static bool drop_unwanted_access(IrValue *value)
{
    IrValue *guard = edit_access_guard(value);
    if (!guard || !ir_is_const(guard, 0))
        return false;
    if (value->op == IR_LOAD_IF)
        ir_replace(value, ir_const(value->block->function, value->type, 0));
    else
        ir_remove(value);
    return true;
}

static bool simplify_block(Simplifier *s, IrBlock *block)
{
    bool changed = false;
    note_way_in(s, block);
    IR_FOR_VALUES (value, block) {
        ir_resolve_operands(value);
        for (uint32_t i = 0; value->op != IR_PHI && i < value->operand_count; i++)
            changed |= use_outcome(s, &value->operands[i], block);
        if (drop_unwanted_access(value)) {
            changed = true;
            continue;
        }
        changed |= settle_condition(value);
        changed |= visit(s, value) != value;
    }
    for (uint32_t i = 0; i < block->last->block_count; i++)
        changed |= use_outcomes_on_edge(s, block, block->last->blocks[i]);
    return changed;
}

bool opt_simplify(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Simplifier s = {
        .scalar = rules_scalar_host(),
        .scratch = scratch,
        .tree = ir_find_dominators(scratch, function),
        .addresses = address_analysis(scratch, function),
        .uses = {ir_count_uses(scratch, function), function->value_count, function->value_count}};
    s.scalar.host.build = build;
    s.scalar.host.hint = hint;
    IrBlocks preorder = edit_preorder(scratch, &s.tree);
    bool changed = false;
    VEC_FOR (block, &preorder)
        changed |= simplify_block(&s, *block);
    if (changed)
        ir_apply_replacements(function);
    return changed;
}
