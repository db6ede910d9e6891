/* Splitting leaves each operation done on all its registers before the next begins, which can need
 * more registers than there are, and GCC keeps the order that it is given. So a run of instructions
 * is put in depth-first order, each just before its first user, or has its last uses brought
 * forward, if fewer vectors are then live.
 * Long chains in a loop are interleaved instead, as a processor looks only so far ahead. */
#include "legalize/legalizer.h"

#include <stdlib.h>

/* A value as one run sees it. Only the latest run's nodes are valid. */
typedef struct {
    uint32_t run;
    bool is_member;   /* else it is an operand from outside */
    uint32_t inside;  /* uses in the run */
    uint32_t waiting; /* those of them that a walk from the end has not come to */
    uint32_t height;  /* instructions that wait for it, one after another */
    IrValues users;   /* in the run */
    bool is_placed;
} Node;

typedef struct {
    Arena *arena;
    const Target *target;
    const uint32_t *uses; /* by id */
    Node *nodes;          /* by id */
    uint32_t run;         /* from 1 */
} Scheduler;

static Node *node_of(const Scheduler *s, const IrValue *value)
{
    Node *node = &s->nodes[value->id];
    if (node->run != s->run)
        *node = (Node){.run = s->run};
    return node;
}

static bool takes_register(const IrValue *value)
{
    return ir_is_vector(value->type) && !is_mask(value->type) && value->op != IR_CONST;
}

static bool is_live(const Scheduler *s, const IrValue *value)
{
    return node_of(s, value)->waiting < s->uses[value->id];
}

static void start_walk(Scheduler *s, const IrValues *run)
{
    VEC_FOR (value, run)
        for (uint32_t i = 0; i < (*value)->operand_count; i++) {
            Node *node = node_of(s, (*value)->operands[i]);
            node->waiting = node->inside;
        }
}

/* The most vectors that are live at once, besides constants and those that outlive the run. */
static unsigned pressure(Scheduler *s, const IrValues *run)
{
    start_walk(s, run);
    unsigned live = 0;
    VEC_FOR (value, run)
        live += takes_register(*value) && is_live(s, *value);
    unsigned most = live;
    for (uint32_t i = run->count; i-- > 0;) {
        const IrValue *value = run->items[i];
        live -= takes_register(value) && is_live(s, value);
        for (uint32_t j = 0; j < value->operand_count; j++) {
            const IrValue *operand = value->operands[j];
            live += takes_register(operand) && !is_live(s, operand);
            node_of(s, operand)->waiting--;
        }
        most = live > most ? live : most;
    }
    return most;
}

static IrValues depth_first(Scheduler *s, const IrValues *run)
{
    IrValues ready = {0}, order = {ARENA_ARRAY(s->arena, IrValue *, run->count), run->count, 0};
    start_walk(s, run);
    VEC_FOR (value, run)
        if (node_of(s, *value)->inside == 0)
            VEC_PUSH(s->arena, &ready, *value);
    for (uint32_t place = run->count; ready.count;) {
        IrValue *value = order.items[--place] = VEC_POP(&ready);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            Node *node = node_of(s, value->operands[i]);
            if (node->is_member && --node->waiting == 0)
                VEC_PUSH(s->arena, &ready, value->operands[i]);
        }
    }
    return order;
}

/* Whether `value` can come next, and would free a register. */
static bool is_due(const Scheduler *s, const IrValue *value)
{
    bool frees = false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *x = value->operands[i];
        const Node *node = node_of(s, x);
        if (node->is_member && !node->is_placed)
            return false;
        frees |= takes_register(x) && node->waiting == 1 && node->inside == s->uses[x->id];
    }
    return frees && !node_of(s, value)->is_placed;
}

/* The order as it is, but with each last use brought forward as far as it can go. Sums that share
 * their loads then advance together. */
