/* Searches for the cheapest sequence of the target's instructions that makes a permutation.
 *
 * If no one instruction does it, the permutation is split in each of several ways, and the parts
 * are searched in turn. For the even lanes of two registers with AVX2:
 *
 *     x0 x2 x4 x6 y0 y2 y4 y6   <- vpermq <-   x0 x2 y0 y2 x4 x6 y4 y6   <- vshufps <-   x, y
 *
 * A part is one instruction, or has fewer sources, or no longer crosses blocks, so the search ends
 * within a few levels. The target keeps each answer, as plans are priced by legalising them. */
#include "legalize/permute.h"

/* In cycles, beside an instruction's throughput. A table takes a load or a register. */
static const float PER_INSTRUCTION = 0.1F, PER_CYCLE_OF_LATENCY = 0.05F, PER_TABLE = 0.3F;

static const Recipe as_is[] = {{.kind = RECIPE_FIRST}, {.kind = RECIPE_SECOND}};

/* One permutation, whose first byte that matters comes from the first source. */
typedef struct {
    const Target *target;
    Arena *arena;
    const Steps *steps;
    const Permutation *goal;
    int size;
    bool is_single, crosses_blocks;
    const Recipe *best;
} Search;

static float cost_of(const Search *s, CostClass class)
{
    const ClassCost *cost = &s->target->costs->classes[class];
    return (s->size > 2 * BLOCK_BYTES ? cost->wide_cycles : cost->cycles) + PER_INSTRUCTION +
           PER_CYCLE_OF_LATENCY * cost->latency;
}

static const Recipe *keep(const Search *s, Recipe recipe)
{
    return arena_copy(s->arena, &recipe, sizeof recipe);
}

static const Recipe *of_step(const Search *s, Step step, const Permutation *goal)
{
    float cost = cost_of(s, step.row->cost) + (step.form->choice == CHOICE_TABLE ? PER_TABLE : 0);
    return keep(s, (Recipe){.kind = RECIPE_STEP, .cost = cost, .step = step, .goal = goal});
}

/* NULL if any part is. */
static const Recipe *chain(const Search *s, const Recipe *last, const Recipe *x, const Recipe *y)
{
    if (!last || !x || !y)
        return NULL;
    float cost = last->cost + x->cost + (x == y ? 0 : y->cost);
    return keep(s, (Recipe){.kind = RECIPE_CHAIN, .cost = cost, .last = last, .inputs = {x, y}});
}

static void offer(Search *s, const Recipe *recipe)
{
    if (recipe && (!s->best || recipe->cost < s->best->cost))
        s->best = recipe;
}

static Permutation with_sources_swapped(const Permutation *p)
{
    Permutation swapped = *p;
    for (int i = 0; i < p->size; i++)
        if (p->picks[i] >= 0)
            swapped.picks[i] = (int8_t)(p->picks[i] ^ p->size);
    return swapped;
}

/* A bit for each source that is picked from. */
static unsigned sources_of(const Permutation *p)
{
    unsigned set = 0;
    for (int i = 0; i < p->size; i++)
        set |= p->picks[i] < 0 ? 0 : 1U << (p->picks[i] >= p->size);
    return set;
}

static int block_of(const Search *s, int byte)
{
    return (byte & (s->size - 1)) / BLOCK_BYTES;
}

static bool stays_in_blocks(const Step *step)
{
    return step->size == BLOCK_BYTES || step->form->role == ROLE_BLEND ||
           (step->form->group && step->form->group <= BLOCK_BYTES);
}

static const Recipe *find(const Target *target, const Permutation *goal, bool splits);

static const Recipe *solve(const Search *s, const Permutation *part)
{
    return find(s->target, part, true);
}

static const Recipe *solve_in_one(const Search *s, const Permutation *part)
{
    return find(s->target, part, false);
}

/* Calls `way` for each instruction, with the sources in either order. */
static void with_each_step(Search *s, const Recipe *(*way)(Search *, Step, const Permutation *))
{
    Permutation swapped = with_sources_swapped(s->goal);
    VEC_FOR (step, s->steps) {
        offer(s, way(s, *step, s->goal));
        if (!s->is_single && step->form->sources == 2 && step->form->choice != CHOICE_TABLE)
            offer(s, chain(s, way(s, *step, &swapped), &as_is[1], &as_is[0]));
    }
}

static const Recipe *by_one_step(Search *s, Step step, const Permutation *goal)
{
    if (!step_match(&step, goal, s->is_single))
        return NULL;
    const Recipe *recipe = of_step(s, step, s->goal);
    return s->is_single ? chain(s, recipe, &as_is[0], &as_is[0]) : recipe;
}

