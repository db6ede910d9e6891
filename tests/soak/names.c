#include "soak/names.h"

#include "vectorize/block/version.h"
#include "vectorize/loop/tile.h"
#include "vectorize/transform/transform.h"

const char *names_transformation(unsigned index)
{
    static const char *const others[] = {SCHEDULE_UNROLL, SINK_STORES, TILE};
    if (index < COUNT_OF(others))
        return others[index];
    return index < MOST_NAMES ? transform_name(index - COUNT_OF(others)) : NULL;
}

const char *names_check(unsigned index)
{
    return index < PREDICATE_KINDS ? predicate_name(index) : NULL;
}
