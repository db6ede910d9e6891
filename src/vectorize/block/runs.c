/* Finds stores to neighbouring elements that nothing between them reads or overwrites. */
#include "vectorize/block/pack.h"

#include <stdlib.h>

enum { MOST_PENDING = 8, MOST_STORES = 1024, LONGEST_WAIT = 4096 };

typedef struct {
    int64_t offset;
    IrValue *store;
} Placed;

/* Stores of one type from one origin, all within `bytes` of `start`. */
typedef struct {
    Address start;
    int64_t bytes;
    VEC(Placed) stores;
} Pending;

static bool touches(const Survey *survey, IrValue *value, Address start, int64_t bytes)
{
    return dependence_may_read(survey->addresses, value, start, (uint64_t)bytes) ||
           dependence_may_write(survey->addresses, value, start, (uint64_t)bytes);
}

static int by_offset(const void *left, const void *right)
{
    const Placed *x = left, *y = right;
    return (x->offset > y->offset) - (x->offset < y->offset);
}

static void flush(const Survey *survey, Pending *pending, StoreRuns *runs)
{
    const Placed *stores = pending->stores.items;
    uint32_t count = pending->stores.count;
    if (count)
        qsort(pending->stores.items, count, sizeof *stores, by_offset);
    IrValues run = {0};
    for (uint32_t i = 0; i < count; i++) {
        VEC_PUSH(survey->arena, &run, stores[i].store);
        if (i + 1 < count &&
            stores[i + 1].offset == stores[i].offset + ir_size(accessed_type(stores[i].store)))
            continue;
        if (run.count > 1)
            VEC_PUSH(survey->arena, runs, run);
        run = (IrValues){0};
    }
    *pending = (Pending){0};
}

static bool belongs(const Pending *pending, const IrValue *store, Address address)
{
    int64_t size = ir_size(accessed_type(store));
    if (!pending->stores.items || pending->start.origin != address.origin ||
        pending->stores.count == MOST_STORES ||
        accessed_type(pending->stores.items[0].store) != accessed_type(store))
        return false;
    VEC_FOR (other, &pending->stores)
        if (other->offset < address.offset + size && address.offset < other->offset + size)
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
    VEC_PUSH(survey->arena, &pending->stores, (Placed){address.offset, store});
}

StoreRuns runs_find(const Survey *survey, const IrBlock *block)
{
    StoreRuns runs = {0};
    Pending pending[MOST_PENDING] = {0};
    IR_FOR_VALUES (value, block) {
        if (!(ir_traits(value) & (IR_READS | IR_WRITES)))
            continue;
        bool plain =
            value->op == IR_STORE && is_store(value) && !ir_is_vector(accessed_type(value));
        Address address = plain ? survey_address(survey, value) : (Address){0};
        Pending *home = NULL, *unused = NULL;
        for (Pending *it = pending; it < pending + MOST_PENDING; it++) {
            if (plain && !home && belongs(it, value, address))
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

bool run_can_wait(const Survey *survey, const IrValues *run, const IrValue *place)
{
    Address start = survey_address(survey, run->items[0]);
    int64_t bytes = (int64_t)run->count * ir_size(accessed_type(run->items[0]));
    IrValue *value = run_last(survey, run);
    for (unsigned i = 0; value != place; i++) {
        value = value->next;
        if (i == LONGEST_WAIT || touches(survey, value, start, bytes))
            return false;
    }
    return true;
}
