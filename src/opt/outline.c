/* What the blocks use from outside becomes parameters. As they are all that their entry dominates,
 * only phis on the ways out can use what they define. Those values go through a slot, and the
 * result says which way was taken:
 *
 *     a: ...; br b                a: way = call @f.part(x, slot); switch way, ...
 *     b: phi [v, a]        =>     c: v = load slot; br b
 *
 * A parameter is `noalias` if it is an object that nothing else reached in the whole function, and
 * no other parameter may be derived from it. */
#include "opt/outline.h"

#include "opt/edit.h"

enum { MOST_INPUTS = 100, RECOMPUTED_DEPTH = 4, CELL_BYTES = 16 };

typedef struct {
    Outliner *outliner;
    Arena *scratch;
    IrBlocks blocks;
    IrValue *slot;
    Map inside, seen;    /* by the address of a block, and of a value */
    IrValues inputs;     /* that are passed */
    IrValues recomputed; /* each after its operands */
    IrBlocks exits;      /* inside, each with a jump to a block of its own outside */
} Region;

/* Whether it was new. */
static bool add_to(Region *r, Map *set, const void *item)
{
    void **slot = map_slot(r->scratch, set, &item, sizeof item);
    bool is_new = !*slot;
    *slot = set;
    return is_new;
}

static bool is_inside(const Region *r, const IrBlock *block)
{
    return map_get(&r->inside, &block, sizeof block);
}

static void add_block(Region *r, IrBlock *block)
{
    add_to(r, &r->inside, block);
    VEC_PUSH(r->scratch, &r->blocks, block);
}

/* Arithmetic is done again, or the part would not know how its addresses and counts are related. */
static void add_input(Region *r, IrValue *x, unsigned depth)
{
    if ((x->block ? is_inside(r, x->block) : x->op != IR_PARAM) || !add_to(r, &r->seen, x))
        return;
    /* The slot of an inner part moves with the call of it. */
    bool is_inner_slot = x->op == IR_ALLOCA && x->id >= r->outliner->value_count && x != r->slot;
    if (!is_inner_slot && (!depth || !edit_is_movable(x) || ir_is_float(x->type))) {
        VEC_PUSH(r->scratch, &r->inputs, x);
        return;
    }
    for (uint32_t i = 0; i < x->operand_count; i++)
        add_input(r, x->operands[i], depth - 1);
    VEC_PUSH(r->scratch, &r->recomputed, x);
}

static void add_inputs(Region *r, const IrBlock *block)
{
    IR_FOR_VALUES (value, block)
        for (uint32_t i = 0; i < value->operand_count; i++)
            add_input(r, value->operands[i], RECOMPUTED_DEPTH);
}

/* Leads the returns to one block outside. */
static void join_returns(Region *r)
{
    IrFunction *function = r->outliner->function;
    IrBlock *end = NULL;
    VEC_FOR (block, &r->blocks) {
        const IrValue *ret = (*block)->last;
        if (ret->op != IR_RET)
            continue;
        if (!end) {
            end = ir_new_block(function, NULL);
            ir_ret(&(IrBuilder){function, end, NULL, ret->loc},
                   ret->operand_count ? ir_phi(end, ret->operands[0]->type, ret->loc) : NULL);
        }
        if (ret->operand_count)
            ir_phi_add(end->first, ret->operands[0], *block);
        edit_jump(*block, end);
    }
}

typedef struct {
    IrBlock *target;
    IrBlocks sources;
} WayOut;

/* An i1 is stored as a byte. */
static IrValue *hand_over(IrBuilder *from, IrBuilder *to, IrValue *slot, int64_t offset, IrValue *x)
{
    IrType stored = x->type == IR_I1 ? IR_I8 : x->type;
    ir_store(from, ir_offset(from, slot, offset), ir_cast(from, IR_ZEXT, stored, x));
    return ir_cast(to, IR_TRUNC, x->type, ir_load(to, stored, ir_offset(to, slot, offset)));
}

static void add_exit(Region *r, const WayOut *way)
{
    IrValue *slot = r->slot;
    IrBlock *exit = edit_gather_edges(way->sources, way->target);
    IrBlock *outside = ir_split_block(exit->last);
    exit->cold = outside->cold = way->target->cold;
    IrBuilder from = {exit->function, exit, NULL, outside->last->loc};
    IrBuilder to = ir_builder_before(outside->last);
    uint64_t offset = 0;
    IR_FOR_PHIS (phi, way->target) {
        IrValue **x = &phi->operands[phi->operand_count - 1];
        *x = hand_over(&from, &to, slot, (int64_t)offset, *x);
        offset += CELL_BYTES;
    }
    slot->slot.size = offset > slot->slot.size ? offset : slot->slot.size;
    ir_br(&from, outside);
    add_block(r, exit);
    add_inputs(r, exit);
    VEC_PUSH(r->scratch, &r->exits, exit);
}

static void add_exits(Region *r)
{
    VEC(WayOut *) ways = {0};
    Map by_target = {0};
    VEC_FOR (block, &r->blocks)
        for (uint32_t i = 0; i < (*block)->last->block_count; i++) {
            IrBlock *target = (*block)->last->blocks[i];
            if (is_inside(r, target))
                continue;
            void **known = map_slot(r->scratch, &by_target, &target, sizeof target);
            if (!*known) {
                *known = arena_copy(r->scratch, &(WayOut){.target = target}, sizeof(WayOut));
                VEC_PUSH(r->scratch, &ways, *known);
            }
            WayOut *way = *known;
            if (!way->sources.count || VEC_LAST(&way->sources) != *block)
                VEC_PUSH(r->scratch, &way->sources, *block);
        }
    VEC_FOR (way, &ways)
        add_exit(r, *way);
}

