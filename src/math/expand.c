/* Gives each operation of math.h its code, in the first way that it allows:
 *
 *     a formula in place; a call of libmvec; a call of libm for each lane
 *
 * The ways differ in their last bits, and so do libmvec's widths. So the choice is made for a whole
 * function: a loop's vector steps, its searches and its scalar remainder all agree. */
#include "math/formula.h"

#include "opt/opt.h"
#include "target/instruction.h"

/* More scalar formulas than this take longer to compile than they are likely to save. */
enum { MOST_SCALAR_FORMULAS = 16, LEAST_REGISTER_BITS = 128, MOST_OPERANDS = 2 };

static const struct {
    Approximation *formula;
    bool is_slow_alone[2]; /* libm's tables beat it on scalar floats, and on doubles */
} formulas[IR_OP_COUNT] = {
    [IR_EXP] = {formula_exp, {false, true}},
    [IR_EXP2] = {formula_exp2, {false, true}},
    [IR_EXPM1] = {formula_expm1, {false, false}},
    [IR_LOG] = {formula_log, {false, true}},
    [IR_LOG2] = {formula_log2, {false, true}},
    [IR_LOG10] = {formula_log10, {false, false}},
    [IR_LOG1P] = {formula_log1p, {false, false}},
    [IR_POW] = {formula_pow, {true, true}},
    [IR_TANH] = {formula_tanh, {false, false}},
    [IR_ERF] = {formula_erf, {false, false}},
    [IR_SIN] = {formula_sin, {false, false}},
    [IR_COS] = {formula_cos, {false, false}},
    [IR_TAN] = {formula_tan, {true, true}},
    [IR_ATAN] = {formula_atan, {true, true}},
    [IR_ATAN2] = {formula_atan2, {false, false}},
    [IR_ASIN] = {formula_asin, {true, true}},
    [IR_ACOS] = {formula_acos, {true, true}},
    [IR_SINH] = {formula_sinh, {false, false}},
    [IR_COSH] = {formula_cosh, {true, true}},
    [IR_EXP10] = {formula_exp10, {true, true}},
    [IR_HYPOT] = {formula_hypot, {false, false}},
    [IR_LGAMMA] = {formula_lgamma, {true, true}},
    [IR_FMOD] = {formula_fmod, {false, false}},
    [IR_REMAINDER] = {formula_remainder, {false, false}},
};

/* The approximate uses of one operation on one type. */
typedef struct {
    unsigned count, most_lanes;
} Uses;

typedef struct {
    const Target *target;
    Arena *scratch;
    Library *library; /* NULL in a rehearsal */
    IrValues work;
    Uses uses[IR_OP_COUNT][2];
    bool pairs[2]; /* some sine and cosine have one operand */
    Map waves;     /* from a sine or cosine, and from its block and operand, to its Waves */
} Expander;

typedef struct {
    bool wanted[2];
    IrValue *results[2];
} Waves;

static bool is_double(const IrValue *value)
{
    return ir_element(value->type) == IR_F64;
}

bool math_has_vector_form(const MathContext *context, const IrModule *module, IrOp op,
                          IrType element)
{
    if (formulas[op].formula)
        return true;
    for (unsigned bits = LEAST_REGISTER_BITS; bits <= context->target->vector_bits; bits *= 2) {
        IrType type = ir_vector(element, bits / ir_bits(element));
        const char *name = math_libmvec_name(module->scratch, context->target, op, type);
        if (!name || !math_is_from_library(context, module, name))
            return false;
    }
    return true;
}

