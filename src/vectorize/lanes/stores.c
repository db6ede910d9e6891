/* Stores to neighbouring elements, which trees and loops alike write as vectors. */
#include "vectorize/lanes/survey.h"

#include <stdlib.h>

typedef struct {
    Address address;
    uint32_t place;
    IrValue *store;
} Placed;

static int by_address(const void *left, const void *right)
{
    const Placed *x = left, *y = right;
    int order = address_compare(x->address, y->address);
    return order ? order : (x->place > y->place) - (x->place < y->place);
}

static bool follows(const Placed *next, const Placed *last)
{
    IrType type = accessed_type(last->store);
    return next->address.origin == last->address.origin &&
           next->address.offset == last->address.offset + ir_size(type) &&
           next->store->op == last->store->op && accessed_type(next->store) == type;
}

StoreGroups survey_group_stores(const Survey *survey, IrValues stores)
{
    StoreGroups groups = {0};
    Placed *placed = ARENA_ARRAY(survey->arena, Placed, stores.count);
    for (uint32_t i = 0; i < stores.count; i++)
        placed[i] = (Placed){survey_address(survey, stores.items[i]), i, stores.items[i]};
    qsort(placed, stores.count, sizeof *placed, by_address);
    for (uint32_t i = 0; i < stores.count; i++) {
        if (i == 0 || !follows(&placed[i], &placed[i - 1]))
            VEC_PUSH(survey->arena, &groups, (IrValues){0});
        VEC_PUSH(survey->arena, &VEC_LAST(&groups), placed[i].store);
    }
    return groups;
}
