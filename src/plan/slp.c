/* The SLP planner. Its seeds are the trees and the runs of stores in each block; it packs those
 * that share loads, and plans the packs. Users come before what they use, so that a tree can take
 * the trees among its leaves as a batch. */
#include "opt/edit.h"
#include "plan/choose.h"
#include "plan/explain.h"
#include "plan/packs.h"
#include "vectorize/block/replace.h"

#include <math.h>
#include <stdlib.h>

enum { DEEPEST_LEAF = 12, LOOK_AHEAD = 16, BLAMED_DEPTH = 5, MOST_RIVAL_TREES = 8 };

/* A graph is not cut into layers if it has more values than this for each that its pack would make
 * needless, or for each leaf of its tree. */
enum { VALUES_PER_OWN = 2, VALUES_PER_LEAF = 128 };

/* The instructions that may be emitted on trial for one function: so many, and so many more for
 * each of its own. Packs that share long expressions would otherwise take quadratic time. */
enum { SPARE_REHEARSED = 300000, REHEARSED_PER_VALUE = 16 };

/* A tree, or else a run. */
typedef struct {
    Reduction *tree;
    IrValues run;
    IrValue *place;
    uint32_t position;
    bool settled;
    IrValues users; /* that must wait with it, if it joins the pack being tried */
} Item;

typedef struct {
    Planner *planner;
    Survey *survey;
    bool *taken;         /* by id: it is inside a tree */
    bool *is_tree;       /* by id: it is the root of one that may be regrouped */
    bool *waits;         /* by id: it is put off until a pack that has been planned */
    uint32_t *first_use; /* by id: the position of the first user in its own block */
    Item **items_by_root;
    uint64_t budget;
    bool fixes_order;
    bool has_pack; /* the block in hand has one already */
    bool carries;  /* it is a loop whose phis are in arrays */
} Scan;

typedef struct {
    Scan *scan;
    Pack pack;
    IrValues own_code;
    PackPricing pricing;
    bool has_cuts;
    Survey *surveys[CUT_RULES];    /* NULL where a rule gives nothing new */
    Graph graphs[CUT_RULES][2][2]; /* by what changes the nodes: two knobs, and the target */
} Candidate;

/* Whether any rule cuts the pack's graph. */
static bool find_cuts(Candidate *c)
{
    Survey **surveys = c->surveys;
    bool found = false;
    surveys[CUT_NOWHERE] = c->scan->survey;
    for (CutRule rule = CUT_SHARED; rule < CUT_RULES; rule++) {
        Survey *cut =
            cut_into_layers(c->scan->survey, &c->pack, rule, VALUES_PER_OWN * c->own_code.count);
        const Survey *shared = surveys[CUT_SHARED];
        surveys[rule] = cut && shared && cut->cut_count == shared->cut_count ? NULL : cut;
        found |= cut != NULL;
    }
    return found;
}

static Graph *graph_for(Candidate *c, const Plan *plan, Attempt *attempt)
{
    CutRule rule = plan->settings[KNOB_LAYERS];
    Graph *graph = &c->graphs[rule][plan->settings[KNOB_LOOSE]][plan->is_fixed];
    graph->survey = c->surveys[rule];
    graph->plan = plan;
    graph->attempt = attempt;
    graph->place = c->pack.place;
    graph->moved = &c->pack.stores;
    return graph;
}

/* Values that are left as scalars must not be the very results that the code is to replace. */
static bool uses_own_results(const Candidate *c, const IrBlock *code)
{
    VEC_FOR (tree, &c->pack.trees)
        if (packs_use(code->first, (*tree)->result))
            return true;
    return false;
}

/* The rehearsal is left open. */
static bool rehearse(Candidate *c, const Plan *plan, Attempt *attempt, Rehearsal *rehearsal)
{
    Outcome *outcomes = ARENA_ARRAY(c->scan->survey->arena, Outcome, c->pack.trees.count);
    *rehearsal = rehearsal_begin(c->scan->survey->function, c->pack.place->loc);
    bool works = pack_emit(graph_for(c, plan, attempt), &c->pack, &rehearsal->b, outcomes);
    for (uint32_t i = 0; works && i < c->pack.trees.count; i++) {
        rehearsal_output(rehearsal, outcomes[i].value);
        if (outcomes[i].redo)
            rehearsal_output(rehearsal, outcomes[i].redo);
    }
    bool takes_results = plan->settings[KNOB_ABREAST] || plan->settings[KNOB_LAYERS];
    return works && !(takes_results && uses_own_results(c, rehearsal->b.block));
}

