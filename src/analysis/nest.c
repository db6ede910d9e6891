#include "analysis/nest.h"

#include "analysis/trip_count.h"

enum { GREATEST_SMALL_COUNT = 1024, STEEPEST = 16 };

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

bool nest_stores_in_place(const Nest *nest)
{
    VEC_FOR (store, &nest->accesses)
        for (uint32_t i = 0; store->writes && i < nest->accesses.count; i++) {
            const Access *load = &nest->accesses.items[i];
            if (!load->writes && (load->level->outer || nest->levels.count == 1) &&
                address_object(nest->addresses, store->address) ==
                    address_object(nest->addresses, load->address))
                return true;
        }
    return false;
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

/* False if the count does not follow from the counters of the loops around it. */
static bool find_slant(const Nest *nest, const Level *level, Slant *slant)
{
    const Counter *counter = &level->inductions->counter;
    const Step *value = counter->value ? nest_steps(nest, level, counter->value) : NULL;
    const Step *bound = value ? nest_steps(nest, level, counter->bound) : NULL;
    *slant = (Slant){0};
    for (unsigned depth = 0; bound && depth < level->depth; depth++) {
        if (step_equals(value[depth], bound[depth]))
            continue;
        IrSigned gain = (IrSigned)bound[depth].scale - value[depth].scale;
        if (slant->with || value[depth].factor || bound[depth].factor || gain % counter->step ||
            gain / counter->step > STEEPEST || gain / counter->step < -STEEPEST)
            return false;
        *slant = (Slant){nest_level_at(level, depth), (int64_t)(gain / counter->step)};
    }
    return bound != NULL;
}

bool nest_is_counted(const Nest *nest, const Level *level)
{
    Slant slant;
    return find_slant(nest, level, &slant) && !slant.with;
}

Slant nest_slant(const Nest *nest, const Level *level)
{
    Slant slant;
    if (!level->outer || level->may_break || !find_slant(nest, level, &slant) || !slant.with)
        return (Slant){0};
    const Level *with = slant.with;
    bool is_plain =
        !with->may_break && (!with->outer || nest_is_counted(nest, with)) &&
        ir_dominates(&with->loop->forest->dominators, level->loop->header, with->loop->latch);
    return is_plain ? slant : (Slant){0};
}
