#include "plan/explain.h"

#include "ir/spelling.h"
#include "opt/loop_edit.h"
#include "vectorize/loop/ordered.h"
#include "vectorize/transform/transform.h"

#include <string.h>

enum { UPDATE_SEARCH = 200 };

/* What a loop is called that holds no known reduction. */
static const char RECURRENCE[] = "recurrence", UPDATE[] = "update";

/* A loop as the source has it. */
typedef struct SourceLoop {
    struct SourceLoop *parent;
    Loc loc;
    const char *kind; /* NULL if it carries nothing and updates nothing */
    IrType type;
    uint32_t count;  /* a small constant, or 0 */
    uint32_t leaves; /* if it is no loop, but a sum that will lose its form before it is planned */
    bool has_line, remains, is_cold_loop, takes_leftovers;
    unsigned width, inner_width; /* of vector code for its own work, and for a loop's within it */
} SourceLoop;

typedef struct Census {
    VEC(SourceLoop *) loops;
    Map homes; /* by the place of each of their instructions */
} Census;

static void blame_math(const Planner *planner, const IrValue *value, Refusal *refusal)
{
    /* --fp=fast allows regrouping too. */
    bool is_cured = refusal->code == REFUSAL_NONE || refusal->code == REFUSAL_SLOWER ||
                    refusal->code == REFUSAL_ORDERED || refusal->code == REFUSAL_ORDERED_PRODUCT;
    /* Under --fp=reproducible the function is still a call, and a branch may be left around it. */
    is_cured |= value->op == IR_CALL &&
                (refusal->code == REFUSAL_CALL || refusal->code == REFUSAL_BRANCHES ||
                 refusal->code == REFUSAL_UNLIKE_LEAVES);
    if (is_cured && value->block && math_wants_permission(planner->target, value))
        *refusal = (Refusal){REFUSAL_MATH, value->loc};
}

void explain_blame_math(const Planner *planner, const IrValue *value, unsigned depth,
                        Refusal *refusal)
{
    blame_math(planner, value, refusal);
    for (uint32_t i = 0; depth > 0 && value->op != IR_PHI && i < value->operand_count; i++)
        explain_blame_math(planner, value->operands[i], depth - 1, refusal);
}

ReportEntry explain_line(const Planner *planner, ReportEntry entry, IrType type, Refusal refusal)
{
    if (planner->options->scalar)
        refusal = (Refusal){REFUSAL_SWITCHED_OFF, NO_LOC};
    entry.function = ir_source_name(planner->function);
    entry.type = ir_type_spelling(planner->function->module->arena, ir_element(type));
    entry.reason = refusal_reason(refusal.code);
    entry.remedy = refusal_remedy(refusal.code);
    /* A loop that makes calls does not become a reduction by carrying or storing something. */
    entry.is_minor |=
        refusal.code == REFUSAL_CALL && (entry.kind == UPDATE || entry.kind == RECURRENCE);
    entry.advice = refusal.code == REFUSAL_MATH ? entry.remedy : NULL;
    if (refusal.loc.line && refusal.loc.line != entry.loc.line)
        entry.reason = arena_format(planner->function->module->arena, "%s (line %u)", entry.reason,
                                    refusal.loc.line);
    return entry;
}

static bool is_read_from(const Nest *nest, const Access *store, const IrValue *value,
                         unsigned *budget)
{
    const Access *load = nest_access(nest, value);
    if (load)
        return load->address.origin->base == store->address.origin->base;
    for (uint32_t i = 0; *budget && nest_level(nest, value->block) && i < value->operand_count;
         i++) {
        --*budget;
        if (is_read_from(nest, store, value->operands[i], budget))
            return true;
    }
    return false;
}

/* The type of an array that the level's own code computes anew from itself; else IR_VOID. */
static IrType updated_type(const Nest *nest, const Level *level)
{
    VEC_FOR (access, &nest->accesses)
        if (access->level == level && access->writes &&
            is_read_from(nest, access, access->instruction->operands[1],
                         &(unsigned){UPDATE_SEARCH}))
            return accessed_type(access->instruction);
    return IR_VOID;
}