/* Before anything is replaced, or any block split. */
static void note_wave(Expander *e, const IrValue *value)
{
    /* In a partial step each has a guard of its own. */
    const IrValue *x = value->operands[0];
    uint32_t key[] = {value->block->id, x->id, 0, 0};
    for (uint32_t i = 0; x->op == IR_SELECT && i < x->operand_count; i++)
        key[1 + i] = x->operands[i]->id + 1;
    void **slot = map_slot(e->scratch, &e->waves, key, sizeof key);
    Waves *waves = *slot = *slot ? *slot : ARENA_NEW(e->scratch, Waves);
    waves->wanted[value->op == IR_COS] = true;
    e->pairs[is_double(value)] |= waves->wanted[0] && waves->wanted[1];
    *map_slot(e->scratch, &e->waves, &value->id, sizeof value->id) = waves;
}

static bool may_estimate_root(const Expander *e, const IrValue *value)
{
    return value->op == IR_FDIV && value->flags & IR_RECIPROCAL &&
           value->operands[1]->op == IR_SQRT && value->operands[1]->flags & IR_APPROXIMATE &&
           instruction_find(e->target, IR_ROOT_ESTIMATE, value->type, IR_VOID, 0);
}

static void survey(Expander *e, IrBlock *block)
{
    IR_FOR_VALUES (value, block) {
        bool over_root = may_estimate_root(e, value);
        if (!ir_is_libm(value->op) && !over_root)
            continue;
        VEC_PUSH(e->scratch, &e->work, value);
        if (!(value->flags & IR_APPROXIMATE) && !over_root)
            continue;
        Uses *uses = &e->uses[value->op][is_double(value)];
        uses->count++;
        if (ir_lanes(value->type) > uses->most_lanes)
            uses->most_lanes = ir_lanes(value->type);
        if (value->op == IR_SIN || value->op == IR_COS)
            note_wave(e, value);
    }
}

static IrValue *by_formula(Expander *e, Formula *f, const IrValue *value)
{
    Waves *waves = map_get(&e->waves, &value->id, sizeof value->id);
    if (!waves || !e->pairs[is_double(value)])
        return formulas[value->op].formula(f, value->operands);
    if (!waves->results[0])
        formula_sincos(f, value->operands[0], waves->results);
    return waves->results[value->op == IR_COS];
}

static IrValue *by_vector_call(const Expander *e, Formula *f, const IrValue *value, unsigned lanes)
{
    unsigned bits = ir_bits(f->type), most = e->target->vector_bits / bits;
    lanes = lanes > most                         ? most
            : lanes * bits < LEAST_REGISTER_BITS ? LEAST_REGISTER_BITS / bits
                                                 : lanes;
    if (!math_libmvec_name(e->scratch, e->target, value->op, ir_vector(f->type, lanes)))
        return NULL;
    if (e->library)
        return math_call_libmvec(&f->b, e->target, value->op, value->operands, lanes);
    /* A call for a register costs about what one for a scalar does. */
    IrValue *result = value->operands[0];
    for (unsigned lane = 0; lane < ir_lanes(f->type); lane += lanes) {
        IrValue *in[MOST_OPERANDS];
        for (uint32_t i = 0; i < value->operand_count; i++)
            in[i] = ir_extract(&f->b, value->operands[i], lane);
        IrValue *own = ir_emit(&f->b, value->op, ir_element(f->type), value->operand_count, in);
        result = ir_insert_lane(&f->b, result, own, lane);
    }
    return result;
}

/* Undoes one ir_libm_guard: if the operands are constants where some condition fails, returns that
 * condition, and leaves in `operands` what they are where it holds. */
static IrValue *take_guard(IrBuilder *b, uint32_t count, IrValue **operands, IrBits *idle)
{
    IrValue *condition = NULL, *inner[MOST_OPERANDS];
    bool inverted = false;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *x = inner[i] = operands[i], *constant = x;
        if (x->op == IR_SELECT) {
            ir_resolve_operands(x);
            if (!condition) {
                condition = x->operands[0];
                inverted = x->operands[2]->op != IR_CONST;
            }
            if (x->operands[0] != condition)
                return NULL;
            inner[i] = x->operands[1 + inverted];
            constant = x->operands[2 - inverted];
        }
        if (constant->op != IR_CONST || !ir_is_const(constant, ir_const_lane(constant, 0)))
            return NULL;
        idle[i] = ir_const_lane(constant, 0);
    }
    for (uint32_t i = 0; condition && i < count; i++)
        operands[i] = inner[i];
    return condition && inverted ? ir_binary_const(b, IR_XOR, condition, 1) : condition;
}

