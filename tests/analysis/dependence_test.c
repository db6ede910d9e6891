/* The dependence test and its checks at run time, against trying every pair of iterations. */
#include "analysis/dependence.h"
#include "cfront/cfront.h"
#include "differential/random.h"
#include "ir/interpret.h"
#include "opt/loop_edit.h"
#include "opt/opt.h"
#include "support/workspace.h"
#include "vectorize/loop/checks.h"

#include <criterion/criterion.h>

enum { MOST_DEPTH = 4, CASES = 1500, CALLS = 12, FIRST_ADDRESS = 1 << 20 };

/* An access at `offset` plus each counter times its scale, and perhaps times the parameter k. */
typedef struct {
    unsigned depth; /* how many loops are around it */
    int bytes, offset, scales[MOST_DEPTH];
    bool by_k[MOST_DEPTH];
} Place;

typedef struct {
    Random random;
    unsigned depth;
    int counts[MOST_DEPTH];
    bool is_constant, shares_base, shares_steps;
    Place store, load; /* the store comes first if both are in one loop */
    Distance distances[MOST_DEPTH];
    unsigned limited; /* the outermost loops that have a distance */
    bool may_shorten;
    const char *text;
    int k, gap; /* of one call: from the store's base to the load's */
} Case;

typedef struct {
    unsigned yes, no, checked, passed, failed;
} Tally;

static int between(Random *random, int least, int most)
{
    return least + (int)random_below(random, (unsigned)(most - least + 1));
}

static Place random_place(Case *c)
{
    Place place = {.depth = random_one_in(&c->random, 3)
                                ? (unsigned)between(&c->random, 1, (int)c->depth)
                                : c->depth,
                   .bytes = 1 << between(&c->random, 0, 3),
                   .offset = between(&c->random, -40, 40)};
    for (unsigned i = 0; i < place.depth; i++) {
        place.scales[i] = RANDOM_OF(&c->random, int, 0, 1, 2, 4, 8, -4, -8, 12, 24, 64, -40);
        place.by_k[i] = !c->is_constant && random_one_in(&c->random, 5);
    }
    return place;
}

static Case random_case(uint64_t seed)
{
    Case c = {.random = {seed}};
    c.depth = 1 + seed % MOST_DEPTH;
    c.is_constant = random_one_in(&c.random, 2);
    c.shares_base = c.is_constant || random_one_in(&c.random, 2);
    c.shares_steps = random_one_in(&c.random, 2);
    c.may_shorten = !c.is_constant && random_one_in(&c.random, 3);
    c.store = random_place(&c);
    c.load = random_place(&c);
    unsigned common = c.store.depth < c.load.depth ? c.store.depth : c.load.depth;
    c.limited = random_below(&c.random, common + 1);
    for (unsigned i = 0; i < c.depth; i++) {
        c.counts[i] = between(&c.random, 2, 7 - (int)c.depth);
        c.distances[i].least = RANDOM_OF(&c.random, int64_t, -ALL_ITERATIONS, -1, 0, 0, 1, 1, 2);
        c.distances[i].most = RANDOM_OF(&c.random, int64_t, ALL_ITERATIONS, -1, 0, 1, 3, 3);
        if (c.shares_steps && i < common) {
            c.load.scales[i] = c.store.scales[i];
            c.load.by_k[i] = c.store.by_k[i];
        }
    }
    return c;
}