/* Packs of several seeds give up halfway, and leave the rest to the seeds alone. */
static bool is_over_budget(const Candidate *c)
{
    const Survey *survey = c->scan->survey;
    bool is_joint = c->pack.trees.count + c->pack.runs.count > 1;
    return survey->function->value_count - survey->value_count > c->scan->budget >> is_joint;
}

static bool price_pack(void *context, Plan *plan, Attempt *attempt, PlanCost *cost)
{
    static const char *const tails[] = {"overlap", "narrower", "mask", "wide overlap", "wide mask"};
    Candidate *c = context;
    Rehearsal rehearsal;
    /* The budget runs out sooner on some targets, so it must not decide a reproducible order. */
    if (!c->surveys[plan->settings[KNOB_LAYERS]] ||
        (is_over_budget(c) && !(plan->is_fixed && c->scan->fixes_order)))
        return false;
    attempt->consulted |= (unsigned)c->has_cuts << KNOB_LAYERS;
    bool works = rehearse(c, plan, attempt, &rehearsal);
    *cost = packs_price(&c->pricing, rehearsal_end(&rehearsal, c->scan->planner->target));
    cost->tail = attempt->consulted >> KNOB_TAIL & 1 ? tails[plan->settings[KNOB_TAIL]] : NULL;
    return works;
}

/* Gives the item its line, unless it has one. */
static void settle_as(Scan *scan, Item *item, ReportEntry entry, RefusalCode refusal,
                      Entries *lines)
{
    const Reduction *tree = item->tree;
    bool is_first = !item->settled;
    item->settled = true;
    if (!tree || !is_first)
        return;
    const IrBlock *block = tree->result->block;
    if (!entry.width && map_get(&scan->planner->remainders, &block->id, sizeof block->id))
        return;
    entry.loc = tree->result->loc;
    entry.form = "tree";
    entry.leaves = tree->leaves.count + (tree->start != NULL);
    entry.kind = tree->name;
    Refusal why = {refusal, NO_LOC};
    if (tree->leaves.count)
        explain_blame_math(scan->planner, VEC_LAST(&tree->leaves).value, BLAMED_DEPTH, &why);
    VEC_PUSH(scan->survey->arena, lines, explain_line(scan->planner, entry, tree->type, why));
}

static void leave_scalar(Scan *scan, Item *item, ReportEntry entry, RefusalCode refusal)
{
    PackPlan own = {.pack.place = item->place};
    settle_as(scan, item, entry, refusal, &own.lines);
    if (!own.lines.count)
        return;
    VEC_PUSH(scan->survey->arena, &own.pack.trees, item->tree);
    VEC_PUSH(scan->survey->arena, &scan->planner->packs, own);
}

/* Whether the pack would compute in order a sum that is regrouped if the pack is not taken. */
static bool upsets_order(Candidate *c)
{
    bool holds_sums = false;
    VEC_FOR (value, &c->own_code) {
        const Item *item = c->scan->items_by_root[(*value)->id];
        holds_sums |= item && item->tree && (*value)->flags & IR_REASSOC && !item->tree->serial;
    }
    SumOrder order = holds_sums ? plan_order(c->scan->planner, price_pack, c) : SUMS_FREE;
    return order == SUMS_KEPT || order == SUMS_UNKNOWN;
}

/* The packs of one block overlap, so only one of them counts the change in its critical path. */
static double saving_of(const Scan *scan, const ReportEntry *entry)
{
    const PlanCost *scalar = entry->costs.items, *chosen = scalar + entry->chosen;
    double saving = scalar->cycles - chosen->cycles;
    if (scan->has_pack && !scan->carries)
        return saving + scan->planner->target->costs->price.exposed_latency *
                            (chosen->critical_path - scalar->critical_path);
    return saving;
}

