/* Flags that flip once.
 *
 * In `all = all && test` and `if (at < 0 && test) at = i`, nothing changes once the flag has
 * flipped. The loop can then leave; so within it the flag is as it began, and guards no load.
 *
 * In `if (at < 0 || x > best)`, the first iteration flips the flag. It is peeled off, and what is
 * left is a plain choice. So too in `for (i = 0, j = n - 1; i < n; j = i++)`, where j then counts.
 */
#include "vectorize/transform/transform.h"

#include "opt/loop_edit.h"
#include "opt/variables.h"

enum { DEPTH = 8 };

typedef struct {
    const Loop *loop;
    Inductions *inductions;
    IrValue *phi;
    Guard open; /* holds until the flag has flipped */
} Flag;

/* `value` once the flag has flipped, as far as that is plain. */
static IrValue *once_closed(const Flag *flag, IrValue *value, unsigned depth)
{
    IrFunction *function = flag->loop->header->function;
    if (value == flag->open.condition)
        return ir_const(function, IR_I1, !flag->open.when);
    bool is_logic =
        value->type == IR_I1 && (value->op == IR_AND || value->op == IR_OR || value->op == IR_XOR);
    if (depth == 0 || (!is_logic && value->op != IR_SELECT))
        return value;
    IrValue *x = once_closed(flag, value->operands[0], depth - 1);
    if (value->op == IR_SELECT)
        return x->op == IR_CONST ? once_closed(flag, value->operands[x->bits ? 1 : 2], depth - 1)
                                 : value;
    IrValue *y = once_closed(flag, value->operands[1], depth - 1);
    if (value->op == IR_XOR)
        return x->op == IR_CONST && y->op == IR_CONST ? ir_const(function, IR_I1, x->bits ^ y->bits)
                                                      : value;
    IrValue *absorbing = ir_const(function, IR_I1, value->op == IR_OR);
    return x == absorbing || y == absorbing ? absorbing
           : x->op == IR_CONST              ? y
           : y->op == IR_CONST              ? x
                                            : value;
}

static bool is_update(const Flag *flag, const IrValue *value)
{
    Step step;
    IR_FOR_PHIS (phi, flag->loop->header)
        if (ir_phi_value(phi, flag->loop->latch) == value &&
            !induction_known(flag->inductions, phi, &step))
            return true;
    return false;
}

/* Without that the flag is a recurrence like any other. */
static bool guards_load(const Flag *flag)
{
    IR_FOR_VALUES (value, flag->loop->header)
        if (value->op == IR_LOAD_IF && ir_is_const(once_closed(flag, value->operands[1], DEPTH), 0))
            return true;
    return false;
}

/* Whether the iterations after the flip make no difference to anything. */
static bool may_leave(const Survey *survey, const Flag *flag)
{
    IrBlock *body = flag->loop->header;
    Step step;
    IR_FOR_VALUES (value, body) {
        if (ir_traits(value) & IR_WRITES)
            return false;
        if (value->op == IR_PHI && !induction_known(flag->inductions, value, &step) &&
            once_closed(flag, ir_phi_value(value, body), DEPTH) != once_closed(flag, value, DEPTH))
            return false;
    }
    IR_FOR_BLOCKS (block, survey->function)
        for (IrValue *user = block == body ? NULL : block->first; user; user = user->next)
            for (uint32_t i = 0; i < user->operand_count; i++)
                if (user->operands[i]->block == body && !is_update(flag, user->operands[i]))
                    return false;
    return true;
}

/* The condition under which an iteration flips the flag; none if `test` is not such a flag. */
static Guard flip_of(Flag *flag, IrValue *test)
{
    flag->phi = test->op == IR_ICMP ? test->operands[0] : test;
    if (test->type != IR_I1 || flag->phi->op != IR_PHI || flag->phi->block != flag->loop->header)
        return (Guard){0};
    IrValue *start = ir_phi_value(flag->phi, flag->loop->preheader),
            *update = ir_phi_value(flag->phi, flag->loop->latch);
    if (test == flag->phi) {
        flag->open = (Guard){test, ir_is_const(start, 1)};
        return (Guard){start->op == IR_CONST ? update : NULL, !flag->open.when};
    }
    if (update->op != IR_SELECT ||
        (update->operands[1] != flag->phi && update->operands[2] != flag->phi))
        return (Guard){0};
    bool when = update->operands[2] == flag->phi;
    for (unsigned open = 0; open < 2; open++) {
        flag->open = (Guard){test, open};
        if (recurrence_latches(flag->inductions, flag->open, flag->phi, update->operands[2 - when]))
            return (Guard){update->operands[0], when};
    }
    return (Guard){0};
}

static void add_exit(const Flag *flag, Guard flip)
{
    IrBlock *body = flag->loop->header;
    IrFunction *function = body->function;
    IrValues slots = variables_from_loop(flag->loop);
    IrValue *branch = body->last;
    IrBlock *exit = branch->blocks[branch->blocks[0] == body], *latch = ir_split_block(branch);
    IrBuilder b = {function, body, NULL, branch->loc};
    ir_condbr(&b, flip.condition, flip.when ? exit : latch, flip.when ? latch : exit);
    IR_FOR_PHIS (phi, exit)
        ir_phi_add(phi, ir_phi_value(phi, latch), body);
    ir_replace(flag->phi, ir_phi_value(flag->phi, flag->loop->preheader));
    if (flag->open.condition != flag->phi)
        ir_replace(flag->open.condition, ir_const(function, IR_I1, flag->open.when));
    ir_apply_replacements(function);
    variables_to_ssa(function, slots);
}

