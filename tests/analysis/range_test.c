/* The rules are proved for any bounds that hold. This checks that the real ones do. */
#include "analysis/range.h"
#include "ir/build.h"
#include "opt/semantics.h"
#include "support/trial.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

enum { CHAINS = 4000, STEPS = 6, INPUTS = 40 };

static IrValue *random_step(IrBuilder *b, uint64_t *random, IrValue *x, IrValue *earlier)
{
    IrType type = IR_I1 + trial_random(random) % (IR_I128 - IR_I1 + 1);
    IrOp op = (IrOp)(IR_ADD + trial_random(random) % (IR_CTTZ - IR_ADD + 1));
    uint64_t choice = trial_random(random);
    if (choice % 3 == 0)
        return ir_resize(b, type, x, choice & 8);
    IrValue *y = choice & 16
                     ? ir_resize(b, x->type, earlier, choice & 8)
                     : ir_const(b->function, x->type, semantics_sample(random, x->type, IR_I8, 0));
    if (choice % 16 == 1)
        return ir_select(b, ir_resize(b, IR_I1, earlier, false), x, y);
    IrValue *value = ir_ops[op].arity == 1 ? ir_unary(b, op, x) : ir_binary(b, op, x, y);
    value->flags = (op == IR_ADD || op == IR_MUL) && choice & 32 ? IR_NSW : 0;
    return value;
}

/* Counts the values that were checked against bounds tighter than their type's. */
static unsigned check_chain(Workspace *workspace, uint64_t seed)
{
    IrSignature signature = {0};
    VEC_PUSH(&workspace->arena, &signature.params, (IrParam){.type = IR_I64});
    IrFunction *function =
        ir_new_function(ir_new_module(&workspace->arena, &workspace->scratch), "f", signature);
    IrBuilder b = {function, ir_new_block(function, NULL), NULL, NO_LOC};
    IrValue *chain[1 + STEPS] = {function->params[0]};
    uint64_t random = seed;
    for (unsigned i = 0; i < STEPS; i++)
        chain[i + 1] = random_step(&b, &random, chain[i], chain[trial_random(&random) % (i + 1)]);

    IrBits *bits = ARENA_ARRAY(&workspace->arena, IrBits, function->value_count);
    unsigned tight = 0;
    for (unsigned input = 0; input < INPUTS; input++) {
        bits[chain[0]->id] = semantics_sample(&random, IR_I64, IR_I8, 0);
        IR_FOR_VALUES (value, b.block) {
            IrBits in[RULE_OPERANDS] = {0}, bounds[2];
            for (uint32_t i = 0; i < value->operand_count; i++)
                in[i] = value->operands[i]->op == IR_CONST ? value->operands[i]->bits
                                                           : bits[value->operands[i]->id];
            RuleView model = {.op = value->op, .type = value->type, .flags = value->flags};
            if (!semantics_compute(&model, value->operands[0]->type, in, &bits[value->id]))
                break;
            IrBits bias = input % 2 ? ir_sign_bit(value->type) : 0, own = bits[value->id] ^ bias;
            range_bounds_of(value, input % 2, bounds);
            if (own < (bounds[0] ^ bias) || own > (bounds[1] ^ bias))
                cr_assert_fail("chain %lu: a %s leaves its bounds", seed,
                               ir_ops[value->op].spelling);
            tight += (bounds[0] ^ bounds[1]) != ir_ones(value->type);
        }
    }
    return tight;
}

static void check_chains(Workspace *workspace, void *unused)
{
    (void)unused;
    unsigned tight = 0;
    for (uint64_t seed = 1; seed <= CHAINS; seed++) {
        tight += check_chain(workspace, seed);
        arena_release(&workspace->arena);
    }
    cr_assert(tight > CHAINS * INPUTS, "only %u bounds say anything", tight);
}

Test(range, bounds_hold_on_random_chains)
{
    workspace_run(workspace_new(), check_chains, NULL);
}
