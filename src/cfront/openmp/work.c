/* How a construct's work is shared out and its reductions are merged. The other half is
 * src/parallel/embedded/team.c.
 *
 * Where the order cannot matter, each thread keeps one copy and merges it under a lock. Otherwise
 * each block of iterations starts anew and leaves its result in a slot, and whoever finishes last
 * merges the slots in a fixed tree. */
#include "cfront/openmp/construct.h"

#include "cfront/regions.h"

typedef struct {
    const Construct *construct;
    Expr *share;     /* points to this thread's Share */
    Expr *slot_size; /* in bytes */
    Expr *alone, *task, *grain;
} Work;

typedef VEC(const Item *) Items;

static Items reductions(const Work *w, bool by_block)
{
    Items items = {0};
    VEC_FOR (item, &w->construct->items)
        if ((*item)->sharing == SHARING_REDUCTION && ((*item)->slot_offset != NULL) == by_block)
            VEC_PUSH(w->construct->before.at.arena, &items, *item);
    return items;
}

static void start_all(const Code *c, Items items)
{
    VEC_FOR (item, &items)
        omp_start_reduction(c, *item);
}

static void merge_all(const Code *c, Items items)
{
    VEC_FOR (item, &items)
        omp_merge_reduction(c, *item, (*item)->to, (*item)->from);
}

static Expr *ask(const Code *c, const Work *w, const char *function)
{
    return CODE_CALL(c, code_long_type(), function, w->share);
}

static Expr *ask_slot(const Code *c, const Work *w, const char *function)
{
    return code_keep(c, code_bytes_type(c), CODE_CALL(c, code_bytes_type(c), function, w->share));
}

static Expr *in_slot(const Code *c, const Item *item, Expr *slot)
{
    return code_offset(c, slot, item->slot_offset, item->element);
}

/* A copy that cannot be moved to its slot afterwards is made there. */
static void move_into_slot(const Code *c, const Work *w)
{
    Items items = reductions(w, true);
    VEC_FOR (item, &items)
        if ((*item)->reducer.cannot_move)
            omp_place_reduction(c, *item, in_slot(c, *item, ask_slot(c, w, "fj_omp_slot")));
}

static void fill_slot(const Code *c, const Work *w)
{
    Items items = reductions(w, true);
    Expr *slot = items.count ? ask_slot(c, w, "fj_omp_slot") : NULL;
    VEC_FOR (item, &items) {
        if (!(*item)->reducer.cannot_move)
            code_copy(c, in_slot(c, *item, slot), (*item)->from, omp_reduction_size(c, *item));
        if ((*item)->keeps_errors)
            omp_clear_errors(c, *item, in_slot(c, *item, slot));
    }
}

static void merge_slots(const Code *c, const Work *w)
{
    Items items = reductions(w, true);
    if (!items.count)
        return;
    Code last = code_if(c, ask(c, w, "fj_omp_arrive"));
    Code pair = code_loop(&last, ask(c, w, "fj_omp_next_pair"), NULL);
    Expr *out = ask_slot(&pair, w, "fj_omp_slot"), *in = ask_slot(&pair, w, "fj_omp_other_slot");
    VEC_FOR (item, &items)
        ((*item)->keeps_errors ? omp_merge_with_errors : omp_merge_reduction)(
            &pair, *item, in_slot(c, *item, out), in_slot(c, *item, in));
    Expr *root = ask_slot(&last, w, "fj_omp_slot");
    VEC_FOR (item, &items) {
        if ((*item)->keeps_errors)
            omp_finish_with_errors(&last, *item, in_slot(c, *item, root));
        else
            omp_merge_reduction(&last, *item, (*item)->to, in_slot(c, *item, root));
    }
    CODE_DO(&last, "fj_omp_free_results", w->share);
}

static void begin_share(const Code *c, const Work *w, Expr *count)
{
    const Construct *construct = w->construct;
    CODE_DO(c, "fj_omp_begin", w->share, w->task, count, w->grain,
            code_long(c, construct->schedule),
            construct->chunk ? construct->chunk : code_long(c, 0), w->slot_size);
}

static void merge_shares(const Code *c, const Work *w)
{
    Items by_thread = reductions(w, false);
    if (by_thread.count) {
        CODE_DO(c, "GOMP_atomic_start", NULL);
        merge_all(c, by_thread);
        CODE_DO(c, "GOMP_atomic_end", NULL);
    }
    merge_slots(c, w);
}

/* Whether a thread that is late to start could read what an early one has written back. */
static bool copies_both_ways(const Construct *construct)
{
    VEC_FOR (item, &construct->items)
        if ((*item)->sharing == (SHARING_FIRST | SHARING_LAST) ||
            (*item)->sharing == SHARING_LINEAR)
            return true;
    return false;
}

/* Whether OpenMP, or the custom for a loop without `schedule`, says which iterations share a copy.
 */