/* Whether the first iteration is sure to flip the flag that `test` looks at. */
static bool flips_at_once(Flag *flag, IrValue *test)
{
    Guard flip = flip_of(flag, test);
    Flag first = *flag;
    first.open.when = !flag->open.when;
    if (!flip.condition || !ir_is_const(once_closed(&first, flip.condition, DEPTH), flip.when))
        return false;
    /* A flag that is an i1 might flip back. */
    return test != flag->phi || ir_is_const(once_closed(flag, flip.condition, DEPTH), flip.when);
}

/* A counter never comes back to its start. */
static bool tests_for_start(const Flag *flag, const IrValue *test)
{
    const Counter *counter = &flag->inductions->counter;
    const IrValue *phi = test->op == IR_ICMP ? test->operands[0] : test;
    return phi != test && (test->predicate == IR_EQ || test->predicate == IR_NE) &&
           phi->op == IR_PHI && phi->block == flag->loop->header &&
           test->operands[1] == ir_phi_value(phi, flag->loop->preheader) &&
           counter->value == ir_phi_value(phi, flag->loop->latch) &&
           !(counter->predicate & IR_EQ) && counter->step == 1;
}

/* The step of the counter that `phi` is one iteration behind, if it indexes memory; else 0. */
static int64_t lag_of(const Transform *t, const IrValue *phi)
{
    Step step;
    if (induction_known(t->root->inductions, phi, &step) ||
        !induction_step_as_is(t->root->inductions, ir_phi_value(phi, t->loop->latch), &step) ||
        step.factor)
        return 0;
    VEC_FOR (access, &t->nest->accesses)
        for (uint32_t i = 0; i <= access->address.origin->term_count; i++)
            if (address_part(access->address.origin, i) == phi)
                return step.scale;
    return 0;
}

static void count_on(const Transform *t, IrValue *phi, int64_t step)
{
    IrBuilder b = ir_builder_before(t->loop->latch->last);
    IrValue **update = &phi->operands[phi->blocks[1] == t->loop->latch];
    const IrValue *leader = *update;
    const IrValue *next = leader->op == IR_PHI ? ir_phi_value(leader, t->loop->latch) : NULL;
    bool stays = next && next->op == IR_ADD && next->flags & IR_NSW && next->operands[0] == leader;
    *update = phi->type == IR_PTR ? ir_offset(&b, phi, step)
                                  : ir_binary_const(&b, IR_ADD, phi, (IrBits)step);
    (*update)->flags |= stays ? IR_NSW : 0;
}

static bool peel_first(const Transform *t, Flag *flag)
{
    const Survey *survey = t->survey;
    IrBlock *body = flag->loop->header, *place = flag->loop->preheader;
    const IrValue *flipped = NULL;
    IR_FOR_VALUES (test, body)
        flipped = flips_at_once(flag, test) ? flag->phi : flipped;
    Guards later = {0};
    IR_FOR_VALUES (test, body) {
        if (flip_of(flag, test).condition && flag->phi == flipped)
            VEC_PUSH(survey->arena, &later, (Guard){test, !flag->open.when});
        else if (tests_for_start(flag, test))
            VEC_PUSH(survey->arena, &later, (Guard){test, test->predicate == IR_NE});
    }
    if (later.count && !transform_recurrences(t, t->root)->refusal.code && !transform_obstacle(t))
        later.count = 0;
    IrValue *lagging = NULL;
    IR_FOR_PHIS (phi, body)
        lagging = lag_of(t, phi) ? phi : lagging;
    if (!later.count && !lagging)
        return false;
    int64_t step = lagging ? lag_of(t, lagging) : 0;
    IrValues slots = variables_from_loop(flag->loop);
    IrClone clone = {.from = survey->function, .to = survey->function};
    loop_edit_peel(&clone, flag->loop->blocks, place, &place);
    if (lagging)
        count_on(t, lagging, step);
    VEC_FOR (test, &later)
        ir_replace(test->condition, ir_const(survey->function, IR_I1, test->when));
    ir_apply_replacements(survey->function);
    variables_to_ssa(survey->function, slots);
    return true;
}

static bool is_one_counted_block(const Transform *t)
{
    return t->loop->blocks.count == 1 && !t->root->may_break;
}

bool transform_add_exit(Transform *t)
{
    Flag flag = {.loop = t->loop, .inductions = t->root->inductions};
    if (!is_one_counted_block(t))
        return false;
    IR_FOR_VALUES (test, t->loop->header) {
        Guard flip = flip_of(&flag, test);
        if (flip.condition && guards_load(&flag) && may_leave(t->survey, &flag)) {
            add_exit(&flag, flip);
            return true;
        }
    }
    return false;
}

bool transform_peel(Transform *t)
{
    return is_one_counted_block(t) &&
           peel_first(t, &(Flag){.loop = t->loop, .inductions = t->root->inductions});
}
