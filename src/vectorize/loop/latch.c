/* Flags that flip once.
 *
 * In `all = all && test` and `if (at < 0 && test) at = i`, nothing changes once the flag has
 * flipped. The loop can then leave; so within it the flag is as it began, and guards no load.
 *
 * In `if (at < 0 || x > best)`, the first iteration flips the flag. It is peeled off, and what is
 * left is a plain choice. */
#include "vectorize/loop/version.h"

#include "opt/loop_edit.h"
#include "opt/variables.h"
#include "reduce/recurrence.h"

enum { DEPTH = 8 };

typedef struct {
    const Loop *loop;
    Inductions *inductions;
    IrValue *phi;
    Guard open; /* holds until the flag has flipped */
} Latch;

/* `value` once the flag has flipped, as far as that is plain. */
static IrValue *once_closed(const Latch *l, IrValue *value, unsigned depth)
{
    IrFunction *function = l->loop->header->function;
    if (value == l->open.condition)
        return ir_const(function, IR_I1, !l->open.when);
    bool is_logic =
        value->type == IR_I1 && (value->op == IR_AND || value->op == IR_OR || value->op == IR_XOR);
    if (depth == 0 || (!is_logic && value->op != IR_SELECT))
        return value;
    IrValue *x = once_closed(l, value->operands[0], depth - 1);
    if (value->op == IR_SELECT)
        return x->op == IR_CONST ? once_closed(l, value->operands[x->bits ? 1 : 2], depth - 1)
                                 : value;
    IrValue *y = once_closed(l, value->operands[1], depth - 1);
    if (value->op == IR_XOR)
        return x->op == IR_CONST && y->op == IR_CONST ? ir_const(function, IR_I1, x->bits ^ y->bits)
                                                      : value;
    IrValue *absorbing = ir_const(function, IR_I1, value->op == IR_OR);
    return x == absorbing || y == absorbing ? absorbing
           : x->op == IR_CONST              ? y
           : y->op == IR_CONST              ? x
                                            : value;
}

static bool is_update(const Latch *l, const IrValue *value)
{
    Step step;
    IR_FOR_PHIS (phi, l->loop->header)
        if (ir_phi_value(phi, l->loop->latch) == value &&
            !induction_known(l->inductions, phi, &step))
            return true;
    return false;
}

/* Without that the flag is a recurrence like any other. */
static bool guards_load(const Latch *l)
{
    IR_FOR_VALUES (value, l->loop->header)
        if (value->op == IR_LOAD_IF && ir_is_const(once_closed(l, value->operands[1], DEPTH), 0))
            return true;
    return false;
}

/* Whether the iterations after the flip make no difference to anything. */
static bool may_leave(const Survey *survey, const Latch *l)
{
    IrBlock *body = l->loop->header;
    Step step;
    IR_FOR_VALUES (value, body) {
        if (ir_traits(value) & IR_WRITES)
            return false;
        if (value->op == IR_PHI && !induction_known(l->inductions, value, &step) &&
            once_closed(l, ir_phi_value(value, body), DEPTH) != once_closed(l, value, DEPTH))
            return false;
    }
    IR_FOR_BLOCKS (block, survey->function)
        for (IrValue *user = block == body ? NULL : block->first; user; user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i]->block == body && !is_update(l, user->operands[i]))
                    return false;
    return true;
}

/* The condition under which an iteration flips the flag; none if `test` is not such a flag. */
static Guard flip_of(Latch *l, IrValue *test)
{
    l->phi = test->op == IR_ICMP ? test->operands[0] : test;
    if (test->type != IR_I1 || l->phi->op != IR_PHI || l->phi->block != l->loop->header)
        return (Guard){0};
    IrValue *start = ir_phi_value(l->phi, l->loop->preheader),
            *update = ir_phi_value(l->phi, l->loop->latch);
    if (test == l->phi) {
        l->open = (Guard){test, ir_is_const(start, 1)};
        return (Guard){start->op == IR_CONST ? update : NULL, !l->open.when};
    }
    if (update->op != IR_SELECT || (update->operands[1] != l->phi && update->operands[2] != l->phi))
        return (Guard){0};
    bool when = update->operands[2] == l->phi;
    for (unsigned open = 0; open < 2; open++) {
        l->open = (Guard){test, open};
        if (recurrence_latches(l->inductions, l->open, l->phi, update->operands[2 - when]))
            return (Guard){update->operands[0], when};
    }
    return (Guard){0};
}