/* The scalar code that the plan makes needless is not planned for. */
static void adopt(Candidate *c, Item *const *items, unsigned count, Plan plan, ReportEntry entry)
{
    Scan *scan = c->scan;
    Attempt attempt = {.is_rehearsal = true};
    Rehearsal rehearsal;
    rehearse(c, &plan, &attempt, &rehearsal);
    PackPlan own = {c->pack, c->own_code,
                    arena_copy(scan->survey->arena, graph_for(c, &plan, NULL), sizeof(Graph)), plan,
                    .saving = saving_of(scan, &entry)};
    pack_retire(scan->survey, &c->pack, &c->own_code, rehearsal.b.block);
    ir_remove_block(rehearsal.b.block);
    for (unsigned i = 0; i < count; i++)
        settle_as(scan, items[i], entry, REFUSAL_NONE, &own.lines);
    const Search *search = items[0]->tree ? items[0]->tree->search : NULL;
    VEC_FOR (value, &c->own_code) {
        Item *gone = scan->survey->uses[(*value)->id] ? NULL : scan->items_by_root[(*value)->id];
        /* A position's best so far is no reduction of its own. */
        if (gone && search && search->best)
            gone->settled = true;
        if (gone)
            settle_as(scan, gone, entry, REFUSAL_NONE, &own.lines);
    }
    VEC_FOR (user, &c->pack.users)
        scan->waits[(*user)->id] = true;
    own.width = entry.width;
    scan->has_pack = true;
    VEC_PUSH(scan->survey->arena, &scan->planner->packs, own);
}

static void add_stores(Arena *arena, IrValues *stores, const Item *item)
{
    VEC_FOR (store, &item->run)
        VEC_PUSH(arena, stores, *store);
}

/* Keeps them in order, and each once. */
static void add_user(const Survey *survey, IrValues *users, IrValue *user)
{
    if (is_among(users, user))
        return;
    VEC_PUSH(survey->arena, users, user);
    uint32_t at = users->count - 1, position = survey_facts(survey, user)->position;
    for (; at > 0 && survey_facts(survey, users->items[at - 1])->position > position; at--)
        users->items[at] = users->items[at - 1];
    users->items[at] = user;
}

static Candidate *candidate_of(Scan *scan, Item *const *items, unsigned count)
{
    Arena *arena = scan->survey->arena;
    Candidate *c = ARENA_NEW(arena, Candidate);
    c->scan = scan;
    c->pack.place = items[0]->place;
    for (unsigned i = 0; i < count; i++) {
        if (items[i]->tree)
            VEC_PUSH(arena, &c->pack.trees, items[i]->tree);
        else
            VEC_PUSH(arena, &c->pack.runs, items[i]->run);
        add_stores(arena, &c->pack.stores, items[i]);
        for (uint32_t k = 0; i > 0 && k < items[i]->users.count; k++)
            if (!scan->waits[items[i]->users.items[k]->id])
                add_user(scan->survey, &c->pack.users, items[i]->users.items[k]);
    }
    c->own_code = pack_own_code(scan->survey, &c->pack);
    c->pricing = (PackPricing){arena,
                               scan->planner->target,
                               c->pack.place->block,
                               scan->carries ? &scan->planner->phis : NULL,
                               scan->is_tree,
                               .own_code = c->own_code};
    packs_price_scalar(&c->pricing);
    c->has_cuts = find_cuts(c);
    return c;
}

/* Plain arithmetic on a tree's result may wait for the pack, unless another seed needs it. */
static bool users_can_wait(const Scan *scan, Item *item, const IrValue *place)
{
    item->users = (IrValues){0};
    if (scan->first_use[item->place->id] > survey_facts(scan->survey, place)->position)
        return true;
    bool can = !scan->fixes_order &&
               pack_find_users(scan->survey->arena, item->place, place, &item->users);
    VEC_FOR (user, &item->users)
        can &= !scan->items_by_root[(*user)->id];
    return can;
}

static int by_falling_place(const void *left, const void *right)
{
    const Item *x = *(Item *const *)left, *y = *(Item *const *)right;
    return (x->position < y->position) - (x->position > y->position);
}

/* What a short run of trees costs if they have a pack of their own, and are stored one by one. A
 * batch has to take them as alike, though each may have an instruction that suits only it. */
