#include "vectorize/block/replace.h"

#include "ir/clone.h"
#include "opt/edit.h"

static bool may_go(const Survey *survey, const IrValue *value, const IrBlock *block)
{
    return value->block == block && value->id < survey->value_count && value->op != IR_PHI &&
           !(ir_traits(value) & (IR_WRITES | IR_PINNED));
}

IrValues pack_own_code(const Survey *survey, const Pack *pack)
{
    IrValues code = {0};
    VEC_FOR (tree, &pack->trees)
        VEC_PUSH(survey->arena, &code, (*tree)->result);
    VEC_FOR (store, &pack->stores)
        VEC_PUSH(survey->arena, &code, *store);
    for (uint32_t next = 0; next < code.count; next++) {
        const IrValue *value = code.items[next];
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *x = value->operands[i];
            if (may_go(survey, x, pack->place->block) && --survey->uses[x->id] == 0)
                VEC_PUSH(survey->arena, &code, x);
        }
    }
    VEC_FOR (value, &code)
        for (uint32_t i = 0; i < (*value)->operand_count; i++)
            if (may_go(survey, (*value)->operands[i], pack->place->block))
                survey->uses[(*value)->operands[i]->id]++;
    IrValues reversed = {0};
    while (code.count)
        VEC_PUSH(survey->arena, &reversed, VEC_POP(&code));
    return reversed;
}

static void count_uses(const Survey *survey, const IrValue *value, uint32_t change)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i]->id < survey->value_count)
            survey->uses[value->operands[i]->id] += change;
}

void pack_retire(const Survey *survey, const Pack *pack, const IrValues *own_code,
                 const IrBlock *code)
{
    IR_FOR_VALUES (value, code)
        count_uses(survey, value, 1);
    VEC_FOR (tree, &pack->trees)
        survey->uses[(*tree)->result->id] = 0;
    for (uint32_t i = own_code->count; i-- > 0;)
        if (survey->uses[own_code->items[i]->id] == 0)
            count_uses(survey, own_code->items[i], (uint32_t)-1);
}

/* Copies the pack's own code to a cold block; what `root` does not need is dropped later. A load
 * that would not give the same value there is not copied, and so stays where it is. */
static IrValue *copy_scalar_code(Graph *graph, const IrValues *own_code, IrValue *root,
                                 IrBlock *cold)
{
    IrClone clone = {.from = cold->function, .to = cold->function};
    VEC_FOR (it, own_code) {
        IrValue *value = *it;
        /* The cold block comes after the pack's stores. */
        if (is_store(value) ||
            (ir_traits(value) & IR_READS &&
             !(is_load(value) && survey_is_fresh(graph->survey, value, graph->place, NULL, false))))
            continue;
        IrValue *copy = ir_copy_value(cold->function, value);
        for (uint32_t i = 0; i < copy->operand_count; i++)
            copy->operands[i] = ir_cloned(&clone, copy->operands[i]);
        ir_insert(cold, NULL, copy);
        ir_clone_set(&clone, value, copy);
    }
    return ir_cloned(&clone, root);
}

bool pack_find_users(Arena *arena, const IrValue *root, const IrValue *place, IrValues *users)
{
    enum { LONGEST_WAIT = 4096, MOST_USERS = 16 };
    IrValue *value = root->next;
    for (unsigned i = 0; value && i < LONGEST_WAIT && users->count <= MOST_USERS;
         i++, value = value->next) {
        bool uses = false;
        for (uint32_t k = 0; k < value->operand_count; k++)
            uses |= value->operands[k] == root || is_among(users, value->operands[k]);
        if (value == place)
            return !uses;
        if (uses && (!is_lanewise(value) || ir_traits(value) & IR_TRAPS))
            return false;
        if (uses)
            VEC_PUSH(arena, users, value);
    }
    return false;
}

void pack_replace(Graph *graph, const Pack *pack, const IrValues *own_code, Redos *redos)
{
    const Survey *survey = graph->survey;
    IrBuilder b = ir_builder_before(pack->place);
    Outcome *outcomes = ARENA_ARRAY(survey->arena, Outcome, pack->trees.count);
    pack_emit(graph, pack, &b, outcomes);
    for (uint32_t i = 0; i < pack->trees.count; i++) {
        if (!outcomes[i].redo)
            continue;
        IrBlock *cold = ir_new_block(b.function, NULL);
        cold->cold = true;
        IrValue *again = copy_scalar_code(graph, own_code, pack->trees.items[i]->result, cold);
        outcomes[i].value = ir_select(&b, outcomes[i].redo, again, outcomes[i].value);
        VEC_PUSH(survey->arena, redos, (Redo){outcomes[i].value, cold});
    }
    VEC_FOR (user, &pack->users)
        edit_move(*user, pack->place);
    for (uint32_t i = 0; i < pack->trees.count; i++)
        ir_replace(pack->trees.items[i]->result, outcomes[i].value);
    VEC_FOR (store, &pack->stores)
        ir_remove(*store);
}

void redos_branch(const Redos *redos)
{
    VEC_FOR (redo, redos) {
        IrValue *select = redo->select;
        IrBuilder head = {select->block->function, select->block, NULL, select->loc};
        IrBuilder cold = {head.function, redo->cold, NULL, select->loc};
        IrBlock *tail = ir_split_block(select);
        ir_condbr(&head, select->operands[0], redo->cold, tail);
        ir_br(&cold, tail);
        IrValue *phi = ir_phi(tail, select->type, select->loc);
        ir_phi_add(phi, select->operands[1], redo->cold);
        ir_phi_add(phi, select->operands[2], head.block);
        ir_replace(select, phi);
    }
}
