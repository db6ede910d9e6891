/* Prints plans, as comments in the syntax of the IR, and verifies them. */
#include "plan/inspect.h"

#include "vectorize/loop/loop.h"

static const struct {
    const char *name;
    unsigned settings;
} knobs[] = {
#define KNOB(name, settings) {#name, settings},
    KNOBS(KNOB)
#undef KNOB
};

static const char *with_term(Arena *arena, const char *text, const Track *track)
{
    static const char *const forms[] = {"lanes", "grouped", "byte pairs", "word bits",
                                        "count", "bits",    "serial",     "combined"};
    const Term *term = &track->term;
    return arena_format(arena, "%s;   %s of %s: %s%s%s%s, %u x %u lanes\n", text, term->kind->name,
                        track->stream->fields[0]->owner->name, forms[term->form],
                        term->op ? " by " : "", term->op ? ir_ops[term->op].spelling : "",
                        term->guard ? ", masked" : "", track->chunks, track->lanes);
}

static const char *with_predicate(Arena *arena, const char *text, const Predicate *predicate)
{
    text = arena_format(arena, "%s;   check %s", text, predicate_name(predicate->kind));
    if (predicate->level)
        text = arena_format(arena, "%s at depth %u: at least %lld", text, predicate->level->depth,
                            (long long)predicate->lo);
    if (predicate->level && predicate->hi != ALL_ITERATIONS)
        text = arena_format(arena, "%s, at most %lld", text, (long long)predicate->hi);
    const IrValue *values[] = {predicate->x, predicate->y};
    for (unsigned i = 0; i < COUNT_OF(values); i++)
        if (values[i] && values[i]->loc.line)
            text = arena_format(arena, "%s %s %u:%u", text, i ? "and" : "of", values[i]->loc.line,
                                values[i]->loc.column);
    return arena_format(arena, "%s\n", text);
}

const char *inspect_loop(Arena *arena, const Body *body)
{
    const Model *m = body->model;
    const char *text = arena_format(arena, ";   step of %u iterations%s%s, ending by %s\n",
                                    body->iterations, m->backwards ? ", backwards" : "",
                                    body->aligned.access ? ", aligned" : "", body_ending(body));
    if (m->inner)
        text =
            arena_format(arena, "%s;   inner loop by %s\n", text, body->rows ? "rows" : "columns");
    if (m->exits.count)
        text = arena_format(arena, "%s;   search for %u exits\n", text, m->exits.count);
    const Body *bodies[] = {body->rows, body};
    for (unsigned i = !body->rows; i < COUNT_OF(bodies); i++)
        VEC_FOR (track, &bodies[i]->tracks)
            text = with_term(arena, text, track);
    VEC_FOR (r, &m->recurrences->all)
        if (r->search)
            text = arena_format(arena, "%s;   search for %s\n", text, r->name);
    VEC_FOR (output, &m->outputs)
        text = arena_format(arena, "%s;   %s of %u:%u\n", text,
                            output->update   ? "update"
                            : output->cursor ? "compaction"
                                             : "store",
                            output->stores.items[0]->loc.line, output->stores.items[0]->loc.column);
    Predicates predicates = {0};
    body_is_legal(body, body->plan->accumulators, &predicates);
    VEC_FOR (predicate, &predicates)
        text = with_predicate(arena, text, predicate);
    return text;
}

const char *inspect_tile(Arena *arena, const Tile *tile)
{
    unsigned vectors = tile->plan->accumulators;
    const char *text =
        arena_format(arena, ";   tile of %u rows by %u x %u lanes, %s, ending by %s\n",
                     tile_rows(tile, vectors), vectors, tile->lanes,
                     tile->packs ? "packed" : "not packed", tile->masks ? "mask" : "overlap");
    Predicates predicates = tile_predicates(tile);
    VEC_FOR (predicate, &predicates)
        text = with_predicate(arena, text, predicate);
    return text;
}