/* One instruction brings all the bytes into a register, in which they are then put in order. */
static const Recipe *by_merging_first(Search *s, Step step, const Permutation *goal)
{
    if (!(s->crosses_blocks || stays_in_blocks(&step)) || !step_cover(&step, goal))
        return NULL;
    int8_t places[2 * MAX_REGISTER_BYTES] = {0};
    for (int i = s->size; i-- > 0;)
        if (step_source(&step, i) >= 0)
            places[step_source(&step, i)] = (int8_t)i;
    Permutation rest = *goal;
    for (int i = 0; i < s->size; i++)
        if (goal->picks[i] >= 0)
            rest.picks[i] = places[goal->picks[i]];
    const Recipe *merged = of_step(s, step, NULL);
    return chain(s, solve(s, &rest), merged, merged);
}

/* What the operands of `step` must hold for it to give `goal`. */
static bool pull_back(const Step *step, const Permutation *goal, Permutation *operands)
{
    operands[0] = operands[1] = permutation_of_any(goal->size);
    for (int i = 0; i < goal->size; i++) {
        int from = goal->picks[i] < 0 ? 0 : step_source(step, i);
        if (goal->picks[i] >= 0 &&
            (from < 0 ||
             !permutation_want(&operands[from / goal->size], from % goal->size, goal->picks[i])))
            return false;
    }
    return true;
}

/* The choice between the sources alone, with each byte taken from where it is wanted. */
static Permutation as_blend(const Permutation *goal)
{
    Permutation blend = *goal;
    for (int i = 0; i < goal->size; i++)
        if (goal->picks[i] >= 0)
            blend.picks[i] = (int8_t)(i + (goal->picks[i] & goal->size));
    return blend;
}

/* Each source is put in order by itself, and one instruction interleaves or blends them. */
static const Recipe *by_merging_last(Search *s, Step step, const Permutation *goal)
{
    Permutation blend = as_blend(goal), operands[2];
    bool fits = step.form->role == ROLE_BLEND
                    ? step_match(&step, &blend, false)
                    : step.form->sources == 2 && step.form->choice == CHOICE_NONE;
    if (!fits || !(s->crosses_blocks || stays_in_blocks(&step)) ||
        !pull_back(&step, goal, operands) || sources_of(&operands[0]) != 1 ||
        sources_of(&operands[1]) != 2)
        return NULL;
    return chain(s, of_step(s, step, NULL), solve(s, &operands[0]), solve(s, &operands[1]));
}

/* `shufps` takes half a block from each operand, and another one can bring that half together. */
static const Recipe *by_pairs(Search *s, Step step, const Permutation *goal)
{
    enum { WORD = 4, MIXED = 3 };
    if (step.form->role != ROLE_PICK_PAIRS || s->crosses_blocks)
        return NULL;
    Permutation halves[2] = {permutation_of_any(s->size), permutation_of_any(s->size)};
    for (int i = 0; i < s->size; i++)
        halves[i / (2 * WORD) % 2].picks[i] = goal->picks[i];
    for (int word = 0; word < 4; word++) {
        int pick = (int)goal->picks[word * WORD];
        int field = sources_of(&halves[word / 2]) == MIXED ? word % 2 * 2
                    : pick < 0                             ? 0
                                                           : pick / WORD % 4;
        step.immediate |= (unsigned)field << 2 * word;
    }
    if (!pull_back(&step, goal, halves))
        return NULL;
    return chain(s, of_step(s, step, NULL), solve_in_one(s, &halves[0]),
                 solve_in_one(s, &halves[1]));
}

/* Any choice of bytes between two sources. */
static void try_bytewise_merges(Search *s)
{
    const Instruction *look_up =
        instruction_find(s->target, ROLE_LOOKUP, IR_I8, IR_VOID, (unsigned)s->size);
    if (look_up && !s->crosses_blocks) {
        float cost = 2 * (cost_of(s, look_up->cost) + PER_TABLE) + cost_of(s, CLASS_SIMPLE);
        offer(s, keep(s, (Recipe){.kind = RECIPE_LOOKUPS, .cost = cost, .goal = s->goal}));
    }
    Permutation parts[2] = {permutation_of_any(s->size), permutation_of_any(s->size)};
    for (int i = 0; i < s->size; i++)
        parts[s->goal->picks[i] >= s->size].picks[i] = s->goal->picks[i];
    Recipe select = {
        .kind = RECIPE_SELECT, .cost = 2 * cost_of(s, CLASS_SIMPLE) + PER_TABLE, .goal = s->goal};
    offer(s, chain(s, keep(s, select), solve(s, &parts[0]), solve(s, &parts[1])));
}

/* Units of `width` bytes move, in one instruction for each of two registers, to the blocks that
 * need them. `swaps` has a bit for each block that fills the second register first. */
