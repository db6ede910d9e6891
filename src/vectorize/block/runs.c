/* Finds stores to neighbouring elements that nothing between them reads or overwrites. */
#include "vectorize/block/pack.h"

enum { MOST_PENDING = 8, MOST_STORES = 1024, LONGEST_WAIT = 4096 };

/* Stores of one type from one origin, all within `bytes` of `start`. */
typedef struct {
    Address start;
    int64_t bytes;
    IrValues stores;
} Pending;

static bool touches(const Survey *survey, IrValue *value, Address start, int64_t bytes)
{
    return dependence_may_read(survey->addresses, value, start, (uint64_t)bytes) ||
           dependence_may_write(survey->addresses, value, start, (uint64_t)bytes);
}

static void flush(const Survey *survey, Pending *pending, StoreGroups *runs)
{
    StoreGroups groups = survey_group_stores(survey, pending->stores);
    VEC_FOR (group, &groups)
        if (group->count > 1)
            VEC_PUSH(survey->arena, runs, *group);
    *pending = (Pending){0};
}

static bool belongs(const Survey *survey, const Pending *pending, IrValue *store, Address address)
{
    IrType type = accessed_type(store);
    if (!pending->stores.items || pending->start.origin != address.origin ||
        pending->stores.count == MOST_STORES || accessed_type(pending->stores.items[0]) != type)
        return false;
    VEC_FOR (other, &pending->stores)
        if (dependence_may_write(survey->addresses, *other, address, ir_size(type)))
            return false;
    return true;
}

static void add_store(const Survey *survey, Pending *pending, IrValue *store, Address address)
{
    int64_t end = address.offset + ir_size(accessed_type(store));
    if (pending->stores.count && pending->start.offset + pending->bytes > end)
        end = pending->start.offset + pending->bytes;
    if (!pending->stores.count || address.offset < pending->start.offset)
        pending->start = address;
    pending->bytes = end - pending->start.offset;
    VEC_PUSH(survey->arena, &pending->stores, store);
}

StoreGroups runs_find(const Survey *survey, const IrBlock *block)
{
    StoreGroups runs = {0};
    Pending pending[MOST_PENDING] = {0};
    IR_FOR_VALUES (value, block) {
        if (!(ir_traits(value) & (IR_READS | IR_WRITES)))
            continue;
        bool plain =
            value->op == IR_STORE && is_store(value) && !ir_is_vector(accessed_type(value));
        Address address = plain ? survey_address(survey, value) : (Address){0};
        Pending *home = NULL, *unused = NULL;
        for (Pending *it = pending; it < pending + MOST_PENDING; it++) {
            if (plain && !home && belongs(survey, it, value, address))
                home = it;
            else if (it->stores.count && touches(survey, value, it->start, it->bytes))
                flush(survey, it, &runs);
            unused = it->stores.count ? unused : it;
        }
        if (plain && !home && !unused)
            flush(survey, unused = pending, &runs);
        if (plain)
            add_store(survey, home ? home : unused, value, address);
    }
    for (Pending *it = pending; it < pending + MOST_PENDING; it++)
        flush(survey, it, &runs);
    return runs;
}

IrValue *run_last(const Survey *survey, const IrValues *run)
{
    IrValue *last = run->items[0];
    VEC_FOR (store, run)
        if (survey_facts(survey, *store)->position > survey_facts(survey, last)->position)
            last = *store;
    return last;
}

bool run_can_wait(const Survey *survey, const IrValues *run, const IrValue *place,
                  const IrValues *later)
{
    Address start = survey_address(survey, run->items[0]);
    int64_t bytes = (int64_t)run->count * ir_size(accessed_type(run->items[0]));
    IrValue *value = run_last(survey, run);
    for (unsigned i = 0; value != place; i++) {
        value = value->next;
        if (i == LONGEST_WAIT || (touches(survey, value, start, bytes) && !is_among(later, value)))
            return false;
    }
    return true;
}
