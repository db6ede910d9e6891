/* A sum is a web of additions and phis. A value hands its extra precision on only where nothing
 * else in its loop sees it, and where its user does not take a term out again. So a scan or a
 * hand-written correction, which relies on the rounding, is left as it is. */
#include "opt/accurate.h"

#include "analysis/loops.h"
#include "opt/edit.h"

typedef struct {
    uint32_t uses;       /* other than by phis */
    uint32_t loop_uses;  /* those of them that are in its own loop */
    const IrValue *user; /* one of them */
    bool is_carried;     /* a phi takes it on a path that `user` is on too */
    bool is_subtracted;
    bool is_sum; /* an addition, or a phi that takes one */
    bool in_web;
    Accurate wide;
} Facts;

typedef struct {
    Facts *facts;
    uint32_t count;
} Web;

static IrValue *with_flags(IrValue *value, unsigned flags)
{
    value->flags = (uint16_t)flags;
    return value;
}

static IrValue *add_errors(IrBuilder *b, IrValue *x, IrValue *y)
{
    return x && y ? with_flags(ir_binary(b, IR_FADD, x, y), IR_REASSOC) : x ? x : y;
}

/* Knuth's two-sum. */
Accurate accurate_add(IrBuilder *b, Accurate x, Accurate y)
{
    IrValue *sum = with_flags(ir_binary(b, IR_FADD, x.high, y.high), IR_COMPENSATED);
    IrValue *from_y = ir_binary(b, IR_FSUB, sum, x.high);
    IrValue *x_lost = ir_binary(b, IR_FSUB, x.high, ir_binary(b, IR_FSUB, sum, from_y));
    IrValue *error = ir_binary(b, IR_FADD, x_lost, ir_binary(b, IR_FSUB, y.high, from_y));
    return (Accurate){sum, add_errors(b, add_errors(b, x.low, y.low), error)};
}

const IrValue *accurate_error_of(const IrValue *value)
{
    for (unsigned side = 0; side < 2 && value->op == IR_FADD && !value->flags; side++) {
        const IrValue *lost = value->operands[side];
        const IrValue *kept = lost->op == IR_FSUB ? lost->operands[1] : lost;
        if (kept != lost && kept->op == IR_FSUB && kept->operands[0]->flags & IR_COMPENSATED &&
            kept->operands[1]->op == IR_FSUB && kept->operands[1]->operands[0] == kept->operands[0])
            return kept->operands[0];
    }
    return NULL;
}

static bool is_addition(const IrValue *value)
{
    return (value->op == IR_FADD || value->op == IR_FSUB || value->op == IR_FMA) &&
           value->flags & IR_REASSOC;
}

static bool cancel(const IrValue *x, const IrValue *y)
{
    return x->op == IR_CONST && y->op == IR_CONST && (x->bits ^ y->bits) == ir_sign_bit(x->type);
}

/* Whether `user` takes out of its operand `index` a term that was just put in, as `(s + y) - s`
 * does. What remains is then meant to show the rounding. */
static bool takes_back(const IrValue *user, uint32_t index)
{
    const IrValue *sum = user->operands[index];
    if (user->op == IR_FMA || (sum->op != IR_FADD && sum->op != IR_FSUB))
        return false;
    const IrValue *other = user->operands[!index];
    for (unsigned i = 0; i < 2; i++) {
        bool opposed = (user->op == IR_FSUB) != (sum->op == IR_FSUB && i == 1);
        if (opposed ? sum->operands[i] == other : cancel(sum->operands[i], other))
            return true;
    }
    return false;
}

/* Whether operand `index` of `user` is a sum that goes on in it. */
static bool goes_on(const Web *w, const IrValue *user, uint32_t index)
{
    const IrValue *x = user->operands[index];
    if (x->id >= w->count || !w->facts[x->id].is_sum)
        return false;
    if (user->op == IR_PHI)
        return w->facts[x->id].loop_uses == 0;
    const Facts *facts = &w->facts[x->id];
    return is_addition(user) && facts->uses == 1 && !facts->is_carried &&
           (user->op != IR_FMA || index == 2) && !takes_back(user, index);
}

static void count_uses(const Web *w, const Loops *loops)
{
    VEC_FOR (block, &loops->dominators.order)
        IR_FOR_VALUES (user, *block) {
            w->facts[user->id].is_sum = is_addition(user);
            for (uint32_t i = 0; i < user->operand_count && user->op != IR_PHI; i++) {
                const IrValue *x = user->operands[i];
                const Loop *own = x->block ? loop_of(loops, x->block) : NULL;
                w->facts[x->id].uses++;
                w->facts[x->id].user = user;
                w->facts[x->id].is_subtracted |=
                    user->op == IR_FNEG || (user->op == IR_FSUB && i == 1);
                w->facts[x->id].loop_uses += own && loop_contains(own, *block);
            }
        }
}

/* Whether the way to `block` turns off before `other`, so that one iteration does not run both. */
static bool bypasses(const IrDominators *tree, const IrBlock *block, const IrBlock *other)
{
    while (!ir_dominates(tree, block, other) && block->preds.count == 1)
        block = block->preds.items[0];
    return block != other && ir_dominates(tree, block, other);
}

/* A use after the loop is no concern: the phi then takes the extra precision too. */
static void find_carried(const Web *w, const IrDominators *tree)
{
    VEC_FOR (block, &tree->order)
        IR_FOR_PHIS (phi, *block)
            for (uint32_t i = 0; i < phi->operand_count; i++) {
                Facts *facts = &w->facts[phi->operands[i]->id];
                facts->is_carried |= ir_is_float(phi->type) && facts->loop_uses == 1 &&
                                     ir_is_reachable(tree, phi->blocks[i]) &&
                                     !bypasses(tree, phi->blocks[i], facts->user->block);
            }
}

