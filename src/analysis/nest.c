#include "analysis/nest.h"

#include "analysis/trip_count.h"

enum { GREATEST_SMALL_COUNT = 1024 };

static void add_level(Nest *nest, const Loop *loop, const Level *outer)
{
    if (!loop->preheader || !loop->latch) {
        nest->opaque = loop->header->last;
        return;
    }
    Level *level = ARENA_NEW(nest->arena, Level);
    *level = (Level){.loop = loop,
                     .outer = outer,
                     .index = nest->levels.count,
                     .depth = outer ? outer->depth + 1 : 0,
                     .inductions = induction_analysis(nest->arena, loop),
                     .count = trip_count_find(loop, GREATEST_SMALL_COUNT).count};
    level->may_break =
        !level->inductions->counter.value || loop_exits(nest->arena, loop).count != 1;
    VEC_PUSH(nest->arena, &nest->levels, level);
}

static void add_access(Nest *nest, IrValue *value, const Level *level)
{
    IrValue *pointer = value->operands[0];
    VEC_PUSH(nest->arena, &nest->accesses,
             (Access){value, pointer, address_of(nest->addresses, pointer),
                      ir_size(accessed_type(value)), is_store(value), .level = level,
                      .position = nest->accesses.count});
    *map_slot(nest->arena, &nest->places, &value->id, sizeof value->id) =
        (void *)(uintptr_t)nest->accesses.count;
}

Nest *nest_analyse(Arena *arena, Addresses *addresses, const Loop *root)
{
    Nest *nest = ARENA_NEW(arena, Nest);
    *nest = (Nest){.arena = arena, .addresses = addresses};
    add_level(nest, root, NULL);
    for (uint32_t i = 0; i < nest->levels.count; i++)
        VEC_FOR (child, &nest->levels.items[i]->loop->children)
            add_level(nest, *child, nest->levels.items[i]);
    VEC_FOR (block, &root->blocks) {
        const Level *level = nest_level(nest, *block);
        IR_FOR_VALUES (value, *block) {
            if (level && (is_load(value) || is_store(value)))
                add_access(nest, value, level);
            else if (ir_traits(value) & (IR_READS | IR_WRITES) && !nest->opaque)
                nest->opaque = value;
        }
    }
    return nest;
}

const Level *nest_level(const Nest *nest, const IrBlock *block)
{
    const Loop *loop = block ? loop_of(nest_root(nest)->loop->forest, block) : NULL;
    VEC_FOR (level, &nest->levels)
        if ((*level)->loop == loop)
            return *level;
    return NULL;
}

const Level *nest_level_at(const Level *level, unsigned depth)
{
    while (level->depth > depth)
        level = level->outer;
    return level;
}

const Access *nest_access(const Nest *nest, const IrValue *instruction)
{
    uintptr_t place = (uintptr_t)map_get(&nest->places, &instruction->id, sizeof instruction->id);
    return place ? &nest->accesses.items[place - 1] : NULL;
}

const Level *nest_only_child(const Nest *nest, const Level *level)
{
    const LoopList *children = &level->loop->children;
    return children->count == 1 && children->items[0]->blocks.count == 1
               ? nest_level(nest, children->items[0]->header)
               : NULL;
}

const Step *nest_steps(const Nest *nest, const Level *user, IrValue *value)
{
    const Level *home = nest_level(nest, value->block);
    if (home && nest_level_at(user, home->depth) != home)
        return NULL;
    Step *steps = ARENA_ARRAY(nest->arena, Step, user->depth + 1);
    for (const Level *level = user; level; level = level->outer) {
        Step *step = &steps[level->depth];
        if (!induction_step(level->inductions, value, step) ||
            (step->factor && !loop_is_invariant(nest_root(nest)->loop, step->factor)))
            return NULL;
    }
    return steps;
}

/* Counter and bound both move along with `outer`. If one of them wraps in some of its iterations,
 * they are as far apart as ever, but in the other order. */
static bool keeps_order(const Counter *counter, const Level *outer)
{
    if (ir_bits(counter->value->type) != 64)
        return false;
    return counter->predicate == IR_NE || counter->value->type == IR_PTR ||
           (counter->predicate & IR_SIGNED &&
            induction_stays_signed(outer->inductions, counter->value) &&
            induction_stays_signed(outer->inductions, counter->bound));
}

bool nest_is_counted(const Nest *nest, const Level *level)
{
    const Counter *counter = &level->inductions->counter;
    const Step *value = counter->value ? nest_steps(nest, level, counter->value) : NULL;
    const Step *bound = value ? nest_steps(nest, level, counter->bound) : NULL;
    for (unsigned depth = 0; bound && depth < level->depth; depth++)
        if (!step_equals(value[depth], bound[depth]) ||
            !(step_is_zero(value[depth]) || keeps_order(counter, nest_level_at(level, depth))))
            return false;
    return bound != NULL;
}
