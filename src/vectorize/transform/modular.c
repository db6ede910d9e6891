/* `a = (a + x) % m; b = (b + a) % m` has the remainders of plain sums in 64 bits, as long as
 * nothing is negative and nothing overflows. `if (a >= m) a -= m` is the same remainder while the
 * sum stays below 2 m. */
#include "vectorize/transform/transform.h"

enum { MOST_SUMS = 8, SAFE_BITS = 62 };

typedef struct Modular Modular;

struct Modular {
    IrValue *phi, *update, *term;
    const Modular *inner; /* the sum that is its term, or NULL */
    IrSigned modulus, greatest_start, greatest_term;
    IrValue *wide; /* after an iteration */
};

/* `value` is `sum` modulo `modulus`, for each sum from 0 to `greatest`. */
typedef struct {
    IrValue *sum;
    IrSigned modulus, greatest;
} Remainder;

static IrSigned lesser(IrSigned x, IrSigned y)
{
    return x < y ? x : y;
}

/* Takes off the resizes that keep every number up to `*greatest`, which it lowers to suit. */
static IrValue *unresized(IrValue *value, IrSigned *greatest)
{
    while (value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_TRUNC) {
        IrType narrow = value->op == IR_TRUNC ? value->type : value->operands[0]->type;
        *greatest = lesser(range_whole(ir_bits(narrow), value->op == IR_SEXT).hi, *greatest);
        value = value->operands[0];
    }
    return value;
}

/* `sum + (sum >= m ? -m : 0)`, which may be added in a narrower type than it is compared in. */
static Remainder subtraction_of(const IrValue *value, unsigned side)
{
    const IrValue *select = value->operands[side];
    if (select->op != IR_SELECT || select->operands[0]->op != IR_ICMP)
        return (Remainder){0};
    const IrValue *test = select->operands[0], *low = value->operands[!side];
    bool when = ir_is_const(select->operands[2], 0);
    IrPredicate predicate = when ? test->predicate : ir_invert_predicate(IR_ICMP, test->predicate);
    IrValue *sum = test->operands[0];
    if ((predicate & IR_NE) != IR_GT || test->operands[1]->op != IR_CONST ||
        (low != sum && (low->op != IR_TRUNC || low->operands[0] != sum)))
        return (Remainder){0};
    IrSigned modulus = (IrSigned)test->operands[1]->bits + !(predicate & IR_EQ);
    IrSigned room = range_whole(ir_bits(sum->type), predicate & IR_SIGNED).hi;
    if (!ir_is_const(select->operands[1 + when], 0) ||
        !ir_is_const(select->operands[2 - when], (IrBits)-modulus) || modulus > room ||
        modulus - 1 > (IrSigned)ir_ones(value->type))
        return (Remainder){0};
    return (Remainder){sum, modulus, lesser(2 * modulus - 1, room)};
}

static Remainder remainder_of(const IrValue *value)
{
    if ((value->op == IR_UREM || value->op == IR_SREM) && value->operands[1]->op == IR_CONST)
        return (Remainder){value->operands[0], (IrSigned)value->operands[1]->bits,
                           range_whole(ir_bits(value->type), value->op == IR_SREM).hi};
    if (value->op != IR_ADD)
        return (Remainder){0};
    return subtraction_of(value, value->operands[1]->op == IR_SELECT);
}

/* `known` are the sums that come before it in the loop. */
static bool find_sum(IrValue *update, const Modular *known, unsigned count, Modular *sum)
{
    Remainder remainder = remainder_of(update);
    const IrValue *add = remainder.sum;
    if (!add || add->op != IR_ADD || ir_bits(add->type) > 64)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        *sum = (Modular){.update = update,
                         .term = add->operands[!side],
                         .modulus = remainder.modulus,
                         .greatest_start = UINT32_MAX};
        sum->phi = unresized(add->operands[side], &sum->greatest_start);
        if (sum->phi->op != IR_PHI || sum->phi->block != update->block ||
            unresized(ir_phi_value(sum->phi, sum->phi->block), &sum->greatest_start) != update)
            continue;
        IrSigned kept = UINT32_MAX;
        const IrValue *term = unresized(sum->term, &kept);
        for (const Modular *other = known; other < known + count; other++)
            if (term == other->update && !other->inner && other->modulus == sum->modulus &&
                sum->modulus - 1 <= kept)
                sum->inner = other;
        sum->greatest_term =
            sum->inner ? sum->modulus - 1 : range_as(range_of(sum->term), add->type, false).hi;
        sum->greatest_start = lesser(remainder.greatest - sum->greatest_term, sum->greatest_start);
        return sum->modulus > 0 && sum->modulus - 1 <= sum->greatest_start &&
               sum->greatest_term <= UINT32_MAX;
    }
    return false;
}

/* A sum of sums grows with the square of the count. */
static bool assume_room(Transform *t, const Modular *sum)
{
    uint64_t greatest_term = (uint64_t)(sum->inner ? sum->inner : sum)->greatest_term;
    unsigned term_bits = 64 - (unsigned)__builtin_clzll(greatest_term | 1);
    int64_t most = sum->inner ? (int64_t)1 << (SAFE_BITS - term_bits) / 2 : INT32_MAX;
    IrValue *greatest = ir_const(t->survey->function, sum->phi->type, (IrBits)sum->greatest_start);
    return predicates_count(&t->predicates, t->nest, t->root, 1, most) &&
           predicates_add(&t->predicates, t->nest,
                          (Predicate){PREDICATE_RANGE, sum->phi, greatest, .comparison = IR_LE});
}

static void widen_sum(Transform *t, Modular *sum)
{
    IrBuilder b = ir_builder_before(sum->update);
    IrValue *phi = ir_phi(t->loop->header, IR_I64, sum->phi->loc);
    sum->wide = ir_binary(&b, IR_ADD, phi,
                          sum->inner ? sum->inner->wide : ir_resize(&b, IR_I64, sum->term, false));
    ir_phi_add(phi, ir_resize(&t->b, IR_I64, ir_phi_value(sum->phi, t->loop->preheader), false),
               t->loop->preheader);
    ir_phi_add(phi, sum->wide, t->loop->latch);
    IrValue *remainder = ir_binary_const(&b, IR_UREM, sum->wide, (IrBits)sum->modulus);
    ir_replace(sum->update, ir_resize(&b, sum->update->type, remainder, false));
}

bool transform_defer_modulus(Transform *t)
{
    Modular sums[MOST_SUMS];
    unsigned count = 0;
    if (t->loop->blocks.count > 1 || t->root->may_break)
        return false;
    IR_FOR_VALUES (value, t->loop->header)
        count += count < MOST_SUMS && find_sum(value, sums, count, &sums[count]) &&
                 assume_room(t, &sums[count]);
    if (!count || !transform_version(t))
        return false;
    for (unsigned i = 0; i < count; i++)
        widen_sum(t, &sums[i]);
    transform_finish(t);
    return true;
}