static double cycles_apart(Scan *scan, const Item *run)
{
    Item *trees[MOST_RIVAL_TREES];
    unsigned count = run->run.count;
    if (count == 0 || count > MOST_RIVAL_TREES || scan->fixes_order || scan->carries)
        return INFINITY;
    for (unsigned i = 0; i < count; i++) {
        const IrValue *value = run->run.items[i]->operands[1];
        if (value->block != run->place->block || value->id >= scan->survey->value_count ||
            !scan->is_tree[value->id] || scan->survey->uses[value->id] > 1)
            return INFINITY;
        trees[i] = scan->items_by_root[value->id];
    }
    qsort(trees, count, sizeof *trees, by_falling_place);
    for (unsigned i = 1; i < count; i++)
        if (!users_can_wait(scan, trees[i], trees[0]->place))
            return INFINITY;
    Candidate *c = candidate_of(scan, trees, count);
    ReportEntry entry = {0};
    if (!plan_choose(scan->planner, c->pricing.scalar, price_pack, c, &(Plan){0}, &entry))
        return INFINITY;
    return entry.costs.items[entry.chosen].cycles +
           count * (double)scan->planner->target->costs->classes[CLASS_STORE].cycles;
}

/* Plans the items together if that pays; else says why not, if it is just one. */
static bool try_pack(Scan *scan, Item *const *items, unsigned count)
{
    Candidate *c = candidate_of(scan, items, count);
    ReportEntry entry = {0};
    Plan plan;
    RefusalCode serial = items[0]->tree ? items[0]->tree->serial : REFUSAL_NONE;
    if ((serial && !c->has_cuts && count == 1) || upsets_order(c) ||
        !plan_choose(scan->planner, c->pricing.scalar, price_pack, c, &plan, &entry)) {
        if (serial && count == 1)
            leave_scalar(scan, items[0], (ReportEntry){0}, serial);
        else if (count == 1)
            leave_scalar(scan, items[0], entry,
                         entry.costs.count > 1 ? REFUSAL_SLOWER
                         : is_over_budget(c)   ? REFUSAL_OVER_BUDGET
                                               : REFUSAL_UNLIKE_LEAVES);
        return false;
    }
    if (c->pack.runs.count == 1 && !scan->planner->options->width &&
        c->pack.trees.count <= items[0]->run.count &&
        cycles_apart(scan, items[0]) < entry.costs.items[entry.chosen].cycles)
        return false;
    adopt(c, items, count, plan, entry);
    return true;
}

static const IrValue *leaf_of(const Item *item, uint32_t index)
{
    return item->tree ? item->tree->leaves.items[index].value : item->run.items[index]->operands[1];
}

/* Whether any load of the item's leaves is in `loads`; with `add`, they all are afterwards. */
static bool shares_loads(const Survey *survey, Map *loads, const Item *item, bool add)
{
    uint32_t count = item->tree ? item->tree->leaves.count : item->run.count;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *const *own = survey_facts(survey, leaf_of(item, i))->loads;
        for (unsigned k = 0; k < KEY_LOADS && own[k]; k++) {
            if (add)
                *map_slot(survey->arena, loads, &own[k]->id, sizeof own[k]->id) = loads;
            else if (map_get(loads, &own[k]->id, sizeof own[k]->id))
                return true;
        }
    }
    return false;
}

static bool shares_fold(const Item *x, const Item *y)
{
    return x->tree && y->tree && x->tree->name == y->tree->name && x->tree->type == y->tree->type &&
           x->tree->leaves.count == y->tree->leaves.count;
}

static bool can_join(const Scan *scan, Item *item, const Item *first, const IrValues *stores)
{
    if (item->settled)
        return false;
    bool keeps_order = first->tree && first->tree->serial;
    if (!item->tree)
        return !keeps_order && run_can_wait(scan->survey, &item->run, first->place, stores);
    /* Trees that keep their order gain only by standing abreast. */
    if ((keeps_order || item->tree->serial) &&
        (!keeps_order || survey_facts(scan->survey, item->place)->shape !=
                             survey_facts(scan->survey, first->place)->shape))
        return false;
    return users_can_wait(scan, item, first->place);
}

/* Stores that have been sunk stand together. Loads can be taken again only ahead of them all. */
static bool are_sunk_together(const Item *first, const Item *item, const IrValues *stores)
{
    return !first->tree && !item->tree && first->position - item->position <= stores->count;
}