static Refusal why_scalar(const Planner *planner, const Model *m, const ReportEntry *entry)
{
    Refusal refusal = m->graph.refusal;
    if (m->recurrences->forbidden && !m->level->outer &&
        (refusal.code == REFUSAL_PARTIAL_RESULT_USED || refusal.code == REFUSAL_UNKNOWN_RECURRENCE))
        refusal.code = REFUSAL_ORDERED_SCAN;
    VEC_FOR (r, &m->recurrences->all)
        if (r->serial)
            refuse(&refusal, r->serial, r->result->loc);
    refuse(&refusal,
           entry->costs.count > 1 ? REFUSAL_SLOWER
           : m->outputs.count     ? REFUSAL_DEPENDENCE
                                  : REFUSAL_NO_PLAN,
           NO_LOC);
    VEC_FOR (block, &m->loop->blocks)
        IR_FOR_VALUES (value, *block)
            blame_math(planner, value, &refusal);
    return refusal;
}

/* The search that skip-ahead has made stands for the loop around it. */
static IrType selected_type(const Model *search)
{
    const Survey *survey = search->graph.survey;
    const Recurrences *recurrences = recurrence_find(
        survey->arena, induction_analysis(survey->arena, search->loop->parent), survey->uses);
    IrType type = IR_VOID;
    VEC_FOR (r, &recurrences->all)
        type = !type || r->key ? r->type : type;
    return type;
}

static const char *joined(const Planner *planner, const char *first, const char *second)
{
    return arena_format(planner->function->module->arena, "%s-%s", first, second);
}

static const char *name_of(const Planner *planner, const Model *m, const Reduction *r, IrType *type)
{
    *type = r->type;
    VEC_FOR (output, &m->outputs)
        if (output->cursor == r) {
            *type = output->node->type;
            return "compaction";
        }
    if (model_scans(m, r) && r->scan->order > 1)
        return "linear-system";
    if (!r->name)
        return RECURRENCE;
    return model_scans(m, r) && !r->scan->factor ? joined(planner, r->name, "scan") : r->name;
}

static bool writes(const Nest *nest)
{
    VEC_FOR (access, &nest->accesses)
        if (access->writes)
            return true;
    return false;
}

void explain_loop(Planner *planner, const Model *m, ReportEntry entry, Entries *lines)
{
    Arena *arena = &planner->arena;
    Refusal refusal = why_scalar(planner, m, &entry);
    uint32_t known = lines->count;
    entry.form = "loop";
    entry.loc = m->loop->latch->last->loc;
    if (schedule_lists(&planner->moves, planner->moves.count, (Move){SKIP_AHEAD, entry.loc})) {
        entry.kind = "selection";
        if (!m->loop->children.count && m->loop->parent && m->loop->parent->preheader)
            VEC_PUSH(arena, lines, explain_line(planner, entry, selected_type(m), refusal));
        return;
    }
    /* Of the loops that few-groups leaves, the one that accumulates speaks for all. */
    bool is_grouped =
        schedule_lists(&planner->moves, planner->moves.count, (Move){FEW_GROUPS, entry.loc});
    if (is_grouped &&
        (m->loop->children.count || m->level->may_break || (writes(m->nest) && !entry.width)))
        return;
    VEC_FOR (r, &m->recurrences->all) {
        IrType type = IR_VOID;
        entry.kind = name_of(planner, m, r, &type);
        if (is_grouped && r->start->op == IR_LOAD && r->name)
            entry.kind = joined(planner, "masked", r->name);
        if (!recurrence_is_previous(m->recurrences, r))
            VEC_PUSH(arena, lines, explain_line(planner, entry, type, refusal));
    }
    VEC_FOR (output, &m->outputs) {
        const Kind *kind =
            output->update ? kind_of_step(output->stores.items[0]->operands[1]) : NULL;
        if (!output->update)
            continue;
        entry.kind = joined(planner, "grouped", kind ? kind->name : UPDATE);
        VEC_PUSH(arena, lines, explain_line(planner, entry, output->node->type, refusal));
    }
    entry.kind = "early-exit";
    if (m->searched.count || refusal.code == REFUSAL_UNSAFE_EXIT)
        VEC_PUSH(arena, lines,
                 explain_line(planner, entry,
                              m->searched.count ? m->searched.items[0]->type : IR_I1, refusal));
    if (lines->count > known)
        return;
    IrType updated = updated_type(m->nest, m->level);
    entry.kind = updated ? UPDATE : RECURRENCE;
    if (updated || m->recurrences->all.count)
        VEC_PUSH(arena, lines,
                 explain_line(planner, entry, updated ? updated : m->recurrences->all.items->type,
                              refusal));
}