static const char *access_text(Arena *arena, const Place *place, const char *base)
{
    static const char *const types[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    const char *text =
        arena_format(arena, "*(%s *)(%s + %d", types[place->bytes], base, place->offset);
    for (unsigned i = 0; i < place->depth; i++)
        text = arena_format(arena, "%s + i%u * %d%s", text, i, place->scales[i],
                            place->by_k[i] ? " * k" : "");
    return arena_format(arena, "%s)", text);
}

static const char *source_of(Arena *arena, const Case *c)
{
    const char *text = "long f(char *p, char *q, long k, long n0, long n1, long n2, long n3) {\n"
                       "long s = 0;\n";
    for (unsigned i = 0; i < c->depth; i++) {
        text = arena_format(arena, "%slong i%u = 0; do {\n", text, i);
        if (c->store.depth == i + 1)
            text = arena_format(arena, "%s%s = 1;\n", text, access_text(arena, &c->store, "p"));
        if (c->load.depth == i + 1)
            text = arena_format(arena, "%ss += %s;\n", text,
                                access_text(arena, &c->load, c->shares_base ? "p" : "q"));
    }
    for (unsigned i = c->depth; i-- > 0;)
        text = arena_format(
            arena, c->is_constant ? "%s} while (++i%u < %d);\n" : "%s} while (++i%u < n%d);\n",
            text, i, c->is_constant ? c->counts[i] : (int)i);
    return arena_format(arena, "%sreturn s; }", text);
}

/* Iteration number `rank` of the loops around the place; false if there are not so many. */
static bool iteration_of(const Case *c, const Place *place, int rank, int *counters, int *address)
{
    *address = place->offset;
    for (unsigned i = 0; i < place->depth; rank /= c->counts[i++]) {
        counters[i] = rank % c->counts[i];
        *address += counters[i] * place->scales[i] * (place->by_k[i] ? c->k : 1);
    }
    return rank == 0;
}

/* Whether the two touch one byte at the case's distances. `lie_apart` tells whether all that one
 * touches is below all that the other does. */
static bool meet(const Case *c, bool *lie_apart)
{
    int from[MOST_DEPTH] = {0}, to[MOST_DEPTH] = {0}, stored = 0, loaded = 0;
    bool met = false, below = true, above = true;
    for (int i = 0; iteration_of(c, &c->store, i, from, &stored); i++)
        for (int j = 0; iteration_of(c, &c->load, j, to, &loaded); j++) {
            bool is_below = loaded + c->gap + c->load.bytes <= stored;
            bool is_above = loaded + c->gap >= stored + c->store.bytes, counts = true;
            for (unsigned d = 0; d < c->limited; d++)
                counts &= to[d] - from[d] >= c->distances[d].least &&
                          to[d] - from[d] <= c->distances[d].most;
            met |= counts && !is_below && !is_above;
            below &= is_below;
            above &= is_above;
        }
    *lie_apart = below || above;
    return met;
}

/* Makes the function return 0 if the checks fail, and else how many iterations of the root they
 * allow. */
static void return_checks(const Case *c, const Nest *nest, Predicates predicates)
{
    IrBlock *preheader = nest_root(nest)->loop->preheader;
    IrBuilder b = {.function = preheader->function, .block = preheader};
    ir_remove(preheader->last);
    Join fallback = join_new(&b, 0);
    Checks checks = {.nest = nest, .b = &b, .fallback = &fallback, .may_shorten = c->may_shorten};
    cr_assert(predicates_count(&predicates, nest, nest_root(nest), 1, ALL_ITERATIONS));
    checks_emit(&checks, predicates);
    ir_ret(&b, checks.counts[0]);
    join_enter(&b, &fallback);
    ir_ret(&b, flow_number(&b, 0));
}

static void call_checks(Case c, IrFunction *function, Tally *tally)
{
    c.k = between(&c.random, -3, 3);
    c.gap = c.shares_base ? 0 : between(&c.random, -150, 150);
    IrBits arguments[3 + MOST_DEPTH] = {FIRST_ADDRESS, (IrBits)(FIRST_ADDRESS + c.gap),
                                        (uint64_t)c.k};
    for (unsigned i = 0; i < c.depth; i++)
        arguments[3 + i] = (IrBits)c.counts[i];
    int allowed = (int)ir_interpret(ir_new_interpreter(function->module), function, arguments);
    bool lie_apart = false;
    meet(&c, &lie_apart);
    /* Distances that no two iterations have are taken to occur. */
    cr_assert(allowed == c.counts[0] || !lie_apart || c.limited, "refused, gap %d k %d:\n%s", c.gap,
              c.k, c.text);
    cr_assert(allowed <= c.counts[0] && (c.may_shorten || allowed % c.counts[0] == 0));
    *(allowed ? &tally->passed : &tally->failed) += 1;
    c.counts[0] = allowed;
    cr_assert(!allowed || !meet(&c, &lie_apart), "allowed %d, gap %d k %d:\n%s", allowed, c.gap,
              c.k, c.text);
}

static void try_case(Workspace *workspace, Case c, Tally *tally)
{
    c.text = source_of(&workspace->arena, &c);
    IrModule *module =
        cfront_compile(&workspace->arena, &workspace->scratch,
                       workspace_source(workspace, "f.c", c.text), &(Options){0}, NULL);
    IrFunction *function = ir_find_function(module, "f");
    opt_promote(function);
    opt_simplify(function);
    opt_simplify_cfg(function);
    const Loops *loops = loop_edit_normalize(function, &(bool){false});
    const Nest *nest = nest_analyse(
        &workspace->arena, address_analysis(&workspace->arena, function), VEC_LAST(&loops->all));
    cr_assert(nest->levels.count == c.depth && nest->accesses.count == 2, "%s", c.text);
    const Access *store = &nest->accesses.items[nest->accesses.items[1].writes];
    const Access *load = &nest->accesses.items[!nest->accesses.items[1].writes];
    Predicates predicates = {0};
    bool ruled_out =
        dependence_is_ruled_out(nest, store, load, c.distances, c.limited, &predicates);
    *(!ruled_out ? &tally->no : predicates.count ? &tally->checked : &tally->yes) += 1;
    if (c.is_constant && c.shares_steps)
        cr_assert(ruled_out != meet(&c, &(bool){false}) && !predicates.count, "inexact:\n%s",
                  c.text);
    if (ruled_out)
        return_checks(&c, nest, predicates);
    for (unsigned i = 0; ruled_out && i < (c.is_constant ? 1 : CALLS); i++) {
        c.random = (Random){random_below(&c.random, UINT32_MAX)};
        call_checks(c, function, tally);
    }
}

static void try_cases(Workspace *workspace, void *tally)
{
    for (uint64_t seed = 0; seed < CASES; seed++) {
        try_case(workspace, random_case(seed), tally);
        arena_release(&workspace->arena);
        arena_release(&workspace->scratch);
    }
}

Test(dependence, agrees_with_brute_force_on_random_nests)
{
    Tally tally = {0};
    workspace_run(workspace_new(), try_cases, &tally);
    const unsigned outcomes[] = {tally.yes, tally.no, tally.checked, tally.passed, tally.failed};
    for (unsigned i = 0; i < COUNT_OF(outcomes); i++)
        cr_expect(outcomes[i] > CASES / 10, "outcome %u came up only %u times", i, outcomes[i]);
}
