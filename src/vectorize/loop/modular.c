/* `a = (a + x) % m; b = (b + a) % m` has the remainders of plain sums in 64 bits, as long as
 * nothing is negative and nothing overflows. */
#include "vectorize/loop/version.h"

#include "opt/edit.h"
#include "vectorize/loop/loop.h"

enum { MOST_SUMS = 8, SAFE_BITS = 62 };

typedef struct Modular Modular;

struct Modular {
    IrValue *phi, *remainder, *term;
    const Modular *inner; /* the sum that is its term, or NULL */
    IrSigned greatest_start, greatest_term;
    IrValue *wide; /* after an iteration */
};

/* Takes off the resizes that keep every number up to `*greatest`, which it lowers to suit. */
static IrValue *unresized(IrValue *value, IrSigned *greatest)
{
    while (value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_TRUNC) {
        IrType narrow = value->op == IR_TRUNC ? value->type : value->operands[0]->type;
        IrSigned room = range_whole(ir_bits(narrow), value->op == IR_SEXT).hi;
        *greatest = room < *greatest ? room : *greatest;
        value = value->operands[0];
    }
    return value;
}

static IrSigned modulus_of(const Modular *sum)
{
    return (IrSigned)sum->remainder->operands[1]->bits;
}

/* `known` are the sums that come before it in the loop. */
static bool find_sum(IrValue *remainder, const Modular *known, unsigned count, Modular *sum)
{
    bool is_signed = remainder->op == IR_SREM;
    const IrValue *add = remainder->op == IR_UREM || is_signed ? remainder->operands[0] : NULL;
    if (!add || add->op != IR_ADD || remainder->operands[1]->op != IR_CONST ||
        ir_bits(add->type) > 64)
        return false;
    for (unsigned side = 0; side < 2; side++) {
        *sum = (Modular){
            .remainder = remainder, .term = add->operands[!side], .greatest_start = UINT32_MAX};
        sum->phi = unresized(add->operands[side], &sum->greatest_start);
        if (sum->phi->op != IR_PHI || sum->phi->block != remainder->block ||
            unresized(ir_phi_value(sum->phi, sum->phi->block), &sum->greatest_start) != remainder)
            continue;
        IrSigned kept = UINT32_MAX, modulus = modulus_of(sum);
        const IrValue *term = unresized(sum->term, &kept);
        for (const Modular *other = known; other < known + count; other++)
            if (term == other->remainder && !other->inner && modulus_of(other) == modulus &&
                modulus - 1 <= kept)
                sum->inner = other;
        sum->greatest_term =
            sum->inner ? modulus - 1 : range_as(range_of(sum->term), add->type, false).hi;
        IrSigned room = range_whole(ir_bits(add->type), is_signed).hi - sum->greatest_term;
        sum->greatest_start = room < sum->greatest_start ? room : sum->greatest_start;
        return modulus > 0 && modulus - 1 <= sum->greatest_start &&
               sum->greatest_term <= UINT32_MAX;
    }
    return false;
}

/* A sum of sums grows with the square of the count. */
static int64_t most_iterations(const Modular *sum)
{
    unsigned term_bits = 64 - (unsigned)__builtin_clzll(
                                  (uint64_t)(sum->inner ? sum->inner : sum)->greatest_term | 1);
    return sum->inner ? (int64_t)1 << (SAFE_BITS - term_bits) / 2 : INT32_MAX;
}

static void widen_sum(Version *v, Modular *sum, IrValue *count)
{
    IrBuilder *b = &v->b, there = ir_builder_before(sum->remainder);
    const Loop *loop = v->loop;
    IrValue *start = ir_resize(b, IR_I64, ir_phi_value(sum->phi, loop->preheader), false);
    join_jump_if(b, ir_compare(b, IR_GT, start, flow_number(b, (int64_t)sum->greatest_start)), true,
                 &v->fallback, NULL);
    join_jump_if(b, ir_compare(b, IR_GT, count, flow_number(b, most_iterations(sum))), true,
                 &v->fallback, NULL);
    IrValue *phi = ir_phi(loop->header, IR_I64, sum->phi->loc);
    sum->wide =
        ir_binary(&there, IR_ADD, phi,
                  sum->inner ? sum->inner->wide : ir_resize(&there, IR_I64, sum->term, false));
    ir_phi_add(phi, start, loop->preheader);
    ir_phi_add(phi, sum->wide, loop->latch);
    IrValue *remainder = ir_binary_const(&there, IR_UREM, sum->wide, (IrBits)modulus_of(sum));
    ir_replace(sum->remainder, ir_resize(&there, sum->remainder->type, remainder, false));
}

bool version_modular(Survey *survey, const Loop *loop)
{
    Modular sums[MOST_SUMS];
    unsigned count = 0;
    IR_FOR_VALUES (value, loop->header)
        count += count < MOST_SUMS && loop->blocks.count == 1 &&
                 find_sum(value, sums, count, &sums[count]);
    Inductions *inductions = count ? induction_analysis(survey->arena, loop) : NULL;
    if (!inductions || !inductions->counter.value)
        return false;
    Version v = version_begin(survey, loop);
    Frame origin =
        frame_origin(&v.b, &(Recurrences){.arena = survey->arena, .inductions = inductions}, NULL);
    IrValue *iterations = loop_count(&v.b, &origin, &v.fallback);
    loop_check_wraps(&v.b, &origin, iterations, &v.fallback);
    for (unsigned i = 0; i < count; i++)
        widen_sum(&v, &sums[i], iterations);
    version_end(&v);
    return true;
}
