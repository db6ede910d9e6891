#include "soak/names.h"

#include "vectorize/transform/transform.h"

const char *names_transformation(unsigned index)
{
    return index == 0 ? SCHEDULE_UNROLL : index < MOST_NAMES ? transform_name(index - 1) : NULL;
}

const char *names_check(unsigned index)
{
    return index < PREDICATE_KINDS ? predicate_name(index) : NULL;
}