static bool has_fixed_shares(const Construct *construct)
{
    if (construct->parts & OMP_TASKLOOP)
        return construct->amount || construct->grainsize;
    return construct->parts & OMP_PARALLEL && construct->schedule != SCHEDULE_DYNAMIC &&
           construct->schedule != SCHEDULE_GUIDED;
}

static void mark_copy(const Code *c, Expr *address, CopyKind kind)
{
    CODE_DO(c, REGIONS_COPY, code_as(c, address, code_bytes_type(c)), code_long(c, kind));
}

static void mark_copies(const Code *c, const Construct *construct)
{
    VEC_FOR (it, &construct->items) {
        const Item *item = *it;
        if (item->sharing == SHARING_REDUCTION)
            mark_copy(c, item->from, COPY_REDUCED);
        else if (item->sharing & SHARING_FIRST)
            mark_copy(c, expr_address(c->at, item->copy),
                      item->sharing & SHARING_LAST ? COPY_FIRST_AND_LAST : COPY_FIRST);
    }
}

static void run_block(const Code *c, const Work *w, Stmt *body, Label *again, Expr *begin,
                      Expr *end)
{
    start_all(c, reductions(w, true));
    omp_run_range(c, w->construct, body, again, begin, end);
    Expr *is_last = code_binary(c, code_binary(c, end, "==", w->construct->count), "&",
                                code_binary(c, begin, "<", end));
    Code last = code_if(c, is_last);
    omp_copy_out(&last, w->construct);
}

/* The body stands here once. A constant `alone` later cuts this down to one of its two uses. */
static void expand_loop(const Code *c, const Work *w, Stmt *body, Label *again)
{
    const Construct *construct = w->construct;
    Expr *in_team = check_unary(c->at, '!', w->alone), *zero = code_long(c, 0);
    Code team = code_if(c, in_team);
    if (!(construct->parts & OMP_FORKS) && copies_both_ways(construct))
        CODE_DO(&team, "GOMP_barrier", NULL);
    begin_share(&team, w, construct->count);
    start_all(c, reductions(w, false));
    if (has_fixed_shares(construct))
        mark_copies(c, construct);

    Code block = code_loop(c, code_binary(c, w->alone, "||", ask(c, w, "fj_omp_next")), NULL);
    Label *done = VEC_LAST(&c->block->items)->exit;
    Expr *begin = code_choice(c, w->alone, zero, ask(c, w, "fj_omp_first"));
    Expr *end = code_choice(c, w->alone, construct->count, ask(c, w, "fj_omp_limit"));
    begin = code_keep(&block, code_long_type(), begin);
    end = code_keep(&block, code_long_type(), end);
    team = code_if(&block, in_team);
    move_into_slot(&team, w);
    run_block(&block, w, body, again, begin, end);
    Code whole = code_if(&block, w->alone), part = code_else(&block);
    merge_all(&whole, reductions(w, false));
    merge_all(&whole, reductions(w, true));
    code_add(&whole, label_statement(c->p, STMT_GOTO, c->at.loc, done));
    fill_slot(&part, w);

    team = code_if(c, in_team);
    merge_shares(&team, w);
    CODE_DO(&team, "fj_omp_end", w->share);
    if (!(construct->parts & OMP_FORKS) && !construct->nowait)
        CODE_DO(&team, "GOMP_barrier", NULL);
}

/* Each thread's copies count as one block of a loop. */
static void expand_parallel(const Code *c, const Work *w, Stmt *body)
{
    Items by_block = reductions(w, true);
    if (by_block.count)
        CODE_DO(c, "fj_omp_begin_team", w->share, w->task, w->slot_size);
    move_into_slot(c, w);
    start_all(c, reductions(w, false));
    start_all(c, by_block);
    code_add(c, body);
    fill_slot(c, w);
    merge_shares(c, w);
}

static Work start_work(const Code *c, const Construct *construct)
{
    const CType *words = type_sized_array(c->at.arena, code_long_type(),
                                          REGIONS_SHARE_SIZE / sizeof(int64_t), c->at.loc);
    Work w = {
        .construct = construct,
        .share = check_value(c->at, code_local(c, words)),
        .slot_size = omp_lay_out_slot(c, construct),
        .alone = expr_integer(c->at, TYPE_INT, construct->parts == OMP_SIMD),
        .task = expr_constant(c->at, code_bytes_type(c), 0),
        .grain = code_long(c, 1),
    };
    if (construct->parts & OMP_FORKS) {
        w.alone = expr_symbol(c->at, c->region->params[REGION_ALONE]);
        w.task = expr_symbol(c->at, c->region->params[REGION_TASK]);
        w.grain = expr_symbol(c->at, c->region->params[REGION_GRAIN]);
    }
    return w;
}

void omp_expand(const Code *c, const Construct *construct, Stmt *body, Label *again)
{
    Work w = start_work(c, construct);
    if (construct->parts & OMP_LOOPS)
        expand_loop(c, &w, body, again);
    else
        expand_parallel(c, &w, body);
    VEC_FOR (item, &construct->items)
        omp_free_reduction(c, *item);
}
