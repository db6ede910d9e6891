/* Multiplies by a reciprocal where many divisions have one divisor: in a loop that does not change
 * it, or several times in a block. Hoisting and value numbering then leave one division.
 *
 *     x / d  ->  (x * k) * (1 / (d * k))
 *
 * k is a power of two: 1, unless the reciprocal of d would overflow or be subnormal. Where x * k
 * overflows or loses bits, so does the quotient. Zeros, infinities and NaNs give what they did. */
#include "math/internal.h"

#include "analysis/loops.h"

#include <math.h>

/* Fewer divisions cost less than choosing k does. */
enum { LEAST_SHARERS = 4 };

/* Numbers between this and its reciprocal need no scaling. */
static double limit_of(IrType type)
{
    return type == IR_F64 ? 0x1p1000 : 0x1p100;
}

static IrValue *scale_for(IrBuilder *b, IrValue *divisor)
{
    IrType type = divisor->type;
    IrValue *size = ir_unary(b, IR_FABS, divisor), *scale = ir_const_float(b->function, type, 1);
    for (int sign = -1; sign <= 1; sign += 2) {
        IrValue *limit = ir_const_float(b->function, type, pow(limit_of(type), sign));
        scale = ir_select(b, ir_compare(b, sign < 0 ? IR_LT : IR_GT, size, limit),
                          ir_const_float(b->function, type, pow(0x1p-60, sign)), scale);
    }
    return scale;
}

static bool is_converted(const IrValue *value)
{
    return (value->op == IR_SITOFP || value->op == IR_UITOFP) &&
           ir_bits(value->operands[0]->type) <= 64;
}

static bool is_moderate(const IrValue *divisor)
{
    /* A count, as in `k + 1.0`. */
    if (divisor->op == IR_FADD && is_converted(divisor->operands[0]) &&
        divisor->operands[1]->op == IR_CONST)
        divisor = divisor->operands[1];
    double size = divisor->op == IR_CONST ? fabs(ir_float_value(divisor->type, divisor->bits)) : 0;
    /* A root or a converted integer is never near the ends of the range, unless it is at them. */
    return (size >= 1 / limit_of(divisor->type) && size <= limit_of(divisor->type)) ||
           divisor->op == IR_SQRT || is_converted(divisor);
}

static void multiply_instead(IrValue *division)
{
    IrBuilder b = ir_builder_before(division);
    IrValue *divisor = division->operands[1];
    if (!is_moderate(divisor)) {
        IrValue *scale = scale_for(&b, divisor);
        division->operands[0] = ir_binary(&b, IR_FMUL, division->operands[0], scale);
        divisor = ir_binary(&b, IR_FMUL, divisor, scale);
    }
    division->operands[1] =
        ir_binary(&b, IR_FDIV, ir_const_float(b.function, divisor->type, 1), divisor);
    division->operands[1]->flags = division->flags;
    division->op = IR_FMUL;
    division->flags &= IR_CONTRACT | IR_FUSE;
}

static bool may_change(const IrValue *value)
{
    return value->op == IR_FDIV && value->flags & IR_RECIPROCAL && !ir_is_vector(value->type);
}

static void **sharers(Arena *arena, Map *counts, const IrValue *division)
{
    uint32_t key[] = {division->block->id, division->operands[1]->id};
    return map_slot(arena, counts, key, sizeof key);
}

bool math_share_reciprocals(IrFunction *function)
{
    Arena *scratch = function->module->scratch;
    IrValues divisions = {0};
    Map counts = {0};
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block)
            if (may_change(value)) {
                void **count = sharers(scratch, &counts, value);
                *count = (void *)((uintptr_t)*count + 1);
                VEC_PUSH(scratch, &divisions, value);
            }
    const Loops *loops = divisions.count ? loop_find(scratch, function) : NULL;
    bool changed = false;
    VEC_FOR (it, &divisions) {
        IrValue *division = *it, *divisor = division->operands[1];
        const Loop *loop = division->block->cold ? NULL : loop_of(loops, division->block);
        unsigned least = is_moderate(divisor) ? 2 : LEAST_SHARERS;
        if (division->operands[0] == ir_const_float(function, division->type, 1))
            continue;
        if ((divisor->op != IR_CONST && !(loop && loop_is_invariant(loop, divisor))) &&
            (uintptr_t)*sharers(scratch, &counts, division) < least)
            continue;
        multiply_instead(division);
        changed = true;
    }
    return changed;
}
