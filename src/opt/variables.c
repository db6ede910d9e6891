/* Phis go on the iterated dominance frontiers of the stores, and one walk of the dominator tree
 * gives each load its value. Some phis may be unused. */
#include "opt/variables.h"

#include "opt/edit.h"

typedef struct Definition {
    IrValue *value;
    IrBlock *block;
    struct Definition *earlier;
} Definition;

typedef struct {
    IrType type;
    IrBlocks stored_in;
    IrBlock *scope; /* a block that stores before any other access, and dominates them all */
    Definition *latest;
} Variable;

typedef struct {
    IrValue *phi;
    Variable *variable;
} Merge;

typedef struct {
    IrBlocks frontier;
    VEC(Merge) merges;
    const IrBlock *fed_by;
} BlockFacts;

typedef struct {
    IrFunction *function;
    Arena *scratch;
    IrDominators tree;
    Variable **variables; /* by the id of the slot */
    uint32_t value_count;
    BlockFacts *blocks;
} Builder;

static Variable *accessed_by(const Builder *builder, const IrValue *value)
{
    if (value->op != IR_LOAD && value->op != IR_STORE)
        return NULL;
    uint32_t id = value->operands[0]->id;
    return id < builder->value_count ? builder->variables[id] : NULL;
}

static void note_access(Builder *builder, Variable *variable, const IrValue *access)
{
    bool stores = access->op == IR_STORE;
    if (variable->type == IR_VOID) {
        variable->type = edit_accessed_type(access);
        variable->scope = stores ? access->block : NULL;
    } else if (variable->scope && !ir_dominates(&builder->tree, variable->scope, access->block)) {
        variable->scope = NULL;
    }
    if (stores &&
        (variable->stored_in.count == 0 || VEC_LAST(&variable->stored_in) != access->block))
        VEC_PUSH(builder->scratch, &variable->stored_in, access->block);
}

static void find_frontiers(Builder *builder)
{
    const IrDominatorNode *nodes = builder->tree.nodes;
    VEC_FOR (join, &builder->tree.order)
        VEC_FOR (pred, &(*join)->preds)
            for (IrBlock *at = *pred; at && at != nodes[(*join)->id].parent;
                 at = nodes[at->id].parent) {
                IrBlocks *frontier = &builder->blocks[at->id].frontier;
                if (frontier->count > 0 && VEC_LAST(frontier) == *join)
                    break;
                VEC_PUSH(builder->scratch, frontier, *join);
            }
}

static bool may_be_live(const Builder *builder, const Variable *variable, const IrBlock *block)
{
    return !variable->scope ||
           (block != variable->scope && ir_dominates(&builder->tree, variable->scope, block));
}

static void place_phis(Builder *builder, Variable *variable, Loc loc)
{
    IrBlocks *work = &variable->stored_in;
    while (work->count > 0) {
        const IrBlocks *frontier = &builder->blocks[VEC_POP(work)->id].frontier;
        VEC_FOR (join, frontier) {
            BlockFacts *facts = &builder->blocks[(*join)->id];
            if (!may_be_live(builder, variable, *join) ||
                (facts->merges.count > 0 && VEC_LAST(&facts->merges).variable == variable))
                continue;
            VEC_PUSH(builder->scratch, &facts->merges,
                     (Merge){ir_phi(*join, variable->type, loc), variable});
            VEC_PUSH(builder->scratch, work, *join);
        }
    }
}

/* Blocks are visited in preorder, so a definition that does not dominate `block` is done with. */
static IrValue *value_in(Builder *builder, Variable *variable, const IrBlock *block)
{
    while (variable->latest && !ir_dominates(&builder->tree, variable->latest->block, block))
        variable->latest = variable->latest->earlier;
    return variable->latest ? variable->latest->value : ir_undef(builder->function, variable->type);
}

static void define(Builder *builder, Variable *variable, IrBlock *block, IrValue *value)
{
    if (!variable->latest || variable->latest->block != block)
        variable->latest = arena_copy(
            builder->scratch, &(Definition){NULL, block, variable->latest}, sizeof(Definition));
    variable->latest->value = value;
}

