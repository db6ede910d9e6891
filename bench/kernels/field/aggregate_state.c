// Column stores: the aggregates are updated in their struct.
// check: state.type=int64_t state.len=3
#include <stddef.h>
#include <stdint.h>

struct aggregate {
    int64_t sum, min, max;
};

void aggregate_state(struct aggregate *state, const int64_t *value, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        state->sum += value[i];
        if (value[i] < state->min)
            state->min = value[i];
        if (value[i] > state->max)
            state->max = value[i];
    }
}