static void add_exit(const Latch *l, Guard flip)
{
    IrBlock *body = l->loop->header;
    IrFunction *function = body->function;
    IrValues slots = variables_from_loop(l->loop);
    IrValue *branch = body->last;
    IrBlock *exit = branch->blocks[branch->blocks[0] == body], *latch = ir_split_block(branch);
    IrBuilder b = {function, body, NULL, branch->loc};
    ir_condbr(&b, flip.condition, flip.when ? exit : latch, flip.when ? latch : exit);
    IR_FOR_PHIS (phi, exit)
        ir_phi_add(phi, ir_phi_value(phi, latch), body);
    ir_replace(l->phi, ir_phi_value(l->phi, l->loop->preheader));
    if (l->open.condition != l->phi)
        ir_replace(l->open.condition, ir_const(function, IR_I1, l->open.when));
    ir_apply_replacements(function);
    variables_to_ssa(function, slots);
}

/* Whether the first iteration is sure to flip the flag that `test` looks at. */
static bool flips_at_once(Latch *l, IrValue *test)
{
    Guard flip = flip_of(l, test);
    Latch first = *l;
    first.open.when = !l->open.when;
    if (!flip.condition || !ir_is_const(once_closed(&first, flip.condition, DEPTH), flip.when))
        return false;
    /* A flag that is an i1 might flip back. */
    return test != l->phi || ir_is_const(once_closed(l, flip.condition, DEPTH), flip.when);
}

/* A counter never comes back to its start. */
static bool tests_for_start(const Latch *l, const IrValue *test)
{
    const Counter *counter = &l->inductions->counter;
    const IrValue *phi = test->op == IR_ICMP ? test->operands[0] : test;
    return phi != test && (test->predicate == IR_EQ || test->predicate == IR_NE) &&
           phi->op == IR_PHI && phi->block == l->loop->header &&
           test->operands[1] == ir_phi_value(phi, l->loop->preheader) &&
           counter->value == ir_phi_value(phi, l->loop->latch) && !(counter->predicate & IR_EQ) &&
           counter->step == 1;
}

static bool peel_first(const Survey *survey, Latch *l)
{
    IrBlock *body = l->loop->header, *place = l->loop->preheader;
    const IrValue *flag = NULL;
    IR_FOR_VALUES (test, body)
        flag = flips_at_once(l, test) ? l->phi : flag;
    Guards later = {0};
    IR_FOR_VALUES (test, body) {
        if (flip_of(l, test).condition && l->phi == flag)
            VEC_PUSH(survey->arena, &later, (Guard){test, !l->open.when});
        else if (tests_for_start(l, test))
            VEC_PUSH(survey->arena, &later, (Guard){test, test->predicate == IR_NE});
    }
    if (!later.count)
        return false;
    IrValues slots = variables_from_loop(l->loop);
    IrClone clone = {.from = survey->function, .to = survey->function};
    loop_edit_peel(&clone, l->loop->blocks, place, &place);
    VEC_FOR (test, &later)
        ir_replace(test->condition, ir_const(survey->function, IR_I1, test->when));
    ir_apply_replacements(survey->function);
    variables_to_ssa(survey->function, slots);
    return true;
}

bool version_latch(Survey *survey, const Loop *loop)
{
    Latch l = {.loop = loop, .inductions = induction_analysis(survey->arena, loop)};
    if (loop->blocks.count > 1 || !l.inductions->counter.value)
        return false;

    IR_FOR_VALUES (test, loop->header) {
        Guard flip = flip_of(&l, test);
        if (flip.condition && guards_load(&l) && may_leave(survey, &l)) {
            add_exit(&l, flip);
            return true;
        }
    }
    return recurrence_find(survey->arena, l.inductions, survey->uses)->refusal.code &&
           peel_first(survey, &l);
}
