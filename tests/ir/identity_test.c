#include "ir/identity.h"
#include "opt/semantics.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

enum { SAMPLES = 2000 };

static void check_identity(const IrValue *identity, IrOp op, unsigned side)
{
    IrType type = identity->type;
    uint64_t random = 1;
    bool keeps = true;
    for (unsigned i = 0; i < SAMPLES; i++) {
        IrBits x = semantics_sample(&random, type, type, 0), in[RULE_OPERANDS] = {x, x}, result = 0;
        in[side] = identity->bits;
        keeps &= semantics_compute(&(RuleView){.op = op, .type = type}, type, in, &result) &&
                 semantics_agree(type, x, result);
    }
    cr_assert(keeps, "%s on %u bits, side %u", ir_ops[op].spelling, ir_bits(type), side);
}

static void check_identities(Workspace *workspace, void *unused)
{
    (void)unused;
    IrModule *module = ir_new_module(&workspace->arena, &workspace->scratch);
    IrFunction *function = ir_new_function(module, "f", (IrSignature){0});
    for (IrOp op = 0; op < IR_OP_COUNT; op++)
        for (IrType type = IR_I8; type <= IR_F64; type++) {
            if (type == IR_F16 ||
                ir_ops[op].form != (ir_is_int(type) ? IR_FORM_INT : IR_FORM_FLOAT))
                continue;
            const IrValue *sides[] = {ir_left_identity(function, op, type),
                                      ir_right_identity(function, op, type)};
            cr_assert((sides[0] && sides[1]) || !(ir_ops[op].traits & IR_ASSOCIATES));
            for (unsigned side = 0; side < 2; side++)
                if (sides[side])
                    check_identity(sides[side], op, side);
        }
}

Test(ir_identity, leaves_the_other_operand_as_it_is)
{
    workspace_run(workspace_new(), check_identities, NULL);
}