static void rename_in(Builder *builder, IrBlock *block)
{
    bool reachable = ir_is_reachable(&builder->tree, block);
    VEC_FOR (merge, &builder->blocks[block->id].merges)
        define(builder, merge->variable, block, merge->phi);
    IR_FOR_VALUES (value, block) {
        Variable *variable = accessed_by(builder, value);
        if (!variable)
            continue;
        if (value->op == IR_LOAD) {
            ir_replace(value, reachable ? value_in(builder, variable, block)
                                        : ir_undef(builder->function, value->type));
            continue;
        }
        define(builder, variable, block, value->operands[1]);
        ir_remove(value);
    }
    for (uint32_t i = 0; i < block->last->block_count; i++) {
        BlockFacts *target = &builder->blocks[block->last->blocks[i]->id];
        if (target->fed_by == block)
            continue;
        target->fed_by = block;
        VEC_FOR (merge, &target->merges)
            ir_phi_add(merge->phi, value_in(builder, merge->variable, block), block);
    }
}

void variables_to_ssa(IrFunction *function, IrValues slots)
{
    if (slots.count == 0)
        return;
    Arena *scratch = function->module->scratch;
    Builder builder = {function,
                       scratch,
                       ir_find_dominators(scratch, function),
                       ARENA_ARRAY(scratch, Variable *, function->value_count),
                       function->value_count,
                       ARENA_ARRAY(scratch, BlockFacts, function->block_count)};
    VEC_FOR (slot, &slots)
        builder.variables[(*slot)->id] = ARENA_NEW(scratch, Variable);
    IrBlocks preorder = edit_preorder(scratch, &builder.tree);
    VEC_FOR (block, &preorder)
        IR_FOR_VALUES (value, *block)
            if (accessed_by(&builder, value))
                note_access(&builder, accessed_by(&builder, value), value);

    find_frontiers(&builder);
    VEC_FOR (slot, &slots) {
        place_phis(&builder, builder.variables[(*slot)->id], (*slot)->loc);
        ir_remove(*slot);
    }
    VEC_FOR (block, &preorder)
        rename_in(&builder, *block);
    IR_FOR_BLOCKS (block, function)
        if (!ir_is_reachable(&builder.tree, block))
            rename_in(&builder, block);
    ir_apply_replacements(function);
}

static IrValue *slot_holding(IrValue *value)
{
    IrBuilder b = ir_builder_before(value->op == IR_PHI ? edit_body(value->block) : value->next);
    b.loc = value->loc;
    IrValue *slot = ir_alloca(&b, ir_size(value->type), 1);
    ir_store(&b, slot, value);
    return slot;
}

IrValues variables_from_regions(IrFunction *function, const void *const *regions)
{
    Arena *scratch = function->module->scratch;
    IrValue **slot_of = ARENA_ARRAY(scratch, IrValue *, function->value_count);
    IrValues slots = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (user, block)
            for (uint32_t i = 0; i < user->operand_count; i++) {
                IrValue *value = user->operands[i];
                IrValue *place = user->op == IR_PHI ? user->blocks[i]->last : user;
                const void *region = value->block ? regions[value->block->id] : NULL;
                if (!region || region == regions[place->block->id])
                    continue;
                if (!slot_of[value->id]) {
                    slot_of[value->id] = slot_holding(value);
                    VEC_PUSH(scratch, &slots, slot_of[value->id]);
                }
                IrBuilder b = ir_builder_before(place);
                user->operands[i] = ir_load(&b, value->type, slot_of[value->id]);
            }
    return slots;
}

IrValues variables_from_loop(const Loop *loop)
{
    IrFunction *function = loop->header->function;
    const void **regions =
        ARENA_ARRAY(function->module->scratch, const void *, function->block_count);
    VEC_FOR (block, &loop->blocks)
        regions[(*block)->id] = loop;
    return variables_from_regions(function, regions);
}