/* What the lanes that are switched off give is known, so they make no call. */
static IrValue *by_scalar_calls(const Expander *e, Formula *f, const IrValue *value)
{
    IrBuilder *b = &f->b;
    IrValue *operands[MOST_OPERANDS] = {value->operands[0],
                                        value->operands[value->operand_count - 1]};
    IrValue *mask = NULL, *others = NULL;
    for (;;) {
        IrValue *inner[MOST_OPERANDS] = {operands[0], operands[1]};
        IrBits idle[MOST_OPERANDS], result = 0;
        IrValue *wanted = take_guard(b, value->operand_count > 1 ? MOST_OPERANDS : 1, inner, idle);
        if (!wanted || !ir_libm_evaluate(value->op, f->type, idle, &result) ||
            (others && !ir_is_const(others, result)))
            break;
        others = ir_const(b->function, f->type, result);
        mask = mask ? ir_binary(b, IR_AND, mask, wanted) : wanted;
        operands[0] = inner[0];
        operands[1] = inner[1];
    }
    if (!mask || ir_is_vector(f->type))
        return math_call_libm(e->library, b, value->op, operands, mask, others);
    formula_mend(f, mask, operands, &value->op, &others, 1);
    return others;
}

/* NULL leaves it to the legaliser, which has an instruction or, in a rehearsal, goes lane by lane.
 */
static IrValue *expansion(Expander *e, IrValue *value)
{
    Formula f = formula_before(value, e->target, e->library);
    const Uses *uses = &e->uses[value->op][f.is_double];
    IrValue *result = NULL;
    if (value->op == IR_FDIV) {
        IrValue *in[] = {value->operands[0], ir_resolve(value->operands[1]->operands[0])};
        return uses->most_lanes > 1 ? formula_over_root(&f, in) : NULL;
    }
    if (formula_has(&f, value->op) || (!e->library && !ir_is_vector(f.type)))
        return NULL;
    if (value->flags & IR_APPROXIMATE && formulas[value->op].formula) {
        if (uses->most_lanes > 1 || (!formulas[value->op].is_slow_alone[f.is_double] &&
                                     uses->count <= MOST_SCALAR_FORMULAS))
            result = by_formula(e, &f, value);
    } else if (value->flags & IR_APPROXIMATE && uses->most_lanes > 1) {
        result = by_vector_call(e, &f, value, uses->most_lanes);
    }
    return result || !e->library ? result : by_scalar_calls(e, &f, value);
}

static void expand_all(Expander *e)
{
    VEC_FOR (value, &e->work) {
        ir_resolve_operands(*value);
        IrValue *result = expansion(e, *value);
        if (result)
            ir_replace(*value, result);
    }
}

void math_expand(IrFunction *function, const Target *target)
{
    Arena *scratch = function->module->scratch;
    Expander e = {.target = target, .scratch = scratch, .library = &(Library){function, NULL}};
    math_choose_products(function);
    bool changed = false;
    IR_FOR_BLOCKS (block, function) {
        changed |= math_contract(block, target, false);
        survey(&e, block);
    }
    if (!changed && !e.work.count)
        return;
    expand_all(&e);
    ir_apply_replacements(function);
    opt_remove_dead(function);
}

void math_rehearse(IrBlock *block, const Target *target)
{
    Expander e = {.target = target, .scratch = block->function->module->scratch};
    math_contract(block, target, true);
    survey(&e, block);
    expand_all(&e);
    IR_FOR_VALUES (value, block)
        ir_resolve_operands(value);
}