static void settle(Scan *scan, Item *first, Item *end)
{
    Item *members[LOOK_AHEAD + 1] = {first};
    unsigned count = 1;
    Map loads = {0};
    IrValues stores = {0};
    shares_loads(scan->survey, &loads, first, true);
    add_stores(scan->survey->arena, &stores, first);
    for (Item *item = first + 1; item < end && item <= first + LOOK_AHEAD; item++)
        if (!item->settled &&
            (scan->carries || shares_loads(scan->survey, &loads, item, false) ||
             shares_fold(first, item) ||
             (!scan->fixes_order && are_sunk_together(first, item, &stores))) &&
            can_join(scan, item, first, &stores)) {
            members[count++] = item;
            shares_loads(scan->survey, &loads, item, true);
            add_stores(scan->survey->arena, &stores, item);
        }
    if (count == 1 || !try_pack(scan, members, count))
        try_pack(scan, members, 1);
}

static bool is_reduction(const Survey *survey, const Reduction *tree)
{
    unsigned loaded = tree->start != NULL;
    VEC_FOR (leaf, &tree->leaves)
        loaded += survey_facts(survey, leaf->value)->loads[0] != NULL;
    if (loaded < LEAST_LEAVES)
        return false;
    Map shapes = {0};
    VEC_FOR (leaf, &tree->leaves) {
        Facts facts = leaf->is_product ? survey_product(survey, leaf->value)
                                       : *survey_facts(survey, leaf->value);
        void **seen =
            map_slot(survey->arena, &shapes, &facts.loose_shape, sizeof facts.loose_shape);
        *seen = (void *)((uintptr_t)*seen + (facts.loads[0] != NULL));
        if ((uintptr_t)*seen + (tree->start != NULL) >= LEAST_LEAVES)
            return true;
    }
    return false;
}

/* The leaves over butterflies are all unlike, until those are cut off. */
static bool is_reduction_of_layers(const Survey *survey, const Reduction *tree)
{
    if (tree->leaves.count < LEAST_LEAVES || tree->serial)
        return false;
    Pack pack = {.trees = {&tree, 1, 1}, .place = tree->result};
    for (CutRule rule = CUT_SHARED; rule <= CUT_REUSED; rule += CUT_REUSED - CUT_SHARED) {
        const Survey *cut =
            cut_into_layers(survey, &pack, rule, VALUES_PER_LEAF * tree->leaves.count);
        if (cut && is_reduction(cut, tree))
            return true;
    }
    return false;
}

/* Bytes put side by side in a word are one load, as GCC will find. */
static bool joins_bytes(const Reduction *tree)
{
    IrBits used = 0;
    VEC_FOR (leaf, &tree->leaves) {
        const IrValue *value = leaf->value;
        if (value->op != IR_ZEXT || value->operands[0]->op != IR_LOAD ||
            leaf->weight & (leaf->weight - 1) ||
            used & leaf->weight * ir_ones(value->operands[0]->type))
            return false;
        used |= leaf->weight * ir_ones(value->operands[0]->type);
    }
    return true;
}

static bool is_unlike(const Facts *x, const Facts *y)
{
    return x->loose_shape != y->loose_shape && x->depth != y->depth;
}

/* As in `squares - sum * sum / n`: a last leaf that has a whole tree behind it is left outside, so
 * that the two trees can be packed together. */
static bool ends_in_a_result(const Survey *survey, IrValue *value)
{
    const Kind *kind = kind_of_step(value);
    for (unsigned side = 0; kind && side < 2; side++) {
        const IrValue *rest = value->operands[side], *last = value->operands[!side];
        const Facts *facts = survey_facts(survey, last);
        if (kind_of_step(rest) == kind && kind_of_step(last) != kind &&
            facts->depth > DEEPEST_LEAF &&
            is_unlike(facts, survey_facts(survey, rest->operands[0])) &&
            is_unlike(facts, survey_facts(survey, rest->operands[1])))
            return !reduction_ends_step(value);
    }
    return false;
}

/* Such a run would compute again, as a batch, trees that have to be there as scalars anyway. */
static bool stores_used_trees(const Scan *scan, const Item *item)
{
    VEC_FOR (store, &item->run) {
        const IrValue *value = (*store)->operands[1];
        if (value->id >= scan->survey->value_count || !scan->items_by_root[value->id] ||
            scan->survey->uses[value->id] < 2)
            return false;
    }
    return !item->tree;
}