static SourceLoop *home_of(const Planner *planner, Loc loc)
{
    return planner->census ? map_get(&planner->census->homes, &loc, sizeof loc) : NULL;
}

/* Where the loop's test stands, whether or not it has been moved to the bottom. */
static Loc place_of(const Loop *loop)
{
    bool tests_first =
        !loop_is_exit_test(loop, loop->latch) && loop_is_exit_test(loop, loop->header);
    return (tests_first ? loop->header : loop->latch)->last->loc;
}

static SourceLoop *note_loop(const Nest *nest, const Level *level, const uint32_t *uses)
{
    SourceLoop *own = ARENA_NEW(level->loop->header->function->module->arena, SourceLoop);
    const Recurrences *recurrences = recurrence_find(nest->arena, level->inductions, uses);
    const Reduction *r = recurrences->all.count ? recurrences->all.items : NULL;
    *own = (SourceLoop){.loc = place_of(level->loop), .count = level->count};
    own->is_cold_loop = level->loop->header->cold;
    own->type = r ? r->type : updated_type(nest, level);
    own->kind = r ? (r->name ? r->name : RECURRENCE) : own->type ? UPDATE : NULL;
    return own;
}

static void note_nest(Census *census, const Nest *nest, const uint32_t *uses)
{
    const Loop *root = nest_root(nest)->loop;
    Arena *arena = root->header->function->module->arena;
    uint32_t first = census->loops.count;
    VEC_FOR (level, &nest->levels) {
        SourceLoop *own = note_loop(nest, *level, uses);
        own->parent = (*level)->outer ? census->loops.items[first + (*level)->outer->index] : NULL;
        VEC_PUSH(arena, &census->loops, own);
    }
    VEC_FOR (block, &root->blocks) {
        const Level *level = nest_level(nest, *block);
        for (const IrValue *value = level ? (*block)->first : NULL; value; value = value->next)
            if (value->op != IR_PHI && value->op != IR_BR)
                *map_slot(arena, &census->homes, &value->loc, sizeof value->loc) =
                    census->loops.items[first + level->index];
    }
}

/* Under --fp=accurate a sum of doubles becomes a chain that carries its errors along. */
static void note_accurate_sums(Census *census, IrBlock *block, const uint32_t *uses)
{
    IrModule *module = block->function->module;
    Map inner = {0};
    for (IrValue *value = block->last; value; value = value->prev) {
        bool is_root = value->type == IR_F64 && (value->op == IR_FADD || value->op == IR_FSUB) &&
                       !map_get(&inner, &value->id, sizeof value->id);
        const Reduction *tree = is_root ? reduction_at(module->scratch, uses, value) : NULL;
        if (!tree || tree->leaves.count < LEAST_LEAVES)
            continue;
        VEC_FOR (it, &tree->inner)
            *map_slot(module->scratch, &inner, &(*it)->id, sizeof value->id) = value;
        SourceLoop *own = ARENA_NEW(module->arena, SourceLoop);
        *own = (SourceLoop){
            .loc = value->loc, .kind = tree->name, .type = IR_F64, .leaves = tree->leaves.count};
        VEC_PUSH(module->arena, &census->loops, own);
        *map_slot(module->arena, &census->homes, &value->loc, sizeof value->loc) = own;
    }
}

void explain_begin(Planner *planner)
{
    IrFunction *function = planner->function;
    Arena *scratch = function->module->scratch;
    bool changed = false;
    const Loops *loops = loop_edit_normalize(function, &changed);
    bool is_accurate = planner->options->fp == FP_MODE_ACCURATE;
    if (!loops->all.count && !is_accurate)
        return;
    const uint32_t *uses = ir_count_uses(scratch, function);
    Addresses *addresses = address_analysis(scratch, function);
    planner->census = ARENA_NEW(function->module->arena, Census);
    VEC_FOR (loop, &loops->all)
        if (!(*loop)->parent)
            note_nest(planner->census, nest_analyse(scratch, addresses, *loop), uses);
    IR_FOR_BLOCKS (block, function)
        if (is_accurate && !loop_of(loops, block))
            note_accurate_sums(planner->census, block, uses);
}

void explain_vectorized(const Planner *planner, const IrValue *value, unsigned width)
{
    SourceLoop *home = home_of(planner, value->loc);
    if (!home || value->op == IR_PHI)
        return;
    home->width = width;
    for (SourceLoop *outer = home->parent; outer; outer = outer->parent)
        outer->inner_width = width;
}

