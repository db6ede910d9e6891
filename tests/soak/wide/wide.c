/* The outline of a kernel: its types, its tastes, and how its loops are nested. */
#include "soak/wide/wide.h"

#include "soak/wide/writer.h"

#include <inttypes.h>

/* Those that bear on which memory is touched, and when, come up more often. */
static Oddity some_taste(Writer *w)
{
    if (chance(w, 60))
        return (Oddity)random_below(&w->random, ODD_COUNT);
    return ONE_OF(w, Oddity, ODD_WRAP, ODD_WRAP, ODD_WRAP, ODD_IN_PLACE, ODD_WALK, ODD_BOUND);
}

static void choose_tastes(Writer *w)
{
    unsigned usual = ONE_OF(w, unsigned, 0, 1, 2, 2, 4, 8);
    for (unsigned i = 0; i < ODD_COUNT; i++)
        w->percent[i] = usual;
    for (unsigned count = ONE_OF(w, unsigned, 1, 1, 2, 2, 3); count > 0; count--)
        w->percent[some_taste(w)] = w->is_dense ? 15 : 65;
    w->lasting_percent = ONE_OF(w, unsigned, 0, 0, 20, 50, 90);
    w->data_type = chance(w, w->approximates ? 90
                             : w->regrouped  ? 50
                                             : 20)
                       ? ONE_OF(w, Type, F32, F32, F64)
                       : some_integer_type(w);
    w->index_type = chance(w, 10) ? some_integer_type(w) : ONE_OF(w, Type, I32, I32, I64, U64, U32);
    w->restrict_percent = ONE_OF(w, unsigned, 0, 0, 0, 0, 30, 100);
}

/* Rows run along the innermost loop, or along the next, or along any. */
static void choose_layout(Writer *w, unsigned depth)
{
    for (unsigned level = 0; level < COUNT_OF(w->rank); level++)
        w->rank[level] = level;
    if (depth < 2 || chance(w, w->is_dense ? 30 : 52))
        return;
    unsigned along = chance(w, 75) ? depth - 1 : between(w, 1, depth - 1);
    w->rank[along] = depth;
    w->rank[depth] = along;
}

/* Writes `depth` loops, one in another. */
static void write_nest(Writer *w, unsigned depth)
{
    if (depth == 1 && chance(w, w->depth ? 5 : 8)) {
        write_tree(w);
        return;
    }
    open_loop(w, depth == 1 && chance(w, w->depth ? 5 : 8) ? LOOP_UNROLLED : LOOP_ROLLED,
              depth == 1);
    if (w->depth > w->kernel.depth && innermost(w)->kind == LOOP_ROLLED)
        w->kernel.depth = w->depth;
    if (depth == 1) {
        write_body(w);
    } else {
        if (chance(w, 25))
            write_extra(w);
        write_nest(w, depth - 1);
        if (chance(w, 10))
            write_nest(w, between(w, 1, depth - 1));
        if (chance(w, 8))
            write_fold(w);
        if (chance(w, 25))
            write_extra(w);
    }
    use_results(w, close_loop(w));
}

Kernel wide_generate(Arena *arena, uint64_t seed, Mode mode)
{
    Writer writer = {.arena = arena,
                     .random = {seed},
                     .regrouped = mode.exact_sums,
                     .approximates = mode.approximates,
                     .is_dense = seed % 11 < 2};
    Writer *w = &writer;
    w->kernel =
        (Kernel){.name = TEXT(w, "kernel_%" PRIu64, seed), .is_traced = true, .fixed_steps = 1};
    choose_tastes(w);
    unsigned depth = chance(w, 60) ? ONE_OF(w, unsigned, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4) : 1;
    if (w->is_dense)
        depth = ONE_OF(w, unsigned, 3, 3, 3, 4);
    for (bool more = true; more; more = chance(w, depth == 1 ? 20 : 6)) {
        choose_layout(w, depth);
        write_nest(w, depth);
        depth = between(w, 1, depth);
    }
    for (unsigned i = 0; i < w->kernel.buffer_count; i++)
        w->kernel.is_regrouped |= w->regrouped && type_is_real(w->kernel.buffers[i].type);
    w->kernel.any_zero |= w->kernel.is_regrouped;
    w->kernel.body = w->loops[0].body;
    return w->kernel;
}