static int by_falling_position(const void *left, const void *right)
{
    const Item *x = left, *y = right;
    return (x->position < y->position) - (x->position > y->position);
}

static void scan_block(Scan *scan, IrBlock *block)
{
    Survey *survey = scan->survey;
    VEC(Item) items = {0};
    scan->carries = scan->has_pack = false;
    VEC_FOR (group, &scan->planner->phis)
        scan->carries |= group->loop == block;
    for (IrValue *value = block->last; value; value = value->prev) {
        uint32_t position = survey_facts(survey, value)->position;
        for (uint32_t i = 0; i < value->operand_count && value->op != IR_PHI; i++)
            if (value->operands[i]->block == block)
                scan->first_use[value->operands[i]->id] = position;
        Reduction *tree = scan->taken[value->id] || ends_in_a_result(survey, value)
                              ? NULL
                              : reduction_at(survey->arena, survey->uses, value);
        if (!tree)
            continue;
        VEC_FOR (inner, &tree->inner)
            scan->taken[(*inner)->id] = true;
        if ((is_reduction(survey, tree) || is_reduction_of_layers(survey, tree)) &&
            !joins_bytes(tree))
            VEC_PUSH(survey->arena, &items, (Item){.tree = tree, .place = tree->result});
    }
    StoreGroups runs = runs_find(survey, block);
    VEC_FOR (run, &runs)
        VEC_PUSH(survey->arena, &items, (Item){.run = *run, .place = run_last(survey, run)});
    if (!items.items)
        return;
    VEC_FOR (item, &items)
        item->position = survey_facts(survey, item->place)->position;
    qsort(items.items, items.count, sizeof *items.items, by_falling_position);
    VEC_FOR (item, &items) {
        scan->items_by_root[item->place->id] = item;
        scan->is_tree[item->place->id] = item->tree && !item->tree->serial;
    }
    VEC_FOR (item, &items) {
        item->settled |= stores_used_trees(scan, item);
        if (!item->settled)
            settle(scan, item, items.items + items.count);
    }
}

void plan_slp(Planner *planner)
{
    IrFunction *function = planner->function;
    Arena *arena = &planner->arena;
    if (planner->has_pack_plans)
        return;
    planner->has_pack_plans = true;
    Scan scan = {.planner = planner, .survey = survey_function(arena, function)};
    scan.budget = SPARE_REHEARSED + (uint64_t)REHEARSED_PER_VALUE * edit_function_size(function);
    scan.fixes_order = plan_fixes_order(planner, function);
    scan.taken = ARENA_ARRAY(arena, bool, scan.survey->value_count);
    scan.is_tree = ARENA_ARRAY(arena, bool, scan.survey->value_count);
    scan.waits = ARENA_ARRAY(arena, bool, scan.survey->value_count);
    scan.first_use = ARENA_ARRAY(arena, uint32_t, scan.survey->value_count);
    scan.items_by_root = ARENA_ARRAY(arena, Item *, scan.survey->value_count);
    for (uint32_t i = 0; i < scan.survey->value_count; i++)
        scan.first_use[i] = UINT32_MAX;
    IrBlocks order = ir_find_dominators(arena, function).order;
    for (uint32_t i = order.count; i-- > 0;)
        if (!order.items[i]->cold &&
            !map_get(&planner->skipped, &order.items[i]->id, sizeof order.items[i]->id))
            scan_block(&scan, order.items[i]);
}

void plan_emit_slp(Planner *planner)
{
    Redos redos = {0};
    plan_slp(planner);
    VEC_FOR (own, &planner->packs) {
        explain_report(planner, &own->lines);
        if (!own->graph)
            continue;
        Graph graph = *own->graph;
        graph.plan = &own->plan;
        graph.attempt = &(Attempt){0};
        graph.moved = &own->pack.stores;
        VEC_FOR (value, &own->own_code)
            explain_vectorized(planner, *value, own->width);
        pack_replace(&graph, &own->pack, &own->own_code, &redos);
        planner->gained = true;
    }
    redos_branch(&redos);
    ir_apply_replacements(planner->function);
    plan_restore_phis(planner);
    plan_forget(planner);
}