/* A pointer that the source loads, or gets from a call, is not derived from a private object. */
static bool inputs_are_roots(const Region *r)
{
    VEC_FOR (it, &r->inputs) {
        const IrValue *x = *it;
        bool is_read = (x->op == IR_LOAD || x->op == IR_CALL) && x->id < r->outliner->value_count;
        if (x->type == IR_PTR && x->op != IR_PARAM && x->op != IR_ALLOCA && !is_read)
            return false;
    }
    return true;
}

static IrSignature signature_of(const Region *r)
{
    const IrFunction *function = r->outliner->function;
    IrSignature signature = {.result.type = IR_I32};
    bool are_roots = inputs_are_roots(r);
    VEC_FOR (it, &r->inputs) {
        const IrValue *x = *it;
        IrParam param = {.type = x->type};
        if (x->type == IR_PTR && (x->op == IR_PARAM || x->op == IR_ALLOCA)) {
            param.noalias = x == r->slot || (are_roots && r->outliner->is_private[x->id]);
            param.dereferenceable =
                x->op == IR_ALLOCA ? x->slot.size
                                   : function->signature.params.items[x->index].dereferenceable;
        }
        VEC_PUSH(function->module->arena, &signature.params, param);
    }
    return signature;
}

static IrFunction *make_part(const Region *r)
{
    IrFunction *whole = r->outliner->function;
    const char *name =
        arena_format(whole->module->arena, "%s.part.%u", whole->name, r->outliner->part_count);
    IrFunction *part = ir_new_function(whole->module, name, signature_of(r));
    part->loc = r->blocks.items[0]->first->loc;
    part->whole = whole;
    part->never_inline = true;
    IrClone clone = {.from = whole, .to = part};
    for (uint32_t i = 0; i < r->inputs.count; i++)
        ir_clone_set(&clone, r->inputs.items[i], part->params[i]);
    IrBuilder b = {part, ir_new_block(part, NULL), NULL, part->loc};
    VEC_FOR (x, &r->recomputed) {
        IrValue *copy = ir_copy_value(part, *x);
        ir_insert(b.block, copy->op == IR_ALLOCA ? b.block->first : NULL, copy);
        ir_clone_set(&clone, *x, copy);
    }
    ir_clone_redirect(&clone, b.block);
    ir_clone_blocks(&clone, r->blocks, NULL);
    ir_br(&b, ir_cloned_block(&clone, r->blocks.items[0]));
    for (uint32_t i = 0; i < r->exits.count; i++) {
        b.block = ir_cloned_block(&clone, r->exits.items[i]);
        b.loc = b.block->last->loc;
        ir_remove(b.block->last);
        ir_ret(&b, ir_const(part, IR_I32, i));
    }
    return part;
}

static void call_part(const Region *r, IrBlock *head, IrFunction *part)
{
    IrBuilder b = {head->function, head, NULL, part->loc};
    IrValue *way =
        ir_call(&b, &part->signature, ir_function_address(b.function, part), r->inputs.items);
    IrValue **numbers = ARENA_ARRAY(r->scratch, IrValue *, r->exits.count);
    IrBlock **targets = ARENA_ARRAY(r->scratch, IrBlock *, r->exits.count);
    for (uint32_t i = 0; i < r->exits.count; i++) {
        numbers[i] = ir_const(b.function, IR_I32, i);
        targets[i] = r->exits.items[i]->last->blocks[0];
    }
    if (r->exits.count > 1)
        ir_switch(&b, way, targets[0], r->exits.count - 1, numbers + 1, targets + 1);
    else if (r->exits.count)
        ir_br(&b, targets[0]);
    else
        ir_emit(&b, IR_UNREACHABLE, IR_VOID, 0, NULL);
}

Outliner outline_begin(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Addresses *addresses = address_analysis(scratch, function);
    bool *is_private = ARENA_ARRAY(scratch, bool, function->value_count);
    for (uint32_t i = 0; i < function->signature.params.count; i++)
        is_private[function->params[i]->id] = address_is_private(addresses, function->params[i]);
    IR_FOR_VALUES (value, function->first)
        is_private[value->id] = address_is_private(addresses, value);
    return (Outliner){function, function->value_count, is_private, .part_count = 0};
}

void outline_blocks(Outliner *outliner, IrBlocks blocks)
{
    IrBlock *head = blocks.items[0];
    Region r = {outliner, .scratch = head->function->module->scratch};
    add_block(&r, ir_split_block(edit_body(head)));
    for (uint32_t i = 1; i < blocks.count; i++)
        add_block(&r, blocks.items[i]);
    VEC_FOR (block, &r.blocks)
        add_inputs(&r, *block);
    IrBuilder b = {head->function, head, NULL, r.blocks.items[0]->first->loc};
    if (r.inputs.count > MOST_INPUTS) {
        ir_br(&b, r.blocks.items[0]);
        return;
    }
    r.slot = ir_alloca(&b, CELL_BYTES, CELL_BYTES);
    join_returns(&r);
    add_exits(&r);
    IrFunction *part = make_part(&r);
    call_part(&r, head, part);
    VEC_FOR (block, &r.blocks)
        ir_remove_block(*block);
    outliner->part_count++;
}