static IrValues eager(Scheduler *s, const IrValues *run)
{
    IrValues work = {0}, order = {0};
    start_walk(s, run);
    VEC_FOR (next, run)
        for (IrValue *value = *next; value; value = work.count ? VEC_POP(&work) : NULL) {
            if (node_of(s, value)->is_placed || (value != *next && !is_due(s, value)))
                continue;
            node_of(s, value)->is_placed = true;
            VEC_PUSH(s->arena, &order, value);
            for (uint32_t i = 0; i <= value->operand_count; i++) {
                Node *node = node_of(s, i ? value->operands[i - 1] : value);
                if (i == 0 || --node->waiting == 1)
                    VEC_FOR (user, &node->users)
                        VEC_PUSH(s->arena, &work, *user);
            }
        }
    return order;
}

typedef struct {
    IrValue *value;
    uint32_t height, place;
} Ranked;

static int by_falling_height(const void *left, const void *right)
{
    const Ranked *x = left, *y = right;
    if (x->height != y->height)
        return x->height > y->height ? -1 : 1;
    return (x->place > y->place) - (x->place < y->place);
}

/* Each instruction as late as the longest chain allows; none if the chains are short. */
static IrValues interleaved(Scheduler *s, const IrValues *run)
{
    Ranked *ranked = ARENA_ARRAY(s->arena, Ranked, run->count);
    uint32_t longest = 0;
    for (uint32_t i = run->count; i-- > 0;) {
        IrValue *value = run->items[i];
        uint32_t height = node_of(s, value)->height;
        ranked[i] = (Ranked){value, height, i};
        longest = takes_register(value) && height > longest ? height : longest;
        for (uint32_t k = 0; k < value->operand_count; k++) {
            Node *node = node_of(s, value->operands[k]);
            node->height = node->height > height ? node->height : height + 1;
        }
    }
    IrValues order = {0};
    bool is_long = longest >= s->target->costs->legalize.long_chain;
    if (is_long)
        qsort(ranked, run->count, sizeof *ranked, by_falling_height);
    for (uint32_t i = 0; is_long && i < run->count; i++)
        VEC_PUSH(s->arena, &order, ranked[i].value);
    return order;
}

static void add_to_run(Scheduler *s, IrValues *run, IrValue *value)
{
    node_of(s, value)->is_member = true;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        Node *node = node_of(s, value->operands[i]);
        node->inside++;
        VEC_PUSH(s->arena, &node->users, value);
    }
    VEC_PUSH(s->arena, run, value);
}

static void schedule_run(Scheduler *s, const IrValues *run, IrValue *end)
{
    /* The other registers are for constants and for what outlives the run. */
    const LegalizeTuning *tuning = &s->target->costs->legalize;
    unsigned harmless = (unsigned)(tuning->free_registers * s->target->vector_registers);
    unsigned most = (unsigned)(tuning->most_registers * s->target->vector_registers);
    unsigned before = pressure(s, run);
    bool repeats =
        end->op == IR_CONDBR && (end->blocks[0] == end->block || end->blocks[1] == end->block);
    IrValues order = before > harmless ? depth_first(s, run)
                     : repeats         ? interleaved(s, run)
                                       : (IrValues){0};
    if (before > harmless && pressure(s, &order) > most) {
        IrValues other = eager(s, run);
        order = pressure(s, &other) < pressure(s, &order) ? other : order;
    }
    if (!order.count || pressure(s, &order) > (before > harmless ? before - 1 : most))
        return;
    VEC_FOR (value, &order) {
        ir_remove(*value);
        ir_insert(end->block, end, *value);
    }
}

void legal_schedule(IrFunction *function, const Target *target)
{
    Arena *arena = function->module->scratch;
    Scheduler s = {arena, target, ir_count_uses(arena, function),
                   ARENA_ARRAY(arena, Node, function->value_count), 1};
    IrValues run = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            if (legal_is_movable(value)) {
                add_to_run(&s, &run, value);
                continue;
            }
            schedule_run(&s, &run, value);
            run.count = 0;
            s.run++;
        }
}
