/* Arithmetic that is tested for overflow. The IR does it in a wider type:
 *
 *     wide = add (sext x), (sext y);  result = trunc wide;  overflows = icmp ne (sext result), wide
 *
 * GCC uses the processor's flags only for its own builtins. One of those stands at the `trunc`, and
 * gives both the result and the outcome of the test. */
#include "backend/emitter.h"

/* The `trunc` of the form above if `test` ends one, or else NULL. */
static const IrValue *tested_result(const IrValue *test)
{
    if (test->op != IR_ICMP || (test->predicate != IR_EQ && test->predicate != IR_NE))
        return NULL;
    const IrValue *cut = test->operands[0], *wide = test->operands[1];
    if ((cut->op != IR_SEXT && cut->op != IR_ZEXT) || cut->operands[0]->op != IR_TRUNC ||
        cut->operands[0]->operands[0] != wide ||
        (wide->op != IR_ADD && wide->op != IR_SUB && wide->op != IR_MUL))
        return NULL;
    IrType word = cut->operands[0]->type;
    for (unsigned i = 0; i < 2; i++)
        if (wide->operands[i]->op != cut->op || wide->operands[i]->operands[0]->type != word)
            return NULL;
    return word == IR_I32 || word == IR_I64 ? cut->operands[0] : NULL;
}

void find_overflow_tests(Emitter *e, const IrFunction *function)
{
    e->overflows = ARENA_ARRAY(e->arena, JitPlace *, function->value_count);
    IR_FOR_BLOCKS (block, function)
        IR_FOR_VALUES (value, block) {
            const IrValue *result = tested_result(value);
            if (result)
                e->overflows[result->id] = jit_local(e, jit_type(e, IR_I1));
        }
}

JitValue *emit_tested_arithmetic(Emitter *e, const IrValue *result)
{
    const IrValue *wide = result->operands[0];
    const IrValue *x = wide->operands[0]->operands[0], *y = wide->operands[1]->operands[0];
    bool is_signed = wide->operands[0]->op == IR_SEXT;
    const char *name = arena_format(e->arena, "%c%s%s_overflow", is_signed ? 's' : 'u',
                                    ir_ops[wide->op].spelling, x->type == IR_I64 ? "l" : "");
    JitPlace *word = jit_local(e, jit_int_type(e, ir_size(x->type), is_signed));
    jit_assign(e, e->overflows[result->id],
               JIT_BUILTIN(e, name, jit_integer(e, x, is_signed), jit_integer(e, y, is_signed),
                           jit_address(e, word)));
    return gcc_jit_lvalue_as_rvalue(word);
}

JitValue *emit_overflow_test(Emitter *e, const IrValue *test)
{
    const IrValue *result = tested_result(test);
    if (!result)
        return NULL;
    JitValue *overflows = gcc_jit_lvalue_as_rvalue(e->overflows[result->id]);
    return test->predicate == IR_NE ? overflows
                                    : jit_unary(e, GCC_JIT_UNARY_OP_LOGICAL_NEGATE, overflows);
}
