/* The stores of a step whose addresses move by a fixed amount. All their values are computed before
 * the first is made, since a store may change what another's value is loaded from. */
#include "vectorize/loop/outer.h"

typedef struct {
    const Body *body;
    Chunk *whole;
    const Output *output;
    Stores *all;
} Storing;

static void add_store(const Storing *s, IrValue *pointer, IrValue *value, IrValue *mask)
{
    VEC_PUSH(s->whole->graph->survey->arena, s->all,
             (Store){pointer, value, mask, s->output->stores.items[0]->loc});
}

/* The chunk's elements of `count` members from `first` on. Its other lanes are unspecified. */
static IrValue *interleave(const Storing *s, const Chunk *chunk, unsigned first, unsigned count)
{
    unsigned half = count <= 2 ? 1 : power_of_two_above(count) / 2;
    IrValue *sources[2] = {NULL, NULL};
    for (unsigned side = 0; side < 2 && side < count; side++)
        sources[side] = count <= 2
                            ? widen(s->whole, s->output->members[first + side])
                            : interleave(s, chunk, first + side * half, side ? count - half : half);
    int picks[MAX_LANES];
    for (unsigned i = 0; i < chunk->lanes; i++) {
        unsigned element = (unsigned)chunk->elements[i], member = element % chunk->period - first;
        unsigned lane = count <= 2 ? element / chunk->period % s->body->iterations : i;
        picks[i] = chunk->elements[i] < 0 || member >= count
                       ? -1
                       : (int)(lane + (member >= half) * ir_lanes(sources[0]->type));
    }
    return ir_shuffle(chunk->b, sources[0], sources[1], chunk->lanes, picks);
}

static void fill(const Storing *s)
{
    const Output *output = s->output;
    unsigned period = output->stores.count, lanes = body_chunk_lanes(s->body, output->node, period);
    bool reverses = output->step.scale < 0 && !s->body->model->backwards && lanes > 1;
    for (unsigned i = 0; i * lanes < s->body->iterations * period; i++) {
        Chunk *chunk = body_chunk_within(s->body, s->whole, period, lanes, i);
        IrBuilder *b = chunk->b;
        int64_t first = chunk->elements[reverses ? lanes - 1 : 0];
        IrValue *pointer =
            chunk_address(chunk, output->stores.items[0], output->step, first / period);
        IrValue *guard = output->guard ? widen(chunk, output->guard) : NULL;
        pointer = ir_offset(b, pointer, first % period * ir_size(output->node->type));
        IrValue *value =
            output->members ? interleave(s, chunk, 0, period) : widen(chunk, output->node);
        IrValue *mask = mask_both(b, chunk_mask(chunk), guard);
        if (reverses)
            value = vector_pick(b, value, NULL, lanes, (int)lanes - 1, -1);
        if (reverses && mask)
            mask = vector_pick(b, mask, NULL, lanes, (int)lanes - 1, -1);
        add_store(s, pointer, value, mask);
    }
}

/* In the order of the iterations, as the step may be less than an element, or 0. */
static void scatter(const Storing *s)
{
    const Output *output = s->output;
    Chunk *chunk = s->whole;
    IrValue *values = widen(chunk, output->node);
    IrValue *mask =
        mask_both(chunk->b, chunk_mask(chunk), output->guard ? widen(chunk, output->guard) : NULL);
    for (unsigned i = 0; i < chunk->lanes; i++) {
        unsigned lane = s->body->model->backwards ? chunk->lanes - 1 - i : i;
        IrValue *pointer =
            chunk_address(chunk, output->stores.items[0], output->step, chunk->elements[lane]);
        IrValue *value = ir_extract(chunk->b, values, lane);
        add_store(s, pointer, value, mask ? ir_extract(chunk->b, mask, lane) : NULL);
    }
}

Stores stores_widen(const Body *body, Chunk *whole)
{
    Stores all = {0};
    VEC_FOR (output, &body->model->outputs)
        if (output->form == OUTPUT_FILLS && !outer_stores(body->model, output))
            fill(&(Storing){body, whole, output, &all});
        else if (output->form == OUTPUT_SCATTERS)
            scatter(&(Storing){body, whole, output, &all});
    return all;
}

void stores_step(IrBuilder *b, Stores all)
{
    Loc loop = b->loc;
    VEC_FOR (store, &all) {
        b->loc = store->loc;
        vector_store(b, store->pointer, store->value, store->mask);
    }
    b->loc = loop;
}