static void print_head(FILE *out, const Planner *planner, const char *what, Loc loc,
                       const Plan *plan)
{
    fprintf(out, "; plan for the %s at %u:%u in @%s: ", what, loc.line, loc.column,
            planner->function->name);
    if (!plan) {
        fputs("scalar\n", out);
        return;
    }
    fprintf(out, "%u bits", plan->width);
    if (plan->accumulators)
        fprintf(out, ", %u accumulators", plan->accumulators);
    for (Knob knob = 0; knob < KNOB_COUNT; knob++)
        if (plan->settings[knob])
            fprintf(out, ", %s=%u", knobs[knob].name, plan->settings[knob]);
    fputc('\n', out);
}

void plan_print_loops(FILE *out, const Planner *planner)
{
    VEC_FOR (loop, &planner->loops) {
        print_head(out, planner, "loop", loop->loc, loop->pays ? &loop->plan : NULL);
        fputs(loop->pays && loop->text ? loop->text : "", out);
    }
}

void plan_print_packs(FILE *out, const Planner *planner)
{
    VEC_FOR (own, &planner->packs) {
        print_head(out, planner, "pack", own->pack.place->loc, own->graph ? &own->plan : NULL);
        VEC_FOR (tree, &own->pack.trees)
            fprintf(out, ";   %s tree of %u leaves\n", (*tree)->name, (*tree)->leaves.count);
        VEC_FOR (run, &own->pack.runs)
            fprintf(out, ";   run of %u stores\n", run->count);
    }
}

typedef struct {
    const Planner *planner;
    const char *after;
    uint32_t loops; /* whose plans have been verified */
} Verifier;

static void expect(const Verifier *v, bool holds, Loc loc, const char *fault)
{
    if (!holds)
        diag_fail(v->planner->arena.diag, loc, "internal error after %s: a plan %s", v->after,
                  fault);
}

static void verify_settings(const Verifier *v, const Plan *plan, Loc loc)
{
    expect(v, plan->width >= 128 && plan->width == power_of_two_above(plan->width), loc,
           "has no vector width");
    expect(v, plan->is_fixed || plan->target == v->planner->target, loc, "is for another target");
    for (Knob knob = 0; knob < KNOB_COUNT; knob++)
        expect(v, plan->settings[knob] < knobs[knob].settings, loc, "has a knob out of range");
}

static bool verify_loop(Survey *survey, const Loop *loop, void *context)
{
    Verifier *v = context;
    const LoopPlan *own = plan_of_loop(v->planner, loop);
    expect(v, own, loop->latch->last->loc, "is missing for this loop");
    v->loops++;
    if (!own->pays)
        return false;
    Body body;
    verify_settings(v, &own->plan, own->loc);
    expect(v, own->plan.accumulators == power_of_two_above(own->plan.accumulators), own->loc,
           "has a number of accumulators that is no power of two");
    expect(v,
           own->is_tiled
               ? tile_prepare(survey, loop, &own->plan, &(Attempt){0}) != NULL
               : loop_prepare(&body, survey, loop, &own->plan, &(Attempt){0}, &(Predicates){0}),
           own->loc, "is not legal for its loop");
    return false;
}

static void verify_member(const Verifier *v, Map *seen, const Pack *pack, const IrValue *member)
{
    void **slot =
        map_slot(v->planner->function->module->scratch, seen, &member->id, sizeof member->id);
    expect(v, !*slot, member->loc, "takes what another has");
    expect(v, member->block && member->block == pack->place->block, member->loc,
           "takes what is not in its block");
    *slot = seen;
}

void plan_verify(const Planner *planner, const char *after)
{
    Verifier v = {planner, after, 0};
    if (planner->has_loop_plans)
        survey_each_loop(planner->function, verify_loop, &v);
    expect(&v, v.loops == planner->loops.count, planner->function->loc, "is for no loop");
    Map seen = {0};
    VEC_FOR (own, &planner->packs) {
        if (!own->graph)
            continue;
        verify_settings(&v, &own->plan, own->pack.place->loc);
        VEC_FOR (tree, &own->pack.trees)
            verify_member(&v, &seen, &own->pack, (*tree)->result);
        VEC_FOR (store, &own->pack.stores)
            verify_member(&v, &seen, &own->pack, *store);
    }
}