static void find_web(const Web *w, const IrBlocks *blocks)
{
    for (bool grew = true; grew;) {
        grew = false;
        VEC_FOR (block, blocks)
            IR_FOR_VALUES (user, *block)
                for (uint32_t i = 0; i < user->operand_count; i++) {
                    if (!goes_on(w, user, i))
                        continue;
                    grew |= !w->facts[user->id].is_sum;
                    w->facts[user->id].is_sum = w->facts[user->id].in_web = true;
                    w->facts[user->operands[i]->id].in_web = true;
                }
    }
}

static Accurate exactly(IrBuilder *b, IrValue *x)
{
    return (Accurate){ir_cast(b, IR_FPEXT, IR_F64, x), NULL};
}

static Accurate product(IrBuilder *b, IrValue *x, IrValue *y)
{
    IrValue *high = ir_binary(b, IR_FMUL, exactly(b, x).high, exactly(b, y).high);
    if (x->type != IR_F64)
        return (Accurate){with_flags(high, IR_CONTRACT), NULL};
    return (Accurate){
        high, ir_emit(b, IR_FMA, IR_F64, 3, (IrValue *[]){x, y, ir_unary(b, IR_FNEG, high)})};
}

/* A product that is used and also subtracted stays rounded: that is how its error is found. */
static bool is_exact_product(const Web *w, const IrValue *x)
{
    const Facts *facts = &w->facts[x->id];
    return x->op == IR_FMUL && x->flags & IR_CONTRACT && !(facts->uses > 1 && facts->is_subtracted);
}

/* A term, which may be a product, and may be taken or not. */
static Accurate term(const Web *w, IrBuilder *b, IrValue *x, bool may_choose)
{
    if (is_exact_product(w, x))
        return product(b, x->operands[0], x->operands[1]);
    if (x->op != IR_SELECT || !may_choose)
        return exactly(b, x);
    Accurate then = term(w, b, x->operands[1], false),
             otherwise = term(w, b, x->operands[2], false);
    IrValue *zero = ir_const(b->function, IR_F64, 0), *low = NULL;
    if (then.low || otherwise.low)
        low = ir_select(b, x->operands[0], then.low ? then.low : zero,
                        otherwise.low ? otherwise.low : zero);
    return (Accurate){ir_select(b, x->operands[0], then.high, otherwise.high), low};
}

static Accurate operand(const Web *w, IrBuilder *b, const IrValue *user, uint32_t index)
{
    IrValue *x = user->operands[index];
    if (goes_on(w, user, index))
        return w->facts[x->id].wide;
    return user->op == IR_PHI ? exactly(b, x) : term(w, b, x, true);
}

static Accurate widen_addition(const Web *w, IrBuilder *b, const IrValue *value)
{
    bool fused = value->op == IR_FMA;
    Accurate x = operand(w, b, value, fused ? 2 : 0);
    Accurate y =
        fused ? product(b, value->operands[0], value->operands[1]) : operand(w, b, value, 1);
    if (value->type != IR_F64)
        return (Accurate){
            with_flags(ir_binary(b, fused ? IR_FADD : value->op, x.high, y.high), value->flags),
            NULL};
    if (value->op == IR_FSUB)
        y = (Accurate){ir_unary(b, IR_FNEG, y.high), y.low ? ir_unary(b, IR_FNEG, y.low) : NULL};
    return accurate_add(b, x, y);
}

/* An infinity makes the errors NaN, and a zero keeps its sign. */
static IrValue *rounded(IrBuilder *b, IrType type, Accurate x)
{
    if (!x.low)
        return ir_cast(b, IR_FPTRUNC, type, x.high);
    IrValue *matters = ir_compare(b, IR_NE, x.low, ir_const(b->function, type, 0));
    return ir_select(b, matters, ir_binary(b, IR_FADD, x.high, x.low), x.high);
}

static void feed_phi(const Web *w, const IrValue *phi)
{
    Accurate wide = w->facts[phi->id].wide;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        IrBuilder b = ir_builder_before(phi->blocks[i]->last);
        Accurate x = operand(w, &b, phi, i);
        ir_phi_add(wide.high, x.high, b.block);
        if (wide.low)
            ir_phi_add(wide.low, x.low ? x.low : ir_const(b.function, IR_F64, 0), b.block);
    }
}

bool accurate_sums(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    const Loops *loops = loop_find(scratch, function);
    Web w = {ARENA_ARRAY(scratch, Facts, function->value_count), function->value_count};
    IrValues members = {0};
    count_uses(&w, loops);
    find_carried(&w, &loops->dominators);
    find_web(&w, &loops->dominators.order);
    VEC_FOR (block, &loops->dominators.order)
        IR_FOR_VALUES (value, *block)
            if (w.facts[value->id].in_web)
                VEC_PUSH(scratch, &members, value);
    IrValue **results = ARENA_ARRAY(scratch, IrValue *, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        IrValue *value = members.items[i];
        IrBuilder b = ir_builder_before(value->op == IR_PHI ? edit_body(value->block) : value);
        Accurate *wide = &w.facts[value->id].wide;
        if (value->op == IR_PHI)
            *wide = (Accurate){ir_phi(b.block, IR_F64, b.loc),
                               value->type == IR_F64 ? ir_phi(b.block, IR_F64, b.loc) : NULL};
        else
            *wide = widen_addition(&w, &b, value);
        results[i] = rounded(&b, value->type, *wide);
    }
    VEC_FOR (value, &members)
        if ((*value)->op == IR_PHI)
            feed_phi(&w, *value);
    for (uint32_t i = 0; i < members.count; i++)
        ir_replace(members.items[i], results[i]);
    ir_apply_replacements(function);
    return members.count > 0;
}