static bool is_like(const ReportEntry *x, const ReportEntry *y)
{
    return x->function == y->function && loc_equals(x->loc, y->loc) &&
           strcmp(x->kind, y->kind) == 0 && x->type == y->type && x->width == y->width &&
           x->leaves == y->leaves && x->form == y->form;
}

/* Whether the code at that place is not the user's, but runs a team of threads. */
static bool is_generated(const Planner *planner, Loc loc)
{
    const IrModule *module = planner->function->module;
    VEC_FOR (directive, &module->directives)
        if (loc_equals(*directive, loc))
            return true;
    return loc.file && loc.file == module->runtime;
}

/* In the order of the source, within a function. */
static void report(const Planner *planner, ReportEntry entry)
{
    Entries *all = &planner->report->entries;
    bool is_reduction = entry.kind != UPDATE && entry.kind != RECURRENCE;
    if (!is_reduction && is_generated(planner, entry.loc))
        return;
    VEC_FOR (known, all)
        if (is_like(known, &entry)) {
            known->copies++;
            return;
        }
    VEC_PUSH(planner->function->module->arena, all, entry);
    for (ReportEntry *at = &VEC_LAST(all);
         at > all->items && at[-1].function == entry.function && at[-1].loc.line > entry.loc.line;
         at--) {
        *at = at[-1];
        at[-1] = entry;
    }
}

/* A tree speaks for the loops that were unrolled to make it. */
void explain_report(const Planner *planner, const Entries *lines)
{
    VEC_FOR (line, lines) {
        SourceLoop *home = home_of(planner, line->loc);
        if (home)
            home->has_line = true;
        for (; line->leaves && home && home->count; home = home->parent)
            home->has_line = true;
        report(planner, *line);
    }
}

static void note_what_remains(const Planner *planner)
{
    IR_FOR_BLOCKS (block, planner->function)
        IR_FOR_VALUES (value, block) {
            SourceLoop *home = home_of(planner, value->loc);
            if (!home)
                continue;
            home->takes_leftovers |= value->op == IR_CONDBR && value->loop.takes_leftovers;
            for (; home && !home->remains; home = home->parent)
                home->remains = true;
        }
}

static void report_accurate_sum(const Planner *planner, const SourceLoop *sum)
{
    ReportEntry entry = {.loc = sum->loc, .form = "tree", .kind = sum->kind};
    entry.leaves = sum->leaves;
    entry.width = sum->width;
    report(planner,
           explain_line(planner, entry, sum->type, (Refusal){REFUSAL_ACCURATE_TREE, NO_LOC}));
}

static void report_source_loop(const Planner *planner, const SourceLoop *loop)
{
    ReportEntry entry = {.loc = loop->loc, .form = "loop", .kind = loop->kind};
    entry.width = loop->width ? loop->width : loop->inner_width;
    entry.is_inner = !loop->width && entry.width;
    /* The header runs once more than the body. */
    bool is_short = (loop->count && loop->count <= LEAST_LEAVES) || loop->takes_leftovers;
    entry.is_minor = is_short || (!loop->count && !loop->is_cold_loop);
    RefusalCode code = is_short             ? REFUSAL_FEW_ITERATIONS
                       : loop->is_cold_loop ? REFUSAL_UNLIKELY
                                            : REFUSAL_NO_TREE;
    report(planner, explain_line(planner, entry, loop->type, (Refusal){code, NO_LOC}));
}

void explain_end(const Planner *planner)
{
    Arena *arena = planner->function->module->arena;
    VEC_FOR (move, &planner->moves)
        if (planner->gained && move->name != SCHEDULE_KEEP_LOOP &&
            !is_generated(planner, move->loc))
            VEC_PUSH(arena, &planner->report->moves,
                     (ReportMove){ir_source_name(planner->function), move->name, move->loc});
    if (!planner->census)
        return;
    note_what_remains(planner);
    VEC_FOR (it, &planner->census->loops) {
        const SourceLoop *loop = *it;
        /* Of the copies of a loop that was inlined, one has the lines of all. */
        if (loop->kind && !loop->has_line && home_of(planner, loop->loc) == loop &&
            (loop->remains || loop->width || loop->inner_width))
            (loop->leaves ? report_accurate_sum : report_source_loop)(planner, loop);
    }
}