static void try_crossing_first(Search *s, int width, unsigned swaps)
{
    Permutation moved[2] = {permutation_of_any(s->size), permutation_of_any(s->size)};
    Permutation rest = *s->goal;
    int slots = BLOCK_BYTES / width;
    for (int i = 0; i < s->size; i++) {
        int pick = (int)s->goal->picks[i], block = i / BLOCK_BYTES, slot = 0, which = 0, at = 0;
        if (pick < 0)
            continue;
        for (; slot < 2 * slots; slot++) {
            which = slot / slots ^ (int)(swaps >> block & 1);
            at = block * BLOCK_BYTES + slot % slots * width;
            if (permutation_want(&moved[which], at, pick & -width))
                break;
        }
        if (slot == 2 * slots)
            return;
        moved[which].picks[at + pick % width] = (int8_t)pick;
        rest.picks[i] = (int8_t)(which * s->size + at + pick % width);
    }
    const Recipe *x = solve_in_one(s, &moved[0]), *y = solve_in_one(s, &moved[1]);
    if (x && y)
        offer(s, chain(s, solve(s, &rest), x, y));
}

/* Each unit of `width` bytes is made in the block that has its bytes, and one instruction moves it.
 */
static void try_crossing_last(Search *s, int width)
{
    Permutation made = permutation_of_any(s->size), moves = made;
    int filled[MAX_REGISTER_BYTES / BLOCK_BYTES] = {0};
    for (int unit = 0; unit < s->size; unit += width)
        for (int i = unit, at = -1; i < unit + width; i++) {
            int pick = (int)s->goal->picks[i];
            if (pick < 0)
                continue;
            int block = block_of(s, pick);
            if (at < 0) {
                at = block * BLOCK_BYTES + filled[block];
                filled[block] += width;
            }
            if (filled[block] > BLOCK_BYTES || block_of(s, at) != block)
                return;
            made.picks[at + i - unit] = (int8_t)pick;
            moves.picks[i] = (int8_t)(at + i - unit);
        }
    const Recipe *last = solve_in_one(s, &moves), *first = last ? solve(s, &made) : NULL;
    offer(s, chain(s, last, first, first));
}

static void try_splitting(Search *s)
{
    if (!s->is_single) {
        with_each_step(s, by_merging_first);
        with_each_step(s, by_merging_last);
        with_each_step(s, by_pairs);
        try_bytewise_merges(s);
    }
    if (!s->crosses_blocks)
        return;
    for (unsigned swaps = 0; swaps < 1U << s->size / BLOCK_BYTES; swaps += 2)
        try_crossing_first(s, BLOCK_BYTES, swaps);
    for (int width = 8; width > 1; width /= 2) {
        try_crossing_first(s, width, 0);
        try_crossing_last(s, width);
    }
}

static const Steps *steps_for(const Target *target, int size)
{
    ShuffleCache *cache = target->shuffles;
    void **slot = map_slot(cache->arena, &cache->steps, &size, sizeof size);
    if (!*slot) {
        Steps steps = steps_of_target(cache->arena, target, size);
        *slot = arena_copy(cache->arena, &steps, sizeof steps);
    }
    return *slot;
}

static const Recipe *find_anew(const Target *target, const Permutation *goal, bool splits)
{
    Search s = {.target = target, .arena = target->shuffles->arena, .size = (int)goal->size};
    int first = -1;
    bool is_in_place = true;
    for (int i = s.size; i-- > 0;)
        if (goal->picks[i] >= 0) {
            first = (int)goal->picks[i];
            is_in_place &= first == i;
            s.crosses_blocks |= block_of(&s, first) != block_of(&s, i);
        }
    if (is_in_place)
        return &as_is[0];
    if (first >= s.size) {
        Permutation swapped = with_sources_swapped(goal);
        return chain(&s, find(target, &swapped, splits), &as_is[1], &as_is[0]);
    }
    s.steps = steps_for(target, s.size);
    s.goal = arena_copy(s.arena, goal, sizeof *goal);
    s.is_single = sources_of(goal) == 1;
    with_each_step(&s, by_one_step);
    if (!s.best && splits)
        try_splitting(&s);
    return s.best;
}

/* Without `splits`, only one instruction or none will do. */
static const Recipe *find(const Target *target, const Permutation *goal, bool splits)
{
    static Recipe no_way;
    ShuffleCache *cache = target->shuffles;
    Map *known = &cache->recipes[splits];
    const Recipe *recipe = map_get(known, goal, sizeof *goal);
    if (!recipe) {
        recipe = find_anew(target, goal, splits);
        *map_slot(cache->arena, known, goal, sizeof *goal) = recipe ? (void *)recipe : &no_way;
    }
    return recipe == &no_way ? NULL : recipe;
}

const Recipe *search_permutation(const Target *target, const Permutation *goal)
{
    return find(target, goal, true);
}
