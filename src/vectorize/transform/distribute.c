/* Loop distribution. A search reads memory again, which it cannot do once an array has been updated
 * in place. So the stores get one loop, and all that is used afterwards gets another. That comes
 * second if it can load the stored values, and otherwise first.
 *
 *     for (i) { y[i] += x[i]; if (y[i] > top) top = y[i], at = i; }
 *     for (i) y[i] += x[i];   for (i) if (y[i] > top) top = y[i], at = i; */
#include "vectorize/transform/transform.h"

#include "opt/edit.h"

/* The part of the loop that gives its results. */
typedef struct {
    IrValues results;
    VEC(const Access *) loads;
    VEC(const Access *) reloads; /* stores whose values it will load instead of computing them */
} Partition;

static IrValues find_results(const Transform *t)
{
    IrBlock *body = t->loop->header;
    uint32_t *inside = ARENA_ARRAY(t->survey->arena, uint32_t, t->survey->value_count);
    IrValues results = {0};
    IR_FOR_VALUES (value, body)
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->block == body)
                inside[value->operands[i]->id]++;
    IR_FOR_VALUES (value, body)
        if (inside[value->id] != t->survey->uses[value->id])
            VEC_PUSH(t->survey->arena, &results, value);
    return results;
}

static const Access *store_of(const Transform *t, const IrValue *value)
{
    VEC_FOR (access, &t->nest->accesses)
        if (access->instruction->op == IR_STORE && access->instruction->operands[1] == value &&
            value->op != IR_PHI && nest_steps(t->nest, t->root, access->pointer))
            return access;
    return NULL;
}

static Partition find_partition(const Transform *t, IrValues results, bool reloads)
{
    Arena *arena = t->survey->arena;
    Partition partition = {.results = results};
    bool *seen = ARENA_ARRAY(arena, bool, t->survey->value_count);
    IrValues work = {0};
    VEC_FOR (result, &results)
        VEC_PUSH(arena, &work, *result);
    VEC_PUSH(arena, &work, t->loop->latch->last);
    while (work.count) {
        IrValue *value = VEC_POP(&work);
        if (loop_is_invariant(t->loop, value) || seen[value->id])
            continue;
        seen[value->id] = true;
        const Access *store = reloads ? store_of(t, value) : NULL;
        if (store)
            VEC_PUSH(arena, &partition.reloads, store);
        else if (is_load(value))
            VEC_PUSH(arena, &partition.loads, nest_access(t->nest, value));
        for (uint32_t i = 0; !store && i < value->operand_count; i++)
            VEC_PUSH(arena, &work, value->operands[i]);
    }
    return partition;
}

static bool may_part(Transform *t, const Partition *partition, bool stores_first)
{
    t->predicates.count = 0;
    VEC_FOR (store, &t->nest->accesses) {
        if (!store->writes)
            continue;
        VEC_FOR (load, &partition->loads)
            if (!dependence_may_overtake(t->nest, stores_first ? store : *load,
                                         stores_first ? *load : store, ALL_ITERATIONS,
                                         &t->predicates))
                return false;
        VEC_FOR (reload, &partition->reloads)
            if (!dependence_may_overtake(t->nest, store, *reload, ALL_ITERATIONS, &t->predicates))
                return false;
    }
    return true;
}

bool transform_distribute(Transform *t)
{
    IrBlock *body = t->loop->header;
    bool writes = false;
    VEC_FOR (access, &t->nest->accesses)
        writes |= access->writes;
    if (!writes || t->loop->blocks.count > 1 || t->root->may_break ||
        transform_obstacle(t) != REFUSAL_STORE_AND_SEARCH)
        return false;
    Partition partition = find_partition(t, find_results(t), true);
    bool stores_first = may_part(t, &partition, true);
    if (!stores_first)
        partition = find_partition(t, partition.results, false);
    if ((!stores_first && !may_part(t, &partition, false)) || !transform_version(t))
        return false;
    IrClone clone = {.from = t->b.function, .to = t->b.function};
    IrBlock *first = ir_clone_blocks(&clone, t->loop->blocks, t->b.block);
    ir_move_phi_source(first, t->loop->preheader, t->b.block);
    ir_br(&t->b, first);
    t->b.block = first->last->blocks[first->last->blocks[0] == first] =
        ir_new_block(t->b.function, first);
    /* The results leave through slots, which only their own loop may write. */
    IR_FOR_VALUES (store, body)
        if (is_store(store))
            ir_remove((nest_access(t->nest, store) != NULL) == stores_first
                          ? store
                          : ir_cloned(&clone, store));
    VEC_FOR (reload, &partition.reloads) {
        IrValue *stored = (*reload)->instruction->operands[1];
        IrBuilder b = ir_builder_before(stored);
        Frame here = frame_origin(&b, t->root->inductions, NULL);
        IR_FOR_PHIS (phi, body)
            frame_set(&here, phi, phi);
        ir_replace(stored, ir_load(&b, stored->type, frame_value(&here, (*reload)->pointer)));
    }
    transform_finish(t);
    return true;
}
