/* Finds the loops that clean up after one that was unrolled by hand:
 *
 *     for (i = 0; i < n - 3; i += 4) ...
 *     for (; i < n; i++) ...
 *
 * Such a loop begins and ends near one number, so it runs too few iterations to repay vector code.
 * This is a guess about speed alone, and nothing rests on it. */
#include "plan/leftovers.h"

#include "analysis/induction.h"
#include "analysis/range.h"
#include "opt/schedule.h"

#include <stdlib.h>

/* A slack counts each rounding in full, so it is about twice the true distance. */
enum { MOST_ITERATIONS = 16, LARGEST_SLACK = 1 << 16, DEEPEST_BOUND = 8 };

/* A number that is at most `slack` from `root`, or from 0 if that is NULL. */
typedef struct {
    const IrValue *root;
    int64_t slack;
} Near;

typedef struct {
    const Loops *loops;
    Arena *arena;
} Finder;

/* The size of a constant operand, if it is small; else 0. */
static int64_t small_operand(const IrValue *value, IrOp op)
{
    const IrValue *y = value->op == op && value->operand_count == 2 ? value->operands[1] : NULL;
    IrSigned number = y && y->op == IR_CONST ? ir_sign_extend(y->type, y->bits) : 0;
    return number > -LARGEST_SLACK && number < LARGEST_SLACK ? llabs((int64_t)number) : 0;
}

static int64_t scale_of(const IrValue *value, IrOp by_factor, IrOp by_shift)
{
    int64_t shift = small_operand(value, by_shift);
    return shift && shift < DEEPEST_BOUND ? (int64_t)1 << shift : small_operand(value, by_factor);
}

static Near near_of(const Finder *f, const IrValue *value, unsigned depth);

static Near widened(Near near, int64_t slack)
{
    return (Near){near.root, near.slack + slack};
}

static const IrValue *unmoved(const IrValue *value)
{
    while (value->op == IR_ADD || value->op == IR_PTRADD)
        value = value->operands[0];
    return value;
}

static bool tests_root(const Finder *f, const IrBlock *block, const IrValue *root, unsigned depth)
{
    const IrValue *test = block->last->op == IR_CONDBR ? block->last->operands[0] : NULL;
    return test && test->op == IR_ICMP &&
           (near_of(f, test->operands[0], depth).root == root ||
            near_of(f, test->operands[1], depth).root == root);
}

/* A counter ends within a step of its bound. Any other way to `phi` must be a test of that. */
static Near after_loop(const Finder *f, const IrValue *phi, const Loop *loop, unsigned depth)
{
    const Near unknown = {phi, 0};
    if (!loop->preheader || !loop->latch || loop_exits(f->arena, loop).count != 1 ||
        phi->operand_count > 2 || !ir_phi_value(phi, loop->latch))
        return unknown;
    Counter counter = induction_analysis(f->arena, loop)->counter;
    if (!counter.value || llabs(counter.step) >= LARGEST_SLACK ||
        unmoved(ir_phi_value(phi, loop->latch)) != unmoved(counter.value))
        return unknown;
    Near end = widened(near_of(f, counter.bound, depth), llabs(counter.step));
    const IrBlock *other = phi->blocks[phi->operand_count > 1 && phi->blocks[0] == loop->latch];
    const IrValue *root = end.root ? end.root : near_of(f, ir_phi_value(phi, other), depth).root;
    return other == loop->latch || tests_root(f, other, root, depth) ? end : unknown;
}

static Near near_of(const Finder *f, const IrValue *value, unsigned depth)
{
    IrValue *const *in = value->operands;
    if (ir_is_int(value->type) && ir_bits(value->type) <= 64) {
        Range range = range_as(range_of(value), value->type, true);
        IrSigned most = range.hi > -range.lo ? range.hi : -range.lo;
        if (most <= (value->op == IR_CONST ? LARGEST_SLACK : MOST_ITERATIONS))
            return (Near){NULL, (int64_t)most};
    }
    if (depth-- == 0 || !value->block)
        return (Near){value, 0};
    for (uint32_t i = 0; value->op == IR_PHI && i < value->operand_count; i++) {
        const Loop *loop = loop_of(f->loops, value->blocks[i]);
        if (loop && !loop_contains(loop, value->block))
            return after_loop(f, value, loop, depth);
    }
    int64_t size = small_operand(value, value->op), scale = scale_of(value, IR_MUL, IR_SHL);
    switch (value->op) {
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC:
        return near_of(f, in[0], depth);
    case IR_UREM:
    case IR_SREM:
        return size ? (Near){NULL, size} : (Near){value, 0};
    case IR_AND:
        return size && in[1]->bits & ir_sign_bit(value->type)
                   ? widened(near_of(f, in[0], depth), size)
                   : (Near){value, 0};
    case IR_ADD:
    case IR_SUB:
    case IR_PTRADD: {
        Near x = near_of(f, in[0], depth), y = near_of(f, in[1], depth);
        if (value->op == IR_SUB && x.root == y.root)
            return (Near){NULL, x.slack + y.slack};
        return y.root ? (Near){value, 0} : widened(x, y.slack);
    }
    default:
        if (scale && (scale == scale_of(in[0], IR_UDIV, IR_LSHR) ||
                      scale == scale_of(in[0], IR_SDIV, IR_ASHR)))
            return widened(near_of(f, in[0]->operands[0], depth), scale);
        return (Near){value, 0};
    }
}

static bool takes_leftovers(const Finder *f, const Loop *loop)
{
    Counter counter = induction_analysis(f->arena, loop)->counter;
    const IrValue *phi = counter.value;
    while (phi && (phi->op == IR_ADD || phi->op == IR_PTRADD || ir_is_resize(phi->op)))
        phi = phi->operands[0];
    if (!phi || phi->op != IR_PHI || phi->block != loop->header)
        return false;
    const IrValue *start = ir_phi_value(phi, loop->preheader);
    Near from = near_of(f, start, DEEPEST_BOUND), to = near_of(f, counter.bound, DEEPEST_BOUND);
    return (start->op != IR_CONST || counter.bound->op != IR_CONST) && from.root == to.root &&
           (from.slack + to.slack) / llabs(counter.step) <= MOST_ITERATIONS;
}

void leftovers_mark(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    Arena callers = arena_set_aside(scratch);
    Finder f = {loop_find(scratch, function), scratch};
    VEC_FOR (it, &f.loops->all) {
        const Loop *loop = *it;
        if (f.loops->all.count == 1 || loop->children.count || !loop->preheader || !loop->latch ||
            !takes_leftovers(&f, loop))
            continue;
        IrValue *branch = loop->latch->last;
        branch->loop.stays_scalar = branch->loop.takes_leftovers = true;
        branch->loop.share = MOST_ITERATIONS / 4.0F / ORDINARY_ITERATIONS;
    }
    arena_take_back(scratch, callers);
}
